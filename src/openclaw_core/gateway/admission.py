"""Whether a message may reach the agent at all."""

from collections.abc import Iterable
from typing import Any

import regex

from ..config.agents import find_agent
from ..config.model import Config, dig
from ..errors import ConfigError
from .decision import Decision
from .message import Message
from .routing import is_owner, route
from .schema import Channel, Group, Mentions, read


def admit(config: Config, message: Message, *, paired: bool = False, owners: Iterable[str] = ()) -> Decision:
    """`allow`, `deny`, `pair` (offer a code) or `skip` (group talk that is not for the agent).

    `paired` says whether the sender has been approved. Anything unknown is denied.
    """
    layers = channel_layers(config, message)
    if layers is None:
        return Decision(
            "deny", f"channel {message.channel!r} with account {message.account!r} is not in the config"
        )
    channel = read(Channel, config, f"channels.{message.channel}", *layers)
    if not channel.enabled or any(layer.get("enabled") is False for layer in layers):
        return Decision("deny", "the channel is disabled")
    if message.group is not None:
        return _admit_group(config, channel, message)
    policy = (
        "disabled" if any(dig(layer, "dm", "enabled") is False for layer in layers) else channel.dm_policy
    )
    if policy not in ("pairing", "allowlist", "open"):
        return Decision(
            "deny", "private chats are disabled" if policy == "disabled" else "dmPolicy is unknown"
        )
    if policy == "open" or _lists(channel.allow_from, message):
        return Decision("allow", "dmPolicy is open" if policy == "open" else "the sender is in allowFrom")
    if policy == "allowlist":
        return Decision("deny", "the sender is not in allowFrom")
    if paired or is_owner(config, message, owners):
        return Decision("allow", "the sender is paired" if paired else "the sender is an owner")
    return Decision("pair", "the sender is not paired yet")


def channel_layers(config: Config, message: Message) -> list[dict[str, Any]] | None:
    """The settings for a message's channel, the most specific last; None if it is not configured."""
    block = config.at("channels", message.channel)
    accounts = dig(block, "accounts")
    account = dig(accounts, message.account)
    if not isinstance(block, dict) or message.channel == "defaults":
        return None
    if not isinstance(account, dict) and message.account != "default":
        return None
    layers = [{"groupPolicy": config.at("channels", "defaults", "groupPolicy")}]
    for layer in (block, account or {}):
        # Some channels spell the same two settings under `dm`.
        layers += [
            {"dmPolicy": dig(layer, "dm", "policy"), "allowFrom": dig(layer, "dm", "allowFrom")},
            layer,
        ]
    return layers


def group_rules(config: Config, message: Message) -> tuple[Group, bool]:
    """The settings for a message's group, and whether the channel's list of groups lets it in."""
    groups: object = next(
        (layer["groups"] for layer in reversed(channel_layers(config, message) or []) if layer.get("groups")),
        {},
    )
    blocks = dig(groups, "*"), dig(groups, message.group or "*")
    listed = not groups or any(block is not None for block in blocks)
    return read(Group, config, f"channels.{message.channel}.groups", *blocks), listed


def _lists(senders: Iterable[str], message: Message) -> bool:
    return "*" in senders or message.is_from(senders)


def _admit_group(config: Config, channel: Channel, message: Message) -> Decision:
    group, listed = group_rules(config, message)
    if channel.group_policy not in ("open", "allowlist"):
        return Decision(
            "deny", "groups are disabled" if channel.group_policy == "disabled" else "groupPolicy is unknown"
        )
    if not group.enabled:
        return Decision("deny", "this group is disabled")
    restricted = channel.group_policy == "allowlist"
    if restricted and not listed:
        return Decision("deny", "this group is not in the channel's groups")
    senders = (
        group.allow_from if group.allow_from is not None else channel.group_allow_from or channel.allow_from
    )
    if (restricted or group.allow_from is not None) and not _lists(senders, message):
        return Decision("deny", "the sender is not allowed in this group")
    if not group.require_mention:
        return Decision("allow", "this group needs no mention")
    if message.mentioned or _mentions_agent(config, message):
        return Decision("allow", "the agent was mentioned")
    return Decision("skip", "the agent was not mentioned")


def _mentions_agent(config: Config, message: Message) -> bool:
    agent = find_agent(config, route(config, message).agent)
    mentions = read(Mentions, config, "groupChat", config.at("messages", "groupChat"), agent.own("groupChat"))
    try:
        return any(
            regex.search(pattern, message.text, regex.IGNORECASE, timeout=0.2)
            for pattern in mentions.mention_patterns
        )
    except TimeoutError:
        return False
    except regex.error:
        raise ConfigError(
            f"{config.path or 'config'}: groupChat.mentionPatterns holds a bad pattern"
        ) from None
