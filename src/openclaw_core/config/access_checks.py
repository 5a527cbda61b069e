"""Finds the access rules that cannot do what they seem to. A finding names a key, never its value."""

import re
from collections.abc import Callable, Iterator
from functools import partial

from ..diagnostics import Diagnostic, diagnose
from ..errors import ConfigError
from ..session import agent_id
from .agents import roster
from .channels import ACCESS_GROUP, EVERYONE, access_group, accounts, channel_names, every_room, is_name
from .dialects import DIALECTS, dialect_of, listed_id
from .model import Config, once_per_config
from .owners import named_senders, owners
from .schema.block import Block, key_of
from .schema.channels import Bindings, Channel, Commands, Room, Tools
from .schema.running import ExecRules, SandboxRules
from .unknown_keys import unknown_restrictions

_SENDER_LISTS = ("allow_from", "group_allow_from", "users")


@once_per_config
def check_access(config: Config) -> tuple[Diagnostic, ...]:
    checks: list[Callable[[], Iterator[Diagnostic]]] = [
        partial(check, config) for check in (_owners, _bindings, _tools)
    ]
    if isinstance(config.get("channels"), dict):
        checks += [partial(_channel, config, name) for name in channel_names(config)]
    found = []
    for check in checks:
        try:
            found += list(check())
        except ConfigError as error:
            message, fix = (
                str(error).removeprefix(f"{config.name}: "),
                "correct it; until then it allows nothing",
            )
            found.append(diagnose("config-invalid", config.name, message, fix))
    return tuple(dict.fromkeys(found))


def _owners(config: Config) -> Iterator[Diagnostic]:
    fix, channels = "write it as <channel>:<id>", channel_names(config)
    for index, entry in enumerate(config.block(Commands, "commands").owner_allow_from):
        key, senders = f"commands.ownerAllowFrom.{index}", named_senders(config, [entry])
        if entry.startswith(ACCESS_GROUP) or not senders:
            yield _never_matches(config, key, "it names no one sender", fix)
        elif channels and all(sender.channel not in channels for sender in senders):
            yield _never_matches(config, key, "its channel is not in the config", "correct it, or remove it")
    if channels and not owners(config):
        message = "no one is the owner, so no chat gets MEMORY.md, USER.md or the owner's tools"
        fix = "list the owner in commands.ownerAllowFrom, as <channel>:<id>"
        yield diagnose("no-owner", config.name, message, fix)


def _channel(config: Config, name: str) -> Iterator[Diagnostic]:
    root = config.block(Channel, "channels", name)
    blocks = {f"channels.{name}": root}
    blocks |= {f"channels.{name}.accounts.{id_}": block for id_, block in root.accounts.items()}
    for key, block in blocks.items():
        yield from _unknown(config, key, block)
        yield from _unknown(config, f"{key}.dm", block.dm)
        yield from _senders(config, name, key, block)
        yield from _senders(config, name, f"{key}.dm", block.dm)
        for list_key, id_, room in every_room(key, block):
            yield from _room(config, name, f"{list_key}.{id_}", room)
            if is_name(name, id_) or (name == "telegram" and not re.fullmatch(r"-?\d+|\*", id_)):
                yield _never_matches(config, f"{list_key}.{id_}", "it is not an id", "use the chat's id")
    for account in accounts(config, name).values():
        if account.dm_policy == "open" and not account.lists_everyone:
            message = f'channels.{name} is `open`, but without "*" in allowFrom it admits only those listed'
            fix = 'add "*" to the allowFrom of the channel, or set dmPolicy to allowlist'
            yield diagnose("never-matches", config.name, message, fix)


def _room(config: Config, channel: str, key: str, room: Room) -> Iterator[Diagnostic]:
    yield from _unknown(config, key, room)
    yield from _unknown(config, f"{key}.tools", room.tools)
    yield from _senders(config, channel, key, room)
    for sender, rules in room.tools_by_sender.items():
        yield from _unknown(config, f"{key}.toolsBySender.{sender}", rules)


def _senders(config: Config, channel: str, key: str, block: Block) -> Iterator[Diagnostic]:
    for name in _SENDER_LISTS:
        for index, entry in enumerate(getattr(block, name, None) or ()):
            why = _why_no_match(config, channel, entry.strip())
            if (
                name == "users"
                and dialect_of(channel).users_are_ids
                and entry.strip().startswith(ACCESS_GROUP)
            ):
                why = "this channel's `users` take no access groups"
            if why:
                yield _never_matches(config, f"{key}.{key_of(name)}.{index}", why, "use the sender's id")


def _why_no_match(config: Config, channel: str, entry: str) -> str | None:
    if entry.startswith(ACCESS_GROUP):
        return None if access_group(config, entry) else "it is no access group of type message.senders"
    id_ = listed_id(channel, entry)
    is_foreign = ":" in id_ and id_.partition(":")[0].lower() in (*DIALECTS, "tg")
    if entry == EVERYONE or (re.fullmatch(dialect_of(channel).id_pattern, id_) and not is_foreign):
        return None
    return f"it is not the id of a {channel} sender"


def _bindings(config: Config) -> Iterator[Diagnostic]:
    seen: dict[object, int] = {}
    for index, binding in enumerate(config.block(Bindings).bindings):
        key, match, fix = f"bindings.{index}", binding.match, "correct it, or remove it"
        channel, peer = match.channel.lower(), match.peer and (match.peer.kind, match.peer.id)
        first = seen.setdefault(
            (channel, match.account_id, peer, match.guild_id, match.team_id, match.roles), index
        )
        yield from (_not_understood(config, f"{key}.match.{name}") for name in match.unknown_keys)
        if agent_id(binding.agent_id) not in roster(config):
            yield _never_matches(config, key, "its agent is not in the config", fix)
        elif channel not in channel_names(config):
            yield _never_matches(config, key, "its channel is not in the config", fix)
        elif match.account_id.lower() not in (EVERYONE, *accounts(config, channel)):
            yield _never_matches(config, key, "its account is not in the config", fix)
        elif first != index:
            yield _never_matches(config, key, f"bindings.{first} has the same match, and comes first", fix)
        elif peer and channel == "telegram" and not re.fullmatch(r"-?\d+|\*", peer[1]):
            yield _never_matches(config, key, "its peer is not a numeric id", fix)


def _tools(config: Config) -> Iterator[Diagnostic]:
    for parent in ((), *(agent.entry for agent in roster(config).values() if agent.entry)):
        key, tools = ".".join(map(str, (*parent, "tools"))), config.block(Tools, *parent, "tools")
        blocks = {
            key: tools,
            f"{key}.exec": config.block(ExecRules, *parent, "tools", "exec"),
            f"{key}.sandbox.tools": tools.sandbox.tools,
            f"{key}.subagents.tools": tools.subagents.tools,
            **{f"{key}.byProvider.{name}": rules for name, rules in tools.by_provider.items()},
            **{f"{key}.toolsBySender.{name}": rules for name, rules in tools.tools_by_sender.items()},
        }
        for name, block in blocks.items():
            yield from _unknown(config, name, block)
    for agent in roster(config).values():
        for name in unknown_restrictions(agent.block(SandboxRules, "sandbox")):
            message = f"sandbox.{name} is not understood, so every session of agent {agent.id} is sandboxed"
            yield diagnose("unknown-rule", config.name, message, "correct its spelling, or remove it")


def _unknown(config: Config, key: str, block: Block) -> Iterator[Diagnostic]:
    return (_not_understood(config, f"{key}.{name}") for name in unknown_restrictions(block))


def _not_understood(config: Config, key: str) -> Diagnostic:
    message = f"{key} may restrict access and is not understood, so all that its block covers is denied"
    return diagnose("unknown-rule", config.name, message, "correct its spelling, or remove it")


def _never_matches(config: Config, key: str, why: str, fix: str) -> Diagnostic:
    return diagnose("never-matches", config.name, f"{key} can never match: {why}", fix)
