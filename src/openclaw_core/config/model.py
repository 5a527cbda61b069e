"""A config that has been read."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, cast

from ..diagnostics import Diagnostic
from ..errors import ConfigError
from .frozen import freeze
from .schema.block import Block, validate
from .schema.workspace import Sessions, Skills


@dataclass(frozen=True, eq=False, repr=False)
class Config(Mapping[str, Any]):
    """openclaw.json as a mapping that is read-only throughout, with includes merged and variables filled in.

    `path` is the file and `state_dir` the install's folder; both are None for a config that came as
    a mapping. `variables` are those that `.env` and the `env` block supply. Its repr shows no value.
    """

    data: Mapping[str, Any] = field(default_factory=dict)
    path: str | None = None
    state_dir: str | None = None
    variables: Mapping[str, str] = field(default_factory=dict)
    load_warnings: tuple[Diagnostic, ...] = ()
    _derived: dict[object, Any] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "data", freeze(self.data))
        object.__setattr__(self, "variables", freeze(self.variables))

    @property
    def diagnostics(self) -> tuple[Diagnostic, ...]:
        """Variables that are not set, and access rules that cannot do what they seem to."""
        if not self.data:
            return ()
        from .access_checks import check_access

        return self.load_warnings + check_access(self)

    def at(self, *keys: str) -> Any:
        """The value under nested keys, or None."""
        return dig(self.data, *keys)

    def block[B: Block](self, model: type[B], *keys: str | int) -> B:
        """The object under nested keys, checked against a part of the schema when first asked for."""
        if (model, keys) not in self._derived:
            value: Any = self.data
            for depth, key in enumerate(keys):
                if isinstance(key, str) and not isinstance(value, dict | None):
                    raise ConfigError(f"{self.name}: {'.'.join(map(str, keys[:depth]))} must be an object")
                value = value[key] if isinstance(key, int) else (value or {}).get(key)
            self._derived[model, keys] = validate(model, value, self.name, *keys)
        return cast("B", self._derived[model, keys])

    @property
    def name(self) -> str:
        """What a message calls it."""
        return self.path or "config"

    @property
    def skills(self) -> Skills:
        """`skills`, checked and typed."""
        return self.block(Skills, "skills")

    @property
    def sessions(self) -> Sessions:
        """`session`, checked and typed."""
        return self.block(Sessions, "session")

    def __getitem__(self, key: str) -> Any:
        return self.data[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self.data)

    def __len__(self) -> int:
        return len(self.data)

    def __reduce__(self) -> tuple[Any, ...]:
        return Config, (self.data, self.path, self.state_dir, self.variables, self.load_warnings)

    def __repr__(self) -> str:
        return f"<Config {self.path or '(no file)'}: {', '.join(self.data) or 'empty'}>"


def once_per_config[*Arguments, T](
    function: Callable[[Config, *Arguments], T],
) -> Callable[[Config, *Arguments], T]:
    """Keep a function's results with the config. Its other arguments must be names from that config."""

    @wraps(function)
    def remembered(config: Config, *arguments: *Arguments) -> T:
        if (function, arguments) not in config._derived:
            config._derived[function, arguments] = function(config, *arguments)
        return cast("T", config._derived[function, arguments])

    return remembered


def dig(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def first_set(*values: Any) -> Any:
    return next((value for value in values if value is not None), None)
