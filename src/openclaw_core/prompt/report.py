"""Sections as plain rows, and the difference between two prompts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypedDict

from ..budget.estimate import estimate_tokens
from ..budget.limits import Budget
from ..plaintext import one_line
from .section import Section


class Row(TypedDict):
    """`share` is the part of the limit named in `share_of` that the section takes."""

    section: str
    part: str
    status: str
    reason: str
    source_chars: int
    sent_chars: int
    tokens: int
    tokens_are: str
    share: float
    share_of: str
    omitted_lines: str


def row(section: Section, budget: Budget, exact: bool) -> Row:
    tokens = (section.tokens or 0) if exact else estimate_tokens(section.text)
    if budget.tokens is not None:
        used, limit_name = tokens, "tokens"
    else:
        used, limit_name = (
            len(section.text),
            {"frame": "", "skills": "skills_chars"}.get(section.role, "total_chars"),
        )
    limit = getattr(budget, limit_name, None)
    return Row(
        section=section.name,
        part="volatile" if section.volatile else "stable",
        status=section.status,
        reason=section.reason,
        source_chars=section.source_chars,
        sent_chars=len(section.text),
        tokens=tokens,
        tokens_are="exact" if exact else "estimate",
        share=round(used / limit, 4) if limit else 0.0,
        share_of=limit_name,
        omitted_lines=", ".join(
            str(first) if first == last else f"{first}-{last}" for first, last in section.omitted
        ),
    )


def usage(rows: Sequence[Row], budget: Budget) -> dict[str, tuple[int, int]]:
    """For each limit that rows are measured against: how much is used, and the limit."""
    return {
        name: (
            sum(
                row["tokens"] if name == "tokens" else row["sent_chars"]
                for row in rows
                if row["share_of"] == name
            ),
            getattr(budget, name),
        )
        for name in dict.fromkeys(row["share_of"] for row in rows if row["share_of"])
    }


@dataclass(frozen=True, slots=True)
class Diff:
    """The names of sections whose sent text differs. If `stable_survived`, a provider's cache still hits."""

    added: tuple[str, ...]
    removed: tuple[str, ...]
    changed: tuple[str, ...]
    stable_survived: bool

    def __str__(self) -> str:
        groups = {"added": self.added, "removed": self.removed, "changed": self.changed}
        parts = [f"{label}: {', '.join(names)}" for label, names in groups.items() if names] or [
            "no section changed"
        ]
        return one_line(
            "; ".join([*parts, f"the stable prefix {'survived' if self.stable_survived else 'changed'}"])
        )


def diff(earlier: Sequence[Section], later: Sequence[Section], stable_survived: bool) -> Diff:
    old, new = (
        {section.name: section.text for section in sections if section.text} for sections in (earlier, later)
    )
    return Diff(
        tuple(name for name in new if name not in old),
        tuple(name for name in old if name not in new),
        tuple(name for name in new if name in old and old[name] != new[name]),
        stable_survived,
    )
