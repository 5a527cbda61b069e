"""How large a prompt may be."""

from collections.abc import Callable
from dataclasses import dataclass

from ..errors import BudgetError

Counter = Callable[[str], int]

FILE_CHARS = 20_000
TOTAL_CHARS = 150_000
SKILLS_CHARS = 30_000


@dataclass(frozen=True, slots=True)
class Budget:
    """Limits on a prompt. One left as None comes from the config, else from the defaults.

    Characters are code points, markers included and headings not. `tokens` bounds the whole text,
    as counted by `tokenizer`: a tiktoken encoding or model name, or any `str -> int` callable.
    """

    file_chars: int | None = None
    total_chars: int | None = None
    skills_chars: int | None = None
    tokens: int | None = None
    tokenizer: str | Counter | None = None

    def __post_init__(self) -> None:
        for name in ("file_chars", "total_chars", "skills_chars", "tokens"):
            if (value := getattr(self, name)) is not None:
                check_size(name, value)
        if not (self.tokenizer is None or isinstance(self.tokenizer, str) or callable(self.tokenizer)):
            raise BudgetError("tokenizer must be a name or a callable from text to a number of tokens")


def check_size(name: str, value: object) -> None:
    if isinstance(value, bool) or not isinstance(value, int) or value < 0:
        raise BudgetError(f"{name} must be a whole number, 0 or more, not {value!r}")
