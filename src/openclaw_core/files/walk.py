"""The one way through a tree of folders: breadth first, each folder once, and never without end."""

from collections import deque
from collections.abc import Callable, Hashable, Iterator, Mapping

from ..diagnostics import Diagnostic, diagnose
from ..host.base import EntryKind
from .decoding import unreadable
from .places import Place

MAX_FOLDERS = 20_000

Entries = Mapping[str, EntryKind]


class Walk:
    """Iterate for each folder and its entries, and `enter` the ones below it that are wanted.

    A folder that is not there is passed over. One that cannot be listed adds to `problems`.
    """

    def __init__(self, top: Place, list_folder: Callable[[Place], Entries]) -> None:
        self.problems: list[Diagnostic] = []
        self._top, self._list_folder = top, list_folder
        self._waiting = deque([top])
        self._entered: set[Hashable] = {(top.real, None)}

    def enter(self, folder: Place, purpose: Hashable = None) -> None:
        """A folder is entered once for each `purpose`, however many links lead to it."""
        if len(self._entered) <= MAX_FOLDERS and (folder.real, purpose) not in self._entered:
            self._entered.add((folder.real, purpose))
            self._waiting.append(folder)

    def __iter__(self) -> Iterator[tuple[Place, Entries]]:
        while self._waiting:
            folder = self._waiting.popleft()
            try:
                entries = self._list_folder(folder)
            except FileNotFoundError, NotADirectoryError:
                continue
            except OSError as error:
                self.problems.append(unreadable(folder.path, error))
                continue
            yield folder, entries
        if len(self._entered) > MAX_FOLDERS:
            message = f"only its first {MAX_FOLDERS:,} folders were searched"
            self.problems.append(
                diagnose("too-many-folders", self._top.path, message, "keep other projects elsewhere")
            )
