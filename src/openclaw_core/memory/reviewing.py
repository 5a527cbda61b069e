"""What a heartbeat needs to distil its notes into MEMORY.md, and the record of what it has seen."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import Any, NamedTuple
from zlib import crc32

from ..errors import UsageError
from ..files.tree import FileTree
from .dates import date_of
from .entries import Entry
from .excerpt import Excerpt, excerpt
from .sidecar import Sidecar

FILE = ".reviewed.json"
_FIRST_REVIEW = timedelta(14)
_LINE_COST = 4  # So that a review of blank lines, or of tiny notes, ends too.
_NOTE_COST = 60


@dataclass(frozen=True, slots=True)
class Fullness:
    """MEMORY.md has `chars` characters, and the prompt has room for `limit`. `left_out` do not fit."""

    chars: int
    limit: int
    left_out: tuple[Entry, ...] = field(repr=False)

    def __str__(self) -> str:
        share = f" ({self.chars / self.limit:.0%})" if self.limit else ""
        loss = f"; entries not in the prompt: {len(self.left_out):,}" if self.left_out else ""
        return f"{self.chars:,} of {self.limit:,} characters{share}{loss}"


@dataclass(frozen=True, slots=True)
class Review:
    """What `Memory.review` found.

    Attributes:
        notes: The lines of dated notes that no review has covered, oldest first.
        has_more: Whether there are more of those than fit.
        duplicates: Pairs of entries of MEMORY.md that say nearly the same.
        fullness: How full MEMORY.md is, and what no longer fits.
        bookmark: For `Memory.mark_reviewed`.
    """

    notes: tuple[Excerpt, ...]
    has_more: bool
    duplicates: tuple[tuple[Entry, Entry], ...]
    fullness: Fullness
    bookmark: str


class _Record(NamedTuple):
    """For each note from `since` on, how many of its lines were reviewed, and their checksum."""

    since: date
    seen: dict[str, tuple[int, int]]


class Backlog:
    """The lines that await review. `texts` are those of the session's notes."""

    def __init__(self, tree: FileTree, texts: Mapping[str, str], today: date) -> None:
        self._file, self._texts = Sidecar(tree, FILE), texts
        days = {name: day for name in texts if (day := date_of(name))}
        newest = max((day for day in days.values() if day <= today), default=today)
        self._record = self._file.read(_record) or _Record(newest - _FIRST_REVIEW, {})
        due = sorted((day, name) for name, day in days.items() if day >= self._record.since)
        self._pending = [found for _, name in due if (found := self._unseen(name)).text.strip()]

    def first(self, max_chars: int) -> tuple[list[Excerpt], bool]:
        """As many whole lines as fit, but at least one; and whether more are waiting."""
        count, room = 0, max_chars
        for note in self._pending:
            room -= _NOTE_COST
            for line in note.text.split("\n"):
                if (room := room - len(line) - _LINE_COST) < 0 and count:
                    return self._lines(count), True
                count += 1
        return self._pending, False

    def mark(self, given: str) -> None:
        count = given.partition("-")[0]
        notes = self._lines(int(count)) if count.isdecimal() and len(count) < 10 else []
        if bookmark(notes) != given:
            raise UsageError("that is not the bookmark of the notes that now await review; review them again")
        seen = {name: mark for name, mark in self._record.seen.items() if name in self._texts}
        seen |= {note.path: (note.end_line, self._checksum(note.path, note.end_line)) for note in notes}
        self._file.write(since=str(self._record.since), seen=seen)

    def _lines(self, count: int) -> list[Excerpt]:
        notes = []
        for note in self._pending:
            if count > 0:
                notes.append(excerpt(note.path, self._texts[note.path], note.start_line, count))
            count -= note.end_line - note.start_line + 1
        return notes

    def _unseen(self, name: str) -> Excerpt:
        """A note whose reviewed lines have changed comes up again whole."""
        count, checksum = self._record.seen.get(name, (0, 0))
        start = count + 1 if checksum == self._checksum(name, count) else 1
        return excerpt(name, self._texts[name], start, None)

    def _checksum(self, name: str, count: int) -> int:
        return crc32("\n".join(self._texts[name].split("\n")[:count]).encode())


def bookmark(notes: Sequence[Excerpt]) -> str:
    checksum = crc32(repr([(note.path, note.start_line, note.text) for note in notes]).encode())
    return f"{sum(note.end_line - note.start_line + 1 for note in notes)}-{checksum:08x}"


def _record(data: dict[str, Any]) -> _Record:
    seen = {name: (int(count), int(checksum)) for name, (count, checksum) in data["seen"].items()}
    return _Record(date.fromisoformat(data["since"]), seen)
