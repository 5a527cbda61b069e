"""Finds the skills in every tier, and judges them."""

from collections.abc import Collection

from ..config.agents import Agent
from ..config.model import first_set
from ..config.settings import Settings
from ..diagnostics import Diagnostic, diagnose
from ..files.decoding import decode, unreadable
from ..files.places import Place, top_place
from ..files.reader import Reader
from ..files.tree import Access, FileTree
from ..files.walk import Entries, Walk
from .gates import Conditions, Found, judge
from .manifest import invalid, read_manifest
from .skill import Manifest, Skill
from .skill_set import SkillSet, skill_set
from .tiers import Root, skill_roots

SKILL_FILE = "SKILL.md"
MAX_SKILL_BYTES = 256_000
MAX_DEPTH = 6


def load_skills(reader: Reader, settings: Settings) -> SkillSet:
    config, tree = settings.config, FileTree(reader, Access(settings.root, settings.link_targets))
    scan = _Scan(tree)
    for root in skill_roots(tree, settings):
        scan.search(root)
    found = scan.read(first_set(config.skills.limits.max_skill_file_bytes, MAX_SKILL_BYTES))
    return skill_set(judge_all(reader, settings.agent, found), scan.problems)


def judge_all(reader: Reader, agent: Agent, found: list[Found]) -> list[Skill]:
    config = agent.config
    needs = [each.manifest.requires for each in found]
    conditions = Conditions(
        config,
        agent.settings.skills,
        reader.host.platform,
        reader.programs({name for need in needs for name in need.bins + need.any_bins}),
        lambda name: reader.getenv(name, config.variables),
    )
    return judge(found, conditions)


def parse_skill(path: str, data: bytes) -> Manifest:
    text, problems = decode(path, data)
    manifest = read_manifest(path, text)
    if not path.endswith(SKILL_FILE):
        message = "OpenClaw finds this spelling only where file names ignore case"
        problems += (diagnose("skill-file-name", path, message, f"rename it to {SKILL_FILE}"),)
    return manifest._replace(diagnostics=problems + manifest.diagnostics) if problems else manifest


def skill_file(entries: Collection[str]) -> str | None:
    if SKILL_FILE in entries:
        return SKILL_FILE
    return min((name for name in entries if name.lower() == "skill.md"), default=None)


def folders_below(entries: Entries) -> list[str]:
    """The names in a folder under which skills may lie."""
    return sorted(
        name
        for name, kind in entries.items()
        if kind == "folder" or (kind == "link" and not name.lower().endswith(".md"))
        if not name.startswith(".") and name != "node_modules"
    )


def is_at_depth_limit(folder: Place) -> bool:
    return folder.name.count("/") + 1 == MAX_DEPTH


class _Scan:
    def __init__(self, tree: FileTree) -> None:
        self.tree, self.reader = tree, tree.reader
        self.problems: list[Diagnostic] = []
        self._files: list[tuple[str, Root, Diagnostic | None]] = []
        self._watched: list[str] = []  # Every skill file, also those that are refused or listed elsewhere.
        self._listed: set[str] = set()  # Real paths, so that a linked skill is listed once.

    def search(self, root: Root) -> None:
        if self.reader.watch(root.path) is None:
            return
        top = top_place(self.reader, root.path)
        if refusal := self._refusal(top, root, top):
            self.problems.append(refusal)
            return
        walk = Walk(top, self._entries)
        for folder, entries in walk:
            if file := skill_file(entries):
                self._add(folder.child(self.reader, file, entries[file]), root, top)
                if folder is not top or root.tier == "extra":
                    continue
            below = folders_below(entries)
            if below and is_at_depth_limit(folder):
                message = f"not searched any deeper: it is {MAX_DEPTH} levels below its root"
                fix = "move any skills in it nearer to the root"
                self.problems.append(diagnose("too-deep", folder.path, message, fix))
                continue
            for place in (folder.child(self.reader, name, entries[name]) for name in below):
                if place.kind == "link" and (refusal := self._refusal(place, root, top)):
                    self._files.append((f"{place.path}/{SKILL_FILE}", root, refusal))
                elif not self.tree.private_names(place.real):
                    walk.enter(place)
        self.problems += walk.problems

    def read(self, max_bytes: int) -> list[Found]:
        self.reader.watch_all(self._watched)
        self.reader.preload([path for path, _, refusal in self._files if not refusal], max_bytes, parse_skill)
        found = []
        for path, root, refusal in self._files:
            try:
                manifest = (
                    invalid(path, refusal) if refusal else self.reader.load(path, max_bytes, parse_skill)
                )
            except OSError as error:
                manifest = invalid(path, unreadable(path, error))
            found.append(Found(manifest, path, root.path, root.tier))
        return found

    def _entries(self, folder: Place) -> Entries:
        # A folder that holds a regular SKILL.md is not watched: nothing else in it matters, and
        # watching the file alone halves the cost of a repeat turn.
        try:
            if folder.name and (entries := self.reader.host.entries(folder.path)).get(SKILL_FILE) == "file":
                return entries
            return self.reader.entries(folder.path)
        except OSError as error:
            self.reader.note_failure(folder.path, error)
            if isinstance(error, FileNotFoundError):
                self.problems.append(unreadable(folder.path, error))
            raise

    def _add(self, file: Place, root: Root, top: Place) -> None:
        self._watched.append(file.path)
        if file.real in self._listed:
            return
        self._listed.add(file.real)
        refusal = self._refusal(file, root, top) if file.kind == "link" else self._privacy(file)
        if not refusal and not file.real.lower().endswith(".md"):
            refusal = diagnose(
                "link-refused", file.path, "it leads to a file that is not Markdown", "remove it"
            )
        self._files.append((file.path, root, refusal))

    def _refusal(self, place: Place, root: Root, top: Place) -> Diagnostic | None:
        # The workspace's own roots get no more trust than the rest of it. The others were configured.
        trusted = (
            [] if root.tier in ("workspace", "project") else [(place if root.follows_any_link else top).real]
        )
        return self._privacy(place) or self.tree.refusal(place, *trusted)

    def _privacy(self, place: Place) -> Diagnostic | None:
        if not self.tree.private_names(place.real):
            return None
        message = "it leads to what is private, and every session sees the skills"
        return diagnose("link-refused", place.path, message, "give the skill a file of its own")
