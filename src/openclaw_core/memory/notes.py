"""Finds the daily notes of today and yesterday."""

import re
from datetime import date, timedelta

from ..diagnostics import diagnose
from ..files.audience import NOTES
from ..files.decoding import unreadable
from ..files.glob import Matches
from ..files.places import Place
from ..files.tree import FileTree
from ..files.walk import Walk
from .dates import note_date, perhaps_dated, readings

_ENTRY = re.compile(r"(?<=\d{4}-\d\d-\d\d)-\d{12}-[0-9a-f]{12}(?=\.md$)")


def note_of(name: str) -> str:
    """The note that a file is part of. Storage that cannot append has a file for each entry."""
    return _ENTRY.sub("", name)


def by_note(places: list[Place]) -> dict[str, list[Place]]:
    """The files of each note, in the order in which they were written."""
    notes: dict[str, list[Place]] = {}
    for place in places:
        notes.setdefault(note_of(place.name), []).append(place)
    for name, files in notes.items():
        files.sort(key=lambda place: (place.name != name, place.name))
    return notes


def join_entries(texts: list[str]) -> str:
    return "".join(
        [*(text if text.endswith("\n") or not text else f"{text}\n" for text in texts[:-1]), *texts[-1:]]
    )


def has_earlier_notes(tree: FileTree, today: date) -> bool:
    walk = Walk(_folder(tree, NOTES), tree.entries)
    for folder, entries in walk:
        for name, kind in entries.items():
            day = (
                note_date(f"{folder.name}-{name}".replace("/", "-")) if name.lower().endswith(".md") else None
            )
            if day and day < today:
                return True
            if kind == "folder":
                walk.enter(folder.child(tree.reader, name, kind))
    return False


def note_folders(tree: FileTree) -> list[Place]:
    """Where the notes that the session sees are, or would be. It writes to the last."""
    return [_folder(tree, name) for name in tree.audience.note_folders]


def own_folder(tree: FileTree) -> Place:
    """The chat's own folder, else the owner's."""
    return _folder(tree, tree.audience.chat_folder or NOTES)


def _folder(tree: FileTree, name: str) -> Place:
    return tree.as_spelled(name) if name == NOTES else tree.at(name)


def todays_note(tree: FileTree, today: date) -> str | None:
    """The name of the note that this session writes to, if it has notes."""
    return next((f"{folder.name}/{today}.md" for folder in note_folders(tree)[-1:]), None)


def recent_notes(tree: FileTree, folder: Place, today: date) -> Matches:
    """Yesterday's notes, then today's; each day's plain note first, and its others by name."""
    if refusal := tree.memory_refusal(folder):
        return Matches([], [refusal])
    try:
        entries = tree.entries(folder)
    except OSError as error:
        return Matches([], [] if isinstance(error, FileNotFoundError) else [unreadable(folder.path, error)])

    matches, path = Matches([], []), folder.path
    days = {today - timedelta(1), today}
    dated = []
    for name in perhaps_dated(entries, days):
        dates = readings(name) or set()
        if name.startswith(".") or not name.lower().endswith(".md") or days.isdisjoint(dates):
            continue
        if len(dates) == 1:
            day = min(dates)
            dated.append((day, name != f"{day}.md", name))
        else:
            message = f"not loaded: its name could mean {' or '.join(map(str, sorted(dates)))}"
            fix = "rename it to YYYY-MM-DD.md"
            matches.diagnostics.append(diagnose("note-name", f"{path}/{name}", message, fix))
    matches.diagnostics.sort(key=str)
    for _, _, name in sorted(dated):
        place = folder.child(tree.reader, name, entries[name])
        if place.kind == "link" and (refusal := tree.memory_refusal(place)):
            matches.diagnostics.append(refusal)
        else:
            matches.files.append(place)
    return matches
