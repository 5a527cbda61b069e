"""Which files of the workspace one session may read, and which it may write.

The owner's sessions reach all that the audience rule lets them see. Another chat reaches only what its
prompt is made of, and its own folder: a file that no layout names is the owner's.
"""

import posixpath
import re
from collections.abc import Callable
from fnmatch import fnmatchcase
from functools import cache, cached_property

from ..config.visit import Visit
from ..errors import AccessDenied
from ..files.audience import is_kept_back, is_key_file, is_memory
from ..files.places import Place
from ..prompt.layout import DEFAULT_LAYOUT, Layout
from ..prompt.sections import File
from ..prompt.snapshot import Snapshot
from ..skills.reading import is_skills_own
from ..text import paths

_LONGEST_PATH = 1_000


class FileRights:
    """As they stand for one call. `snapshot` is the session's."""

    def __init__(self, visit: Visit, layout: Layout, snapshot: Callable[[], Snapshot]) -> None:
        self.tree, self._visit, self._layout = visit.tree(), visit, layout
        self._snapshot = cache(snapshot)

    def readable(self, path: str) -> Place:
        """Raises AccessDenied, in the same words whether or not the file exists."""
        place = self._place(path)
        if place is None or not (self.may_read(place) or self.skill_folder(place)):
            raise AccessDenied(f"{path!r} is not a file that this session may read")
        return place

    def folder(self, path: str) -> Place:
        place = self._place(path)
        if place is None or not self.leads_to_readable(place):
            raise AccessDenied(f"{path!r} is not a folder that this session may list")
        return place

    def writable(self, path: str) -> Place:
        place, own = self._place(path), self.tree.audience.chat_folder
        if self._visit.session.is_owners:
            if place and place.name and self.may_read(place):
                return place
            raise AccessDenied(f"{path!r} is not a file that this session may write")
        if place and self.may_read(place) and self._is_own_note(place):
            return place
        raise AccessDenied(f"this session may write {f'only to {own}/NAME.md' if own else 'no file'}")

    def may_read(self, place: Place) -> bool:
        """Of the workspace itself. A skill may open a few more."""
        tree, session = self.tree, self._visit.session
        names = tree.names(place)
        if paths.is_absolute(place.name) or tree.refusal(place) or not tree.visible(place):
            return False
        if any(is_key_file(name) or is_kept_back(name) for name in names):
            return False
        if session.is_owners:
            return not any(fnmatchcase(name.casefold(), row) for name in names for row in self._withheld)
        is_memory_file = is_memory(place.name) and not tree.memory_refusal(place)
        return is_memory_file or place.name in self._shown

    def leads_to_readable(self, folder: Place) -> bool:
        is_above = not self._visit.session.is_owners and folder.name in self._ways_in
        return not folder.name or is_above or self.may_read(folder) or bool(self.skill_folder(folder))

    def skill_folder(self, place: Place) -> str | None:
        """That of the session's skill of which this is a file."""
        above = paths.lineage(place.path)
        folders = (each for each in above if each in self._skill_folders)
        return next((each for each in folders if is_skills_own(self.tree, each, place.real)), None)

    def _place(self, path: str) -> Place | None:
        tree = self.tree
        whole = posixpath.normpath(paths.anchor(path.replace("\\", "/"), tree.top.path))
        inside = (paths.relative(whole, top) for top in (tree.top.path, tree.top.real))
        name = next((each for each in inside if each is not None), whole)
        # On Windows these would be other names for a file, or for a hidden stream of one.
        is_odd = tree.reader.host.platform == "win32" and re.search(r"(?<=..):|[. ](?:/|$)", name)
        if is_odd or not name.isprintable() or len(name) > _LONGEST_PATH:
            return None
        if not name:
            return tree.top
        place = tree.at(name)
        if paths.is_absolute(name) or tree.reader.exists(place.path):
            return place
        return tree.as_spelled(name)

    def _is_own_note(self, place: Place) -> bool:
        """Only these count toward the chat's quota."""
        folder, _, name = place.name.rpartition("/")
        return folder == self.tree.audience.chat_folder and name.lower().endswith(".md")

    @cached_property
    def _shown(self) -> set[str]:
        return {each.name for each in self._snapshot().contents if isinstance(each, File)}

    @cached_property
    def _skill_folders(self) -> set[str]:
        return {paths.parent(each.path) for each in self._snapshot().skills}

    @cached_property
    def _ways_in(self) -> set[str]:
        """The folders through which another chat must pass to reach what it may read."""
        skills = filter(None, (paths.relative(each, self.tree.top.path) for each in self._skill_folders))
        names = (*self._shown, *skills, *self.tree.audience.note_folders)
        return {above for name in names for above in paths.lineage(name)[:-1]}

    @cached_property
    def _withheld(self) -> list[str]:
        """The rows that the caller added for other kinds of session."""
        rows = (
            each for each in self._layout.slots if each.names_files and not DEFAULT_LAYOUT.slot(each.name)
        )
        return [each.name.casefold() for each in rows if self._visit.session.kind not in each.sessions]
