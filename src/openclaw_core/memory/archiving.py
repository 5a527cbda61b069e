"""Chooses the oldest entries of MEMORY.md, and moves them among the notes with their headings."""

import re
from collections import defaultdict
from datetime import date

from ..budget import pins
from ..budget.outline import Block, leads, outline
from ..files.places import Place
from .entries import Entry, entries
from .note_file import NoteFile, Splice
from .writing import Writer

_START = re.compile(r"\W*+(.{0,24}?(?:19|20)\d\d(?:[-/.年]\d\d?(?:[-/.月]\d\d?)?)?)")
_ISO = re.compile(r"(\d{4})\D(\d\d?)(?:\D(\d\d?))?")
_LATER_STEP = re.compile(r"(?:[2-9]|1[0-2])[.)] ")


def archive(writer: Writer, source: Place, target: Place, keep_chars: int) -> list[Entry]:
    with writer.locked(source):
        for file in writer.attempts(source):
            moved, copied = _choose(file.text, keep_chars)
            if not moved:
                return []
            lines, stored = file.lines, NoteFile(writer.host, target)
            splices = [Splice(index, index + 1) for index in _tidied(lines, moved)]
            file.spliced(splices)  # Refuses an encoding that cannot be kept, before anything is changed.
            text = "\n".join(lines[index] for index in sorted(moved | copied)).strip("\n")
            # The copy comes first: a kill in between leaves entries in both files, and never in neither.
            if not stored.text.endswith(f"{text}\n"):
                writer.append(stored, f"\n# Archived on {writer.now.date()}\n\n{text}"[not stored.text :])
            if writer.swap(file, splices):
                break
    return [each for each in entries(source.name, file.text) if each.start_line - 1 in moved]


def _choose(source: str, keep_chars: int) -> tuple[set[int], set[int]]:
    """The indexes of the lines to move, and of those that they depend on, which stay too."""
    if len(source) <= keep_chars:
        return set(), set()
    text, blocks = outline(source)
    is_lead, tiers = leads(text, blocks), pins.tiers(text, blocks)
    moved, excess = set[int](), len(source) - keep_chars
    for group in _oldest_first(text, blocks, _groups(text, blocks, is_lead)):
        if excess > 0 and all(tiers[index] != pins.PINNED for index in group):
            moved.update(group)
            excess -= sum(len(text[blocks[index].start : blocks[index].end].rstrip()) for index in group)
    copied = _with_needs(blocks, moved)
    # A heading or a lead-in goes along if nothing is left under it. The title stays.
    staying = (
        index
        for index, block in enumerate(blocks)
        if index not in moved and not (index in copied and is_lead[index] and block.level != 1)
    )
    kept = _with_needs(blocks, {index for index in staying if blocks[index].role != "filler"})
    count = source.removesuffix("\n").count("\n") + 1
    starts = [*(min(block.line - 1, count) for block in blocks), count]

    def lines_of(indexes: set[int]) -> set[int]:
        return {line for index in indexes for line in range(starts[index], starts[index + 1])}

    return lines_of(copied - kept), lines_of(copied & kept)


def _groups(text: str, blocks: list[Block], is_lead: list[bool]) -> list[list[int]]:
    """Blocks that move as one: a bullet and those under it, a fence and its code, a few numbered steps."""
    groups: dict[int, list[int]] = {}
    top_of: dict[int, int] = {}
    for index, block in enumerate(blocks):
        follows = block.follows or _LATER_STEP.match(text, block.start)
        above = (index - 1,) if follows else block.needs
        top = next((top_of[each] for each in above if each in top_of), None)
        if top is None or not (follows or blocks[top].role in ("item", "code")):
            top = None if block.role in ("heading", "filler") or is_lead[index] else index
        if top is not None:
            top_of[index] = top
            groups.setdefault(top, []).append(index)
    return list(groups.values())


def _oldest_first(text: str, blocks: list[Block], groups: list[list[int]]) -> list[list[int]]:
    """An entry's age is the number of newer ones in its section. All that bear a date are one section."""
    sections: defaultdict[int | None, list[tuple[tuple[int, ...], list[int]]]] = defaultdict(list)
    for group in groups:
        above = sorted(_with_needs(blocks, {group[0]}), reverse=True)
        day = next(filter(None, (_date(text[blocks[each].start : blocks[each].end]) for each in above)), ())
        heading = next((each for each in above if blocks[each].role == "heading"), -1)
        sections[None if day else heading].append((day, group))
    aged = [
        (-age, group)
        for members in sections.values()
        for age, (_, group) in enumerate(sorted(members, reverse=True))
    ]
    return [group for _, group in sorted(aged)]


def _date(entry: str) -> tuple[int, ...]:
    """The one with which it starts. A date further on is what it is about, and not when it was written."""
    if not (start := _START.match(entry)):
        return ()
    if plain := _ISO.fullmatch(start[1]):
        return tuple(int(part or 0) for part in plain.groups())
    from ..search.times.periods import read_times

    reading = read_times(start[1], date.max)
    return reading.periods[0].first.timetuple()[:3] if reading.periods and not reading.rest.strip() else ()


def _with_needs(blocks: list[Block], chosen: set[int]) -> set[int]:
    found, waiting = set(chosen), list(chosen)
    while waiting:
        needed = set(blocks[waiting.pop()].needs) - found
        found |= needed
        waiting += needed
    return found


def _tidied(lines: list[str], moved: set[int]) -> list[int]:
    """The lines to take out. A blank one stays, if it is needed between those that are left."""
    taken, is_after_text = [], False
    for index, line in enumerate(lines):
        if index in moved and (line.strip() or not is_after_text):
            taken.append(index)
        else:
            is_after_text = bool(line.strip())
    return taken
