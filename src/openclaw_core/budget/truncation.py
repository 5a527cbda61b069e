"""Cuts text to a number of characters, and says why each line was kept or cut.

The result is blocks of the source, in source order, with a marker such as `[…L12-30: Setup]` for each gap.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Container
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property

from ..errors import UsageError, expect
from ..text.plain import clip
from . import pins
from .emphasis import DEFAULT_EMPHASIS, Emphasis
from .limits import Keep, LineRanges, check_keep, check_size
from .outline import outline
from .priority import Ranked
from .selection import MARKER_CHARS, Selection
from .splitting import split_long


@dataclass(frozen=True, slots=True)
class Truncation:
    """What a cut kept.

    Attributes:
        text: Pieces of the source, and a marker for each gap.
        omitted: The first and last line, from 1, of each gap.
        lost_pins: The first line of each pinned block that did not fit.
    """

    text: str
    omitted: LineRanges = ()
    lost_pins: tuple[int, ...] = field(default=(), repr=False)
    reasons: Reasons | None = field(default=None, repr=False, compare=False)

    def why(self, line: int) -> str:
        """Why a line of the source, counted from 1, was kept or cut. Raises UsageError if there is none."""
        return (self.reasons or Reasons(self.text)).why(line)


def truncate(
    text: str, max_chars: int, keep: Keep = "important", emphasis: Emphasis = DEFAULT_EMPHASIS
) -> Truncation:
    """Cut Markdown to `max_chars` code points, markers included. Text that fits is unchanged.

    >>> truncate("The ferns came on a Monday.\\nNever sell the oak.\\n", 30)
    Truncation(text='[…L1]\\nNever sell the oak.\\n', omitted=((1, 1),))

    Args:
        text: Any text.
        max_chars: 0 or more.
        keep: `important`, `newest`, `head`, `tail` or `head-and-tail`.
        emphasis: The signals that mark what is important.

    Raises:
        BudgetError: `max_chars` is not a whole number of 0 or more.
    """
    expect("text", text, str)
    expect("emphasis", emphasis, Emphasis)
    check_size("max_chars", max_chars)
    return Cutter(text, check_keep(keep), emphasis).cut(max_chars)


class Cutter:
    """One text, analysed once and cut to any size."""

    def __init__(self, source: str, keep: Keep, emphasis: Emphasis) -> None:
        self._source, self._keep, self._emphasis = source, keep, emphasis

    def cut(self, max_chars: int, least_share: float = 0.5) -> Truncation:
        """Lines stay whole if they can fit, unless that leaves the result under `least_share` of the room."""
        if len(self._source) <= max_chars:
            return Truncation(self._source)
        reasons = Reasons(self._source, (self._keep, self._emphasis, max_chars, least_share))
        if not (best := self.select(max_chars, least_share)):
            lost = self._lost_pins(self._ranked, ()) if pins.has_marks(self._source) else ()
            return Truncation(self._stub(max_chars), ((1, _count_lines(self._source)),), lost, reasons)
        return Truncation(*best.render(), self._lost_pins(best.ranked, best.wanted_by), reasons)

    def select(self, max_chars: int, least_share: float) -> Selection | None:
        """None if no block fits."""
        lines = _count_lines(self._source)
        marker = MARKER_CHARS + 2 * len(str(lines))
        if max_chars <= marker:
            return None
        best = Selection(self._split(max_chars), max_chars, lines)
        if self._keep in ("newest", "tail") and best.ranked.order[0] not in best.wanted_by:
            best = Selection(self._split(max_chars // 2), max_chars, lines)  # The newest entry is too long.
        if (used := best.used) < max_chars * least_share:
            finer = Selection(self._split(max(0, max_chars - used - 2 * marker)), max_chars, lines)
            best = finer if finer.used > used else best
        return best if best.wanted_by else None

    def pinned_chars(self) -> int:
        """About the least room in which every pin is kept."""
        ranked = self._ranked
        pinned = [index for index, tier in enumerate(ranked.tiers) if tier == pins.PINNED]
        ranked = copy(ranked)
        ranked.order = pinned
        lines = _count_lines(self._source)
        return Selection(ranked, 2 * len(ranked.text) + 99, lines).used + 99 if pinned else 0

    @cached_property
    def _ranked(self) -> Ranked:
        return Ranked(*outline(self._source), self._keep, self._emphasis)

    def _split(self, longest: int) -> Ranked:
        whole = self._ranked
        blocks = split_long(whole.text, whole.blocks, longest)
        return (
            whole if blocks is whole.blocks else Ranked(whole.text, blocks, self._keep, self._emphasis, whole)
        )

    @staticmethod
    def _lost_pins(ranked: Ranked, kept: Container[int]) -> tuple[int, ...]:
        lost = (index for index in ranked.order if ranked.tiers[index] == pins.PINNED and index not in kept)
        return tuple(sorted({ranked.blocks[index].line for index in lost}))

    def _stub(self, max_chars: int) -> str:
        """The first words alone, where there is no room for them beside a marker."""
        start = " ".join(self._source.lstrip()[: 2 * max_chars + 2].split())[: max_chars + 1]
        start = re.split(r"```|~~~|<!--", start)[0].rstrip()
        return start + "…" if len(start) < max_chars else clip(start + " ", max_chars)


@dataclass(frozen=True)
class Reasons:
    """Makes a cut again when first asked about it, so that a result need not hold its analysis."""

    source: str
    cut: tuple[Keep, Emphasis, int, float] | None = None

    def why(self, line: int) -> str:
        expect("line", line, int)
        if not 1 <= line <= self._lines:
            raise UsageError(f"the text has lines 1 to {self._lines}, and no line {line}")
        if self.cut is None:
            return "kept: the whole text fits"
        if self._selection is None:
            return "cut: there is no room for a whole line"
        blocks = self._selection.ranked.blocks
        last = bisect_right(blocks, line, key=lambda block: block.line) - 1
        first = min(last, bisect_left(blocks, line, key=lambda block: block.line))
        kept = [index for index in range(first, last + 1) if index in self._selection.wanted_by]
        verdict = "cut" if not kept else "kept" if len(kept) > last - first else "kept in part"
        return f"{verdict}: {self._selection.why([*kept, first][0])}"

    @cached_property
    def _lines(self) -> int:
        return _count_lines(self.source)

    @cached_property
    def _selection(self) -> Selection | None:
        return self.cut and Cutter(self.source, *self.cut[:2]).select(*self.cut[2:])


def _count_lines(text: str) -> int:
    return text.count("\n") + (not text.endswith("\n"))
