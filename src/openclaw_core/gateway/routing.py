"""Which agent answers a message, and in which session.

Every id in a key is escaped, so that it can hold no separator and can be no word of the key's own
grammar. Two chats therefore share a key only where the config says that they are one.
"""

from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import quote

from ..config.agents import find_agent, main_key
from ..config.model import Config
from ..errors import UsageError
from ..session import KINDS, Session
from .message import Message, is_named
from .schema import Binding, Bindings, Commands, Scopes, read

_GRAMMAR = {*KINDS, "channel", "dm", "thread", "owner"}


class Route(NamedTuple):
    agent: str
    session: Session
    reason: str


def route(config: Config, message: Message, owners: Iterable[str] = ()) -> Route:
    """Only an owner in a private chat gets the kind `main`. `owners` adds to `commands.ownerAllowFrom`."""
    bindings = read(Bindings, config, "bindings", {"bindings": config.get("bindings")}).bindings
    matching = [
        (rank, index)
        for index, binding in enumerate(bindings)
        if (rank := _rank(binding, message)) is not None
    ]
    chosen = min(matching)[1] if matching else None
    binding = None if chosen is None else bindings[chosen]
    agent = find_agent(config, binding.agent_id if binding else None, implicit=False).id
    reason = f"bindings.{chosen} matches" if binding else "no binding matches, so the default agent answers"
    own_key = main_key(config)

    def safe(id_: str) -> str:
        escaped = quote(id_, safe="@+", errors="surrogatepass").replace("~", "%7E")
        return f"%{ord(escaped[0]):02X}{escaped[1:]}" if escaped.lower() in (*_GRAMMAR, own_key) else escaped

    channel, account = safe(message.channel), safe(message.account)
    thread = "" if message.thread is None else f":thread:{safe(message.thread)}"
    if message.group is not None:
        place = channel if message.account == "default" else f"{channel}:{account}"
        # On some channels a group's id is unique only within its server.
        group = "/".join(safe(id_) for id_ in (message.guild or message.team, message.group) if id_)
        return Route(agent, Session("group", f"agent:{agent}:{place}:group:{group}{thread}"), reason)

    scopes = read(Scopes, config, "session", config.get("session"))
    scope = (binding and binding.session and binding.session.dm_scope) or scopes.dm_scope
    owner = is_owner(config, message, owners)
    if owner and scope == "main":
        return Route(agent, Session("main", f"agent:{agent}:{own_key}{thread}"), reason)
    links = (scopes.identity_links or {}).items()
    person = next((f"~{safe(name)}" for name, ids in links if is_named(config, message, ids)), None)
    if scope == "per-peer":
        chat = f"direct:{person or f'{channel}/{safe(message.peer)}'}"
    else:
        place = f"{channel}:{account}" if scope == "per-account-channel-peer" else channel
        chat = f"{place}:direct:{person or safe(message.peer)}"
    # An owner's key is marked, so that someone linked to the owner never shares the owner's transcript.
    key = f"agent:{agent}:{chat}{thread}{':owner' if owner else ''}"
    return Route(agent, Session("main" if owner else "direct", key), reason)


def is_owner(config: Config, message: Message, owners: Iterable[str]) -> bool:
    if isinstance(owners, str):
        raise UsageError('owners is a list, such as ["telegram:123"]')
    configured = read(Commands, config, "commands", config.get("commands")).owner_allow_from
    return is_named(config, message, [*configured, *owners])


def _rank(binding: Binding, message: Message) -> int | None:
    """Lower is more specific. None unless every field that the binding gives matches."""
    match, peer = binding.match, binding.match.peer
    if (
        match.channel.lower() != message.channel
        or match.account_id not in ("*", message.account)
        or match.guild_id not in (None, message.guild)
        or match.team_id not in (None, message.team)
        or (match.roles and set(match.roles).isdisjoint(message.roles))
    ):
        return None
    if peer:
        is_private = peer.kind in ("direct", "dm")
        # A thread's id before its group's, as on channels where a thread is a channel too.
        ids = [None, message.peer, "*"] if is_private else [message.thread, message.group, "*"]
        return ids.index(peer.id) if is_private == (message.group is None) and peer.id in ids else None
    by_specificity = (match.roles, match.guild_id, match.team_id, match.account_id != "*")
    return next((rank for rank, given in enumerate(by_specificity, 3) if given), 7)
