"""The settings that apply to one message's channel and group.

Channels spell the same rules in several ways. Every block that applies is kept as a layer, the most
specific last, so that no restriction is lost by being overridden.
"""

from collections.abc import Iterator
from typing import Any

from ..config.model import Config
from .message import Message
from .schema import block_at

Layer = dict[str, Any]

_GROUP_MAPS = ("groups", "channels", "rooms")


def channel_layers(config: Config, message: Message) -> list[Layer] | None:
    """None if the channel or the account is not configured."""
    channel = block_at(config, config.data, "channels", message.channel)
    account = block_at(config, channel, "accounts", message.account)
    if channel is None or message.channel == "defaults" or (account is None and message.account != "default"):
        return None
    layers = [{"groupPolicy": config.at("channels", "defaults", "groupPolicy")}]
    for layer in (channel, account or {}):
        dm = block_at(config, layer, "dm") or {}
        layers += [
            {"dmPolicy": dm.get("policy"), "allowFrom": dm.get("allowFrom"), "dmEnabled": dm.get("enabled")},
            layer,
        ]
    return layers


def group_layers(config: Config, message: Message) -> tuple[list[Layer], bool]:
    """The blocks for a message's server, group and topic; and whether the lists of those have it."""
    layers: list[Layer] = []

    def visit(parent: Layer, key: str, id_: str | None) -> list[Layer] | None:
        """The entries of one list that apply; None if there is no such list."""
        if not (listed := block_at(config, parent, key)):
            return None
        found = [
            block for name in ("*", id_) if name and (block := block_at(config, listed, name)) is not None
        ]
        layers.extend(found)
        return found

    def lists_group(parent: Layer) -> bool | None:
        lists = [found for key in _GROUP_MAPS if (found := visit(parent, key, message.group)) is not None]
        for group in (group for found in lists for group in found):
            visit(group, "topics", message.thread)
        return all(lists) if lists else None

    is_listed = True
    for channel in channel_layers(config, message) or []:
        verdicts = []
        for key, id_ in (("guilds", message.guild), ("teams", message.team)):
            if (servers := visit(channel, key, id_)) is not None:
                verdicts += [bool(servers), *map(lists_group, servers)]
        verdicts.append(lists_group(channel))
        if any(verdict is not None for verdict in verdicts):
            is_listed = False not in verdicts
    return layers, is_listed


def every_block(value: object) -> Iterator[Layer]:
    """Each object in `value`, at any depth."""
    if isinstance(value, dict):
        yield value
        for inner in value.values():
            yield from every_block(inner)
