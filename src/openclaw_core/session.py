"""Who is in the conversation, and how to tell that from an OpenClaw session key."""

import re
from dataclasses import dataclass
from typing import Literal, get_args

from .errors import UsageError

Kind = Literal["main", "heartbeat", "direct", "group", "subagent", "cron", "boot"]
KINDS: tuple[Kind, ...] = get_args(Kind)
OWNER_KINDS: frozenset[Kind] = frozenset({"main", "heartbeat"})
_UNATTENDED: tuple[Kind, ...] = ("subagent", "cron", "boot")


@dataclass(frozen=True, slots=True)
class Session:
    """A kind of conversation and, optionally, the key that tells it from others of its kind."""

    kind: Kind
    key: str | None = None

    def __post_init__(self) -> None:
        if self.kind not in KINDS:
            raise UsageError(f"{self.kind!r} is not a session kind; use one of {', '.join(KINDS)}")
        if self.key is not None and not (isinstance(self.key, str) and self.key.strip()):
            raise UsageError("a session key is a non-blank string, or None")

    @property
    def agent(self) -> str | None:
        """The agent that the key names, if it names one."""
        return _split(self.key or "")[0]


def agent_id(name: str) -> str:
    """An agent's id as OpenClaw normalises it."""
    return re.sub(r"[^a-z0-9_-]+", "-", name.lower()).strip("-")[:64] or "main"


def read_session(session: Session | str, agent: str, main_key: str, main_is_shared: bool) -> Session:
    """The Session that a kind or key stands for. A key that is not understood counts as a group."""
    if isinstance(session, Session):
        if session.key:
            _after_agent(session.key, agent)
        return session
    if not isinstance(session, str):
        raise UsageError(f"a session is a kind, a key or a Session, not {type(session).__name__}")
    if session in KINDS:
        return Session(session)
    if not (":" in session or session == "global" or session.endswith("@g.us")):
        raise UsageError(f"{session!r} is neither a session key nor one of {', '.join(KINDS)}")
    rest = _after_agent(session, agent)
    if rest is not None and (
        own := re.fullmatch(rf"{re.escape(main_key)}(:thread:[^:]+)?(:heartbeat)?", rest)
    ):
        return Session("direct" if main_is_shared else "heartbeat" if own[2] else "main", session)
    return Session(_kind_of(session.lower() if rest is None else rest), session)


def _after_agent(key: str, agent: str) -> str | None:
    """What follows `agent:<id>:`, in lower case; None for a key without that prefix."""
    named, rest = _split(key)
    if named not in (None, agent):
        raise UsageError(
            f"the session key is for agent {named!r}, but this is the workspace of agent {agent!r}"
        )
    return rest if named else None


def _split(key: str) -> tuple[str | None, str]:
    parts = key.lower().split(":", 2)
    return (
        (parts[1], parts[2]) if len(parts) == 3 and parts[0] == "agent" and parts[1].strip() else (None, key)
    )


def _kind_of(rest: str) -> Kind:
    *words, _last = rest.split(":")
    if {"group", "channel"}.intersection(words):
        return "group"
    for kind in _UNATTENDED:
        if words[:1] == [kind]:
            return kind
    return "direct" if {"direct", "dm"}.intersection(words[:3]) else "group"
