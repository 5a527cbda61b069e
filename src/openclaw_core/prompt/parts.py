"""A section while it is being fitted: its heading, its body at any size, and its final account."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache

from ..budget.emphasis import Emphasis
from ..budget.limits import Counter
from ..budget.truncation import Cutter, Keep, Truncation
from ..plaintext import one_line
from . import catalog
from .catalog import Catalog
from .section import Section
from .snapshot import Document, Snapshot

_TITLES = {
    "skills": "Skills\nWhen a task fits one of these, read that skill's file first and follow it.",
    "recall": "Recalled notes",
    "tools": "Tools",
    "runtime": "Runtime",
}
_CUT_FILE = " (shortened: read the marked lines from the file for the rest)"


class Memo:
    """Recent results of the costly steps. They are pure, so keeping them changes speed alone."""

    def __init__(self) -> None:
        cutter = lru_cache(8)(Cutter)

        def cut(text: str, keep: Keep, emphasis: Emphasis, max_chars: int, least_share: float) -> Truncation:
            return cutter(text, keep, emphasis).cut(max_chars, least_share)

        self.cut = lru_cache(64)(cut)
        self.as_xml = lru_cache(4)(catalog.as_xml)
        self.as_lines = lru_cache(16)(catalog.as_lines)
        self.count: Callable[[Counter, str], int] = lru_cache(128)(lambda counter, text: counter(text))


@dataclass(slots=True)
class Part:
    document: Document
    snapshot: Snapshot
    memo: Memo
    weight: float
    source: str = field(init=False)
    sent: Truncation = field(init=False)
    listed: Catalog | None = None
    max_chars: int = 0
    reason: str = ""

    def __post_init__(self) -> None:
        self.source = self.document.text
        if self.document.role == "skills":
            self.source = self.memo.as_xml(self.snapshot.skills).text
        self.sent, self.max_chars = Truncation(self.source), len(self.source)

    @property
    def volatile(self) -> bool:
        return self.document.slot.volatile

    @property
    def is_omitted(self) -> bool:
        return bool(self.source.strip()) and not self.sent.text

    def fit(self, max_chars: int, reason: str, least_share: float = 0.5) -> int:
        """Make the body again from its source, within `max_chars`. Returns its length."""
        self.max_chars, self.reason = max_chars, reason
        if self.document.role == "skills":
            skills, most = self.snapshot.skills, self.snapshot.limits.skills_count
            if len(self.source) <= max_chars and (most is None or len(skills) <= most):
                self.listed = self.memo.as_xml(skills)
            else:
                self.listed = self.memo.as_lines(skills, max_chars, most)
            self.sent = Truncation(self.listed.text)
        elif len(self.source) <= max_chars:
            self.sent = Truncation(self.source)
        elif self.document.role == "recall":
            # Whole quotations, best first: line numbers would mean nothing here.
            self.sent = Truncation(self.source[: max(0, self.source.rfind("\n\n", 0, max_chars + 2))])
        else:
            slot = self.document.slot
            self.sent = self.memo.cut(self.source, slot.keep, self.snapshot.emphasis, max_chars, least_share)
        return len(self.sent.text)

    def render(self) -> str:
        """Heading and body, ending in a blank line; "" if there is nothing to say."""
        body, name = self.sent.text, self.document.name
        if not body or body.isspace():
            return ""
        ending = "" if body.endswith("\n\n") else "\n" if body.endswith("\n") else "\n\n"
        if name == "preamble":
            return body + ending
        note = _CUT_FILE if self.sent.omitted and self.document.role == "file" else ""
        title = one_line(name) if self.document.role in ("file", "text") else _TITLES[name]
        return f"## {title}{note}\n\n{body}{ending}"

    def section(self, tokens: int | None) -> Section:
        document, listed = self.document, self.listed
        status, reason = document.status, document.reason
        lost = bool(listed.shortened or listed.dropped) if listed else self.sent.text != self.source
        if lost:
            status, reason = "cut" if self.sent.text else "omitted", self.reason
        return Section(
            document.name, self.sent.text, status, reason, self.sent.omitted, self.source, self.volatile,
            document.role, tokens,
        )  # fmt: skip


def render(parts: list[Part], volatile: bool) -> str:
    """One part of the prompt. The volatile one closes by naming what had no room at all."""
    text = "".join(part.render() for part in parts if part.volatile == volatile)
    if volatile and (names := [one_line(part.document.name) for part in parts if part.is_omitted]):
        more = f" and {len(names) - 5} more" if len(names) > 5 else ""
        text += f"Left out for lack of room: {', '.join(names[:5])}{more}.\n"
    return text
