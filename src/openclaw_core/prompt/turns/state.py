"""A chat as JSON data, and back. This is stored format 1."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, astuple, replace
from itertools import chain
from typing import Any, NamedTuple

from ...budget.limits import Budget
from ...diagnostics import diagnose
from ...errors import UsageError
from ..report import Section
from ..result import Prompt
from ..snapshot import Snapshot
from .known import Known

_FORMAT = 1


class Added(NamedTuple):
    """What a turn adds to the lists of these names in a state."""

    shown: dict[str, list[str]]
    notes: list[str]


def save(opening: Prompt, known: Known) -> dict[str, Any]:
    sections = []
    for each in opening.sections:  # Its text is in the opening, and its source among the known texts.
        start = max(0, opening.text.find(each.text))
        about = [each.name, each.status, each.reason, list(map(list, each.omitted)), each.volatile]
        sections.append([*about, each.tokens, each.limit, start, start + len(each.text)])
    return {
        "format": _FORMAT,
        "session": asdict(opening.session),
        "budget": list(astuple(replace(opening.budget, tokenizer=None))[:4]),
        "stable": opening.stable,
        "volatile": opening.volatile,
        "tokens": opening.tokens,
        "sections": sections,
        "diagnostics": [[d.code, d.path, d.message, d.fix, d.line] for d in opening.diagnostics],
        "skill_costs": dict(opening.skill_costs),
        "key": known.key,
        "frame": known.frame,
        "texts": dict(known.texts),
        "skills": dict(known.skills),
        "shown": {name: sorted(lines) for name, lines in known.shown.items()},
        "notes": sorted(known.notes),
        "cut": sorted(known.cut),
    }


def restore(state: Mapping[str, Any], snapshot: Snapshot) -> tuple[Prompt, Known]:
    """`snapshot` is the session's as it is now."""
    if state.get("format") != _FORMAT:
        raise UsageError(f"state is not a chat's state of format {_FORMAT}")
    if state.get("session") != asdict(snapshot.session):
        raise UsageError("state is that of another session")
    try:
        shown = {name: set(lines) for name, lines in state["shown"].items()}
        texts, skills = dict(state["texts"]), dict(state["skills"])
        known = Known(state["key"], state["frame"], texts, skills, shown, {*state["notes"]}, {*state["cut"]})
        text = state["stable"] + state["volatile"]
        sections = tuple(
            Section(name, text[start:end], status, reason, tuple(map(tuple, gaps)),
                    texts.get(name, "") if gaps else text[start:end], volatile, tokens, limit)
            for name, status, reason, gaps, volatile, tokens, limit, start, end in state["sections"]
        )  # fmt: skip
        _check_types(known, sections)
        diagnostics = tuple(diagnose(*each) for each in state["diagnostics"])
        costs, budget = tuple(state["skill_costs"].items()), Budget(*state["budget"])
        parts = (text, state["stable"], state["volatile"])
        return Prompt(*parts, sections, diagnostics, budget, state["tokens"], costs, snapshot), known
    except AttributeError, KeyError, TypeError, ValueError:
        raise UsageError("state is damaged; start the chat without it") from None


def _check_types(known: Known, sections: tuple[Section, ...]) -> None:
    """Or a damaged state would fail in some later turn."""
    names: tuple[Iterable[str], ...] = (
        known.texts,
        known.skills,
        known.shown,
        known.notes,
        known.cut,
        *known.shown.values(),
    )
    texts = chain(*names, known.texts.values(), known.skills.values(), (known.key, known.frame))
    labels = (text for each in sections for text in (each.name, each.status, each.reason, each.limit))
    lines = (line for each in sections for first, last in each.omitted for line in (first, last))
    numbers = chain(lines, (each.tokens or 0 for each in sections))
    if {*map(type, chain(texts, labels))} - {str} or {*map(type, numbers)} - {int}:
        raise TypeError
