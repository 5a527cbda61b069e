"""Erases a fact for good: from the files, from the undo history and from the vector caches."""

import re
import sys
import unicodedata
from collections.abc import Iterable
from contextlib import nullcontext, suppress
from itertools import accumulate

from ..errors import HostError, UsageError
from ..files.decoding import decode, unreadable
from ..files.places import Place
from ..files.tree import FileTree
from ..text import markdown, paths
from .entries import Entry, holding, is_structure
from .history import Edit, History
from .note_file import NoteFile, Splice
from .notes import own_folder
from .scope import memory_files
from .writing import Writer

_DRAFT = re.compile(r"\.[0-9a-f]{16}\.tmp")  # What a writer that was killed may leave behind.
_NEARBY = 2_000
_GAP = r"[*_`]*+\s[\s*_`>]*?"
_APOSTROPHE = "['’]"
_UNSPACED = re.compile("[\u0e00-\u109f\u1780-\u17ff\u2e80-\ud7ff]")


def pattern_of(text: str) -> re.Pattern[str]:
    """Matches `text` in any letter case and spacing, but not inside a longer word or number."""
    if not any(map(str.isalnum, text)):
        raise UsageError("the text to forget must hold a letter or a digit")
    forms = sorted({unicodedata.normalize(form, text) for form in ("NFC", "NFD")})
    body = "|".join(_GAP.join("".join(map(_spelled, word)) for word in form.split()) for form in forms)
    before, after = _same_kind(text.strip()[0]), _same_kind(text.strip()[-1])
    return re.compile(
        f"{before and f'(?<!{before})'}(?:{body}){after and f'(?!{after}|{_APOSTROPHE}t)'}", re.IGNORECASE
    )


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


def in_history(history: History, wanted: re.Pattern[str], found: dict[Place, list[Entry]]) -> list[Edit]:
    """The edits that hold the text, and those that led to a line that does or that goes with one."""
    going = {
        line for held in found.values() for entry in held for line in entry.text.split("\n") if line.strip()
    }
    edits = []
    for edit in reversed(history.edits):
        if wanted.search(f"{edit.old}\n{edit.new}") or not going.isdisjoint(edit.new.split("\n")):
            edits.append(edit)
            going.update(filter(str.strip, edit.old.split("\n")))
    return edits[::-1]


def erase(writer: Writer, wanted: re.Pattern[str], embedders: Iterable[object]) -> list[Entry]:
    """The files go last, so that if anything fails, a second call finds all that is left."""
    tree, host = writer.tree, writer.host
    # Storage without locks has a file for each entry, to which no writer of ours adds.
    with writer.lock() or nullcontext():
        found, history = find(tree, wanted), History(tree)
        files, edits = [NoteFile(host, place) for place in found], in_history(history, wanted, found)
        for file in files:
            file.spliced([])  # Refuses an encoding that cannot be kept, before anything is changed.
        _erase_vectors(files, edits, embedders)
        if edits:
            history.save([each for each in history.edits if each not in edits])
        _remove_drafts(writer, wanted)
        erased = []
        for place in found:
            for file in writer.attempts(place):
                held = holding(place.name, file.text, wanted)
                if not held or writer.swap(file, _removals(file, held, wanted)):
                    erased += held
                    break
    return erased + as_entries(edits)


def as_entries(edits: Iterable[Edit]) -> list[Entry]:
    return [Entry(f"undo history of {each.path}", each.line, each.line, each.old) for each in edits]


def _spelled(character: str) -> str:
    if character in _APOSTROPHE[1:-1]:
        return _APOSTROPHE
    return re.escape(character) + (r"(?:\n[ >]*(?=\S))??" if _UNSPACED.match(character) else "")


def _same_kind(character: str) -> str:
    """What would make `character` part of something longer."""
    if character.isdigit():
        return r"\d"
    is_letter = character.isalpha() and not _UNSPACED.match(character)
    return rf"[^\W\d_{_UNSPACED.pattern[1:-1]}]" if is_letter else ""


def _removals(file: NoteFile, held: list[Entry], wanted: re.Pattern[str]) -> list[Splice]:
    """A heading loses only the text, or what is under it would pass for part of the section above."""
    lines = list(markdown.lines(file.text))
    return [
        Splice(
            each.start_line - 1,
            each.end_line,
            wanted.sub("...", each.text).split("\n") if is_structure(lines, each.start_line - 1) else [],
        )
        for each in held
    ]


def _erase_vectors(files: list[NoteFile], edits: list[Edit], embedders: Iterable[object]) -> None:
    """Those of every passage that the files have, or had before an edit or before a line was added to it."""
    from ..search.passages import passage_texts
    from ..search.vector_cache import erase_vectors

    texts = {file.place.name: file.text for file in files}
    versions = list(texts.values())
    for edit in reversed(edits):
        text = texts.get(edit.path, "")
        if edit.new and (at := text.find(edit.new)) >= 0:
            texts[edit.path] = text = text[:at] + edit.old + text[at + len(edit.new) :]
            versions.append(text[max(0, at - _NEARBY) : at + len(edit.old) + _NEARBY])
        versions += (edit.old, edit.new)
    passages = set(passage_texts(versions))
    starts = (accumulate(passage.split("\n"), "{}\n{}".format) for passage in passages)
    erase_vectors({text for each in starts for text in each}, embedders)


def _remove_drafts(writer: Writer, wanted: re.Pattern[str]) -> None:
    tree, host = writer.tree, writer.host
    folders = {own_folder(tree).real, *(paths.parent(place.real) for place in memory_files(tree).files)}
    for folder in sorted(folders):
        with suppress(FileNotFoundError):
            for path in [f"{folder}/{name}" for name in host.entries(folder) if _DRAFT.fullmatch(name)]:
                if wanted.search(decode(path, host.read(path, sys.maxsize))[0]):
                    host.remove(path)
