"""A path under all of its names."""

from typing import NamedTuple

from ..host.base import EntryKind
from ..text import paths
from .reader import Reader


class Place(NamedTuple):
    """`name` is relative and spelled as on disk, `path` is absolute, and `real` has its links followed."""

    name: str
    path: str
    real: str
    kind: EntryKind = "folder"

    def child(self, reader: Reader, name: str, kind: EntryKind) -> Place:
        path, real = paths.join(self.path, name), paths.join(self.real, name)
        if kind == "link":
            reader.watch(path)
            real = reader.follow(real)
        return Place(paths.join(self.name, name), path, real, kind)


def top_place(reader: Reader, path: str) -> Place:
    return Place("", path, reader.resolve(path))
