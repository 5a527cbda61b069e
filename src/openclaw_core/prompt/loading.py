"""Fills a Layout's rows with the files that one session may see."""

import posixpath
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase

from ..config.agents import extra_files
from ..config.openclaw_state import heartbeat_list, state_unreadable
from ..config.visit import Visit
from ..diagnostics import Diagnostic, diagnose
from ..files.audience import NOTES, is_kept_back, is_key_file, is_memory
from ..files.decoding import unreadable
from ..files.glob import Matches, glob, is_glob
from ..files.places import Place
from ..files.reader import Reader
from ..files.tree import FileTree
from ..memory.notes import by_note, join_entries, note_folders, recent_notes, todays_note
from ..session import Session
from ..text import paths
from .imports import imports_in
from .layout import DEFAULT_LAYOUT, Layout, Slot
from .onboarding import why_withheld
from .sections import Absent, Content, File, Notes

_STORED_LIST = "Heartbeat checklist"
_IMPORTS = "imports"
MAX_IMPORTS = 100


@dataclass(frozen=True, eq=False, repr=False)
class LoadedFiles:
    """`rows` is by the name of each row that stands for files. `note` is where the session writes today."""

    rows: Mapping[str, Sequence[Content]]
    diagnostics: tuple[Diagnostic, ...]
    note: str | None


def load_files(reader: Reader, visit: Visit, layout: Layout) -> LoadedFiles:
    tree, config = FileTree(reader, visit.access), visit.settings.config
    rows = {slot.name: [slot] for slot in layout.slots if slot.names_files}
    for slot in rows.get("extra-files", [])[:]:
        rows[slot.name] = [replace(slot, name=name) for name in extra_files(config) if not layout.slot(name)]
    loader = _Loader(tree, visit, [slot for slots in rows.values() for slot in slots])
    contents = {name: [each for slot in slots for each in loader.fill(slot)] for name, slots in rows.items()}
    # Last, so that a file that the layout names keeps that row's place and audience.
    contents = {name: loader.with_imports(row) for name, row in contents.items()}
    return LoadedFiles(
        contents, tuple(dict.fromkeys(loader.diagnostics)), todays_note(tree, visit.now.date())
    )


def withheld(name: str, slot: Slot, session: Session) -> Absent:
    return Absent(name, slot, reason=f"not for {session.kind} sessions")


class _Loader:
    def __init__(self, tree: FileTree, visit: Visit, slots: list[Slot]) -> None:
        self.tree, self.session, self.today = tree, visit.session, visit.now.date()
        self.config, self.agent = visit.settings.config, visit.settings.agent
        self.diagnostics: list[Diagnostic] = []
        self.named = {
            slot: tree.spellings(slot.name.replace("\\", "/"))
            for slot in slots
            if slot.name != "notes" and not is_glob(slot.name)
        }
        # A file is sent once, by the slot that names it rather than by a link or a glob. So it keeps
        # that slot's audience under any other name.
        self.owners: dict[str, Slot] = {}
        for slot in sorted(
            self.named, key=lambda slot: any(each.kind == "link" for each in self.named[slot][:1])
        ):
            for place in self.named[slot]:
                self.owners.setdefault(place.real, slot)
        self.sent: set[str] = set()
        self.closed_globs = [slot.name.casefold() for slot in slots if self.session.kind not in slot.sessions]
        self.imports_left = MAX_IMPORTS

    def fill(self, slot: Slot) -> list[Content]:
        tree = self.tree
        if slot.name == "notes":
            contents: list[Content] = (
                [] if tree.audience.notes else [withheld(f"{NOTES}/", slot, self.session)]
            )
            for folder in note_folders(tree):
                contents += self._unclaimed(slot, recent_notes(tree, folder, self.today))
            return contents
        if self.session.kind not in slot.sessions:
            return [withheld(slot.name, slot, self.session)]
        if slot in self.named:
            return self._named(slot) + (self._stored_checklist(slot) if slot.name == "HEARTBEAT.md" else [])
        if paths.is_absolute(slot.name) or ".." in slot.name.split("/"):
            fix = "name each file, or link its folder into the workspace"
            self.diagnostics.append(
                diagnose("link-refused", slot.name, "a glob cannot leave the workspace", fix)
            )
            return []
        files, problems = glob(tree, tree.top, slot.name, tree.refusal)
        return self._unclaimed(
            slot, Matches([place for place in files if not is_key_file(place.real)], problems)
        )

    def with_imports(self, row: list[Content]) -> list[Content]:
        """Each file, and then those that it imports. Notes import nothing, since any chat may write them."""
        contents = []
        for content in row:
            contents.append(content)
            for line, name in imports_in(content.text) if type(content) is File else ():
                contents += self.with_imports(self._imported(content, line, name))
        return contents

    def _imported(self, importer: Content, line: int, wanted: str) -> list[Content]:
        tree, source = self.tree, paths.anchor(importer.name, self.tree.top.path)
        name = posixpath.normpath(paths.anchor(wanted, importer.name.rpartition("/")[0]))
        if paths.is_absolute(name) or name.startswith("~") or is_kept_back(name):
            problem = ("link-refused", "an import may not lead out of the workspace, nor to a hidden file")
        elif not tree.audience.may_see(name):
            return []
        elif not (places := tree.spellings(name)):
            problem = ("file-missing", f"it imports {name}, which does not exist")
        elif any(map(is_kept_back, tree.names(places[0]))):
            problem = ("link-refused", "an import may not lead to a hidden file, nor into a folder of keys")
        elif places[0].real in self.sent or places[0].real in self.owners or self._is_closed(places[0]):
            return []
        elif self.imports_left:
            self.imports_left -= 1
            # In a row of its own, or it would take from the importer's share of a total.
            return [self._read(places[0], replace(importer.slot, name=_IMPORTS, weight=1))]
        else:
            problem = ("too-large", f"only {MAX_IMPORTS} files are imported")
        self.diagnostics.append(
            diagnose(problem[0], source, problem[1], "correct the line, or remove it", line)
        )
        return []

    def _is_closed(self, place: Place) -> bool:
        """Whether a row that is not for this session stands for it."""
        globs = (spelling for each in self.closed_globs for spelling in (each, each.replace("**/", "")))
        return any(fnmatchcase(name.casefold(), each) for each in globs for name in self.tree.names(place))

    def _unclaimed(self, slot: Slot, matches: Matches) -> list[Content]:
        self.diagnostics += matches.diagnostics
        contents: list[Content] = []
        for name, places in by_note(matches.files).items():
            unclaimed = (
                each for each in places if each.real not in self.owners and each.real not in self.sent
            )
            parts = [self._read(place, slot) for place in unclaimed]
            if read := [part for part in parts if isinstance(part, File)]:
                contents.append(replace(read[0], name=name, text=join_entries([part.text for part in read])))
            contents += [part for part in parts if isinstance(part, Absent)]
        return contents

    def _named(self, slot: Slot) -> list[Content]:
        tree, root = self.tree, self.tree.top.path
        if not tree.audience.may_see(paths.relative(slot.name, root) or slot.name):
            return [withheld(slot.name, slot, self.session)]
        if not self.named[slot]:
            if not DEFAULT_LAYOUT.slot(slot.name):
                path = paths.anchor(slot.name, root)
                self.diagnostics.append(
                    diagnose("file-missing", path, "no such file", "create it, or stop naming it")
                )
            return [Absent(slot.name, slot, status="missing", reason="no such file")]
        place, *others = self.named[slot]
        if self.session.kind not in self.owners[place.real].sessions or not tree.visible(place):
            return [withheld(slot.name, slot, self.session)]
        self.diagnostics += [name_clash(each.path, place.name) for each in others if each.real != place.real]
        if self.owners[place.real] != slot or place.real in self.sent:
            message = "the same file as another section, so it is sent once"
            self.diagnostics.append(diagnose("duplicate", place.path, message, None))
            return []
        if slot.name == "BOOTSTRAP.md" and (
            objection := why_withheld(tree, self.config, place.path, self.today)
        ):
            self.diagnostics.append(objection)
            return [Absent(place.name, slot, reason="the workspace is in use")]
        return [self._read(place, slot)]

    def _stored_checklist(self, slot: Slot) -> list[Content]:
        try:
            text = heartbeat_list(self.tree.reader, self.config, self.agent.id)
        except OSError as error:
            self.diagnostics.append(state_unreadable(error, "the heartbeat's checklist is not sent"))
            return [
                Absent(_STORED_LIST, slot, status="unreadable", reason="its database is damaged or locked")
            ]
        return (
            []
            if text is None
            else [Content(_STORED_LIST, slot, self.tree.screen.text(_STORED_LIST, text)[0])]
        )

    def _read(self, place: Place, slot: Slot) -> Content:
        if not self.tree.visible(place):
            return withheld(place.name, slot, self.session)
        kind = Notes if any(map(is_memory, self.tree.names(place))) else File
        if kind is Notes and not slot.volatile:
            slot = replace(slot, volatile=True)  # A write to memory leaves the stable part as it is.
        self.sent.add(place.real)
        if (problem := self.tree.refusal(place)) is None:
            try:
                text, problems = self.tree.text(place.path)
            except OSError as error:
                problem = unreadable(place.path, error)
            else:
                self.diagnostics += problems
                return kind(place.name, slot, text)
        self.diagnostics.append(problem)
        return Absent(place.name, slot, status="unreadable", reason=problem.message)


def name_clash(path: str, winner: str) -> Diagnostic:
    return diagnose("name-clash", path, f"ignored, because {winner} is there too", f"merge it into {winner}")
