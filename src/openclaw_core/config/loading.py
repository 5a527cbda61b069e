"""Reads openclaw.json: parse, include, apply `env`, substitute, validate."""

from collections.abc import Mapping
from typing import Any

from ..config.agents import extra_files, roster
from ..config.expansion import MAX_NESTING, env_block, merge, substitute
from ..config.model import Config
from ..config.schema.workspace import AgentSettings, Sessions, Skills
from ..diagnostics import diagnose
from ..errors import ConfigError
from ..files.decoding import decode, unreadable
from ..files.reader import Parser, Reader
from ..text import paths, relaxed_json
from ..text.dotenv import read_dotenv
from .install import absolute

MAX_CONFIG_BYTES = 2 * 1024 * 1024
MAX_INCLUDE_DEPTH = 10
MAX_INCLUDED_BYTES = 2 * MAX_CONFIG_BYTES
MAX_INCLUDES = 1_000


def read_config(reader: Reader, path: str | None, state_dir: str) -> Config:
    """The config of an install. Without a file, it still has the state folder's `.env`."""
    try:
        data = _Includes(reader, path).read(path, (), 0) if path else {}
        if not isinstance(data, dict):
            raise ConfigError(f"{path}: the top level must be an object")
        dotenv = paths.join(state_dir, ".env")
        variables = _load(reader, dotenv, _parse_dotenv) if _is_file(reader, dotenv) else {}
        return make_config(reader, data, path, state_dir, variables)
    except ConfigError as error:
        if path and reader.exists(backup := f"{path}.last-good"):
            raise ConfigError(f"{error}. The last config that worked is at {backup}") from None
        raise


def make_config(
    reader: Reader,
    data: Mapping[str, Any],
    path: str | None = None,
    state_dir: str | None = None,
    dotenv: Mapping[str, str] | None = None,
) -> Config:
    variables = {**env_block(data), **(dotenv or {})}
    unset: dict[str, str] = {}
    filled = substitute(data, lambda name: reader.getenv(name, variables), unset)
    if path is None and _has_include(filled):
        raise ConfigError("config: $include needs a config file to be relative to; pass the file's path")
    fix = "set it in the environment, in the state folder's .env, or under `env`"
    diagnostics = tuple(
        diagnose("config-variable", path, f"{key} uses ${{{name}}}, which is not set", fix)
        for name, key in unset.items()
    )
    return _checked(Config(filled, path, state_dir, variables, diagnostics))


def _checked(config: Config) -> Config:
    """Raise now for a wrong key that shapes prompts. A gateway's keys wait until a decision needs them."""
    roster(config)
    extra_files(config)
    config.block(AgentSettings, "agent")
    config.block(Skills, "skills")
    config.block(Sessions, "session")
    return config


def _has_include(value: object) -> bool:
    if isinstance(value, dict):
        return "$include" in value or any(map(_has_include, value.values()))
    return isinstance(value, list) and any(map(_has_include, value))


class _Includes:
    def __init__(self, reader: Reader, root: str) -> None:
        self.reader, self.root, self.sizes = reader, root, list[int]()

    def read(self, path: str, chain: tuple[str, ...], depth: int) -> Any:
        size, value = _load(self.reader, path, _parse_json5)
        # A few small files that each include the next many times would otherwise grow without bound.
        self.sizes.append(size)
        if len(self.sizes) > MAX_INCLUDES or sum(self.sizes) > MAX_INCLUDED_BYTES:
            raise ConfigError(
                f"{self.root}: includes come to more than {MAX_INCLUDES:,} files "
                f"or {MAX_INCLUDED_BYTES:,} bytes"
            )
        return self._expand(value, (*chain, path), depth)

    def _expand(self, value: Any, chain: tuple[str, ...], depth: int) -> Any:
        if depth > MAX_NESTING:
            raise ConfigError(f"{chain[-1]}: nested deeper than {MAX_NESTING} levels")
        if isinstance(value, list):
            return [self._expand(item, chain, depth + 1) for item in value]
        if not isinstance(value, dict):
            return value
        own = {key: self._expand(item, chain, depth + 1) for key, item in value.items() if key != "$include"}
        if "$include" not in value:
            return own
        names = value["$include"] if isinstance(value["$include"], list) else [value["$include"]]
        merged: Any = {}
        for name in names:
            merged = merge(merged, self.read(self._target(name, chain), chain, depth))
        if own and not isinstance(merged, dict):
            raise ConfigError(
                f"{chain[-1]}: $include has keys beside it, so what it includes must be an object"
            )
        return merge(merged, own) if own else merged

    def _target(self, name: object, chain: tuple[str, ...]) -> str:
        reader, where = self.reader, f"{chain[-1]}: $include"
        if not isinstance(name, str) or not name.isprintable():
            raise ConfigError(f"{where} takes a path, or a list of paths")
        path = absolute(reader, name, paths.parent(chain[-1]))
        real = reader.resolve(path)
        separator = ";" if reader.host.platform == "win32" else ":"
        listed = (reader.getenv("OPENCLAW_INCLUDE_ROOTS") or "").split(separator)
        roots = [paths.parent(self.root), *(absolute(reader, root) for root in listed if root.strip())]
        if all(paths.relative(real, reader.resolve(root)) is None for root in roots):
            raise ConfigError(
                f"{where} of {name} leads out of {roots[0]}; add its folder to OPENCLAW_INCLUDE_ROOTS"
            )
        if real in map(reader.resolve, chain):
            raise ConfigError(f"{where} of {name} forms a cycle")
        if len(chain) > MAX_INCLUDE_DEPTH:
            raise ConfigError(f"{where} goes deeper than {MAX_INCLUDE_DEPTH} files")
        return path


def _is_file(reader: Reader, path: str) -> bool:
    """`.env` is also a common name for a Python environment's folder."""
    return reader.watch(path) is not None and reader.entries(paths.parent(path)).get(".env") != "folder"


def _load[T](reader: Reader, path: str, parse: Parser[T]) -> T:
    try:
        return reader.load(path, MAX_CONFIG_BYTES, parse)
    except FileNotFoundError:
        raise ConfigError(f"{path}: no such file") from None
    except OSError as error:
        raise ConfigError(f"{path}: {unreadable(path, error).message}") from None


def _text(path: str, data: bytes) -> str:
    text, problems = decode(path, data)
    if problems:
        raise ConfigError(f"{problems[0].place}: not UTF-8 text; save it as UTF-8")
    return text


def _parse_json5(path: str, data: bytes) -> tuple[int, Any]:
    try:
        return len(data), relaxed_json.loads(_text(path, data))
    except relaxed_json.JsonSyntaxError as error:
        raise ConfigError(f"{path}{f':{error.line}' if error.line else ''}: {error}") from None


def _parse_dotenv(path: str, data: bytes) -> dict[str, str]:
    return {name: value for name, value in read_dotenv(_text(path, data)).items() if value.strip()}
