"""One session's door to memory."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from ..audience import LONG_TERM, Audience
from ..budget.limits import check_size
from ..errors import AccessDenied, HostError, UsageError, host_faults
from ..host.protocol import Host
from ..loaders.notes import todays_note
from ..loaders.reader import MAX_MARKDOWN_BYTES, Reader, decode, unreadable
from ..loaders.setup import Setup
from ..loaders.source import Source
from ..loaders.territory import Territory
from ..log import OnceLog
from ..prompt.recall import RECALL_CHARS
from ..prompt.snapshot import Recall
from ..session import Session
from . import writing
from .results import Embedder, Excerpt, Hits, Query, Ranking, excerpt
from .scope import memory_file

if TYPE_CHECKING:
    from .index import Index

MAX_QUERY_CHARS = 100_000


class Memory:
    """Made by `Workspace.memory`. The session's rights are worked out again on every call."""

    def __init__(
        self,
        source: Source,
        index: Callable[[], "Index"],
        log: OnceLog,
        session: Session | str,
        embedder: Embedder | None = None,
        ranking: Ranking | None = None,
    ) -> None:
        self._source, self._index, self._log, self._session = source, index, log, session
        self._embedder, self._ranking = embedder, ranking or Ranking()
        self._audience(source.open()[1])

    @host_faults
    def search(self, query: str, max_chars: int = RECALL_CHARS) -> Hits:
        """The best passages, whose texts together take at most `max_chars`."""
        check_size("max_chars", max_chars)
        hits = self._index().search(*self._request(query, max_chars))
        self._log.report(hits.diagnostics)
        return hits

    def recall(self, message: str, max_chars: int) -> Recall:
        """Single passages for a prompt. A message of any length will do."""
        return self._index().recall(*self._request(message[-MAX_QUERY_CHARS:], max_chars))

    @host_faults
    def get(self, path: str, start: int = 1, lines: int | None = None) -> Excerpt:
        """Lines of a memory file. One that does not exist yet has none."""
        host, setup = self._source.open()
        place = memory_file(Territory(Reader(host), setup), self._audience(setup), path)
        try:
            text, problems = decode(place.name, host.read(place.real, MAX_MARKDOWN_BYTES))
        except FileNotFoundError:
            text, problems = "", ()
        except OSError as error:
            raise HostError(f"{place.name}: {unreadable(place.name, error).message}") from None
        self._log.report(problems)
        return excerpt(place.name, text, start, lines)

    @host_faults
    def append(self, text: str, *, long_term: bool = False) -> str:
        """Add `text` to today's note, or with `long_term` to MEMORY.md. Returns the file's name."""
        host, setup = self._source.open()
        audience, territory = self._audience(setup), Territory(Reader(host), setup)
        now = self._source.now(host, setup)
        name = LONG_TERM if long_term else todays_note(territory, audience, now.date())
        if name is None:
            raise AccessDenied("this session has no daily notes")
        place = memory_file(territory, audience, name)
        return writing.append(self._source.writable(), territory, place, text, None if long_term else now)

    def __repr__(self) -> str:
        return f"<Memory of {self._session}>"

    def _request(self, text: str, max_chars: int) -> tuple[Host, Setup, Audience, Query]:
        if not isinstance(text, str) or len(text) > MAX_QUERY_CHARS:
            raise UsageError(f"a query is a string of at most {MAX_QUERY_CHARS:,} characters")
        host, setup = self._source.open()
        query = Query(text, self._source.now(host, setup).date(), max_chars, self._ranking, self._embedder)
        return host, setup, self._audience(setup), query

    def _audience(self, setup: Setup) -> Audience:
        session = setup.session(self._session)
        audience = self._source.layout.audience(session)
        if not audience.has_memory:
            hint = "; give it a key for a memory of its own" if session.kind in ("direct", "group") else ""
            raise AccessDenied(f"a {session.kind} session may not use the owner's memory{hint}")
        return audience
