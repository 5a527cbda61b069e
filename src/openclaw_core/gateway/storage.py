"""The gateway's small JSON files. Those that we write are readable by their owner only."""

import json
import re
import secrets
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from typing import Any

from ..config.install import absolute_argument
from ..errors import StoreError, StrPath
from ..host.base import PRIVATE, WritableHost
from ..host.choice import writable
from ..text import paths

FORMAT = {"format": "openclaw-core", "version": 1}
MAX_STORE_BYTES = 256 * 1024 * 1024


class Folder:
    """A folder of ours. It is never one in which OpenClaw keeps sessions."""

    def __init__(self, path: StrPath, host: WritableHost | None) -> None:
        self.host = writable(host)
        self.path = self.host.resolve(absolute_argument(self.host, "folder", path))
        names: list[str] = []
        with suppress(FileNotFoundError):
            names = list(self.host.entries(self.path))
        if re.search(r"/agents/[^/]+/sessions(?:/|$)", self.path) or any(
            name.endswith(".jsonl") for name in names
        ):
            raise StoreError(f"{self.path} looks like OpenClaw's own session store; name another folder")

    def locked(self) -> AbstractContextManager[object]:
        return self.host.lock(paths.join(self.path, ".lock"), PRIVATE)

    def read(self, name: str) -> dict[str, Any] | None:
        """Empty if the file is absent, None if it is damaged."""
        path = paths.join(self.path, name)
        try:
            content = json.loads(self.host.read(path, MAX_STORE_BYTES))
        except FileNotFoundError:
            return {}
        except ValueError, RecursionError:
            return None
        if not (content and isinstance(content, dict)):
            return None
        check_format(path, content)
        return content

    def parse[T](self, name: str, parse: Callable[[Any], T]) -> T:
        """What `parse` makes of a file, or of an empty mapping if it is absent."""
        content = self.read(name)
        try:
            return parse(content)
        except AttributeError, KeyError, TypeError, ValueError:
            # Writing over it would lose what it holds for good.
            raise StoreError(f"{self.path}/{name} is damaged; mend it, or delete it to start again") from None

    def write(self, name: str, **content: object) -> None:
        self.host.replace(paths.join(self.path, name), json.dumps(FORMAT | content).encode(), PRIVATE)


def new_code() -> str:
    """For a person to type: no two of its letters look alike."""
    return "".join(secrets.choice("ABCDEFGHJKLMNPQRSTUVWXYZ23456789") for _ in range(8))


def check_format(path: str, content: dict[str, Any]) -> None:
    if content.get("format") != FORMAT["format"]:
        raise StoreError(f"{path} belongs to another program, perhaps OpenClaw; name another folder")
    if content.get("version") != FORMAT["version"]:
        raise StoreError(f"{path} is in a format that this release does not know; upgrade openclaw-core")
