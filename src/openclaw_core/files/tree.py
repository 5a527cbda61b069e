"""A workspace's files as one session may reach them: where each path really leads, and whether it may."""

from typing import NamedTuple

from ..diagnostics import Diagnostic, diagnose
from ..errors import WorkspaceNotFound
from ..host.base import EntryKind
from ..text import paths
from .audience import CHATS, EVERYTHING, LONG_TERM, NOTES, PERSONAL, Audience, is_key_file, is_memory
from .decoding import MAX_MARKDOWN_BYTES
from .places import Place, top_place
from .reader import Reader
from .screen import FOR_OWNER, Screen, Screened
from .walk import Entries

_PRIVATE_NAMES = {name.casefold() for name in (LONG_TERM, NOTES, CHATS, *PERSONAL)}


class Access(NamedTuple):
    """What one session may do in one workspace. `link_targets` are the other folders that links may reach."""

    root: str
    link_targets: tuple[str, ...] = ()
    audience: Audience = EVERYTHING
    screen: Screen = FOR_OWNER


class FileTree:
    """Raises WorkspaceNotFound if the root is no folder."""

    def __init__(self, reader: Reader, access: Access) -> None:
        self.reader, self.audience, self.screen = reader, access.audience, access.screen
        try:
            listing = reader.entries(access.root)
        except NotADirectoryError:
            raise WorkspaceNotFound(f"the workspace {access.root} is not a folder") from None
        except FileNotFoundError:
            advice = "`openclaw-core init` creates one"
            raise WorkspaceNotFound(f"the workspace {access.root} does not exist; {advice}") from None
        self.top = top_place(reader, access.root)
        self._top_names = _by_folded_name(listing)
        self._reachable = [self.top.real, *(self.at(folder).real for folder in access.link_targets)]
        # If MEMORY.md, memory/ or USER.md is itself a link, what it leads to is private too.
        self._areas = {paths.join(self.top.real, name).casefold(): [name] for name in _PRIVATE_NAMES}
        for name, kind in listing.items():
            if kind == "link" and name.casefold() in _PRIVATE_NAMES:
                self._areas.setdefault(self.top.child(reader, name, kind).real.casefold(), []).append(name)
        self._area_starts = tuple(self._areas)

    def entries(self, folder: Place) -> Entries:
        return self.reader.entries(folder.path)

    def text(self, path: str) -> Screened:
        """The one path by which a file's text reaches the session. Raises OSError."""
        return self.reader.load(path, MAX_MARKDOWN_BYTES, self.screen)

    def at(self, name: str) -> Place:
        """The place of a name that need not exist, found without listing the folders above it."""
        path = paths.anchor(name, self.top.path)
        resolve = self.reader.resolve if self.reader.watch(path) is None else self.reader.follow
        return Place(name, path, resolve(path), "link")

    def as_spelled(self, name: str) -> Place:
        """The first of its `spellings` or, without any, where it would be."""
        return next(iter(self.spellings(name)), None) or self.at(name)

    def spellings(self, name: str) -> list[Place]:
        """Every entry that bears this name in any letter case, the exact one first."""
        if paths.is_absolute(name) or ".." in name.split("/"):
            return [self.at(name)] if self.reader.exists(paths.anchor(name, self.top.path)) else []
        places, own = [self.top], self.audience.chat_folder
        if own and name.startswith(f"{own}/"):  # We spell it ourselves, and need not list every other chat's.
            places, name = [self.at(own)], name.removeprefix(own)
        for part in name.split("/"):
            if part not in ("", "."):
                places = self._spellings_in(places[0], part) if places else []
        return places

    def _spellings_in(self, folder: Place, part: str) -> list[Place]:
        try:
            folded = self._top_names if folder is self.top else _by_folded_name(self.entries(folder))
        except FileNotFoundError, NotADirectoryError:
            return []
        except OSError:
            return [self.at(paths.join(folder.name, part))]  # Reading it will say what is wrong.
        found = sorted(folded.get(part.casefold(), ()), key=lambda entry: (entry[0] != part, entry))
        return [folder.child(self.reader, name, kind) for name, kind in found]

    def private_names(self, real: str) -> list[str]:
        """The names that `real` has as a private file, or inside memory/ or the chats' notes."""
        real = real.casefold()
        if not real.startswith(self._area_starts):
            return []
        return [
            paths.join(name, rest) if rest else name
            for area, names in self._areas.items()
            if (rest := paths.relative(real, area)) is not None
            for name in names
        ]

    def names(self, place: Place) -> set[str]:
        """Every name by which a place's audience may be told."""
        names = self.private_names(place.real)
        if (inside := paths.relative(place.real, self.top.real)) is not None:
            names.append(inside)
        elif not names:
            names.append("/".join(place.real.split("/")[-2:]))  # Perhaps another workspace's memory.
        return {*names} if paths.is_absolute(place.name) else {*names, place.name}

    def visible(self, place: Place) -> bool:
        return all(map(self.audience.may_see, self.names(place)))

    def memory_refusal(self, place: Place) -> Diagnostic | None:
        """Why a place under a memory folder does not count as this session's memory, if it does not.

        The rest of the workspace is open to every session, so a link to it cannot be memory.
        """
        is_inside = paths.relative(place.real, self.top.real) is not None
        if (is_inside and not any(map(is_memory, self.private_names(place.real)))) or not self.visible(place):
            message = "a link leads out of this session's memory"
            return diagnose("link-refused", place.path, message, "replace the link with what it leads to")
        return self.refusal(place)

    def refusal(self, place: Place, *also_reachable: str) -> Diagnostic | None:
        """Why no session may read a place, if none may."""
        real = place.real
        if is_key_file(real):
            return diagnose("link-refused", place.path, "it leads to a file that holds secrets", "remove it")
        if any(paths.relative(real, folder) is not None for folder in (*self._reachable, *also_reachable)):
            return None
        folder = paths.parent(real) if real.lower().endswith(".md") else real
        fix = f"allow {folder} in skills.load.allowSymlinkTargets, or with Layout.allow_links"
        return diagnose("link-refused", place.path, "it leads out of the workspace", fix)


def _by_folded_name(entries: Entries) -> dict[str, list[tuple[str, EntryKind]]]:
    folded: dict[str, list[tuple[str, EntryKind]]] = {}
    for name, kind in entries.items():
        folded.setdefault(name.casefold(), []).append((name, kind))
    return folded
