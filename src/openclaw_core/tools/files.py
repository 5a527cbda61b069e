"""One session's door to the workspace's files."""

from collections.abc import Callable, Mapping
from contextlib import nullcontext

from ..errors import AccessDenied, StrPath, UsageError, as_path, host_faults
from ..files.audience import is_memory
from ..files.decoding import MAX_MARKDOWN_BYTES
from ..files.places import Place
from ..live import LiveWorkspace
from ..memory.excerpt import Excerpt, excerpt
from ..memory.memory import Memory
from ..memory.note_file import NoteFile, clean
from ..memory.writing import Writer
from ..session import Session
from ..text import paths
from .copies import copy_of
from .file_rights import FileRights
from .file_steps import explained, is_binary, readable_in, store
from .write_back import WriteBack

_FIRST_RUN = "bootstrap.md"


class Files:
    """The files that one session may read and write. Made by `Workspace.files`.

    A path starts at the workspace, or is absolute. The session's rights are worked out again on every
    call, and any call but `may_read` and `may_write` may raise AccessDenied.

    >>> import openclaw_core as oc
    >>> workspace = oc.Workspace("/ws", host=oc.VirtualHost({"/ws/plans.md": "Sell the farm."}))
    >>> workspace.files("main").may_read("plans.md"), workspace.files("group").may_read("plans.md")
    (True, False)
    """

    def __init__(self, live: LiveWorkspace, session: Session | str, memory: Callable[[], Memory]) -> None:
        self._live, self._session, self._memory = live, session, memory

    def may_read(self, path: StrPath) -> bool:
        """The rule, for a tool of your own. Unlike `read`, such a tool masks no secrets."""
        return self._passes(FileRights.readable, path)

    def may_write(self, path: StrPath) -> bool:
        """Likewise."""
        return self._passes(FileRights.writable, path)

    @host_faults
    def read(self, path: StrPath, start: int = 1, lines: int | None = None) -> Excerpt:
        """Some or all lines of a text file, from line `start` on.

        Raises:
            UsageError: There is no such file, or it is no text, or is larger than 8 MiB.
        """
        rights = self._rights()
        place = rights.readable(as_path("path", path))
        with explained(place):
            data = rights.tree.reader.host.read(place.real, MAX_MARKDOWN_BYTES)
        if is_binary(data):
            raise UsageError(f"{place.name} is not a text file")
        text, _ = rights.tree.screen(place.name, data)
        return excerpt(place.name, text, start, lines)

    @host_faults
    def ls(self, path: StrPath = "") -> list[str]:
        """The names in a folder that the session may read. Those of folders end in `/`."""
        rights, name = self._rights(), as_path("path", path)
        folder = rights.folder(name)
        with explained(folder):
            inside = readable_in(rights, folder)
            return [paths.basename(each.path) + "/" * is_folder for each, is_folder in inside]

    @host_faults
    def write(self, path: StrPath, content: str) -> str:
        """Make a file, or replace all of one, and return its name. Emptying BOOTSTRAP.md deletes it.

        What replaces a memory file can be taken back with `Memory.undo`.
        """
        clean("content", content)
        writer, place = self._writer(path)
        with explained(place):
            file = NoteFile(writer.host, place)
            if is_memory(place.name) and place.name.lower().endswith(".md") and file.text.strip():
                self._memory().replace(file.text, content, place.name)
            else:
                is_done = place.name.casefold() == _FIRST_RUN and not content.strip()
                store(writer, place, file.data, None if is_done else content.encode())
        return place.name

    @host_faults
    def edit(self, path: StrPath, old: str, new: str) -> str:
        """Change the one place in a file that reads exactly `old`, and return the file's name.

        Raises:
            UsageError: `old` occurs twice, or not at all.
        """
        old, new = clean("old", old), clean("new", new)
        writer, place = self._writer(path)
        if is_memory(place.name) and place.name.lower().endswith(".md"):
            return self._memory().replace(old, new, place.name).path
        with explained(place), writer.lock() or nullcontext():
            for file in writer.attempts(place):
                if not old or (count := file.text.count(old)) != 1:
                    raise UsageError(
                        f"nothing was changed: {place.name} holds that text {count if old else 0} times"
                    )
                if writer.swap(file, [file.change_to(file.text.replace(old, new))]):
                    break
        return place.name

    @host_faults
    def copy(self, folder: StrPath = "") -> dict[str, bytes]:
        """All that the session may read below a folder, by its name from there, as a sandbox is to see it.

        A folder with several names is copied once, under its own if it can be.

        Raises:
            UsageError: That is more than 20,000 files or 128 MiB.
        """
        rights = self._rights()
        return copy_of(rights, rights.folder(as_path("folder", folder)))

    @host_faults
    def apply(
        self, before: Mapping[str, bytes], after: Mapping[str, bytes], lost: Mapping[str, str] = {}
    ) -> dict[str, str]:
        """Make the changes between two copies of the workspace. Returns why any were refused, by name.

        `lost` says, by name, why something is missing from `after`, such as a link. If a write is refused
        or lost, nothing is deleted.
        """
        return WriteBack(before, after, self._rights().tree, self._writer).run(lost)

    def __repr__(self) -> str:
        return f"<Files of {self._session}>"

    def _rights(self) -> FileRights:
        live, visit = self._live, self._live.visit(self._session)
        return FileRights(visit, live.layout, lambda: live.snapshot(live.inputs(visit, None, (), None, None)))

    @host_faults
    def _passes(self, rule: Callable[[FileRights, str], Place], path: StrPath) -> bool:
        try:
            rule(self._rights(), as_path("path", path))
        except AccessDenied:
            return False
        return True

    def _writer(self, path: StrPath) -> tuple[Writer, Place]:
        place = self._rights().writable(as_path("path", path))
        return self._live.memory.writer(self._live.visit(self._session)), place
