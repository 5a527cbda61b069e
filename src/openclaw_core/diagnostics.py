"""A problem found in a workspace, with its place and its fix."""

from dataclasses import dataclass
from typing import Literal

from .plaintext import one_line

Severity = Literal["info", "warning", "error"]


@dataclass(frozen=True, slots=True)
class Diagnostic:
    """One finding. It never quotes a file's content or a config's value."""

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
