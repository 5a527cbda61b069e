"""The facade for one conversation: an opening that is held, and a turn for each message."""

import threading
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

from .budget.limits import Budget
from .budget.tokenizers import counter_for
from .errors import expect
from .memory.store import MAX_QUERY_CHARS
from .prompt.layout import Slot
from .prompt.result import Prompt
from .prompt.sections import Frame
from .prompt.snapshot import Snapshot
from .prompt.turns import envelope
from .prompt.turns.changes import Changes, find_changes
from .prompt.turns.known import SKILLS, Known, digest, known_from, texts_of
from .prompt.turns.lines import holds_all
from .prompt.turns.making import Candidates, Needs, Setting, make_turn
from .prompt.turns.state import Added, restore, save
from .prompt.turns.turn import Turn
from .search.embedder import Embedder
from .search.results import Query

if TYPE_CHECKING:
    from datetime import date

    from .memory.index import IndexedNotes
    from .prompt.turns.needs import Finder


class Sources(NamedTuple):
    """What a Workspace lends a chat. `look` gives the session's snapshot, memory and date as they are now."""

    snapshot: Callable[[], Snapshot]
    look: "Callable[[], tuple[Snapshot, IndexedNotes | None, date]]"
    assemble: Callable[[Snapshot], Prompt]
    finder: "Callable[[], Finder]"


class Chat:
    """One conversation. Made by `Workspace.chat`.

    Send `prompt` as the system prompt, and start each user's message with its turn's text. Nothing
    that was sent then ever changes, so a provider's cache holds.

    >>> import openclaw_core as oc
    >>> host = oc.VirtualHost({"/ws/memory/2020-05-01.md": "- The kettle is blue."})
    >>> chat = oc.Workspace("/ws", host=host).chat("main")
    >>> chat.turn("Thanks!").text, "blue" in chat.turn("Where is my kettle?").text
    ('', True)
    """

    def __init__(
        self, sources: Sources, budget: Budget, embedder: Embedder | None, state: Mapping[str, Any] | None
    ) -> None:
        self._sources, self._budget, self._embedder = sources, budget, embedder
        self._count, self._lock = counter_for(budget), threading.Lock()
        snapshot = sources.snapshot()
        self._prompt, self._known = self._open(snapshot, "") if state is None else restore(state, snapshot)
        # The snapshot and the notes that were last compared with what is known.
        self._compared: Snapshot | None = snapshot if state is None else None
        self._checked: Mapping[str, str] = {}
        self._added: Added | None = None

    @property
    def prompt(self) -> Prompt:
        """The opening. It stays the same until a turn reopens the chat, so read it after each turn."""
        return self._prompt

    @property
    def state(self) -> dict[str, Any]:
        """JSON data for `Workspace.chat(state=…)`. It holds the session's files, so keep it as private."""
        with self._lock:
            return save(self._prompt, self._known)

    def turn(self, message: str, *, reopen: bool = False) -> Turn:
        """What to send with a message: what changed, and what it needs that the chat has not seen.

        Args:
            message: What the user wrote.
            reopen: Make the opening anew. Pass it when the history has lost turns, as by a compaction.

        Raises:
            HostError: The storage failed. On any error, the chat stays as it was.
            BudgetError: The chat had to reopen, and `budget.tokens` cannot hold even the frame.
        """
        expect("message", message, str)
        expect("reopen", reopen, bool)
        with self._lock:
            snapshot, notes, today = self._sources.look()
            query = Query(message[-MAX_QUERY_CHARS:], today, embedder=self._embedder, memo={})
            setting = Setting(self._known.key, self._budget, self._count, "", envelope.imitates(message))
            prompt, known = self._prompt, self._known
            changes = Changes() if snapshot is self._compared else find_changes(known, snapshot)
            reason = "the history was shortened" if reopen else self._why_reopen(snapshot, notes, changes)
            while True:
                if reason:
                    (prompt, known), changes = self._open(snapshot, known.key), Changes()
                    setting = setting._replace(key=known.key, reopened=reason)
                if made := make_turn(setting, changes, self._needs(snapshot, notes, known, changes, query)):
                    break
                reason = "more changed than a turn holds"

            turn, taken = made
            # `catch_up` replaces the first two, and adds to the third.
            before = (known.texts, known.skills, set(known.notes))
            if snapshot is not self._compared:
                known.catch_up(snapshot)
            is_same = not (reason or any(changes)) and before == (known.texts, known.skills, known.notes)
            added = _learn(known, changes, taken)
            self._added = added if is_same else None
            self._prompt, self._known, self._compared = prompt, known, snapshot
            self._checked = notes.texts if notes else {}
        return replace(turn, diagnostics=snapshot.diagnostics + (notes.diagnostics if notes else ()))

    async def aturn(self, message: str, *, reopen: bool = False) -> Turn:
        """`turn`, in a worker thread."""
        from asyncio import to_thread

        return await to_thread(self.turn, message, reopen=reopen)

    def __repr__(self) -> str:
        return f"<Chat of {self._prompt.session}>"

    def _open(self, snapshot: Snapshot, last_key: str) -> tuple[Prompt, Known]:
        key = digest(last_key, repr(snapshot.session), *texts_of(snapshot).values(), size=8)
        about = Frame(envelope.TITLE, Slot(envelope.TITLE, volatile=True), envelope.explanation(key))
        prompt = self._sources.assemble(replace(snapshot, contents=(*snapshot.contents, about)))
        return prompt, known_from(prompt, key)

    def _why_reopen(self, snapshot: Snapshot, notes: "IndexedNotes | None", changes: Changes) -> str:
        if snapshot.session != self._prompt.session:
            return "its rights changed"
        if snapshot is not self._compared and self._prompt.budget != snapshot.limits.as_budget(self._budget):
            return "its budget changed"
        texts, known = notes.texts if notes else {}, self._known
        if texts is not self._checked or snapshot is not self._compared:
            loaded = texts_of(snapshot)
            for name in known.notes:
                text = loaded.get(name) or texts.get(name, "")
                is_unchanged = text in (self._checked.get(name), known.texts.get(name)) and name in texts
                if not (is_unchanged or holds_all(text, known.shown.get(name, ()))):
                    return "something was forgotten"
        return changes.withdrawal

    def _needs(
        self, snapshot: Snapshot, notes: "IndexedNotes | None", known: Known, changes: Changes, query: Query
    ) -> Needs:
        finder = self._sources.finder()
        found = Needs(
            finder.instructions(snapshot, known, query),
            finder.skills(snapshot, known, query),
            finder.notes(notes.engine, notes.corpus, known, query) if notes else Candidates(),
        )
        return found.without(changes)


def last_added(chat: Chat) -> Added | None:
    """All that the last turn did to the chat's state, if it only added to it. Ask after every turn."""
    return chat._added


def _learn(known: Known, changes: Changes, taken: Needs) -> Added:
    for edit in changes.edits:
        known.shown.get(edit.new.name, set()).difference_update(edit.replaced)
    shown = {SKILLS: {each.name for each in (*changes.new_skills, *taken.skills.items)}}
    for extract in (*(edit.new for edit in changes.edits), *taken.instructions.items, *taken.notes.items):
        shown.setdefault(extract.name, set()).update(line.key for line in (*extract.lines, *extract.context))
    added = Added({}, sorted({extract.name for extract in taken.notes.items} - known.notes))
    for name, keys in shown.items():
        if new := sorted(key for key in keys if key and not known.has_seen(name, key)):
            added.shown[name] = new
        known.see(name, new)
    known.notes.update(added.notes)
    known.shown[SKILLS].difference_update(changes.gone_skills)
    return added
