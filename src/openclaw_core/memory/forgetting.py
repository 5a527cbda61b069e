"""Erases a fact for good: from the files, from the undo history and from the vector caches."""

import re
import sys
import unicodedata
from collections.abc import Iterable
from contextlib import nullcontext, suppress

from ..errors import HostError, UsageError
from ..files.decoding import decode, unreadable
from ..files.places import Place
from ..files.tree import FileTree
from ..text import markdown, paths
from .entries import Entry, holding
from .history import Edit, History
from .note_file import NoteFile, Splice
from .notes import own_folder
from .scope import memory_files
from .writing import Writer

_DRAFT = re.compile(r"\.[0-9a-f]{16}\.tmp")  # What a writer that was killed may leave behind.
_UNSPACED = re.compile("[\u0e00-\u109f\u1780-\u17ff\u2e80-\ud7ff]")


def pattern_of(text: str) -> re.Pattern[str]:
    """Matches `text` in any letter case and spacing, but not inside a longer word or number."""
    forms = {" ".join(unicodedata.normalize(form, text).split()) for form in ("NFC", "NFD")}
    if not any(map(str.isalnum, text)):
        raise UsageError("the text to forget must hold a letter or a digit")
    body = "|".join(r"\s+".join(map(re.escape, form.split(" "))) for form in sorted(forms))
    before, after = _same_kind(text.strip()[0]), _same_kind(text.strip()[-1])
    return re.compile(f"{before and f'(?<!{before})'}(?:{body}){after and f'(?!{after})'}", re.IGNORECASE)


def find(tree: FileTree, wanted: re.Pattern[str]) -> dict[Place, list[Entry]]:
    """Raises HostError rather than leave a file unsearched."""
    files, problems = memory_files(tree)
    if unsearched := [each for each in problems if each.code != "link-refused"]:
        raise HostError(f"nothing was erased, since not all of memory can be read: {unsearched[0]}")
    found = {}
    for place in files:
        try:
            text = NoteFile(tree.reader.host, place).text
        except OSError as error:
            problem = unreadable(place.name, error)
            raise HostError(f"nothing was erased, since not all of memory can be read: {problem}") from None
        if held := holding(place.name, text, wanted):
            found[place] = held
    return found


def in_history(history: History, wanted: re.Pattern[str]) -> list[Edit]:
    return [each for each in history.edits if wanted.search(each.old) or wanted.search(each.new)]


def erase(writer: Writer, wanted: re.Pattern[str], embedders: Iterable[object]) -> list[Entry]:
    """The files go last, so that if anything fails, a second call finds all that is left."""
    tree, host = writer.tree, writer.host
    # Storage without locks has a file for each entry, to which no writer of ours adds.
    with writer.lock() or nullcontext():
        found, history = find(tree, wanted), History(tree)
        files, edits = [NoteFile(host, place) for place in found], in_history(history, wanted)
        for file in files:
            file.spliced([])  # Refuses an encoding that cannot be kept, before anything is changed.
        _erase_vectors(files, history, wanted, embedders)
        if edits:
            history.save([each for each in history.edits if each not in edits])
        _remove_drafts(writer, wanted)
        erased = []
        for place in found:
            for file in writer.attempts(place):
                held = holding(place.name, file.text, wanted)
                if not held or writer.swap(file, _removals(file, held)):
                    erased += held
                    break
    return erased + as_entries(edits)


def as_entries(edits: Iterable[Edit]) -> list[Entry]:
    return [Entry(f"undo history of {each.path}", each.line, each.line, each.old) for each in edits]


def _same_kind(character: str) -> str:
    """What would make `character` part of something longer."""
    if character.isdigit():
        return r"\d"
    is_letter = character.isalpha() and not _UNSPACED.match(character)
    return rf"[^\W\d_{_UNSPACED.pattern[1:-1]}]" if is_letter else ""


def _removals(file: NoteFile, held: list[Entry]) -> list[Splice]:
    lines = list(markdown.lines(file.text))
    # The code after a fence would turn into prose without it.
    tops = [lines[each.start_line - 1] for each in held]
    return [
        Splice(each.start_line - 1, each.end_line, [top.indent + top.mark] if top.kind == "fence" else [])
        for each, top in zip(held, tops, strict=True)
    ]


def _erase_vectors(
    files: list[NoteFile], history: History, wanted: re.Pattern[str], embedders: Iterable[object]
) -> None:
    from ..search.passages import passage_texts
    from ..search.vector_cache import erase_vectors

    # A passage may span several entries, or a part of one, so all those of a changed file go.
    texts = [file.text for file in files]
    texts += [text for each in in_history(history, wanted) for text in (each.old, each.new)]
    erase_vectors((passage for text in texts for passage in passage_texts(text)), embedders)


def _remove_drafts(writer: Writer, wanted: re.Pattern[str]) -> None:
    tree, host = writer.tree, writer.host
    folders = {own_folder(tree).real, *(paths.parent(place.real) for place in memory_files(tree).files)}
    for folder in sorted(folders):
        with suppress(FileNotFoundError):
            for path in [f"{folder}/{name}" for name in host.entries(folder) if _DRAFT.fullmatch(name)]:
                if wanted.search(decode(path, host.read(path, sys.maxsize))[0]):
                    host.remove(path)
