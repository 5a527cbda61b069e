"""One session's door to memory."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date

from ..budget.limits import LineRanges, check_size
from ..config.visit import Visit
from ..diagnostics import OnceLog
from ..errors import AccessDenied, HostError, StrPath, UsageError, as_path, expect, host_faults
from ..files.audience import LONG_TERM, Audience
from ..files.decoding import unreadable
from ..files.tree import FileTree
from ..search.embedder import Embedder
from ..search.results import Hits, Query, Ranking
from . import archiving, forgetting, replacing
from .entries import Entry, entries
from .excerpt import Excerpt, excerpt
from .history import Edit, History
from .listing import Note, list_notes, period_between
from .note_file import clean
from .notes import join_entries, own_folder, todays_note
from .reviewing import Backlog, Fullness, Review, bookmark
from .scope import memory_file, note_files
from .store import MAX_QUERY_CHARS, SEARCH_CHARS, MemoryStore
from .writing import Writer, Written

REVIEW_CHARS = 8_000
_FILL_AFTER_ARCHIVING = 0.8

# The characters that the prompt gives MEMORY.md, and the lines of it that the prompt leaves out.
Room = Callable[[], tuple[int, LineRanges]]


class Memory:
    """One session's notes and, for the owner, MEMORY.md. Made by `Workspace.memory`.

    The session's rights are worked out again on every call, and any call may raise AccessDenied.

    >>> import openclaw_core as oc
    >>> memory = oc.Workspace("/ws", host=oc.VirtualHost({"/ws/MEMORY.md": ""})).memory("main")
    >>> memory.append("- The kettle is blue.", long_term=True)
    'MEMORY.md'
    >>> memory.search("kettle")[0].text
    '- The kettle is blue.'
    """

    def __init__(
        self,
        visit: Callable[[], Visit],
        store: MemoryStore,
        log: OnceLog,
        room: Room,
        embedder: Embedder | None,
        ranking: Ranking,
    ) -> None:
        self._visit, self._store, self._log, self._room = visit, store, log, room
        self._embedder, self._ranking = embedder, ranking
        self._session = self._open().session

    @host_faults
    def search(
        self,
        query: str,
        max_chars: int = SEARCH_CHARS,
        *,
        since: date | str | None = None,
        until: date | str | None = None,
    ) -> Hits:
        """The best passages for any text, whose texts together take at most `max_chars`.

        Days that the query names favour their notes. If it names nothing else, it gets those notes alone.

        Args:
            query: Any text. It may be empty, if `since` or `until` is given.
            max_chars: For all hits together.
            since: Search only notes of this day or later: a date, or words such as "last Friday".
            until: Likewise, of this day or earlier.

        Raises:
            UsageError: The query is longer than 100,000 characters, or a bound names no day.
        """
        check_size("max_chars", max_chars)
        if not isinstance(query, str) or len(query) > MAX_QUERY_CHARS:
            raise UsageError(f"a query is a string of at most {MAX_QUERY_CHARS:,} characters")
        visit = self._open()
        within = period_between(since, until, visit.now)
        wanted = Query(query, visit.now.date(), self._ranking, self._embedder, within=within)
        hits = self._store.search(visit.host, visit.access, wanted, max_chars)
        self._log.report(hits.diagnostics)
        return hits

    @host_faults
    def get(self, path: StrPath, start: int = 1, lines: int | None = None) -> Excerpt:
        """Some or all lines of a memory file, from line `start` on. A file that does not exist yet has none.

        Raises:
            AccessDenied: `path`, which is relative to the workspace, is not in this session's memory.
            HostError: The file cannot be read.
        """
        tree = self._open().tree()
        note, texts = memory_file(tree, as_path("path", path)), []
        for file in note_files(tree, note):
            try:
                text, problems = tree.text(file.real)
            except FileNotFoundError:
                continue
            except OSError as error:
                raise HostError(f"{file.name}: {unreadable(file.name, error).message}") from None
            self._log.report(problems)
            texts.append(text)
        return excerpt(note.name, join_entries(texts), start, lines)

    @host_faults
    def notes(self, since: date | str | None = None, until: date | str | None = None) -> list[Note]:
        """Every file of this memory, archived ones too, oldest first. The bounds are those of `search`."""
        visit = self._open()
        notes, problems = list_notes(visit.tree(), period_between(since, until, visit.now))
        self._log.report(problems)
        return notes

    @host_faults
    def append(self, text: str, *, long_term: bool = False, heading: str | None = None) -> Written:
        """Add `text` to today's note, or with `long_term` to MEMORY.md. Returns the file's path.

        The entry is on disk when this returns, and absent if it raises. MEMORY.md takes no entry twice.

        Args:
            text: The entry.
            long_term: Add it to MEMORY.md.
            heading: The section of MEMORY.md for it, which is made if need be.

        Raises:
            UsageError: The text is blank, the file is not UTF-8 or UTF-16, or it would pass a limit.
            HostError: The storage failed.
        """
        expect("long_term", long_term, bool)
        if not (entry := clean("the text to append", text).strip("\n")).strip():
            raise UsageError("there is no text to append")
        heading = " ".join(clean("heading", heading or "").lstrip("# ").split())
        if heading and not long_term:
            raise UsageError("only a long-term entry goes under a heading")
        writer = self._writer()
        place = writer.place(LONG_TERM if long_term else todays_note(writer.tree, writer.now.date()))
        if long_term:
            return Written(place.name, is_repeat=not writer.add_long_term(place, entry, heading))
        writer.add_to_note(place, entry)
        return Written(place.name)

    @host_faults
    def replace(self, old: str, new: str, path: StrPath = LONG_TERM, *, line: int | None = None) -> Edit:
        """Change the one place in a memory file that reads exactly `old`. `undo` takes it back.

        Args:
            old: The text to change.
            new: What is to stand there. If that is nothing, a line that is left empty goes too.
            path: The file.
            line: The line on which `old` starts, if it occurs more than once.

        Raises:
            UsageError: `old` occurs twice, or not at all. The message lists the candidates.
            HostError: The storage failed, or has no locks.
        """
        expect("line", line, int | None)
        old, new = clean("old", old).strip("\n"), clean("new", new).strip("\n")
        if not old.strip():
            raise UsageError("there is no text to replace")
        writer = self._writer()
        try:
            edit = replacing.replace_once(writer, writer.place(as_path("path", path)), old, new, line)
        except replacing.NoMatch as error:
            visit = self._open()
            found = self._store.recall(visit.host, visit.access, old, visit.now.date())
            close = [str(Entry(*passage[:4])) for passage in found.passages[:3]]
            raise UsageError(f"{error}{'. The closest are ' * bool(close)}{' | '.join(close)}") from None
        return edit.screened(writer.tree.screen)

    @host_faults
    def history(self) -> list[Edit]:
        """The replacements that can be undone, oldest first: up to the last 100."""
        tree = self._open().tree()
        edits = History(tree).edits
        return [each.screened(tree.screen) for each in edits if tree.audience.may_see(each.path)]

    @host_faults
    def undo(self, edit: Edit | None = None) -> Edit:
        """Take back the last replacement, or that one of `history`. What was written since stays.

        Raises:
            UsageError: There is none, or its lines have been changed since.
        """
        expect("edit", edit, Edit | None)
        if (edit := edit or next(reversed(self.history()), None)) is None:
            raise UsageError("there is nothing to undo")
        writer = self._writer()
        replacing.undo(writer, writer.place(edit.path), edit)
        return edit

    @host_faults
    def forget(self, text: str, dry_run: bool = False) -> list[Entry]:
        """Erase every entry that holds `text`, for good. Returns them or, in a dry run, those that would go.

        Letter case and spacing do not matter, and part of a word is no match. It covers the undo
        history and the vector caches, but not transcripts, chats' states or backups.

        Raises:
            HostError: A file cannot be read or written. Calling it again finishes the job.
        """
        expect("dry_run", dry_run, bool)
        wanted, visit = forgetting.pattern_of(clean("the text to forget", text)), self._open()
        tree = visit.tree()
        if folder := visit.access.audience.chat_folder:  # What the owner shares with a chat is not its own.
            tree = FileTree(tree.reader, visit.access._replace(audience=Audience(chat_folder=folder)))
        if dry_run:
            found = forgetting.find(tree, wanted)
            edits = forgetting.in_history(History(tree), wanted, found)
            return [entry for held in found.values() for entry in held] + forgetting.as_entries(edits)
        embedders = [self._embedder, *self._store.embedders()]
        return forgetting.erase(replace(self._writer(), tree=tree), wanted, embedders)

    def similar(self, text: str) -> list[Entry]:
        """Up to three entries of MEMORY.md that say nearly what `text` does, the closest first."""
        from .likeness import closest

        return closest(self._long_term()[1], clean("text", text), self._store.analyzer, 3)

    def fullness(self) -> Fullness:
        """How much of its room in this session's prompt MEMORY.md takes, and what no longer fits."""
        (text, found), (limit, omitted) = self._long_term(), self._room()
        lost = {line for first, last in omitted for line in range(first, last + 1)}
        left_out = (each for each in found if not lost.isdisjoint(range(each.start_line, each.end_line + 1)))
        return Fullness(len(text), limit, tuple(left_out))

    @host_faults
    def review(self, max_chars: int = REVIEW_CHARS) -> Review:
        """What there is to distil, with about `max_chars` of notes. It changes nothing.

        The first review goes back two weeks from the newest note. Later ones go on from `mark_reviewed`.
        """
        from .likeness import near_duplicates

        check_size("max_chars", max_chars)
        duplicates = tuple(near_duplicates(self._long_term()[1], self._store.analyzer))
        notes, has_more = self._backlog().first(max_chars)
        return Review(tuple(notes), has_more, duplicates, self.fullness(), bookmark(notes))

    @host_faults
    def mark_reviewed(self, bookmark: str) -> None:
        """Record that a review's notes were dealt with, so that the next review starts after them.

        Raises:
            UsageError: Those notes were changed or marked meanwhile.
        """
        expect("bookmark", bookmark, str)
        writer = self._writer()
        with writer.locked(writer.place(LONG_TERM)):
            self._backlog().mark(bookmark)

    @host_faults
    def archive(self, keep_chars: int | None = None) -> list[Entry]:
        """Move the oldest entries of MEMORY.md to `memory/archive/`, where search finds them. Returns them.

        It stops at `keep_chars`: by default, four fifths of the room in the prompt. Pinned entries stay.
        """
        if keep_chars is None:
            keep_chars = int(self._room()[0] * _FILL_AFTER_ARCHIVING)
        check_size("keep_chars", keep_chars)
        writer = self._writer()
        source = writer.place(LONG_TERM)
        target = writer.place(f"{own_folder(writer.tree).name}/archive/long-term-{writer.now.year}.md")
        return archiving.archive(writer, source, target, keep_chars)

    def __repr__(self) -> str:
        return f"<Memory of {self._session}>"

    def _open(self) -> Visit:
        visit = self._visit()
        if not visit.access.audience.has_memory:
            hint = "" if visit.session.is_owners else "; give it a key for a memory of its own"
            raise AccessDenied(f"a {visit.session.kind} session may not use the owner's memory{hint}")
        return visit

    def _writer(self) -> Writer:
        return self._store.writer(self._open())

    def _long_term(self) -> tuple[str, list[Entry]]:
        found = self.get(LONG_TERM)
        return found.text, entries(found.path, found.text)

    def _backlog(self) -> Backlog:
        visit = self._open()
        notes = self._store.notes(visit.host, visit.access)
        self._log.report(notes.diagnostics)
        return Backlog(visit.tree(), notes.texts, visit.now.date())
