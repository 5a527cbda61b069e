"""The account of a prompt: each section, its row in a report, and the difference between two prompts."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypedDict

from ..budget.estimate import estimate_tokens
from ..budget.limits import Budget, LineRanges
from ..text.plain import line_range, one_line
from .sections import Status

if TYPE_CHECKING:
    from ..budget.truncation import Reasons


@dataclass(frozen=True, slots=True)
class Section:
    """One part of a prompt, sent or not.

    Attributes:
        name: A file's name, or that of a built-in row such as `skills`.
        text: The body as sent, markers included and heading not.
        status: `whole`, `cut`, `omitted`, `withheld`, `missing` or `unreadable`.
        reason: Why it is not whole.
        omitted: The first and last line, from 1, of each stretch of `source` that was left out.
        source: The text before any cut.
        volatile: Whether it comes after the cache boundary.
        tokens: What it takes with its heading, if a tokenizer was asked for.
        limit: The field of Budget toward which its characters count, if any does.
    """

    name: str
    text: str = field(repr=False)
    status: Status
    reason: str = ""
    omitted: LineRanges = field(default=(), repr=False)
    source: str = field(default="", repr=False)
    volatile: bool = field(default=False, repr=False)
    tokens: int | None = field(default=None, repr=False)
    limit: str = field(default="", repr=False)
    reasons: "Reasons | None" = field(default=None, repr=False, compare=False)

    def why(self, line: int) -> str:
        """Why a line of `source`, counted from 1, was kept or cut. Raises UsageError if there is none."""
        from ..budget.truncation import Reasons

        if self.reasons or self.status == "whole":
            return (self.reasons or Reasons(self.source)).why(line)
        return f"{self.status}: {self.reason}"

    @property
    def source_chars(self) -> int:
        """The length of `source`."""
        return len(self.source)


class ReportRow(TypedDict):
    """One section in `Prompt.report`, as a plain dict.

    It has the Section's name, `status` and `reason`; the characters of its source and of what was sent;
    its `tokens`; and the lines left out, as in `3-9, 12`.
    `part` is `stable` or `volatile`, and `tokens_are` is `exact` or `estimate`. `share` is the part of
    the limit named in `share_of` that the section takes.
    """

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


def report_row(section: Section, budget: Budget, exact: bool) -> ReportRow:
    tokens = (section.tokens or 0) if exact else estimate_tokens(section.text)
    limit_name = section.limit if budget.tokens is None or section.limit.startswith("turn") else "tokens"
    used = tokens if limit_name.endswith("tokens") else len(section.text)
    limit = getattr(budget, limit_name, None)
    return ReportRow(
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
        omitted_lines=", ".join(line_range(*each) for each in section.omitted),
    )


def token_count(text: str, exact: int | None) -> str:
    return f"about {estimate_tokens(text):,} tokens (estimate)" if exact is None else f"{exact:,} tokens"


def token_shares(rows: Sequence[ReportRow]) -> list[float]:
    """Each row's part of the tokens of all."""
    total = sum(row["tokens"] for row in rows) or 1
    return [row["tokens"] / total for row in rows]


def usage(rows: Sequence[ReportRow], budget: Budget) -> dict[str, tuple[int, int]]:
    """For each limit that rows are measured against: how much is used, and the limit."""
    used: dict[str, int] = {}
    for row in rows:
        if name := row["share_of"]:
            used[name] = used.get(name, 0) + (row["tokens"] if name.endswith("tokens") else row["sent_chars"])
    return {name: (amount, getattr(budget, name)) for name, amount in used.items()}


@dataclass(frozen=True, slots=True)
class Diff:
    """What `Prompt.diff` found: the names of the sections that were `added`, `removed` or `changed`.

    If `stable_survived`, a provider's cache of the stable part still hits. A notebook shows the lines.
    """

    added: tuple[str, ...]
    removed: tuple[str, ...]
    changed: tuple[str, ...]
    stable_survived: bool
    _texts: tuple[dict[str, str], dict[str, str]] = field(repr=False, compare=False)

    def report(self) -> list[dict[str, Any]]:
        """A plain row for each line: `section`, `change` (`added` or `removed`), `line` and `text`."""
        from .line_diff import changed_lines

        return list(changed_lines(*self._texts))

    def _repr_html_(self) -> str:
        from .line_diff import diff_html

        return diff_html(str(self), self.report())

    def __str__(self) -> str:
        groups = {"added": self.added, "removed": self.removed, "changed": self.changed}
        found = "; ".join(f"{label}: {', '.join(names)}" for label, names in groups.items() if names)
        prefix = "survived" if self.stable_survived else "changed"
        return one_line(f"{found or 'no section changed'}; the stable prefix {prefix}")


def diff(earlier: Sequence[Section], later: Sequence[Section], stable_survived: bool) -> Diff:
    old, new = ({each.name: each.text for each in sections if each.text} for sections in (earlier, later))
    return Diff(
        tuple(name for name in new if name not in old),
        tuple(name for name in old if name not in new),
        tuple(name for name in new if name in old and old[name] != new[name]),
        stable_survived,
        (old, new),
    )
