"""A config that has been read and checked."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from ..diagnostics import Diagnostic


@dataclass(frozen=True, eq=False, repr=False)
class Config(Mapping[str, Any]):
    """openclaw.json with includes merged and variables filled in. Its repr shows no value.

    `state_dir` is the install's folder, None for a config that came as a mapping. `variables` are
    those that `.env` and the `env` block supply.
    """

    data: Mapping[str, Any] = field(default_factory=dict)
    path: str | None = None
    state_dir: str | None = None
    variables: Mapping[str, str] = field(default_factory=dict)
    diagnostics: tuple[Diagnostic, ...] = ()

    def at(self, *keys: str) -> Any:
        """The value under nested keys, or None."""
        return dig(self.data, *keys)

    def __getitem__(self, key: str) -> Any:
        return self.data[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self.data)

    def __len__(self) -> int:
        return len(self.data)

    def __repr__(self) -> str:
        return f"<Config {self.path or '(no file)'}: {', '.join(self.data) or 'empty'}>"


def dig(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def first_set(*values: Any) -> Any:
    return next((value for value in values if value is not None), None)
