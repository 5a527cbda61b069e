"""The record of replacements, by which they are undone."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace

from ..files.screen import Screen
from ..files.tree import FileTree
from .sidecar import Sidecar

FILE = ".undo.json"
_MOST_EDITS = 100
_MOST_CHARS = 200_000


@dataclass(frozen=True, slots=True)
class Edit:
    """One replacement: at `time`, the lines `old` of `path`, from `line` on, became the lines `new`."""

    path: str
    line: int
    old: str
    new: str
    time: str
    above: int = field(repr=False)  # The checksums of the line before and of the heading, to find the place.
    section: int = field(repr=False)
    copies: int = field(repr=False)  # How often `old` was left in the section, to tell if it is back.

    def screened(self, screen: Screen) -> Edit:
        """As a session with that screen may see it."""
        return replace(self, old=screen.text(self.path, self.old)[0], new=screen.text(self.path, self.new)[0])

    def __str__(self) -> str:
        sides = [(sign, text.split("\n")) for sign, text in (("-", self.old), ("+", self.new)) if text]
        return "\n".join(
            [f"{self.path}:{self.line}", *(f"{sign} {line}" for sign, lines in sides for line in lines)]
        )


class History:
    def __init__(self, tree: FileTree) -> None:
        self._file = Sidecar(tree, FILE)
        self.edits = self._file.read(lambda data: [Edit(**each) for each in data["edits"]]) or []

    def save(self, edits: Sequence[Edit]) -> None:
        """The oldest make room."""
        kept = list(edits[-_MOST_EDITS:])
        while len(kept) > 1 and sum(len(each.old) + len(each.new) for each in kept) > _MOST_CHARS:
            del kept[0]
        self._file.write(edits=list(map(asdict, kept)))
