"""Keeps the searchable form of sessions' notes up to date. It lives in memory only."""

import re
from dataclasses import dataclass
from datetime import date
from functools import partial
from typing import NamedTuple

from ..diagnostics import Diagnostic
from ..files.cache import Cache
from ..files.decoding import MAX_MARKDOWN_BYTES, unreadable
from ..files.reader import FreshCache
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


class NoteIndex:
    """For as many audiences as `most`, whose notes take `most_bytes` together."""

    def __init__(self, most: int, most_bytes: int) -> None:
        self.engine = Engine(8 * most_bytes)
        self._notes: FreshCache[IndexedNotes] = FreshCache(most, most_bytes)
        self._labels: Cache[tuple[date | None, bytes]] = Cache(100_000)

    def notes(self, host: Host, access: Access) -> IndexedNotes:
        return self._notes.get(host, access, lambda reader: self._load(FileTree(reader, access), access))

    def _load(self, tree: FileTree, access: Access) -> IndexedNotes:
        files, diagnostics = memory_files(tree)
        tree.reader.watch_all([place.path for place in files])
        documents, parse = [], _NoteParser(tree.screen, self)
        for name, places in by_note(files).items():
            parts = []
            for place in places:
                try:
                    part, problems = tree.reader.load(place.path, MAX_MARKDOWN_BYTES, parse)
                except OSError as error:
                    diagnostics.append(unreadable(place.path, error))
                else:
                    parts.append(part)
                    diagnostics += problems
            if len(parts) > 1:
                parts = [analyze(join_entries([part.text for part in parts]), self.engine.analyzer)]
            day, label = self._labels.remember(name, 0, partial(self._describe, name))
            documents += [Document(name, part, day, label) for part in parts]
        self.engine.analyzer.clear()
        texts = {document.name: document.body.text for document in documents}
        return IndexedNotes(Corpus(documents, key=access), tuple(diagnostics), texts, self.engine)

    def _describe(self, name: str) -> tuple[date | None, bytes]:
        """A note's date, and the terms of its name, which find it as a whole."""
        day, words = date_of(name), " ".join(within_folder(name))[:-3]
        return day, self.engine.analyzer.pack(re.sub("[0-9]+", " ", words) if day else words)


@dataclass(frozen=True, slots=True)
class _NoteParser:
    """Equal for equal screens, so that a Reader knows what it has parsed before."""

    screen: Screen
    index: NoteIndex

    def __call__(self, path: str, data: bytes) -> tuple[Analyzed, tuple[Diagnostic, ...]]:
        text, problems = self.screen(path, data)
        return analyze(text, self.index.engine.analyzer), problems
