"""One class for each kind of section: what it is headed, which limit it counts toward, and how it shrinks.

A Snapshot holds these. For a new kind, subclass `Content` here and make it in `composing.py`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, Literal, NamedTuple

from ..budget.emphasis import Emphasis
from ..budget.limits import Limits, LineRanges
from ..budget.pins import has_marks, without_marks
from ..config.model import first_set
from ..files.audience import CHATS
from ..skills.catalog import Listing, least_useful
from ..text.plain import one_line, quoted
from .layout import Slot
from .memo import Memo
from .recall import quote_passages

if TYPE_CHECKING:
    from ..budget.truncation import Truncation
    from ..search.results import Passage

Status = Literal["whole", "cut", "omitted", "withheld", "missing", "unreadable"]

CUT_NOTICE = " (shortened: read the marked lines from the file for the rest)"
RECALL_CHARS = 4_200


class Body(NamedTuple):
    """A section's text at one size. `plain` is `text` before any quoting; `loss` says more of a cut."""

    text: str
    plain: str
    is_whole: bool = True
    omitted: LineRanges = ()
    loss: str = ""
    skill_costs: tuple[tuple[str, int], ...] = ()
    cut: "Truncation | None" = None


class Fitting(NamedTuple):
    """What a section may consult while it shrinks. `shown` is the text that the files have kept."""

    memo: Memo
    emphasis: Emphasis
    shown: Callable[[], str]
    least_share: float = 0.5


@dataclass(frozen=True)
class Content:
    """Text of the caller's own, cut like a file; and the base of every other kind."""

    name: str
    slot: Slot
    text: str = ""

    limit: ClassVar[str] = "total_chars"
    advice: ClassVar[str] = "shorten it, or raise that limit"

    @property
    def is_by_guest(self) -> bool:
        """Whether someone other than the owner wrote it."""
        return False

    def least_useful(self, fitting: Fitting) -> int:
        """The characters that it should have before a total is shared out. A guest's pins claim none."""
        is_marked = has_marks(self.text) and not self.is_by_guest
        return (
            fitting.memo.cutter(self.text, self.slot.keep, fitting.emphasis).pinned_chars()
            if is_marked
            else 0
        )

    def source(self, fitting: Fitting) -> str:
        return self.text

    def heading(self, is_cut: bool) -> str:
        return f"## {one_line(self.name)}\n\n"

    def cap(self, limits: Limits) -> tuple[int, str]:
        """The most characters that it may take alone, and the reason to give if it needs more."""
        return limits.file_chars, f"over the per-file limit (file_chars={limits.file_chars:,})"

    def fit(self, max_chars: int, fitting: Fitting) -> Body:
        if len(self.text) <= max_chars:
            return Body(self.text, self.text)
        cut = fitting.memo.cut(self.text, self.slot.keep, fitting.emphasis, max_chars, fitting.least_share)
        return Body(cut.text, cut.text, False, cut.omitted, cut=cut)


class File(Content):
    def heading(self, is_cut: bool) -> str:
        return f"## {one_line(self.name)}{CUT_NOTICE if is_cut else ''}\n\n"


class Notes(File):
    """Memory, to which a chat can write. It is quoted wherever it could pass for anything but notes."""

    @property
    def is_by_guest(self) -> bool:
        return self.name.casefold().startswith(f"{CHATS}/")

    def fit(self, max_chars: int, fitting: Fitting) -> Body:
        # A guest may neither steer a cut nor fake a marker.
        room, text = (
            max_chars,
            without_marks(self.text).replace("[…L", "[...L") if self.is_by_guest else self.text,
        )
        while True:
            body = Content(self.name, self.slot, text).fit(room, fitting)
            if body.text.strip() and (self.is_by_guest or fitting.memo.could_forge(body.text)):
                body = body._replace(text=quoted(body.text))
            if len(body.text) <= max_chars:
                return body
            room = len(body.plain) * max_chars // len(body.text)  # The quotation marks took the rest.


class ChatInstructions(Content):
    def heading(self, is_cut: bool) -> str:
        return "## Instructions for this chat\n\n"


class Frame(Content):
    """Our own few lines, which are never cut, and which no character limit covers."""

    limit = ""

    def heading(self, is_cut: bool) -> str:
        return "" if self.name == "preamble" else f"## {self.name.title()}\n\n"


@dataclass(frozen=True)
class Absent(Content):
    """A section that is not sent, and why."""

    status: Status = "withheld"
    reason: str = ""


@dataclass(frozen=True)
class SkillCatalog(Content):
    listings: tuple[Listing, ...] = ()
    most: int | None = None

    limit = "skills_chars"
    advice = "disable the skills that you do not use, or raise that limit"

    def least_useful(self, fitting: Fitting) -> int:
        return least_useful(self.listings)

    def source(self, fitting: Fitting) -> str:
        return fitting.memo.catalog(self.listings).text

    def heading(self, is_cut: bool) -> str:
        return "## Skills\nWhen a task fits one of these, read that skill's file first and follow it.\n\n"

    def cap(self, limits: Limits) -> tuple[int, str]:
        return limits.skills_chars, f"over the skills limit (skills_chars={limits.skills_chars:,})"

    def fit(self, max_chars: int, fitting: Fitting) -> Body:
        catalog = fitting.memo.catalog(self.listings)
        if len(catalog.text) > max_chars or len(self.listings) > first_set(self.most, len(self.listings)):
            catalog = fitting.memo.catalog(self.listings, (max_chars, self.most))
        loss = f"; {catalog.shortened} descriptions shortened or left out" if catalog.shortened else ""
        loss += f"; not listed: {', '.join(catalog.dropped)}" if catalog.dropped else ""
        return Body(catalog.text, catalog.text, not loss, (), loss, tuple(catalog.costs.items()))


@dataclass(frozen=True)
class Recalled(Content):
    """Quotations from memory that the files do not show. So it is fitted again whenever they are."""

    passages: "tuple[Passage, ...]" = ()
    is_for_guest: bool = False

    @property
    def is_by_guest(self) -> bool:
        return self.is_for_guest

    def source(self, fitting: Fitting) -> str:
        return quote_passages(self.passages, fitting.shown(), RECALL_CHARS)

    def heading(self, is_cut: bool) -> str:
        return "## Recalled notes\n\n"

    def cap(self, limits: Limits) -> tuple[int, str]:
        return min(RECALL_CHARS, limits.file_chars), super().cap(limits)[1]

    def fit(self, max_chars: int, fitting: Fitting) -> Body:
        text = quote_passages(self.passages, fitting.shown(), max_chars)
        return Body(text, text, max_chars >= RECALL_CHARS or text == self.source(fitting))
