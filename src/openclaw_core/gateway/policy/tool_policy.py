"""Which of the caller's tools a session may be offered. Every layer can only narrow, and deny wins."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from ...config.agents import Agent, find_agent
from ...config.channels import (
    accounts,
    channel_names,
    entries_for,
    entries_in_force,
    every_room,
    find_account,
)
from ...config.chats import chats_of
from ...config.dialects import listed_id, sender_id
from ...config.model import Config, first_set
from ...config.owners import is_owner, owners
from ...config.schema.channels import Room, ToolRules, Tools
from ...config.unknown_keys import unknown_restriction
from ...errors import as_list, expect
from ...prompt.frame import tool_name
from ...session import MAIN_KINDS, ChatPlace, Session
from . import tool_names as names
from .message import Message
from .sandbox import sandbox_for


class AllowedTools[T](list[T]):
    """A plain list of the tools that passed. `refused` gives the reason for each of the others, by name."""

    def __init__(self, tools: Iterable[T], refused: Mapping[str, str]) -> None:
        super().__init__(tools)
        self.refused = refused


class _Layer(NamedTuple):
    name: str
    rules: ToolRules

    def refusal(self, tool: str) -> str | None:
        rules, extra = self.rules, self.rules.also_allow or ()
        if key := unknown_restriction(rules):
            return f"{self.name} has the key {key!r}, which may restrict and is not understood"
        if rules.deny and names.denies(rules.deny, tool):
            return f"denied by {self.name}"
        if rules.allow and not names.allows((*rules.allow, *extra), tool):
            return f"not allowed by {self.name}"
        if rules.profile and not names.allows((*names.PROFILES[rules.profile], *extra), tool):
            return f"not in the {rules.profile} profile"
        return None


def allowed_tools[T](
    config: Config,
    session: Session,
    tools: Iterable[T],
    *,
    message: Message | None = None,
    provider: str | None = None,
) -> AllowedTools[T]:
    """The tools that pass, of names, functions, schemas or tool objects.

    `message` tells the sender and `provider` the model, as `anthropic` or `openai/gpt-5`. Leaving
    either out never allows more: the rules for every sender or provider that it might be then apply.
    """
    expect("config", config, Config)
    expect("session", session, Session)
    expect("message", message, Message | None)
    expect("provider", provider, str | None)
    agent = find_agent(config, session.agent)
    chats = [message.chat] if message else _possible_chats(config, session)
    layers = [*_agent_layers(agent, session, chats, provider), *_chat_layers(config, session, chats)]
    is_from_owner = session.is_owners or (
        session.kind == "group" and message is not None and is_owner(config, message.chat)
    )
    if not is_from_owner:
        layers.append(
            _Layer("the list of tools that are the owner's alone", ToolRules(deny=names.OWNER_ONLY))
        )

    named = [(tool_name(tool), tool) for tool in as_list("tools", tools)]
    refused = {}
    for name, _ in named:
        if reason := next(filter(None, (layer.refusal(name) for layer in layers)), None):
            refused[name] = reason
    return AllowedTools((tool for name, tool in named if name not in refused), refused)


def _possible_chats(config: Config, session: Session) -> list[ChatPlace]:
    """Empty if it could be any."""
    chats = chats_of(config, session.key)
    if not chats and session.kind in MAIN_KINDS:
        return [
            ChatPlace(owner.channel, account, peer=owner.id)
            for owner in sorted(owners(config))
            for account in (
                accounts(config, owner.channel) if owner.channel in channel_names(config) else [None]
            )
        ]
    return chats


def _agent_layers(
    agent: Agent, session: Session, chats: list[ChatPlace], provider: str | None
) -> Iterator[_Layer]:
    shared = agent.config.block(Tools, "tools")
    own = agent.tools(Tools)
    profile = ToolRules(
        profile=own.profile or shared.profile, also_allow=first_set(own.also_allow, shared.also_allow)
    )
    yield _Layer("the profile", profile)
    for key, tools in (("tools", shared), (f"the tools of agent {agent.id}", own)):
        yield _Layer(key, replace(tools, profile=None))
        for name, rules in tools.by_provider.items():
            if _may_be_provider(name, provider):
                yield _Layer(f"byProvider.{name}", rules)
        yield from _sender_layers(tools.tools_by_sender, chats)
        if session.kind == "subagent":
            yield _Layer("subagents.tools", tools.subagents.tools)
    if session.kind == "subagent":
        yield _Layer("the list of tools that no subagent has", ToolRules(deny=names.NOT_FOR_SUBAGENTS))
    if sandbox_for(agent.config, session):
        yield from _sandbox_layers(shared.sandbox.tools, own.sandbox.tools)


def _may_be_provider(key: str, provider: str | None) -> bool:
    parts = zip(key.lower().split("/", 1), (provider or "").lower().split("/", 1), strict=False)
    return all(wanted == given for wanted, given in parts if given)


def _sandbox_layers(shared: ToolRules, own: ToolRules) -> Iterator[_Layer]:
    yield from (_Layer("sandbox.tools", rules) for rules in (shared, own))
    rules = shared.overlaid(own)
    wanted = (*(rules.allow or ()), *(rules.also_allow or ()))
    denied = (
        []
        if rules.deny is not None
        else [name for name in names.SANDBOX_DENIES if not names.allows(wanted, name)]
    )
    allowed = names.SANDBOX_ALLOWS if rules.allow is None else rules.allow
    yield _Layer(
        "the sandbox's defaults, which tools.sandbox.tools can change",
        ToolRules(allow=allowed, also_allow=rules.also_allow, deny=tuple(denied)),
    )


def _chat_layers(config: Config, session: Session, chats: list[ChatPlace]) -> Iterator[_Layer]:
    known = [(account, chat) for chat in chats if (account := find_account(config, chat))]
    for account, chat in known:
        if chat.group is None:
            for room in entries_in_force(account, chat).all:
                yield from _room_layers(room, [chat], sender_replaces=True)
        else:
            for layer in account.layers:
                for room in entries_for(layer, chat).all:
                    yield from _room_layers(room, [chat])
    if not known and not session.is_owners:
        for channel in channel_names(config):
            for layer in (
                layer for account in accounts(config, channel).values() for layer in account.layers
            ):
                for _, _, room in every_room("", layer):
                    yield from _room_layers(room, [])


def _room_layers(room: Room, chats: list[ChatPlace], sender_replaces: bool = False) -> Iterator[_Layer]:
    yield from _sender_layers(room.tools_by_sender, chats)
    is_replaced = sender_replaces and (
        "*" in room.tools_by_sender or _own_key(room.tools_by_sender, chats[0])
    )
    if not is_replaced:
        yield _Layer("this chat's tools", room.tools)


def _sender_layers(by_sender: Mapping[str, ToolRules], chats: list[ChatPlace]) -> Iterator[_Layer]:
    keys = set() if chats else set(by_sender)
    for chat in chats if by_sender else ():
        if chat.peer is None:
            keys.update(by_sender)
        elif own := _own_key(by_sender, chat):
            keys.add(own)
        else:
            # We know a sender by id alone, so an entry by name may be this sender's.
            keys.update(
                key
                for key in by_sender
                if key.strip().lower().startswith(("*", "username:", "name:", "e164:"))
                or listed_id(chat.channel, key) == sender_id(chat.channel, chat.peer)
            )
    return (_Layer(f"toolsBySender.{key}", rules) for key, rules in by_sender.items() if key in keys)


def _own_key(by_sender: Mapping[str, ToolRules], chat: ChatPlace) -> str | None:
    """The entry for this very sender, the most specific spelling first."""
    keys = {key.strip().lower(): key for key in reversed(list(by_sender))}
    for peer in dict.fromkeys((chat.peer or "", sender_id(chat.channel, chat.peer or ""))):
        spellings = [f"channel:{chat.channel}:{peer}", f"id:{peer}"]
        if ":" not in peer and peer != "*":
            spellings += [peer, f"@{peer}", *([f"e164:{peer}"] if peer.startswith("+") else [])]
        if key := next((keys[each.lower()] for each in spellings if each.lower() in keys), None):
            return key
    return None
