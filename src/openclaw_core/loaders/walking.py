"""Finds a workspace's files by glob, entering only folders that the session may see."""

from collections import deque
from dataclasses import dataclass, field
from fnmatch import fnmatchcase

from ..audience import Audience
from ..diagnostics import Diagnostic
from .reader import unreadable
from .territory import Place, Territory

MAX_FOLDERS = 20_000


@dataclass
class Matches:
    files: list[Place] = field(default_factory=list)
    diagnostics: list[Diagnostic] = field(default_factory=list)


def is_glob(name: str) -> bool:
    return any(mark in name for mark in "*?[")


def glob(territory: Territory, audience: Audience, pattern: str, notes: Place | None = None) -> Matches:
    """Matches in name order and in any letter case. Wildcards skip hidden names and `node_modules`.

    Given a folder of `notes`, it looks there, and enters no link that leads out of memory.
    """
    parts = [part for part in pattern.casefold().split("/") if part not in ("", ".")]
    if parts[-1] == "**":
        parts.append("*")

    def refuse(place: Place) -> Diagnostic | None:
        return (
            territory.memory_refusal(place, audience)
            if notes
            else territory.refusal(territory.path(place), place.real)
        )

    found: dict[str, Place] = {}
    matches = Matches()
    waiting = deque([(notes or territory.top, 0)])
    visited: set[tuple[str, int]] = set()
    while waiting:
        folder, depth = waiting.popleft()
        if (folder.real, depth) in visited:
            continue
        visited.add((folder.real, depth))
        path, part = territory.path(folder), parts[depth]
        if len(visited) > MAX_FOLDERS * len(parts):
            message = f"{pattern} covers more than {MAX_FOLDERS:,} folders"
            matches.diagnostics.append(
                Diagnostic("too-many-folders", "error", message, path, None, "narrow it")
            )
            break
        try:
            entries = territory.entries(folder)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError as error:
            matches.diagnostics.append(unreadable(path, error))
            continue
        if part == "**":
            waiting.appendleft((folder, depth + 1))
        wants_files = depth == len(parts) - 1
        for name, kind in sorted(entries.items()):
            if kind == ("folder" if wants_files else "file") or not _matches(name, part):
                continue
            place = territory.child(folder, name, kind)
            if not territory.visible(place, audience):
                continue
            if wants_files:
                found.setdefault(place.name, place)
            elif kind == "link" and (refusal := refuse(place)):
                if not name.casefold().endswith(".md"):
                    matches.diagnostics.append(refusal)
            else:
                waiting.append((place, depth + (part != "**")))
    matches.files = [found[name] for name in sorted(found)]
    return matches


def _matches(name: str, part: str) -> bool:
    if (name.startswith(".") and not part.startswith(".")) or (name == "node_modules" != part):
        return False
    return fnmatchcase(name.casefold(), part)
