"""OpenClaw's rules for merging included files and for `${NAME}`."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from ..errors import ConfigError

MAX_NESTING = 64
REFERENCE = re.compile(r"\$(\$?)\{([A-Z_][A-Z0-9_]*)\}")


def merge(base: Any, extra: Any) -> Any:
    """Objects merge key by key, arrays join, and anything else is replaced."""
    if isinstance(base, dict) and isinstance(extra, dict):
        return base | {key: merge(base.get(key), value) for key, value in extra.items()}
    if isinstance(base, list) and isinstance(extra, list):
        return base + extra
    return extra


def env_block(data: Mapping[str, Any]) -> dict[str, str]:
    """The variables under `env.vars` and directly under `env`."""
    block = data.get("env")
    if not isinstance(block, Mapping):
        return {}
    listed = block["vars"] if isinstance(block.get("vars"), Mapping) else {}
    return {
        name: value
        for name, value in [*listed.items(), *block.items()]
        if isinstance(value, str) and value.strip() and not REFERENCE.search(value)
    }


def substitute(
    value: Any, lookup: Callable[[str], str | None], unset: dict[str, str], keys: tuple[str, ...] = ()
) -> Any:
    """A copy of `value` with variables filled in. One that is not set stays, and is noted in `unset`."""
    if len(keys) > MAX_NESTING:
        raise ConfigError(f"{keys[0]}: nested deeper than {MAX_NESTING} levels")
    if isinstance(value, Mapping):
        return {str(key): substitute(item, lookup, unset, (*keys, str(key))) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [substitute(item, lookup, unset, (*keys, str(index))) for index, item in enumerate(value)]
    if hasattr(value, "__fspath__"):
        return str(value)
    if not isinstance(value, str):
        return value

    def fill(match: re.Match[str]) -> str:
        if match[1]:
            return match[0][1:]
        found = lookup(match[2])
        if not found:
            unset.setdefault(match[2], ".".join(keys))
        return found or match[0]

    return REFERENCE.sub(fill, value)
