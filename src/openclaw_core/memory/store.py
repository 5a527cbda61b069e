"""All of a workspace's memory, with its caches. Each call says whose it is."""

import sys
from datetime import date
from functools import cached_property, partial
from typing import TYPE_CHECKING, NamedTuple

from ..config.visit import Visit
from ..diagnostics import Diagnostic
from ..files.audience import Audience
from ..files.cache import MEBIBYTE
from ..files.reader import FreshCache
from ..files.tree import Access, FileTree
from ..host.base import Host
from ..host.choice import writable

if TYPE_CHECKING:
    from ..search.embedder import Embedder
    from ..search.results import Hits, Passage, Query
    from ..search.terms import Analyzer
    from .index import IndexedNotes, NoteIndex
    from .writing import Writer

SEARCH_CHARS = 4_200
MAX_QUERY_CHARS = 100_000


class Recall(NamedTuple):
    """The passages that match a message, best first, and the diagnostics of files that were not searched."""

    passages: "tuple[Passage, ...]" = ()
    diagnostics: tuple[Diagnostic, ...] = ()


class MemoryStore:
    def __init__(self) -> None:
        self._sizes: FreshCache[dict[str, int]] = FreshCache(512)

    def notes(self, host: Host, access: Access) -> "IndexedNotes":
        return self._indexes[access.audience.chat_folder is None].notes(host, access)

    def search(self, host: Host, access: Access, query: "Query", max_chars: int) -> "Hits":
        from ..search.results import Hits

        notes = self.notes(host, access)
        hits = notes.engine.hits(notes.corpus, query, max_chars)
        return Hits(hits, notes.diagnostics, hits.days, hits.matched)

    def recall(self, host: Host, access: Access, message: str, today: date) -> Recall:
        """A message of any length will do."""
        from ..search.results import Query

        notes, query = self.notes(host, access), Query(message[-MAX_QUERY_CHARS:], today)
        return Recall(notes.engine.passages(notes.corpus, query), notes.diagnostics)

    def embedders(self) -> "list[Embedder]":
        return [embedder for index in self._indexes.values() for embedder in index.engine.embedders()]

    @cached_property
    def analyzer(self) -> "Analyzer":
        from ..search.terms import Analyzer

        return Analyzer()

    def writer(self, visit: Visit) -> "Writer":
        from .writing import Writer

        check_room = partial(self._check_room, visit.host, visit.access, visit.now.date())
        return Writer(writable(visit.host), visit.tree(), visit.session.is_owners, visit.now, check_room)

    def _check_room(self, host: Host, access: Access, today: date, added: int) -> None:
        """Raise UsageError if a chat's notes would pass their quota."""
        from .quota import check_quota, note_sizes

        if folder := access.audience.chat_folder:
            own = access._replace(audience=Audience(chat_folder=folder))
            check_quota(
                self._sizes.get(host, own, lambda reader: note_sizes(FileTree(reader, own))), today, added
            )

    @cached_property
    def _indexes(self) -> "dict[bool, NoteIndex]":
        """By whether it is the owner's, so that small chats never push out the costly one."""
        from .index import NoteIndex  # It imports numpy, which only search needs.

        return {True: NoteIndex(2, sys.maxsize), False: NoteIndex(512, 8 * MEBIBYTE)}
