"""The one reading of `channels`: an account's settings, whom a list names, and the entries for a chat."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

from ..session import ChatPlace
from .dialects import dialect_of, listed_id, names_room, sender_id
from .model import Config, first_set, once_per_config
from .schema.block import Block
from .schema.channels import AccessGroup, Channel, Room

EVERYONE = "*"
ACCESS_GROUP = "accessGroup:"
_NOT_CHANNELS = ("defaults", "modelByChannel")
_INHERIT_DEFAULT_ACCOUNT = ("whatsapp", "googlechat")


@dataclass(frozen=True, slots=True)
class Account:
    """One account of a channel. `layers` are the blocks that speak of it, and `settings` their sum."""

    channel: str
    id: str
    layers: tuple[Channel, ...]
    settings: Channel

    @property
    def enabled(self) -> bool:
        return all(layer.enabled for layer in self.layers)

    @property
    def dm_policy(self) -> str:
        takes_any = self.enabled and all(layer.dm.enabled for layer in self.layers)
        return (self.settings.dm_policy or "pairing") if takes_any else "disabled"

    @property
    def lists_everyone(self) -> bool:
        return EVERYONE in (self.settings.allow_from or ())


def channel_names(config: Config) -> list[str]:
    keys = config.block(Block, "channels").given_keys
    return [name for name in keys if name not in _NOT_CHANNELS and name[:1].isalnum()]


@once_per_config
def accounts(config: Config, channel: str) -> Mapping[str, Account]:
    """A channel's accounts by their id in lower case, `default` first."""
    root = _respelled(config.block(Channel, "channels", channel))
    own = {"default": Channel()} | {id_.lower(): _respelled(block) for id_, block in root.accounts.items()}
    found = {}
    for id_, block in own.items():
        layers = [root, block]
        if channel in _INHERIT_DEFAULT_ACCOUNT and id_ != "default":
            shared = replace(own["default"], enabled=True)
            layers = [root, shared, block] if channel == "whatsapp" else [shared, root, block]
        settings = layers[0].overlaid(*layers[1:])
        if not block.groups and len(root.accounts) == 1:
            settings = replace(settings, groups=root.groups)
        # A list at the root is a boundary, which no account's `*` lifts.
        if set(root.allow_from or ()) - {EVERYONE} and EVERYONE in (block.allow_from or ()):
            named = tuple(entry for entry in block.allow_from or () if entry != EVERYONE)
            settings = replace(settings, allow_from=named or root.allow_from)
        found[id_] = Account(channel, id_, tuple(layers), settings)
    return found


def find_account(config: Config, chat: ChatPlace) -> Account | None:
    if chat.channel not in channel_names(config):
        return None
    return accounts(config, chat.channel).get((chat.account or "default").lower())


def _respelled(block: Channel) -> Channel:
    """With `dm.policy` and `dm.allowFrom` under today's keys."""
    policy, senders = (
        first_set(block.dm_policy, block.dm.policy),
        first_set(block.allow_from, block.dm.allow_from),
    )
    keys = [key for key, value in (("dmPolicy", policy), ("allowFrom", senders)) if value is not None]
    senders = senders and tuple(entry.strip() for entry in senders)
    return replace(block, dm_policy=policy, allow_from=senders, given_keys=(*block.given_keys, *keys))


def access_group(config: Config, entry: str) -> AccessGroup | None:
    """The fixed list of senders that an `accessGroup:` entry refers to, if there is one."""
    name = entry.strip().removeprefix(ACCESS_GROUP).strip()
    group = config.block(AccessGroup, "accessGroups", name)
    return group if group.type == "message.senders" else None


@once_per_config
def listed_ids(config: Config, channel: str, entries: tuple[str, ...]) -> frozenset[str]:
    """The ids that one of a channel's lists names. `*` is among them only if it stands there itself."""
    names = []
    for entry in map(str.strip, entries):
        if not entry.startswith(ACCESS_GROUP):
            names.append(entry)
        elif group := access_group(config, entry):
            names += [*group.members.get(channel, ()), *group.members.get(EVERYONE, ())]
    ids = {listed_id(channel, name) for name in names} - {EVERYONE, ""}
    return frozenset(ids | ({EVERYONE} & set(map(str.strip, entries))))


def lists_sender(config: Config, chat: ChatPlace, entries: tuple[str, ...] | None) -> bool:
    ids = listed_ids(config, chat.channel, entries or ())
    return EVERYONE in ids or sender_id(chat.channel, chat.peer or "") in ids


@dataclass(frozen=True, slots=True)
class Entries:
    """The entries that apply to one chat.

    `lists` has an item for each list on the way to it, such as `guilds` and then `channels`. An item
    holds the `*` entry and then the chat's own, as far as they exist. `by_name` are the keys of
    restricting entries that give a name for an id, and so may be this chat's.
    """

    lists: tuple[tuple[Room, ...], ...]
    topics: tuple[Room, ...]
    by_name: tuple[str, ...] = ()

    @property
    def all(self) -> list[Room]:
        return [*(room for found in self.lists for room in found), *self.topics]

    @property
    def closest(self) -> Entries:
        """Without each `*` entry that stands beside one of the chat's own."""
        return Entries(tuple(found[-1:] for found in self.lists), self.topics)

    @property
    def merged(self) -> Room:
        return Room().overlaid(*self.all)


def entries_for(settings: Channel, chat: ChatPlace) -> Entries:
    by_name: list[str] = []

    def pick(rooms: Mapping[str, Room], *ids: str | None) -> tuple[Room, ...]:
        own = _own_key(rooms, chat, ids)
        if own is None and chat.group is not None:
            by_name.extend(key for key in rooms if is_name(chat.channel, key) and _restricts(rooms[key]))
        return tuple(rooms[key] for key in (EVERYONE, own) if key is not None and key in rooms)

    if chat.group is None:
        lists = [pick(rooms, chat.peer) for rooms in (settings.dms, settings.direct) if rooms]
    else:
        lists = [pick(servers, chat.server) for servers in (settings.guilds, settings.teams) if servers]
        room_lists = [found[-1].channels for found in lists if found]
        room_lists += [settings.groups, settings.channels, settings.rooms]
        # On Discord a thread is a channel too, and its entry comes before its parent's.
        ids = (chat.thread, chat.group) if chat.channel == "discord" else (chat.group,)
        lists += [pick(rooms, *ids) for rooms in room_lists if rooms]
    in_topic = chat.thread is not None and lists and lists[-1]
    return Entries(tuple(lists), pick(lists[-1][-1].topics, chat.thread) if in_topic else (), tuple(by_name))


def is_name(channel: str, key: str) -> bool:
    return key != EVERYONE and not re.fullmatch(dialect_of(channel).room_pattern, key)


def _own_key(rooms: Mapping[str, Room], chat: ChatPlace, ids: tuple[str | None, ...]) -> str | None:
    keys = [id_ for id_ in ids if id_ and id_ in rooms]
    if chat.channel == "slack" and chat.group is not None:  # The longest spelling is the most specific.
        keys = sorted((key for key in rooms if names_room("slack", key, chat.server, ids[0])), key=len)[::-1]
    elif chat.group is None and not keys:
        sender = sender_id(chat.channel, ids[0] or "")
        keys = [key for key in rooms if listed_id(chat.channel, key) == sender]
    return next((key for key in keys if key != EVERYONE), None)


def _restricts(room: Room) -> bool:
    others = set(room.given_keys) - {"enabled", "allow", "requireMention", "systemPrompt"}
    return bool(others or room.require_mention) or not (room.enabled and room.allow)


def entries_in_force(account: Account, chat: ChatPlace) -> Entries:
    """The entries from which the chat takes its settings, as against its restrictions."""
    entries = entries_for(account.settings, chat)
    return entries.closest if chat.group is None or dialect_of(chat.channel).entry_stands_alone else entries


def every_room(key: str, block: Channel | Room) -> Iterator[tuple[str, str, Room]]:
    """Each entry at any depth below a block, after the key of its list and its own id."""
    names: Iterable[str] = ("channels", "topics")
    if isinstance(block, Channel):
        names = ("direct", "dms", "groups", "channels", "rooms", "guilds", "teams")
    for name in names:
        for id_, room in getattr(block, name).items():
            yield f"{key}.{name}", id_, room
            yield from every_room(f"{key}.{name}.{id_}", room)
