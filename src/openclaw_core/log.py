"""Logs each distinct warning or error once, to the logger `openclaw_core`."""

import threading
from collections.abc import Iterable

from .diagnostics import Diagnostic

_REMEMBERED = 20_000


class OnceLog:
    def __init__(self) -> None:
        self._seen: set[tuple[str, str | None, str]] = set()
        self._lock = threading.Lock()

    def report(self, diagnostics: Iterable[Diagnostic]) -> None:
        for each in diagnostics:
            key = (each.code, each.path, each.message)  # Not the line, which moves as a note grows.
            if each.severity != "info" and key not in self._seen and self._is_new(key):
                import logging

                level = logging.ERROR if each.severity == "error" else logging.WARNING
                logging.getLogger("openclaw_core").log(level, "%s", each)

    def _is_new(self, key: tuple[str, str | None, str]) -> bool:
        with self._lock:
            if len(self._seen) >= _REMEMBERED:
                self._seen.clear()
            is_new = key not in self._seen
            self._seen.add(key)
            return is_new
