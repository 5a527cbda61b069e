"""An incoming message."""

from dataclasses import dataclass, field, replace

from ...errors import UsageError
from ...session import ChatPlace


@dataclass(frozen=True, slots=True)
class Message:
    """An incoming message. Ids may be strings or numbers; a blank one raises UsageError.

    Attributes:
        channel: Its name under `channels` in the config, such as `telegram`.
        peer: The sender's id, as the channel vouches for it.
        text: What it says.
        account: Which of the channel's accounts received it.
        group: The group's or room's id. None in a private chat.
        thread: The thread's or topic's id.
        mentioned: Whether the channel says that it addresses the agent.
        guild: The Discord server's id.
        team: The Slack or Teams workspace's id.
        roles: The ids of the sender's roles there.
        id: The channel's id for it, by which a `Gateway` knows it if it is delivered again.
    """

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
    id: str | None = None

    def __post_init__(self) -> None:
        for name in ("channel", "peer", "account", "group", "thread", "guild", "team", "id"):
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

    @property
    def chat(self) -> ChatPlace:
        """Where it was sent, and by whom."""
        return ChatPlace(
            self.channel, self.account, self.guild or self.team, self.group, self.thread, self.peer
        )


def address_of(message: Message) -> Message:
    """Its chat and its sender alone."""
    return replace(message, text="", mentioned=False, id=None)


def address(channel: str, to: str, account: str | None = None) -> Message:
    """The chat that OpenClaw names by a `to`, as in `123:topic:42`."""
    peer, _, thread = str(to).removeprefix(f"{channel}:").partition(":topic:")
    return Message(channel, peer, account=account or "default", thread=thread or None)
