"""A chat's stored state: a line that holds all of it, and then a line for what each later turn has shown.

Most turns only show more lines, so what is written for one does not grow with the chat.
"""

import json
from contextlib import suppress
from typing import Any

from ...host.base import PRIVATE, WritableHost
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


def write_record(host: WritableHost, path: str, record: Record, stored: Record | None) -> None:
    """`stored` is what the file holds now, if that is known."""
    if stored and (added := _added(stored, record)):
        host.append(path, b"\n" + json.dumps(added).encode())
    else:
        host.replace(path, json.dumps(FORMAT | record).encode(), PRIVATE)


def _added(before: Record, after: Record) -> dict[str, Any] | None:
    """None if anything else has changed."""
    old, new = before["state"], after["state"]
    if (
        any(before[key] != after[key] for key in ("transcript", "compaction"))
        or old | {"shown": new["shown"], "notes": new["notes"]} != new
        or not (old["shown"].keys() <= new["shown"].keys() and {*old["notes"]} <= {*new["notes"]})
    ):
        return None
    shown = {}
    for name, keys in new["shown"].items():
        if keys != old["shown"].get(name):
            had = {*old["shown"].get(name, ())}
            if not had.issubset(keys):
                return None
            shown[name] = [key for key in keys if key not in had]
    return {"shown": shown, "notes": sorted({*new["notes"]}.difference(old["notes"]))}
