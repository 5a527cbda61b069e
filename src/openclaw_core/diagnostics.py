"""A problem found in a workspace, with its place and its fix."""

import threading
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from .text.plain import one_line

Severity = Literal["info", "warning", "error"]

# Every code that there is, under its usual severity. docs/diagnostics.md is tested against this.
_CODES: dict[Severity, str] = {
    "error": """broken-link config-invalid encoding link-refused not-a-file secret skill-invalid
        state-unreadable too-large too-many-folders unknown-rule unreadable""",
    "warning": """config-timezone config-variable file-missing legacy-key legacy-variable legacy-workspace
        long-file misplaced-file name-clash near-cap never-matches no-owner not-ignored note-name open-dm
        secret-masked section-cut section-omitted shared-main short-idle skill-description skill-file-name
        dead-reference job-skipped pin-cut skill-header stale-bootstrap state-in-git too-deep""",
    "info": "duplicate no-git saving",
}
SEVERITIES = {code: severity for severity, codes in _CODES.items() for code in codes.split()}
_MOST_LOGGED = 20_000


@dataclass(frozen=True, slots=True)
class Diagnostic:
    """One finding about a file or the config. It never quotes a file's content or a config's value.

    Attributes:
        code: A stable name, such as `encoding`. docs/diagnostics.md lists them.
        severity: `error`, `warning` or `info`.
        message: What is wrong.
        path: The file, or the name of a section.
        line: Counted from 1.
        fix: What to do about it.
    """

    code: str
    severity: Severity
    message: str
    path: str | None = None
    line: int | None = None
    fix: str | None = None

    @property
    def place(self) -> str:
        """`path:line`, as far as they are known."""
        return ":".join(str(part) for part in (self.path, self.line) if part)

    def __str__(self) -> str:
        place = f"{self.place}: " if self.path else ""
        fix = f" Fix: {self.fix}" if self.fix else ""
        return one_line(f"{self.severity}: {place}{self.message} [{self.code}]{fix}")


def diagnose(
    code: str, path: str | None, message: str, fix: str | None, line: int | None = None
) -> Diagnostic:
    """The one way in which this library makes a Diagnostic."""
    return Diagnostic(code, SEVERITIES[code], message, path, line, fix)


def by_kind(diagnostics: Iterable[Diagnostic]) -> list[list[Diagnostic]]:
    """Those of one severity, code and fix together; the worst first, and otherwise in their order."""
    kinds: dict[tuple[str, str], dict[str | None, list[Diagnostic]]] = {}
    for each in sorted(diagnostics, key=lambda each: list(_CODES).index(each.severity)):
        kinds.setdefault((each.severity, each.code), {}).setdefault(each.fix, []).append(each)
    return [group for fixes in kinds.values() for group in fixes.values()]


class OnceLog:
    """Logs each distinct warning or error once, to the logger `openclaw_core`."""

    def __init__(self) -> None:
        self._logged: set[tuple[str, str | None, str]] = set()
        self._lock = threading.Lock()

    def report(self, diagnostics: Iterable[Diagnostic]) -> None:
        for each in diagnostics:
            key = (each.code, each.path, each.message)  # Not the line, which moves as a note grows.
            with self._lock:
                if each.severity == "info" or key in self._logged:
                    continue
                if len(self._logged) >= _MOST_LOGGED:
                    self._logged.clear()
                self._logged.add(key)
            import logging

            level = logging.ERROR if each.severity == "error" else logging.WARNING
            logging.getLogger("openclaw_core").log(level, "%s", each)
