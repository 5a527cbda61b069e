"""A finished prompt, and the account of every part."""

from dataclasses import dataclass, field

from ..budget.limits import Budget
from ..budget.truncation import LineRanges
from ..diagnostics import Diagnostic
from ..errors import IncompletePrompt
from ..session import Session
from .snapshot import Role, Snapshot, Status


@dataclass(frozen=True, slots=True)
class Section:
    """One part of a prompt, sent or not.

    `text` is the body as sent, markers included and heading not. `omitted` holds the first and last
    line of each stretch of `source` that was left out. `tokens` is set if a tokenizer was asked for.
    """

    name: str
    text: str = field(repr=False)
    status: Status
    reason: str = ""
    omitted: LineRanges = field(default=(), repr=False)
    source: str = field(default="", repr=False)
    volatile: bool = field(default=False, repr=False)
    role: Role = field(default="file", repr=False)
    tokens: int | None = field(default=None, repr=False)

    @property
    def source_chars(self) -> int:
        return len(self.source)


@dataclass(frozen=True, slots=True, repr=False)
class Prompt:
    """A system prompt: `stable`, which a provider can cache, then `volatile`.

    `budget` holds the limits that applied. `tokens` is the exact count, if a tokenizer was asked for.
    `skill_costs` gives the characters that each listed skill takes.
    """

    text: str
    stable: str
    volatile: str
    sections: tuple[Section, ...]
    diagnostics: tuple[Diagnostic, ...]
    budget: Budget
    tokens: int | None
    skill_costs: tuple[tuple[str, int], ...]
    snapshot: Snapshot

    @property
    def session(self) -> Session:
        return self.snapshot.session

    @property
    def nothing_to_run(self) -> bool:
        """Whether this heartbeat or boot can be skipped without calling the model."""
        return self.snapshot.nothing_to_run

    def check(self) -> "Prompt":
        """Raise IncompletePrompt if anything was cut, omitted or unreadable; else return this prompt."""
        losses = [
            str(each) for each in self.diagnostics if each.severity == "error" or each.code in LOSS_CODES
        ]
        if losses:
            raise IncompletePrompt("\n".join(["the prompt is incomplete:", *losses]))
        return self

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        sent = sum(bool(section.text) for section in self.sections)
        lost = sum(section.status in ("cut", "omitted", "unreadable") for section in self.sections)
        return (
            f"<Prompt {self.session.kind}: {len(self.text):,} characters, {sent} sections, {lost} incomplete>"
        )


LOSS_CODES = ("section-cut", "section-omitted")
