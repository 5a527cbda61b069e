"""An incoming message, and how the config's lists name its sender."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from ..config.model import Config
from ..errors import UsageError

_NAMES_CHANNEL = re.compile(r"[a-z][a-z0-9-]*:", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Message:
    """`peer` is the sender's id as the channel vouches for it. `group` is None in a private chat."""

    channel: str
    peer: str
    text: str = field(default="", repr=False)
    account: str = "default"
    group: str | None = None
    thread: str | None = None
    mentioned: bool = False
    guild: str | None = None
    team: str | None = None
    roles: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for name in ("channel", "peer", "account", "group", "thread", "guild", "team"):
            value = getattr(self, name)
            if value is None and name not in ("channel", "peer", "account"):
                continue
            # An empty group id must not pass for a private chat.
            if isinstance(value, bool) or not isinstance(value, str | int) or not str(value).strip():
                raise UsageError(f"a message's {name} must be a non-blank id")
            object.__setattr__(self, name, str(value).lower() if name == "channel" else str(value))
        if not (
            isinstance(self.text, str)
            and isinstance(self.mentioned, bool)
            and isinstance(self.roles, tuple | list)
        ):
            raise UsageError("a message's text is a string, mentioned a bool, and roles a list")
        object.__setattr__(self, "roles", tuple(map(str, self.roles)))

    def is_from(self, senders: Iterable[object]) -> bool:
        """Whether a list of this message's own channel names the sender. `*` names no one."""
        return self.peer != "*" and any(
            str(sender).strip().removeprefix(f"{self.channel}:") == self.peer for sender in senders
        )


def is_named(config: Config, message: Message, entries: Iterable[object]) -> bool:
    """Whether a list that spans channels names the sender.

    The same id can be two people on two channels. So an entry without a channel counts only if
    there is just one channel, or if this channel's `allowFrom` has that id too.
    """
    for entry in (str(entry).strip() for entry in entries):
        channel, _, peer = entry.partition(":")
        if _NAMES_CHANNEL.match(entry):
            if (channel.lower(), peer) == (message.channel, message.peer):
                return True
        elif entry == message.peer != "*":
            channels = config.at("channels")
            allowed = config.at("channels", message.channel, "allowFrom")
            only_channel = isinstance(channels, dict) and channels.keys() - {"defaults"} == {message.channel}
            if only_channel or (isinstance(allowed, list) and message.is_from(allowed)):
                return True
    return False
