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
from ..search.terms import Analyzer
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
    label: bytes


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
        notes = []
        for name, places in by_note(files).items():
            day, words = date_of(name), " ".join(within_folder(name))[:-3]
            label = self.engine.analyzer.pack(re.sub("[0-9]+", " ", words) if day else words)
            notes.append(_Note(name, [place.path for place in places], day, label))
        return _Listing(notes, diagnostics)

    def _load(self, reader: Reader, access: Access, listing: _Listing) -> IndexedNotes:
        documents, diagnostics, analyzer = [], list(listing.diagnostics), self.engine.analyzer
        parse = self._parsers.remember(access.screen, 0, lambda: _NoteParser(access.screen, analyzer))
        reader.watch_all([path for note in listing.notes for path in note.paths])
        for name, paths, day, label in listing.notes:
            parts = []
            for path in paths:
                try:
                    part, problems = reader.load(path, MAX_MARKDOWN_BYTES, parse)
                except OSError as error:
                    diagnostics.append(unreadable(path, error))
                else:
                    parts.append(part)
                    diagnostics += problems
            if len(parts) > 1:
                parts = [analyze(join_entries([part.text for part in parts]), analyzer)]
            documents += [Document(name, part, day, label) for part in parts]
        analyzer.clear()
        texts = {document.name: document.body.text for document in documents}
        return IndexedNotes(Corpus(documents, key=access), tuple(diagnostics), texts, self.engine)


@dataclass(frozen=True, slots=True, eq=False)
class _NoteParser:
    """There is one for each screen, so that a Reader knows what it has parsed before."""

    screen: Screen
    analyzer: Analyzer

    def __call__(self, path: str, data: bytes) -> tuple[Analyzed, tuple[Diagnostic, ...]]:
        text, problems = self.screen(path, data)
        return analyze(text, self.analyzer), problems
