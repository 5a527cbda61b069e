"""Adds to memory files and changes them, one writer at a time."""

import io
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import datetime
from itertools import takewhile
from typing import Self

from ..errors import AccessDenied, HostError
from ..files.audience import CHATS
from ..files.places import Place
from ..files.tree import FileTree
from ..host.base import PRIVATE, WritableHost
from ..text import paths
from .entries import entries, gist, same_heading, section_end
from .note_file import NoteFile, Splice
from .scope import memory_file

LOCK = ".openclaw/memory.lock"
TRIES = 5


class Written(str):
    """What `Memory.append` returns: the path of the file. If `is_repeat`, it already held the entry."""

    is_repeat: bool

    def __new__(cls, path: str, is_repeat: bool = False) -> Self:
        written = super().__new__(cls, path)
        written.is_repeat = is_repeat
        return written


@dataclass(frozen=True)
class Writer:
    """`check_room` gets the bytes that a change would add, and may refuse them."""

    host: WritableHost
    tree: FileTree
    is_owners: bool
    now: datetime
    check_room: Callable[[int], None]

    def place(self, name: str | None) -> Place:
        """The place of a file that the session may change."""
        place = None if name is None else memory_file(self.tree, name)
        if place is None or not (self.is_owners or place.name.startswith(f"{CHATS}/")):
            raise AccessDenied("this session may read that memory, but not add to it or change it")
        return place

    def lock(self) -> AbstractContextManager[object] | None:
        """None if the storage has no locks."""
        try:
            return self.host.lock(paths.join(self.tree.top.real, LOCK))
        except io.UnsupportedOperation:
            return None

    def locked(self, place: Place) -> AbstractContextManager[object]:
        if (lock := self.lock()) is None:
            raise HostError(
                f"this storage cannot append safely to {place.name}, or change it; write to the daily note"
            )
        return lock

    def add_to_note(self, place: Place, entry: str) -> None:
        if lock := self.lock():
            with lock:
                self.append(NoteFile(self.host, place), entry)
        else:
            # A file for each entry needs no lock, and is read as part of the day's note.
            data = f"{entry}\n".encode()
            self.check_room(len(data))
            self.host.create(f"{place.real[:-3]}-{self.now:%H%M%S%f}-{os.urandom(6).hex()}.md", data, PRIVATE)

    def add_long_term(self, place: Place, entry: str, heading: str | None) -> bool:
        """False if it was there already."""
        with self.locked(place):
            for file in self.attempts(place):
                end = section_end(file.text, heading) if heading else None
                if _repeats(file.text if end is None else "\n".join(file.lines[:end]), entry, heading):
                    return False
                if heading and end is None:
                    gap = "\n" if file.text and not file.text.endswith("\n\n") else ""
                    self.append(file, f"{gap}## {heading}\n{entry}")
                elif end is None or end == len(file.lines):
                    self.append(file, entry)
                elif not self.swap(file, [Splice(end, end, entry.split("\n"))]):
                    continue
                break
        return True

    def attempts(self, place: Place) -> Iterator[NoteFile]:
        """The file as it is, again and again, for as long as someone who takes no lock gets in between."""
        for _ in range(TRIES):
            yield NoteFile(self.host, place)
        raise HostError(f"nothing was written: another program keeps changing {place.name}")

    def append(self, file: NoteFile, entry: str) -> None:
        addition = file.addition(entry)
        self.check_room(len(addition))
        if file.data is None:
            self.host.create(file.place.real, addition, PRIVATE)
        else:
            self.host.append(file.place.real, addition)

    def swap(self, file: NoteFile, splices: Sequence[Splice]) -> bool:
        """False if the file has changed since it was read."""
        old, new = file.data or b"", file.spliced(splices)
        if len(new) > len(old):
            self.check_room(len(new) - len(old))
        return self.host.swap(file.place.real, old, new)


def _repeats(text: str, entry: str, heading: str | None) -> bool:
    """Under another heading, the same words may be about someone else."""
    found = entries("", text)
    if heading:  # The text ends with that section, if it has one.
        name = heading.rpartition(" > ")[2]
        found = list(takewhile(lambda each: same_heading(each.heading, name), reversed(found)))
    held = {gist(each.text) for each in found}
    parts = entries("", entry)
    if [part.text for part in parts] != [entry]:  # It brings a heading or a lead-in of its own.
        return f"\n{entry}\n" in f"\n{text}\n"
    return gist(entry) in held
