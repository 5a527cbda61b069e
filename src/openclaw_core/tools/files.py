"""One session's door to the workspace's files."""

import errno
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext

from ..errors import AccessDenied, StrPath, UsageError, as_path, host_faults
from ..files.audience import is_memory
from ..files.decoding import MAX_MARKDOWN_BYTES, unreadable
from ..files.places import Place
from ..files.screen import FOR_OWNER
from ..files.tree import FileTree
from ..host.base import PRIVATE
from ..live import LiveWorkspace
from ..memory.excerpt import Excerpt, excerpt
from ..memory.memory import Memory
from ..memory.note_file import NoteFile, clean
from ..memory.writing import Writer
from ..session import Session
from ..text import paths
from .file_rights import FileRights

MOST_COPIED_BYTES = 128 * 1024 * 1024
MOST_COPIED_FILES = 20_000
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
        with _explained(place):
            data = rights.tree.reader.host.read(place.real, MAX_MARKDOWN_BYTES)
        if _is_binary(data):
            raise UsageError(f"{place.name} is not a text file")
        text, _ = rights.tree.screen(place.name, data)
        return excerpt(place.name, text, start, lines)

    @host_faults
    def ls(self, path: StrPath = "") -> list[str]:
        """The names in a folder that the session may read. Those of folders end in `/`."""
        rights, name = self._rights(), as_path("path", path)
        folder = rights.folder(name)
        with _explained(folder):
            inside = _readable_in(rights, folder)
            return [paths.basename(each.path) + "/" * is_folder for each, is_folder in inside]

    @host_faults
    def write(self, path: StrPath, content: str) -> str:
        """Make a file, or replace all of one, and return its name. Emptying BOOTSTRAP.md deletes it.

        What replaces a memory file can be taken back with `Memory.undo`.
        """
        clean("content", content)
        writer, place = self._writer(path)
        with _explained(place):
            file = NoteFile(writer.host, place)
            if is_memory(place.name) and place.name.lower().endswith(".md") and file.text.strip():
                self._memory().replace(file.text, content, place.name)
            else:
                is_done = place.name.casefold() == _FIRST_RUN and not content.strip()
                _store(writer, place, file.data, None if is_done else content.encode())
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
        with _explained(place), writer.lock() or nullcontext():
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

        Raises:
            UsageError: That is more than 20,000 files or 128 MiB.
        """
        rights, found, room = self._rights(), {}, MOST_COPIED_BYTES
        top, tree = rights.folder(as_path("folder", folder)), rights.tree
        waiting, seen = [top], {top.real}
        while waiting:
            for place, is_folder in _readable_in(rights, waiting.pop()):
                name = paths.relative(place.path, top.path) or ""
                if not is_folder:
                    room -= len(data := _read_within(tree, place, room))
                    is_screened = tree.screen != FOR_OWNER and not _is_binary(data)
                    found[name] = tree.screen(name, data)[0].encode() if is_screened else data
                elif place.real not in seen:
                    seen.add(place.real)
                    waiting.append(place)
                if len(found) + len(seen) > MOST_COPIED_FILES:
                    raise UsageError(f"the folder has more than {MOST_COPIED_FILES:,} files to copy")
        return found

    @host_faults
    def apply(self, before: Mapping[str, bytes], after: Mapping[str, bytes]) -> dict[str, str]:
        """Make the changes between two copies of the workspace. Returns why any were refused, by name."""
        refused: dict[str, str] = {}
        written = sorted(name for name in after if before.get(name) != after[name])
        for name in (*written, *sorted(before.keys() - after.keys())):
            try:
                if name not in after and not refused.keys().isdisjoint(written):
                    raise UsageError(
                        "it was not deleted, as it may have been moved to a name that was refused"
                    )
                writer, place = self._writer(name)
                with _explained(place):
                    _store(writer, place, before.get(name), after.get(name))
            except (AccessDenied, UsageError) as error:
                refused[name] = str(error)
        return refused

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


def _readable_in(rights: FileRights, folder: Place) -> Iterator[tuple[Place, bool]]:
    """Each with whether it is a folder."""
    tree = rights.tree
    for name, kind in sorted(tree.entries(folder).items()):
        place, is_folder = folder.child(tree.reader, name, kind), kind == "folder"
        if kind == "link":
            try:
                is_folder = tree.entries(place) is not None
            except OSError as error:
                kind = "file" if isinstance(error, NotADirectoryError) else "other"
        if is_folder and rights.leads_to_readable(place):
            yield place, True
        elif kind == "file" and (rights.may_read(place) or rights.skill_folder(place)):
            yield place, False


def _read_within(tree: FileTree, place: Place, room: int) -> bytes:
    try:
        return tree.reader.host.read(place.real, room)
    except OSError as error:
        if error.errno != errno.EFBIG:
            raise
        raise UsageError(f"the folder has more than {MOST_COPIED_BYTES:,} bytes to copy") from None


def _store(writer: Writer, place: Place, old: bytes | None, new: bytes | None) -> None:
    """None stands for no file."""
    host = writer.host
    with writer.lock() or nullcontext():
        if len(new or b"") > len(old or b"") or old is None:
            writer.check_room(len(new or b"") - len(old or b""))
        if old is None:
            if new is not None:
                host.create(place.real, new, PRIVATE if is_memory(place.name) else 0o666)
        elif not host.swap(place.real, old, old if new is None else new):
            raise UsageError(f"nothing was written: {place.name} was changed meanwhile")
        elif new is None:
            host.remove(place.path)


def _is_binary(data: bytes) -> bool:
    return b"\0" in data and not data.startswith((b"\xff\xfe", b"\xfe\xff"))


@contextmanager
def _explained(place: Place) -> Iterator[None]:
    """A fault of this one file is the caller's to mend, so it is told in words that name no other."""
    try:
        yield
    except FileNotFoundError:
        raise UsageError(f"there is no {place.name}") from None
    except FileExistsError:
        raise UsageError(f"nothing was written: {place.name} was made meanwhile") from None
    except OSError as error:
        if error.errno not in (errno.EFBIG, errno.EINVAL, errno.EISDIR, errno.ENOTDIR, errno.ENAMETOOLONG):
            raise
        raise UsageError(f"{place.name}: {unreadable(place.name, error).message}") from None
