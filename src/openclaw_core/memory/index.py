"""Keeps the searchable form of sessions' notes up to date. It lives in memory only."""

import re
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from ..diagnostics import Diagnostic
from ..files.cache import Cache
from ..files.decoding import MAX_MARKDOWN_BYTES, unreadable
from ..files.reader import FreshCache, Reader
from ..files.screen import Screen
from ..files.tree import Access, FileTree
from ..host.base import Host
from ..search.corpus import Corpus, Document
from ..search.engine import Engine
from ..search.passages import Analyzed, analyze
from .dates import date_of, within_folder
from .notes import by_note, join_entries
from .scope import memory_files


class IndexedNotes(NamedTuple):
    """`diagnostics` are those of the files that could not be read in full."""

    corpus: Corpus
    diagnostics: tuple[Diagnostic, ...]
    texts: dict[str, str]
    engine: Engine


class _Note(NamedTuple):
    """`label` holds the terms of its name, which find it as a whole."""

    name: str
    paths: list[str]
    day: date | None
    label: list[int]


class _Listing(NamedTuple):
    notes: list[_Note]
    diagnostics: list[Diagnostic]


class NoteIndex:
    """For as many audiences as `most`, whose notes take `most_bytes` together."""

    def __init__(self, most: int, most_bytes: int) -> None:
        self.engine = Engine(8 * most_bytes)
        # Apart, so that an append does not have all of the folders walked again.
        self._listings: FreshCache[_Listing] = FreshCache(most)
        self._notes: FreshCache[IndexedNotes] = FreshCache(most, most_bytes)
        self._parsers: Cache[_NoteParser] = Cache(8)

    def notes(self, host: Host, access: Access) -> IndexedNotes:
        listing = self._listings.get(host, access, lambda reader: self._list(FileTree(reader, access)))
        return self._notes.get(host, access, lambda reader: self._load(reader, access, listing), listing)

    def _list(self, tree: FileTree) -> _Listing:
        files, diagnostics = memory_files(tree)
        notes, titles = [], []
        for name, places in by_note(files).items():
            day, words = date_of(name), " ".join(within_folder(name))[:-3]
            notes.append((name, [place.path for place in places], day))
            titles.append(re.sub("[0-9]+", " ", words) if day else words)
        labels = self.engine.analyzer.each(titles)
        return _Listing([_Note(*note, label) for note, label in zip(notes, labels, strict=True)], diagnostics)

    def _load(self, reader: Reader, access: Access, listing: _Listing) -> IndexedNotes:
        found, diagnostics, analyzer = [], list(listing.diagnostics), self.engine.analyzer
        parse = self._parsers.remember(access.screen, 0, lambda: _NoteParser(access.screen))
        reader.watch_all([path for note in listing.notes for path in note.paths])
        for note in listing.notes:
            parts = []
            for path in note.paths:
                try:
                    part, problems = reader.load(path, MAX_MARKDOWN_BYTES, parse)
                except OSError as error:
                    diagnostics.append(unreadable(path, error))
                else:
                    parts.append(part)
                    diagnostics += problems
            if len(parts) > 1:
                parts = [_Text(join_entries([part.text for part in parts]))]
            found += [(note, part) for part in parts]
        new = [part for _, part in found if part.body is None]
        for part, body in zip(new, analyze((part.text for part in new), analyzer), strict=True):
            part.body = body
        analyzer.clear()
        documents = [
            Document(note.name, part.body, note.day, note.label) for note, part in found if part.body
        ]
        texts = {document.name: document.body.text for document in documents}
        return IndexedNotes(Corpus(documents, key=access), tuple(diagnostics), texts, self.engine)


@dataclass(slots=True)
class _Text:
    """Its `body` is made later, together with those of all other new texts."""

    text: str
    body: Analyzed | None = None


@dataclass(frozen=True, slots=True, eq=False)
class _NoteParser:
    """There is one for each screen, so that a Reader knows what it has parsed before."""

    screen: Screen

    def __call__(self, path: str, data: bytes) -> tuple[_Text, tuple[Diagnostic, ...]]:
        text, problems = self.screen(path, data)
        return _Text(text), problems
