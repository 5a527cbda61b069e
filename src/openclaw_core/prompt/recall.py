"""Quotes the remembered passages that the prompt does not already show."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from ..text.plain import line_range, one_line, quoted

if TYPE_CHECKING:
    from ..search.results import Passage


def quote_passages(passages: "Iterable[Passage]", shown: str, max_chars: int) -> str:
    """The best of `passages` that fit, with those that follow each other in a file as one quotation."""
    runs: list[Passage] = []
    room = max_chars + 2
    for passage in passages:
        if passage.text in shown:
            continue
        touching = [run for run in runs if _touch(run, passage) or _touch(passage, run)]
        first, *rest = sorted([passage, *touching], key=lambda each: each.start_line)
        joined = first._replace(
            end_line=(rest or [first])[-1].end_line, text="\n".join(each.text for each in (first, *rest))
        )
        cost = len(_quotation(joined)) + 2 - sum(len(_quotation(run)) + 2 for run in touching)
        if cost <= room:
            runs.insert(runs.index(touching[0]) if touching else len(runs), joined)
            runs, room = [run for run in runs if run not in touching], room - cost
        elif room < 80:
            break
    return "\n\n".join(map(_quotation, runs))


def _touch(above: "Passage", below: "Passage") -> bool:
    return above.path == below.path and above.end_line + 1 == below.start_line


def _quotation(passage: "Passage") -> str:
    """Every line is quoted, so that a note cannot pose as a section."""
    first, last = passage.start_line, passage.end_line
    place = f"{one_line(passage.path)}, {'line' if first == last else 'lines'} {line_range(first, last)}:"
    lead_in = [passage.context, "…"] if passage.context else []
    return "\n".join([place, *map(quoted, [*lead_in, passage.text])])
