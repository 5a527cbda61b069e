"""The commands that wait for the owner's word."""

from dataclasses import asdict, dataclass
from typing import Any

from ...errors import StrPath, UsageError, expect, host_faults
from ...host.base import WritableHost
from ...session import Session
from ...text.plain import one_line
from ..policy.message import Message, address_of
from ..storage import Folder, new_code

APPROVAL_SECONDS = 1_800
_MOST_A_SESSION = 3
_FILE = "commands.json"


@dataclass(frozen=True, slots=True)
class Command:
    """A `command` line that a `session` wants run, with the variables of a `skill`, for up to `seconds`."""

    session: Session
    command: str
    skill: str = ""
    seconds: int = 60


@dataclass(frozen=True, slots=True)
class Asked:
    """A `command` that waits under a `code` until it `expires`. It was asked for in `chat`, if in any."""

    code: str
    command: Command
    reason: str
    chat: Message | None
    expires: float

    def __str__(self) -> str:
        """What to put to the owner. The command is shown whole, and can hide nothing."""
        wanted = self.command
        who = "I" if wanted.session.is_owners else f"The chat {one_line(wanted.session.key or '')}"
        keys = f", with the keys of the skill {one_line(wanted.skill)}" if wanted.skill else ""
        shown = "".join(each if each.isprintable() else ascii(each)[1:-1] for each in wanted.command)
        return (
            f"{who} would like to run this{keys} ({self.reason}):\n\n{shown}\n\n"
            f"Send /approve {self.code} or /deny {self.code} within {APPROVAL_SECONDS // 60} minutes."
        )


class PendingCommands:
    """The commands that wait for approval: `commands.json` in the folder. Safe with several processes.

    Any method raises StoreError if that file is damaged, and HostError if the storage fails.
    """

    @host_faults
    def __init__(self, folder: StrPath, host: WritableHost | None = None) -> None:
        self._folder = Folder(folder, host)

    @host_faults
    def ask(self, command: Command, reason: str, chat: Message | None = None) -> Asked:
        """Record that it waits. Raises UsageError if the session has three others waiting."""
        with self._folder.locked():
            waiting = self.waiting()
            if same := [each for each in waiting if each.command == command]:
                return same[0]
            if sum(each.command.session == command.session for each in waiting) >= _MOST_A_SESSION:
                raise UsageError(f"{_MOST_A_SESSION} commands of this chat already wait for approval")
            expires = self._folder.host.now().timestamp() + APPROVAL_SECONDS
            asked = Asked(new_code(), command, reason, chat and address_of(chat), expires)
            self._folder.write(_FILE, waiting=list(map(asdict, [*waiting, asked])))
            return asked

    @host_faults
    def take(self, code: str) -> Asked | None:
        """Remove a request, to run or to refuse it. Only one caller gets it. None if unknown or expired."""
        expect("code", code, str)
        with self._folder.locked():
            waiting = {each.code: each for each in self.waiting()}
            if asked := waiting.pop(code.strip().upper(), None):
                self._folder.write(_FILE, waiting=list(map(asdict, waiting.values())))
            return asked

    @host_faults
    def waiting(self) -> list[Asked]:
        """Those that have not expired."""
        now = self._folder.host.now().timestamp()
        return self._folder.parse(
            _FILE, lambda data: [each for each in map(_asked, data.get("waiting", ())) if each.expires > now]
        )


def _asked(data: dict[str, Any]) -> Asked:
    command = Command(**data["command"] | {"session": Session(**data["command"]["session"])})
    return Asked(
        data["code"], command, data["reason"], data["chat"] and Message(**data["chat"]), data["expires"]
    )
