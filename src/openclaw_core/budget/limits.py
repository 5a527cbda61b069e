"""How large a prompt may be."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, get_args

from ..errors import BudgetError, UsageError

Counter = Callable[[str], int]
Keep = Literal["important", "newest", "head", "tail", "head-and-tail"]
LineRanges = tuple[tuple[int, int], ...]

FILE_CHARS = 20_000
TOTAL_CHARS = 150_000
SKILLS_CHARS = 30_000
TURN_CHARS = 6_000


@dataclass(frozen=True, slots=True)
class Budget:
    """Limits on a prompt. One left as None comes from the config, else from the defaults.

    Characters are code points, markers included and headings not.

    Args:
        file_chars: For each file. 20,000 by default.
        total_chars: For all files together. 150,000 by default.
        skills_chars: For the catalog of skills. 30,000 by default.
        tokens: For the whole text. No limit by default.
        tokenizer: A tiktoken encoding or model name, or any function from text to a count.
        turn_chars: For all that one turn of a chat adds. 6,000 by default, unless `turn_tokens` is given.
        turn_tokens: The same, in tokens. No limit by default.
        window: The model's context window in tokens, from which `tokens` and `turn_tokens` follow: 45%
            for the prompt and the tools' schemas, and an eighth each for a turn and for a tool's result.

    Raises:
        BudgetError: A limit is not a whole number of 0 or more.
    """

    file_chars: int | None = None
    total_chars: int | None = None
    skills_chars: int | None = None
    tokens: int | None = None
    tokenizer: str | Counter | None = field(default=None, hash=False)  # A callable need not be hashable.
    turn_chars: int | None = None
    turn_tokens: int | None = None
    window: int | None = None

    def __post_init__(self) -> None:
        for name in (
            "file_chars",
            "total_chars",
            "skills_chars",
            "tokens",
            "turn_chars",
            "turn_tokens",
            "window",
        ):
            if (value := getattr(self, name)) is not None:
                check_size(name, value)
        if not (self.tokenizer is None or isinstance(self.tokenizer, str) or callable(self.tokenizer)):
            raise BudgetError("tokenizer must be a name or a callable from text to a number of tokens")


class Limits(NamedTuple):
    """What the config or the defaults allow. `skills_count` is the most skills to list."""

    file_chars: int
    total_chars: int
    skills_chars: int
    skills_count: int | None = None

    def under(self, budget: Budget) -> Limits:
        given = {name: getattr(budget, name) for name in ("file_chars", "total_chars", "skills_chars")}
        return self._replace(**{name: value for name, value in given.items() if value is not None})

    def as_budget(self, budget: Budget) -> Budget:
        """All the limits that apply to a prompt."""
        limits = self.under(budget)
        return Budget(limits.file_chars, limits.total_chars, limits.skills_chars, budget.tokens)


def check_size(name: str, value: object) -> None:
    if isinstance(value, bool) or not isinstance(value, int) or value < 0:
        raise BudgetError(f"{name} must be a whole number, 0 or more, not {value!r}")


def check_keep(keep: Keep) -> Keep:
    if keep not in get_args(Keep):
        raise UsageError(f"keep must be one of {', '.join(get_args(Keep))}, not {keep!r}")
    return keep
