"""The config keys that a gateway uses. A block is checked when a decision needs it, and not before."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import Field

from ..config.agents import Agent
from ..config.model import Config
from ..config.schema import B, Block, Size, validate
from ..errors import ConfigError

DmScope = Literal["main", "per-peer", "per-channel-peer", "per-account-channel-peer"]
Security = Literal["deny", "allowlist", "full"]
Ask = Literal["always", "on-miss", "off"]
ClockTime = Annotated[str, Field(pattern=r"^(?:(?:[01]?\d|2[0-3]):[0-5]\d|24:00)$")]


class ToolRules(Block):
    profile: Literal["minimal", "messaging", "coding", "full"] | None = None
    allow: tuple[str, ...] = ()
    also_allow: tuple[str, ...] = ()
    deny: tuple[str, ...] = ()


class Group(Block):
    enabled: bool = True
    allow: bool = True
    require_mention: bool = True
    allow_from: list[str] | None = None
    users: list[str] | None = None
    roles: tuple[str, ...] = ()


class Channel(Block):
    enabled: bool = True
    dm_enabled: bool = True
    dm_policy: str = "pairing"
    allow_from: tuple[str, ...] = ()
    group_policy: str = "allowlist"
    group_allow_from: tuple[str, ...] = ()


class Mentions(Block):
    mention_patterns: tuple[str, ...] = ()


class Commands(Block):
    owner_allow_from: tuple[str, ...] = ()


class Scopes(Block):
    dm_scope: DmScope | None = None
    identity_links: dict[str, list[str]] | None = None


class Peer(Block):
    kind: Literal["direct", "dm", "group", "channel"]
    id: str


class Match(Block):
    channel: str
    account_id: str = "default"
    peer: Peer | None = None
    guild_id: str | None = None
    team_id: str | None = None
    roles: tuple[str, ...] = ()


class Binding(Block):
    agent_id: str
    match: Match
    session: Scopes | None = None


class Bindings(Block):
    bindings: tuple[Binding, ...] = ()


class SandboxRules(Block):
    mode: Literal["off", "non-main", "all"] = "off"
    backend: Literal["docker", "openshell", "ssh"] = "docker"
    scope: Literal["session", "agent", "shared"] = "agent"
    workspace_access: Literal["none", "ro", "rw"] = "none"


class ExecRules(Block):
    mode: Literal["deny", "allowlist", "ask", "auto", "full"] | None = None
    security: Security | None = None
    ask: Ask | None = None


class Allowance(Block):
    pattern: str
    arg_pattern: str | None = None


class AgentApprovals(ExecRules):
    allowlist: tuple[Allowance | str, ...] = ()


class Reset(Block):
    mode: Literal["daily", "idle", "none"] = "daily"
    at_hour: Annotated[int, Field(ge=0, le=23)] = 4
    idle_minutes: Size | None = None


class Flush(Block):
    enabled: bool = True
    soft_threshold_tokens: Size = 4_000
    prompt: str | None = None


class Compaction(Block):
    reserve_tokens_floor: Size = 20_000


class ActiveHours(Block):
    start: ClockTime = "00:00"
    end: ClockTime = "24:00"
    timezone: str = "user"


class Heartbeat(Block):
    every: Annotated[
        str, Field(pattern=r"(?i)^\s*(?:\d{1,9}|(?:\d{1,9}(?:\.\d+)?\s*(?:ms|[smhd])\s*)+)$")
    ] = "30m"
    active_hours: ActiveHours | None = None


def read(model: type[B], config: Config, key: str, *layers: Any) -> B:
    """`layers` laid over each other, the last on top, and checked. `key` names them in an error."""
    merged: dict[str, Any] = {}
    source = f"{config.path or 'config'}: {key}"
    for layer in layers:
        if not isinstance(layer, Mapping | None):
            raise ConfigError(f"{source} must be an object")
        merged |= {name: value for name, value in (layer or {}).items() if value is not None}
    return validate(model, merged, source)


def block_at(config: Config, value: Any, *keys: str) -> dict[str, Any] | None:
    """The object under nested keys, or None. Anything else there is an error, lest a rule be skipped."""
    for index, key in enumerate(keys):
        value = None if value is None else value.get(key)
        if not isinstance(value, dict | None):
            raise ConfigError(f"{config.path or 'config'}: {'.'.join(keys[: index + 1])} must be an object")
    return None if value is None else dict(value)


def for_agent(model: type[B], agent: Agent, *keys: str) -> B:
    """A block from the config's root, under the agents' defaults, under the agent's own."""
    return read(
        model, agent.config, ".".join(keys), agent.config.at(*keys), agent.inherited(*keys), agent.own(*keys)
    )
