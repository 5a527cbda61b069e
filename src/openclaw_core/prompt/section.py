"""The account of one part of a prompt."""

from dataclasses import dataclass, field

from ..budget.truncation import LineRanges
from .snapshot import Role, Status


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
