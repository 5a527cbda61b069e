"""A chat's stored state: a line that holds all of it, and then a line for what each later turn has shown.

Most turns only show more lines, so what is written for one does not grow with the chat.
"""

import json
from contextlib import suppress
from typing import Any

from ...host.base import PRIVATE, WritableHost
from ...prompt.turns.state import Added
from ..storage import FORMAT, MAX_STORE_BYTES

Record = dict[str, Any]  # The chat's `state`, its `transcript` and its `compaction`.


def read_record(host: WritableHost, path: str) -> Record:
    """Raises FileNotFoundError; or ValueError, KeyError, TypeError or AttributeError if it is damaged."""
    first, *later = host.read(path, MAX_STORE_BYTES).split(b"\n")
    record: Record = json.loads(first)
    for line in later:
        with suppress(ValueError):  # Torn by a crash. At worst, its lines are shown again.
            added = json.loads(line)
            record["state"]["notes"] += added["notes"]
            for name, keys in added["shown"].items():
                record["state"]["shown"].setdefault(name, []).extend(keys)
    return record


def write_record(host: WritableHost, path: str, record: Record) -> None:
    host.replace(path, json.dumps(FORMAT | record).encode(), PRIVATE)


def add_to_record(host: WritableHost, path: str, added: Added) -> None:
    if any(added):
        host.append(path, b"\n" + json.dumps(added._asdict()).encode())
