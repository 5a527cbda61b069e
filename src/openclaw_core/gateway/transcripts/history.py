"""From a transcript's lines to what the model should now be shown."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from .repair import sendable
from .shapes import is_message
from .shortening import with_results_within
from .tokens import reported_tokens

Entry = dict[str, Any]

MADE_UP_ID = "line-"  # Starts that of an entry that had none. It depends on where the reading began.


@dataclass(frozen=True, slots=True)
class History:
    """The messages since the last compaction, and the summary of those before it.

    `ids` are the messages' entry ids. `flushed` says whether memory was flushed since that
    compaction. `damaged_lines` counts lines that could not be read. `reported` holds a number of
    messages, and the tokens that the provider counted for the prompt and those. `shortened` gives
    the characters to which that compaction cut the results of some entries, and `compaction_id` its entry.
    """

    messages: tuple[dict[str, Any], ...] = field(default=(), repr=False)
    ids: tuple[str, ...] = field(default=(), repr=False)
    summary: str | None = field(default=None, repr=False)
    flushed: bool = False
    damaged_lines: int = 0
    reported: tuple[int, int] | None = field(default=None, repr=False)
    shortened: Mapping[str, int] = field(default_factory=dict, repr=False)
    compaction_id: str = field(default="", repr=False)

    def for_model(self) -> list[dict[str, Any]]:
        """The summary, as a first message, and then the rest, mended so that a provider accepts them.

        A tool call whose result was lost gets one that says so. A result without a call is left out,
        and so is an empty message.
        """
        return sendable([*([summary_message(self.summary)] if self.summary else []), *self.messages])


def summary_message(summary: str) -> dict[str, Any]:
    return {"role": "user", "content": f"[Summary of the conversation so far]\n{summary}"}


def parse_lines(lines: Iterable[str]) -> tuple[list[Entry], int]:
    """The entries, with a plain `{"role", "content"}` line as a message; and the count of damaged lines."""
    entries, damaged = [], 0
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            entry = json.loads(line)
        except ValueError, RecursionError:
            entry = None
        if isinstance(entry, dict) and "role" in entry and "message" not in entry:
            message = {key: value for key, value in entry.items() if key != "ts"}
            entry = {"type": "message", "timestamp": entry.get("ts"), "message": message}
        if isinstance(entry, dict) and isinstance(entry.get("type"), str):
            entries.append(
                entry if isinstance(entry.get("id"), str) else {**entry, "id": f"{MADE_UP_ID}{number}"}
            )
        else:
            damaged += 1
    return entries, damaged


def build_history(entries: list[Entry], damaged: int) -> History:
    branch = _current_branch([entry for entry in entries if entry["type"] != "session"])
    last = last_compaction(branch)
    compaction = {} if last is None else branch[last]
    start = 0 if last is None else _start(branch, last)
    since = -1 if last is None else last
    caps = compaction.get("resultChars")
    shortened = (
        {id_: cap for id_, cap in caps.items() if isinstance(cap, int)} if isinstance(caps, dict) else {}
    )
    messages, ids, reported = [], [], None
    for index, entry in enumerate(branch):
        message: Any = entry.get("message")
        is_kept = index >= start or entry["id"] == compaction.get("requestEntryId")
        if not (is_kept and entry["type"] == "message" and is_message(message)):
            continue
        if entry["id"] in shortened:
            message = with_results_within(message, shortened[entry["id"]])
        messages.append(message)
        ids.append(entry["id"])
        # A count from before the compaction is of a history that is gone.
        if index > since and (tokens := reported_tokens(entry.get("usage") or message.get("usage"))):
            reported = (len(messages), tokens)
    flushed = any(entry["type"] == "memory_flush" for entry in branch[since + 1 :])
    summary, compaction_id = compaction.get("summary"), compaction.get("id", "")
    return History(tuple(messages), tuple(ids), summary, flushed, damaged, reported, shortened, compaction_id)


def last_compaction(entries: list[Entry]) -> int | None:
    found = (
        index
        for index in reversed(range(len(entries)))
        if entries[index]["type"] == "compaction" and isinstance(entries[index].get("summary"), str)
    )
    return next(found, None)


def reaches_back(entries: list[Entry]) -> bool:
    """Whether the last entries of a transcript hold all of its history."""
    last = last_compaction(entries)
    if last is None or _first_kept(entries, last) is None:
        return False
    request = entries[last].get("requestEntryId")
    return request is None or any(entry["id"] == request for entry in entries)


def _start(entries: list[Entry], compaction: int) -> int:
    if (start := _first_kept(entries, compaction)) is not None:
        return start
    # If the line that is named was damaged, the one after it still names it as its parent.
    lost = entries[compaction].get("firstKeptEntryId") or entries[compaction].get("lastSummarizedEntryId")
    return next((index for index, entry in enumerate(entries) if lost and entry.get("parentId") == lost), 0)


def _first_kept(entries: list[Entry], compaction: int) -> int | None:
    """The index of the first entry that a compaction did not summarise, if `entries` reach back to it."""
    marks = entries[compaction]
    kept, summarized = marks.get("firstKeptEntryId"), marks.get("lastSummarizedEntryId")
    for index, entry in enumerate(entries[:compaction]):
        if entry["id"] == kept:
            return index
        if entry["id"] == summarized:
            return index + 1
    return None


def _current_branch(entries: list[Entry]) -> list[Entry]:
    """Entries form a tree, and the last one written is its live tip. A lost parent is bridged."""
    positions: dict[str, int] = {}
    parents = []
    for index, entry in enumerate(entries):
        parent = entry.get("parentId", "")
        parents.append(-1 if parent is None else positions.get(str(parent), index - 1))
        positions[entry["id"]] = index
    branch, index = [], len(entries) - 1
    while index >= 0:
        branch.append(entries[index])
        index = parents[index]
    return branch[::-1]
