"""From a transcript's lines to what the model should now be shown."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

Entry = dict[str, Any]


@dataclass(frozen=True, slots=True)
class History:
    """The messages since the last compaction, and the summary of those before it.

    `ids` are the messages' entry ids. `flushed` says whether memory was flushed since that
    compaction. `damaged_lines` counts lines that could not be read.
    """

    messages: tuple[dict[str, Any], ...] = field(default=(), repr=False)
    ids: tuple[str, ...] = field(default=(), repr=False)
    summary: str | None = field(default=None, repr=False)
    flushed: bool = False
    damaged_lines: int = 0

    def for_model(self) -> list[dict[str, Any]]:
        """The summary, as a first message, and then the rest."""
        return [*([summary_message(self.summary)] if self.summary else []), *self.messages]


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
        except (ValueError, RecursionError):
            entry = None
        if isinstance(entry, dict) and "role" in entry and "message" not in entry:
            message = {key: value for key, value in entry.items() if key != "ts"}
            entry = {"type": "message", "timestamp": entry.get("ts"), "message": message}
        if isinstance(entry, dict) and isinstance(entry.get("type"), str):
            entries.append(entry if isinstance(entry.get("id"), str) else {**entry, "id": f"line-{number}"})
        else:
            damaged += 1
    return entries, damaged


def build_history(entries: list[Entry], damaged: int) -> History:
    branch = _current_branch([entry for entry in entries if entry["type"] != "session"])
    last = max((index for index, entry in enumerate(branch) if entry["type"] == "compaction"), default=-1)
    summary = branch[last].get("summary") if last >= 0 else None
    start = (first_kept(branch, last) or 0) if isinstance(summary, str) else 0
    kept = [
        entry
        for entry in branch[start:]
        if entry["type"] == "message"
        and isinstance(entry.get("message"), dict)
        and "role" in entry["message"]
    ]
    return History(
        tuple(entry["message"] for entry in kept),
        tuple(entry["id"] for entry in kept),
        summary if isinstance(summary, str) else None,
        any(entry["type"] == "memory_flush" for entry in branch[last + 1 :]),
        damaged,
    )


def first_kept(entries: list[Entry], compaction: int) -> int | None:
    """The index of the first entry that a compaction did not summarise, if `entries` reach back to it."""
    marks = entries[compaction]
    for index, entry in enumerate(entries[:compaction]):
        if entry["id"] == marks.get("firstKeptEntryId"):
            return index
        if entry["id"] == marks.get("lastSummarizedEntryId"):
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
