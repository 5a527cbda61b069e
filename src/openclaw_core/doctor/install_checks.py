"""Leftovers of older versions, and settings that are valid but unwise."""

from collections.abc import Iterator
from contextlib import suppress

from ..config.agents import roster
from ..config.channels import accounts, channel_names
from ..config.install import OLD_WORKSPACE, absolute, is_default_state
from ..config.main_key import why_main_key_is_shared
from ..config.model import Config
from ..config.settings import Settings
from ..diagnostics import Diagnostic, diagnose
from ..errors import ConfigError
from ..files.reader import Reader
from ..text import paths
from .starter import SIGNS_OF_USE
from .subject import Subject

_LEGACY_KEYS = {
    "agent": "agents.defaults",
    "identity": "the agent's entry under agents",
    "routing": "bindings and channels",
    "memorySearch": "memory.search",
    "heartbeat": "agents.defaults.heartbeat",
    **{
        name: f"channels.{name}"
        for name in ("whatsapp", "telegram", "discord", "slack", "signal", "imessage")
    },
}
_SHORT_IDLE_MINUTES = 30


def check(subject: Subject) -> Iterator[Diagnostic]:
    reader, settings, config = subject.reader, subject.settings, subject.settings.config
    for name in sorted({*reader.host.env_names(), *config.variables}):
        if name.upper().startswith(("CLAWDBOT_", "MOLTBOT_")):
            fix = f"rename it to OPENCLAW_{name.partition('_')[2]}"
            yield diagnose(
                "legacy-variable", f"${name}", f"{name} is set, and OpenClaw no longer reads it", fix
            )
    if old := old_workspace(reader, settings):
        fix = "`doctor --fix` moves the files that are not here yet; merge the others yourself"
        yield diagnose("legacy-workspace", old, "an older workspace is here, and is not loaded", fix)
    for code, message, fix in _settings(config):
        yield diagnose(code, config.name, message, fix)
    yield from why_main_key_is_shared(reader, config)
    yield from config.diagnostics


def old_workspace(reader: Reader, settings: Settings) -> str | None:
    """`~/clawd`, if it holds a workspace that no agent uses and this is the one that took its place."""
    if paths.basename(settings.root) != "workspace" or not is_default_state(
        reader, paths.parent(settings.root)
    ):
        return None
    old, agent = absolute(reader, OLD_WORKSPACE), settings.agent
    named = [
        settings.root,
        agent.default_workspace,
        *(each.own_workspace for each in roster(settings.config).values()),
    ]
    in_use = [reader.host.resolve(absolute(reader, folder)) for folder in named if folder]
    if not agent.is_default or any(
        paths.relative(folder, reader.host.resolve(old)) is not None for folder in in_use
    ):
        return None
    try:
        names = {name.casefold() for name in reader.entries(old)}
    except OSError:
        return None
    return None if names.isdisjoint(SIGNS_OF_USE) else old


def _settings(config: Config) -> Iterator[tuple[str, str, str]]:
    for key, replacement in _LEGACY_KEYS.items():
        if key in config:
            message = f"`{key}` is an old key, which OpenClaw now rejects"
            yield "legacy-key", message, f"move its settings to {replacement}"
    with suppress(ConfigError):  # The config's own diagnostics name it.
        for name in channel_names(config):
            if any(
                each.dm_policy == "open" and each.lists_everyone for each in accounts(config, name).values()
            ):
                fix = "set its dmPolicy to pairing or allowlist"
                yield "open-dm", f"channels.{name} lets anyone message the agent", fix
    for keys in (("session", "idleMinutes"), ("session", "reset", "idleMinutes")):
        minutes = config.at(*keys)
        if isinstance(minutes, int | float) and 0 < minutes < _SHORT_IDLE_MINUTES:
            message = f"{'.'.join(keys)} is under {_SHORT_IDLE_MINUTES}, so a short pause ends a conversation"
            yield "short-idle", message, "raise it, or remove it"
