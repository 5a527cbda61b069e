"""A skill's gates and settings, from whichever blocks of its header hold them."""

import re
from contextlib import suppress
from typing import Any

from ..text import relaxed_json
from ..text.plain import one_line
from .requirements import GATE_KEYS, MENTIONS_GATE, GateError, is_true, read_requirements
from .skill import Manifest

_OUR_NAMESPACES = ("openclaw", "clawdbot", "moltbot", "clawdis")
_SETTINGS = (
    "always",
    "primaryenv",
    "skillkey",
    "disable-model-invocation",
    "install",
    "user-invocable",
    "allowed-tools",
)
METADATA_KEYS = {"metadata", *_OUR_NAMESPACES, *_SETTINGS, *GATE_KEYS}
_INSTALL_COMMANDS = {
    "brew": "brew install",
    "apt": "apt install",
    "node": "npm install -g",
    "npm": "npm install -g",
    "go": "go install",
    "uv": "uv tool install",
    "pip": "pip install",
    "cargo": "cargo install",
    "download": "download",
}


def with_metadata(manifest: Manifest, fields: dict[str, Any]) -> Manifest:
    if METADATA_KEYS.isdisjoint(fields):
        return manifest
    blocks = _blocks(fields)
    settings = {key.lower(): value for block in reversed(blocks) for key, value in block.items()}
    always, primary_env, key, hidden, install, for_user, tools = map(settings.get, _SETTINGS)
    return Manifest(
        manifest.name,
        manifest.description,
        read_requirements(blocks),
        is_true(always),
        text_of(primary_env),
        text_of(key),
        not is_true(hidden),
        _install_hints(install) if install else (),
        manifest.diagnostics,
        for_user=for_user is None or is_true(for_user),
        allowed_tools=_tool_names(tools) if tools else (),
    )


def text_of(value: object) -> str | None:
    return value.strip() or None if isinstance(value, str) else None


def _blocks(fields: dict[str, Any]) -> list[dict[str, Any]]:
    """The mappings that may hold gates and settings, the most specific first."""
    metadata = _mapping(fields.get("metadata"), "metadata")
    spaces = fields | {key.lower(): value for key, value in metadata.items()}
    ours = [_mapping(spaces[name], name) for name in _OUR_NAMESPACES if name in spaces]
    # A skill written for several agents may ask different things of each. What it asks of ours stands alone.
    for block in ours:
        if "requires" in block:
            return [block, *(other for other in ours if "requires" not in other), metadata, fields]
    others = [
        block
        for block in metadata.values()
        if isinstance(block, dict) and not block.keys().isdisjoint(("requires", "os", "always"))
    ]
    return [*ours, *others, metadata, fields]


def _mapping(value: Any, key: str) -> dict[str, Any]:
    """`value` as a mapping, also where it was written as a string of JSON or a list of mappings."""
    if isinstance(value, str) and value:
        with suppress(ValueError):
            value = relaxed_json.loads(value)
    if isinstance(value, list) and all(isinstance(item, dict) for item in value):
        value = {name: item for part in value for name, item in part.items()}
    if isinstance(value, dict):
        return value
    if value and MENTIONS_GATE.search(str(value)):
        raise GateError(f"`{key}` is not a mapping")
    return {}


def _tool_names(tools: object) -> tuple[str, ...]:
    """From a list, or from a string such as `Read, Bash(git add:*) Grep`."""
    items = tools if isinstance(tools, list) else [tools]
    return tuple(
        name for item in items for name in re.findall(r"[^\s,(]+(?:\([^)]*\)?)?", text_of(item) or "")
    )


def _install_hints(install: Any) -> tuple[str, ...]:
    hints = []
    for step in install if isinstance(install, list) else [install]:
        if isinstance(step, dict):
            verb = _INSTALL_COMMANDS.get(text_of(step.get("kind")) or "")
            what = next(
                filter(None, (text_of(step.get(key)) for key in ("formula", "package", "module", "url"))),
                None,
            )
            step = f"{verb} {what}" if verb and what else step.get("command") or step.get("label")
        if hint := text_of(step):
            hints.append(one_line(hint))
    return tuple(hints)
