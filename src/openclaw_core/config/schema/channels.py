"""The keys that say who may talk to the agent, where, and with which tools."""

from collections.abc import Mapping
from dataclasses import field
from typing import Literal

from .block import Block, Names


class ToolRules(Block):
    profile: Literal["minimal", "messaging", "coding", "full"] | None = None
    allow: Names | None = None
    also_allow: Names | None = None
    deny: Names | None = None


class ToolsFor(Block):
    tools: ToolRules = ToolRules()


class Tools(ToolRules):
    """`tools`, at the root or in an agent's entry."""

    by_provider: Mapping[str, ToolRules] = field(default_factory=dict)
    tools_by_sender: Mapping[str, ToolRules] = field(default_factory=dict)
    sandbox: ToolsFor = ToolsFor()
    subagents: ToolsFor = ToolsFor()


class Room(Block):
    """The entry of a server, a group, a private chat or a topic."""

    enabled: bool = True
    allow: bool = True
    account: str | None = None
    dm_policy: str | None = None
    group_policy: str | None = None
    allow_from: Names | None = None
    users: Names | None = None
    roles: Names = ()
    require_mention: bool | None = None
    require_topic: bool = False
    auto_reply: bool = True
    agent_id: str | None = None
    system_prompt: str = ""
    skills: Names | None = None
    tools: ToolRules = ToolRules()
    tools_by_sender: Mapping[str, ToolRules] = field(default_factory=dict)
    channels: Mapping[str, Room] = field(default_factory=dict)
    topics: Mapping[str, Room] = field(default_factory=dict)


class PrivateChats(Block):
    """`dm`. Its `policy` and `allowFrom` are the older spelling of the channel's own."""

    enabled: bool = True
    policy: str | None = None
    allow_from: Names | None = None
    group_enabled: bool = False
    group_channels: Names = ()


class Channel(Block):
    """A channel, or one of its accounts."""

    enabled: bool = True
    dm: PrivateChats = PrivateChats()
    dm_policy: str | None = None
    allow_from: Names | None = None
    group_policy: str | None = None
    group_allow_from: Names | None = None
    group_sender_allow_from: Names | None = None
    require_mention: bool = True
    direct: Mapping[str, Room] = field(default_factory=dict)
    dms: Mapping[str, Room] = field(default_factory=dict)
    groups: Mapping[str, Room] = field(default_factory=dict)
    channels: Mapping[str, Room] = field(default_factory=dict)
    rooms: Mapping[str, Room] = field(default_factory=dict)
    guilds: Mapping[str, Room] = field(default_factory=dict)
    teams: Mapping[str, Room] = field(default_factory=dict)
    accounts: Mapping[str, Channel] = field(default_factory=dict)


class AccessGroup(Block):
    type: str = ""
    members: Mapping[str, Names] = field(default_factory=dict)


class Commands(Block):
    owner_allow_from: Names = ()


class Identities(Block):
    identity_links: Mapping[str, Names] = field(default_factory=dict)


class Scopes(Block):
    """`session`, at the root or in a binding."""

    dm_scope: Literal["main", "per-peer", "per-channel-peer", "per-account-channel-peer"] | None = None
    group_scope: str | None = None


class Peer(Block):
    kind: Literal["direct", "dm", "group", "channel"]
    id: str


class Match(Block):
    channel: str
    account_id: str = "default"
    peer: Peer | None = None
    guild_id: str | None = None
    team_id: str | None = None
    roles: Names = ()


class Binding(Block):
    agent_id: str
    match: Match
    session: Scopes = Scopes()


class Bindings(Block):
    bindings: tuple[Binding, ...] = ()


class Mentions(Block):
    mention_patterns: Names = ()
