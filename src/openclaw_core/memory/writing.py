"""Adds an entry to a memory file, in the file's own encoding and line ends, touching no existing byte."""

import io
import os
import re
from datetime import datetime

import webencodings

from .. import paths
from ..errors import HostError, UsageError
from ..host.protocol import WritableHost
from ..loaders.reader import MAX_MARKDOWN_BYTES
from ..loaders.territory import Place, Territory

LOCK = ".openclaw/memory.lock"


def append(host: WritableHost, territory: Territory, place: Place, text: str, now: datetime | None) -> str:
    """Returns the name of the file written. `now` is given for a daily note, which may be split."""
    if not isinstance(text, str) or not text.strip():
        raise UsageError("there is no text to append")
    if re.search("[\0\ud800-\udfff]", text):
        raise UsageError("the text to append holds bytes that are not UTF-8 text")
    entry = text.replace("\r\n", "\n").replace("\r", "\n").strip("\n")
    try:
        lock = host.lock(paths.join(territory.top.real, LOCK))
    except io.UnsupportedOperation:
        if now is None:
            raise HostError(
                f"this storage cannot append safely to {place.name}; write to the daily note"
            ) from None
        # A file for each entry needs no lock, and loads with the day's other notes.
        slug = f"-{now:%H%M%S%f}-{os.urandom(6).hex()}.md"
        host.create(place.real[:-3] + slug, _addition(place, b"", entry))
        return place.name[:-3] + slug
    with lock:
        try:
            existing = host.read(place.real, MAX_MARKDOWN_BYTES)
        except FileNotFoundError:
            existing = b""
        host.append(place.real, _addition(place, existing, entry))
    return place.name


def _addition(place: Place, existing: bytes, entry: str) -> bytes:
    text, encoding = webencodings.decode(existing, "utf-8")
    newline = "\r\n" if "\r\n" in text else "\n"
    # A last line without its end was typed that way, or torn by a writer that was killed.
    opening = "\n" if text and not text.endswith(("\n", "\r")) else ""
    padding = b"?" * (len(existing) % 2) if encoding.name.startswith("utf-16") else b""
    addition = padding + webencodings.encode(f"{opening}{entry}\n".replace("\n", newline), encoding)
    if len(existing) + len(addition) > MAX_MARKDOWN_BYTES:
        raise UsageError(
            f"{place.name} would pass the limit of {MAX_MARKDOWN_BYTES:,} bytes, and could not be read"
        )
    return bytes(addition)
