"""Whether a message may reach the agent at all."""

from collections.abc import Iterable

import regex

from ..config.agents import find_agent
from ..config.model import Config, first_set
from ..errors import ConfigError
from .channels import channel_layers, group_layers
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
    key = f"channels.{message.channel}"
    channel, each = (
        read(Channel, config, key, *layers),
        [read(Channel, config, key, layer) for layer in layers],
    )
    if not all(layer.enabled for layer in each):
        return Decision("deny", "the channel is disabled")
    if message.group is not None:
        return _admit_group(config, channel, message)
    policy = channel.dm_policy if all(layer.dm_enabled for layer in each) else "disabled"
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


def _lists(senders: Iterable[str], message: Message) -> bool:
    return "*" in senders or message.is_from(senders)


def _admit_group(config: Config, channel: Channel, message: Message) -> Decision:
    layers, listed = group_layers(config, message)
    key = f"channels.{message.channel}, a group"
    group, each = read(Group, config, key, *layers), [read(Group, config, key, layer) for layer in layers]
    if channel.group_policy not in ("open", "allowlist"):
        return Decision(
            "deny", "groups are disabled" if channel.group_policy == "disabled" else "groupPolicy is unknown"
        )
    if not all(layer.enabled and layer.allow for layer in each):
        return Decision("deny", "this group is disabled")
    restricted = channel.group_policy == "allowlist"
    if restricted and not listed:
        return Decision("deny", "this group is not in the channel's groups")
    own = first_set(group.allow_from, group.users)
    if own is not None or group.roles:
        allowed = _lists(own or (), message) or not set(group.roles).isdisjoint(message.roles)
    else:
        allowed = not restricted or _lists(channel.group_allow_from or channel.allow_from, message)
    if not allowed:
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
