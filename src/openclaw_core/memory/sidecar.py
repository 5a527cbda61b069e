"""The hidden JSON files in which upkeep keeps its records. They lie among the notes, and are as private."""

import json
from collections.abc import Callable
from typing import Any

from ..errors import AccessDenied, StoreError
from ..files.tree import FileTree
from ..host.base import PRIVATE
from ..host.choice import writable
from .notes import own_folder

FORMAT = 1
_MOST_BYTES = 64 * 1024 * 1024


class Sidecar:
    def __init__(self, tree: FileTree, name: str) -> None:
        folder = own_folder(tree)
        if refusal := tree.refusal(folder):
            raise AccessDenied(f"{folder.name}: {refusal.message}")
        self._host, self._path, self.name = tree.reader.host, f"{folder.real}/{name}", f"{folder.name}/{name}"

    def read[T](self, parse: Callable[[dict[str, Any]], T]) -> T | None:
        """None if there is no such file."""
        try:
            data = json.loads(self._host.read(self._path, _MOST_BYTES))
            if data["format"] == FORMAT:
                return parse(data)
        except FileNotFoundError:
            return None
        except ValueError, TypeError, KeyError, AttributeError:
            pass
        raise StoreError(f"{self.name} is damaged, or from a later release; delete it to start anew")

    def write(self, **fields: object) -> None:
        data = json.dumps({"format": FORMAT, **fields}, ensure_ascii=False).encode()
        writable(self._host).replace(self._path, data, PRIVATE)
