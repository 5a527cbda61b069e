"""Takes blocks in their order while they fit, and writes them out with a marker for each gap.

A block is taken only with all that it needs, the change in markers included, so the limit holds at
every step.
"""

import re
from itertools import groupby

from ..text.plain import clip, line_range
from . import pins
from .limits import LineRanges
from .outline import LABEL_LEVEL
from .priority import Ranked

MARKER_CHARS = len("[…L-]\n")  # Without its two numbers.
_NAMES_SHARE = 0.035  # Of the room, held back to name the sections in the gaps.
_NAME_CHARS = 28
_MOST_UNDONE = 20_000  # Blocks taken and put back. By then, what room is left is not worth the time.


class Selection:
    """`wanted_by` gives, for each block that is kept, the one whose turn brought it in."""

    def __init__(self, ranked: Ranked, max_chars: int, lines: int) -> None:
        self.ranked, self._blocks, self._lines = ranked, ranked.blocks, lines
        # A marker's length is split between the two edges of its gap, so that each step is local.
        self._digits = [len(str(block.line)) for block in self._blocks] + [len(str(lines))]
        self._widest = MARKER_CHARS + 2 * max(self._digits)
        self._room = max_chars - MARKER_CHARS - self._digits[0] - self._digits[-1]
        self.wanted_by: dict[int, int] = {}
        self._undone = 0
        self._fill(max_chars)
        self.used = max_chars - self._room if self.wanted_by else 0

    def why(self, index: int) -> str:
        ranked, root = self.ranked, self.wanted_by.get(index)
        if root is not None and root != index and ranked.tiers[index] != pins.PINNED:
            return f"line {self._blocks[root].line} needs it"
        if ranked.tiers[index] == pins.OPTIONAL:
            return "marked optional"
        if ranked.tiers[index] == pins.PINNED:
            return "pinned, but it does not fit" if root is None else "pinned"
        if ranked.keep != "important":
            return f"by its place, under keep={ranked.keep!r}"
        if root is None and ranked.appraisal.leads[index]:
            return "nothing under it is kept"
        if root is None and index in ranked.permissions and not ranked.restraints <= self.wanted_by.keys():
            return "it permits, and a line that calls for approval did not fit"
        signals = ranked.appraisal.describe(index)
        return signals if root is not None else f"no room was left for it and what it needs ({signals})"

    def render(self) -> tuple[str, LineRanges]:
        blocks, text = self._blocks, self.ranked.text
        parts: list[str] = []
        omitted: list[tuple[int, int]] = []
        names, position = self._names(), 0
        for is_kept, run in groupby(range(len(blocks)), self.wanted_by.__contains__):
            indexes, first = list(run), blocks[position]
            position += len(indexes)
            end = blocks[position - 1].end
            if is_kept:
                parts.append(text[first.start : end])
                continue
            at_line_start = position == len(blocks) or text[end - 1] == "\n"
            last = self._lines if position == len(blocks) else blocks[position].line - at_line_start
            about = "".join(f"; {names[index]}" for index in indexes if index in names).replace(";", ":", 1)
            parts += [f"[…L{line_range(first.line, last)}{about}]", "\n" if at_line_start else " "]
            # Two gaps in one long line are one range of lines.
            omitted.append(
                (omitted.pop()[0] if omitted and omitted[-1][1] == first.line else first.line, last)
            )
        return "".join(parts), tuple(omitted)

    def _fill(self, max_chars: int) -> None:
        ranked, kept = self.ranked, self.wanted_by
        by_worth, lacks_restraint = ranked.keep == "important", False
        has_sections = sum(block.level > 1 for block in self._blocks) > 1
        held_back = int(max_chars * _NAMES_SHARE) if by_worth and has_sections else 0
        for index in ranked.order:
            is_pinned = ranked.tiers[index] == pins.PINNED
            if by_worth and self._blocks[index].follows and index - 1 not in kept:
                continue
            if lacks_restraint and index in ranked.permissions and not is_pinned:
                continue
            if not self._take(index, 0 if is_pinned else held_back):
                lacks_restraint = lacks_restraint or index in ranked.restraints
                # In order of place, stop at the first that does not fit, unless that wastes most of the room.
                if self._undone > _MOST_UNDONE or not (by_worth or is_pinned or self._room >= max_chars // 2):
                    break
        self._close_small_gaps()

    def _close_small_gaps(self) -> None:
        """A ruler or some blank lines take less room than their marker would."""
        for index in [index + 1 for index in self.wanted_by if index + 2 in self.wanted_by]:
            block = self._blocks[index]
            if block.role == "filler" and block.end - block.start < MARKER_CHARS:
                self._take(index, 0)

    def _take(self, root: int, held_back: int) -> bool:
        """Keep a block with all that it needs, or change nothing."""
        blocks, kept, digits, room = self._blocks, self.wanted_by, self._digits, self._room
        wanted, taken = [root], []
        while wanted and room >= held_back - 2 * self._widest:
            if (index := wanted.pop()) in kept:
                continue
            room -= blocks[index].end - blocks[index].start
            room += MARKER_CHARS + digits[index] if index == 0 or index - 1 in kept else -digits[index]
            is_closed = index + 1 == len(blocks) or index + 1 in kept
            room += digits[index + 1] if is_closed else -MARKER_CHARS - digits[index + 1]
            kept[index] = root
            taken.append(index)
            wanted += [*blocks[index].needs, *self.ranked.bonds.get(index, ())]
        if root in kept and not wanted and (room >= held_back or not taken):
            self._room = room
            return True
        for index in taken:
            del kept[index]
        self._undone += len(taken)
        return False

    def _names(self) -> dict[int, str]:
        """The titles of the sections that are left out, the highest first, as far as there is room."""
        blocks, names, room = self._blocks, {}, self._room
        skipped = [
            index
            for index, block in enumerate(blocks)
            if 0 < block.level < LABEL_LEVEL and index not in self.wanted_by
        ]
        for index in sorted(skipped, key=lambda index: blocks[index].level):
            if room < 5:
                break
            title = self.ranked.text[blocks[index].start : blocks[index].end].partition("\n")[0][:200]
            name = clip(" ".join(re.sub(r"<!--.*|[^\w\s./&'-]|_", " ", title).split()), _NAME_CHARS)
            if name and len(name) + 2 <= room:
                names[index], room = name, room - len(name) - 2
        return names
