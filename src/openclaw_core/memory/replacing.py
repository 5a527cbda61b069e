"""Replaces text in a memory file, and takes a replacement back."""

import re
from collections.abc import Iterator
from itertools import islice
from zlib import crc32

from ..errors import UsageError
from ..files.places import Place
from ..files.tree import FileTree
from ..text import markdown
from .entries import Entry, has_lines_under
from .history import Edit, History
from .note_file import NoteFile, Splice
from .writing import Writer

_MOST_CANDIDATES = 5
_NOTHING_LEFT = re.compile(r"[\s>]*+(?:[-*+•]|\d+[.)]|#+)?\s*+(?:\[[ xX]\])?[\s.,:!。，|*_]*")


class NoMatch(UsageError):
    """The text to replace is not in the file."""


def replace_once(writer: Writer, place: Place, old: str, new: str, line: int | None) -> Edit:
    with writer.locked(place):
        history = History(writer.tree)
        for file in writer.attempts(place):
            splice, lines = _splice(writer.tree, file, old, new, line), file.lines
            before = lines[splice.start : splice.end]
            after = [*lines[: splice.start], *splice.lines, *lines[splice.end :]]
            sections = _sections(after)
            edit = Edit(
                place.name,
                splice.start + 1,
                "\n".join(before),
                "\n".join(splice.lines),
                writer.now.isoformat(timespec="seconds"),
                _checksum(lines, splice.start),
                sections[splice.start],
                sum(sections[start] == sections[splice.start] for start in _starts(after, before)),
            )
            # The record comes first, so that no kill can leave a change that cannot be undone.
            history.save([*history.edits, edit])
            is_done = False
            try:
                is_done = writer.swap(file, [splice])
            finally:
                if not is_done:
                    history.save(history.edits)
            if is_done:
                break
    return edit


def undo(writer: Writer, place: Place, edit: Edit) -> None:
    with writer.locked(place):
        history = History(writer.tree)
        shown = [each.screened(writer.tree.screen) for each in history.edits]
        if edit not in shown:
            raise UsageError("that edit is no longer in the history")
        last = max(index for index, each in enumerate(shown) if each == edit)
        for file in writer.attempts(place):
            splice = _reversal(file, history.edits[last])
            if splice is None or writer.swap(file, [splice]):
                break
        history.save(history.edits[:last] + history.edits[last + 1 :])


def _splice(tree: FileTree, file: NoteFile, old: str, new: str, line: int | None) -> Splice:
    text, name = file.text, file.place.name
    found = (each for each in _occurrences(text, old) if not _splits_number(text, each[0], len(old)))
    if line is not None:
        found = ((offset, first) for offset, first in found if first + 1 == line)
    if not (some := list(islice(found, _MOST_CANDIDATES + 1))):
        raise NoMatch(f"nothing was changed: {name}{f':{line}' if line else ''} does not hold that text")
    if len(some) > 1:
        shown = tree.screen.text(name, text)[0].split("\n")
        places = (
            str(Entry(name, row + 1, row + 1, "".join(shown[row : row + 1])))
            for _, row in some[:_MOST_CANDIDATES]
        )
        advice = (
            "nothing was changed: that text occurs more than once. Give more of it, or its line. It is at"
        )
        raise UsageError(f"{advice} {' | '.join(places)}")
    offset, first = some[0]
    start, end = text.rfind("\n", 0, offset) + 1, f"{text}\n".index("\n", offset + len(old))
    result = text[start:offset] + new + text[offset + len(old) : end]
    after = first + old.count("\n") + 1
    if new.strip() or not _NOTHING_LEFT.fullmatch(result):
        return Splice(first, after, result.split("\n"))
    if has_lines_under(text, first, after):
        raise UsageError(
            f"nothing was changed: the lines under {name}:{first + 1} would pass for part of another entry; "
            "remove them with it"
        )
    return Splice(first, after)


def _splits_number(text: str, offset: int, length: int) -> bool:
    return any(at and re.match(r"\d\d", text[at - 1 : at + 1]) for at in (offset, offset + length))


def _occurrences(text: str, old: str) -> Iterator[tuple[int, int]]:
    """The offset of each, and the index of its line."""
    line, counted, offset = 0, 0, text.find(old)
    while offset >= 0:
        line, counted = line + text.count("\n", counted, offset), offset
        yield offset, line
        offset = text.find(old, offset + 1)


def _reversal(file: NoteFile, edit: Edit) -> Splice | None:
    """None if the old lines are there already."""
    lines, old, new = file.lines, edit.old.split("\n"), edit.new.split("\n") if edit.new else []
    sections = _sections(lines)
    if sum(sections[start] == edit.section for start in _starts(lines, old)) > edit.copies:
        return None
    anywhere = _starts(lines, new) if new else range(len(lines) + 1)
    starts = [start for start in anywhere if sections[start] == edit.section] or ([] if new else anywhere)
    if not starts or file.data is None:
        raise UsageError(f"nothing was undone: {edit.path}:{edit.line} has been changed or moved since")
    start = min(starts, key=lambda each: (_checksum(lines, each) != edit.above, abs(each + 1 - edit.line)))
    return Splice(start, start + len(new), old)


def _starts(lines: list[str], wanted: list[str]) -> list[int]:
    """Where a run of whole lines begins."""
    text, run = ("\n".join(["", *each, ""]) for each in (lines, wanted))
    return [line for _, line in _occurrences(text, run)]


def _sections(lines: list[str]) -> list[int]:
    """For the place before each line, and for the end, the checksum of the last heading above."""
    found = [-1]
    for index, line in enumerate(markdown.lines("\n".join([*lines, ""])) if lines else ()):
        found.append(_checksum(lines, index + 1) if line.kind == "heading" else found[-1])
    return found


def _checksum(lines: list[str], start: int) -> int:
    return crc32(lines[start - 1].encode()) % 2**16 if start else -1
