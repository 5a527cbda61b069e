"""Which files are a session's memory."""

import posixpath
import re

from ..errors import AccessDenied
from ..files.audience import LONG_TERM
from ..files.glob import Matches, glob
from ..files.places import Place
from ..files.tree import FileTree
from ..text import paths
from .notes import by_note, note_folders


def memory_files(tree: FileTree) -> Matches:
    """MEMORY.md and all Markdown in the note folders, as far as the session may see them."""
    found, diagnostics = tree.spellings(LONG_TERM)[:1] if tree.audience.long_term else [], []
    for folder in note_folders(tree):
        if refusal := tree.memory_refusal(folder):
            diagnostics.append(refusal)
        else:
            inside = glob(tree, folder, "**/*.md", tree.memory_refusal)
            found += inside.files
            diagnostics += inside.diagnostics
    by_real: dict[str, Place] = {}
    for place in sorted(found, key=lambda place: place.kind == "link"):
        if place.kind == "link" and (refusal := tree.memory_refusal(place)):
            diagnostics.append(refusal)
        else:
            by_real.setdefault(place.real, place)
    return Matches(list(by_real.values()), diagnostics)


def note_files(tree: FileTree, note: Place) -> list[Place]:
    """The files that are read as this one note."""
    folder, prefix = tree.at(note.name.rpartition("/")[0]), paths.basename(note.name)[:-3] + "-"
    try:
        entries = tree.entries(folder)
    except OSError:
        return [note]  # Reading it will say what is wrong.
    names = [name for name, kind in entries.items() if kind == "file" and name.startswith(prefix)]
    return by_note([note, *(folder.child(tree.reader, name, "file") for name in names)]).get(
        note.name, [note]
    )


def memory_file(tree: FileTree, path: str) -> Place:
    """The place of one memory file, which need not exist yet. Any other path is refused."""
    audience, name = tree.audience, posixpath.normpath(path.replace("\\", "/"))
    areas = [*([LONG_TERM] if audience.long_term else []), *(f"{each}/" for each in audience.note_folders)]
    folded = name.casefold()
    is_within = any(
        folded.startswith(area) if area.endswith("/") else folded == area.casefold() for area in areas
    )
    # On Windows, a colon would name a hidden stream of some other file.
    is_odd = "\0" in name or (":" in name and tree.reader.host.platform == "win32")
    if is_odd or ".." in re.split(r"[/\\]", path) or not (is_within and folded.endswith(".md")):
        raise AccessDenied(
            f"{path!r} is not a Markdown file of this session's memory, which is {' and '.join(areas)}"
        )
    place = tree.at(name)
    if not tree.reader.exists(place.path):
        place = tree.as_spelled(name)
    if refusal := tree.memory_refusal(place):
        raise AccessDenied(f"{path!r}: {refusal.message}")
    return place
