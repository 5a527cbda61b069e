"""What a search is asked, and what it returns."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, fields
from datetime import date
from typing import Any, NamedTuple

from ..diagnostics import Diagnostic
from ..display import html
from ..errors import UsageError, expect
from ..text.plain import clip, line_range
from .embedder import Embedder

_MOST_CONTEXT_CHARS = 600


@dataclass(frozen=True, slots=True)
class Ranking:
    """Tunes the order of search hits. 0 switches `recency`, `diversity` or `semantic` off.

    Args:
        recency: The most of its score that a dated note can lose by age.
        half_life_days: The age at which half of that is lost.
        diversity: The most that a passage loses for repeating a better one.
        semantic: An embedder's share of the score.

    Raises:
        UsageError: A share is not between 0 and 1, or the half-life is not above 0.
    """

    recency: float = 0.1
    half_life_days: float = 30
    diversity: float = 0.7
    semantic: float = 0.4

    def __post_init__(self) -> None:
        for field in fields(self):
            expect(field.name, getattr(self, field.name), int | float)
        if not all(0 <= share <= 1 for share in (self.recency, self.diversity, self.semantic)):
            raise UsageError("recency, diversity and semantic lie between 0 and 1")
        if not self.half_life_days > 0:
            raise UsageError("half_life_days must be above 0")


class Period(NamedTuple):
    """Some days, `first` and `last` included."""

    first: date
    last: date


class Query(NamedTuple):
    text: str
    today: date
    ranking: Ranking = Ranking()
    embedder: Embedder | None = None
    memo: dict[str, Any] | None = None  # Holds its vector, if it is put to several corpora.
    within: Period | None = None  # Only notes of these days will do.


class Passage(NamedTuple):
    """Lines of a document, counted from 1.

    `lead_in` is the line that introduces its list or heads its table, and `heading` the last one above
    it. It `is_part` of one line if that is very long.
    """

    path: str
    start_line: int
    end_line: int
    text: str
    lead_in: str = ""
    lead_in_line: int = 0
    heading: str = ""
    heading_line: int = 0
    is_part: bool = False

    @property
    def section(self) -> str:
        """Its heading, unless that is only the title of a day's note."""
        return "" if self.heading_line == 1 and re.search(r"\d{4}", self.heading) else self.heading

    @property
    def context(self) -> str:
        return "\n".join(clip(line, _MOST_CONTEXT_CHARS) for line in (self.section, self.lead_in) if line)


@dataclass(frozen=True, slots=True)
class Hit:
    """The `text` of lines `start_line` to `end_line`, from 1, of `path`. The best hit's `score` is 1.

    `context` holds the lines above it that it depends on: its heading, and its lead-in or table header.
    """

    path: str
    start_line: int
    end_line: int
    text: str
    score: float
    context: str = ""

    @property
    def place(self) -> str:
        """As in `MEMORY.md:3-5`."""
        return f"{self.path}:{line_range(self.start_line, self.end_line)}"

    @property
    def in_context(self) -> str:
        """`text`, after any `context`."""
        return f"{self.context}\n…\n{self.text}" if self.context else self.text

    def __repr__(self) -> str:
        return f"<Hit {self.place} ({self.score:.2f}) {clip(self.text, 60)!r}>"


class Hits(list[Hit]):
    """A plain list of `Hit`, best first, with the `diagnostics` of files that could not be searched.

    `days` holds the first and last date of each span that the query was taken to name. If no note
    holds any of its other words, `matched` is false, and the hits are merely from those days.
    """

    def __init__(
        self,
        hits: Sequence[Hit] = (),
        diagnostics: tuple[Diagnostic, ...] = (),
        days: Sequence[tuple[date, date]] = (),
        matched: bool = True,
    ) -> None:
        super().__init__(hits)
        self.diagnostics, self.days = diagnostics, tuple((first, last) for first, last in days)
        self.matched = matched

    def __repr__(self) -> str:
        return f"[{', '.join(map(repr, self[:2]))}{f', and {len(self) - 2} more' if len(self) > 2 else ''}]"

    def _repr_html_(self) -> str:
        rows = [
            (hit.place, html.bar([(hit.score, "blue")], "5em"), html.preformatted(hit.in_context))
            for hit in self
        ]
        title = f"Hits: {len(self)}, {sum(len(hit.text) for hit in self):,} characters"
        return html.card(
            title,
            html.table(("place", "score", "text"), rows),
            html.diagnostics_table(self.diagnostics),
        )
