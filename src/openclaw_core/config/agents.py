"""The config as it applies to one agent."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from ..errors import WorkspaceNotFound
from ..session import agent_id
from .model import Config, dig, first_set
from .zones import find_zone


@dataclass(frozen=True, slots=True)
class Agent:
    """One agent: its entry in the roster, backed by the defaults."""

    id: str
    is_default: bool
    config: Config

    def own(self, *keys: str) -> Any:
        """A value from this agent's entry alone."""
        return dig(roster(self.config).get(self.id), *keys)

    def inherited(self, *keys: str) -> Any:
        """A value from `agents.defaults`, else from the legacy `agent` block."""
        return first_set(self.config.at("agents", "defaults", *keys), self.config.at("agent", *keys))

    def setting(self, *keys: str) -> Any:
        return first_set(self.own(*keys), self.inherited(*keys))

    def local_time(self, moment: datetime) -> datetime:
        """`moment` in the user's zone, if the config names one."""
        zone = find_zone(name) if (name := (self.setting("userTimezone") or "").strip()) else None
        return moment.astimezone(zone) if zone else moment


def roster(config: Config) -> dict[str, Mapping[str, Any]]:
    """Each agent's entry by id, in the config's order."""
    named = list((config.at("agents", "entries") or {}).items())
    listed = [(entry["id"], entry) for entry in config.at("agents", "list") or []]
    entries: dict[str, Mapping[str, Any]] = {}
    for name, entry in named + listed:
        entries.setdefault(agent_id(name), entry)
    return entries or {"main": {}}


def find_agent(config: Config, name: str | None = None, implicit: bool = True) -> Agent:
    """The named agent, or the default one. If `implicit`, a config without a roster has any agent."""
    entries = roster(config)
    marked = [id_ for id_, entry in entries.items() if entry.get("default")]
    fallback = config.at("agents", "defaults", "systemAgent", "agentId")
    if isinstance(fallback, str) and agent_id(fallback) in entries:
        marked.append(agent_id(fallback))
    default = [*marked, *entries][0]
    chosen = default if name is None else agent_id(name)
    if not (config.at("agents", "list") or config.at("agents", "entries")) and implicit:
        return Agent(chosen, True, config)
    if chosen not in entries:
        raise WorkspaceNotFound(
            f"no agent {chosen!r} in {config.path or 'the config'}; its agents are {', '.join(entries)}"
        )
    return Agent(chosen, chosen == default, config)


def extra_files(config: Config) -> list[str]:
    """The paths and globs of the `bootstrap-extra-files` hook, unless it is switched off."""
    hook = config.at("hooks", "internal", "entries", "bootstrap-extra-files") or {}
    if False in (config.at("hooks", "internal", "enabled"), hook.get("enabled")):
        return []
    names = hook.get("paths") or hook.get("patterns") or hook.get("files") or []
    return [name.strip() for name in names if name.strip()]


def direct_message_rules(config: Config) -> Iterator[tuple[str, object, list[object]]]:
    """The key, DM policy and allowed senders of each enabled channel and account."""
    channels = config.get("channels")
    for name, channel in channels.items() if isinstance(channels, dict) else ():
        accounts = dig(channel, "accounts")
        blocks = {f"channels.{name}": channel}
        if isinstance(accounts, dict):
            blocks |= {f"channels.{name}.accounts.{id_}": account for id_, account in accounts.items()}
        for key, block in blocks.items():
            if False not in (dig(channel, "enabled"), dig(block, "enabled")):
                senders = dig(block, "allowFrom") or dig(block, "dm", "allowFrom")
                policy = dig(block, "dmPolicy") or dig(block, "dm", "policy")
                yield key, policy, senders if isinstance(senders, list) else []


def main_key(config: Config) -> str:
    return str(config.at("session", "mainKey") or "").strip().lower() or "main"


def main_is_shared(config: Config) -> bool:
    """Whether OpenClaw would route people other than the owner to the main session's key."""
    bindings = config.get("bindings")
    overrides = [dig(binding, "session") for binding in bindings] if isinstance(bindings, list) else []
    scopes = [config.get("session"), *overrides]
    if any(dig(scope, "groupScope") == "main" for scope in scopes):
        return True
    pooled = not dig(scopes[0], "dmScope") or any(dig(scope, "dmScope") == "main" for scope in scopes)
    return pooled and any(
        str(policy).lower() == "open" or ("*" in senders and policy != "disabled")
        for _, policy, senders in direct_message_rules(config)
    )
