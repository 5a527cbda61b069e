"""What is to be sent though no message asked for it, kept until it has been; and where the owner is."""

from collections.abc import Callable, Container
from dataclasses import asdict
from typing import Any, NamedTuple

from ...errors import host_faults
from ...files.reader import FreshCache, Reader
from ...session import Session
from ..policy.message import Message
from ..storage import Folder, new_code

_OUTBOX, _OWNER = "outbox.json", "owner.json"
_RETRY_SECONDS = 60
SEND_SECONDS = 45  # Within that, so that no other process sends it too.
_MOST_WAITING = 1_000


class Letter(NamedTuple):
    """With no `to`, it is for wherever the owner talks to `agent`. It is not taken again before `until`."""

    id: str
    text: str
    agent: str
    to: Message | None
    until: float = 0


class OwnersChat(NamedTuple):
    """One that the caller `vouched` for has not come through the config's rules."""

    chat: Message
    session: Session
    vouched: bool


class Outbox:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._owners: FreshCache[dict[str, OwnersChat]] = FreshCache(1)

    @host_faults
    def put(self, text: str, agent: str, to: Message | None = None) -> None:
        with self._folder.locked():
            self._save([*self._letters(), Letter(new_code(), text, agent, to)][-_MOST_WAITING:])

    @host_faults
    def take(self, find_owner: Callable[[str], Message | None], but: Container[str]) -> Letter | None:
        """The next, with its `to`, for this caller alone. Unless marked `sent`, it is back in a minute."""
        now = self._folder.host.now().timestamp()

        def first(letters: list[Letter]) -> Letter | None:
            ready = (each for each in letters if each.until <= now and each.id not in but)
            addressed = (each._replace(to=each.to or find_owner(each.agent)) for each in ready)
            return next((each for each in addressed if each.to), None)

        if not first(self._letters()):
            return None
        with self._folder.locked():
            if taken := first(letters := self._letters()):
                until = now + _RETRY_SECONDS
                self._save([each._replace(until=until) if each.id == taken.id else each for each in letters])
        return taken

    @host_faults
    def sent(self, letter: Letter) -> None:
        with self._folder.locked():
            self._save([each for each in self._letters() if each.id != letter.id])

    @host_faults
    def owners_chats(self) -> dict[str, OwnersChat]:
        """By agent, the one in which the owner last wrote. The latest is last."""

        def parse(data: Any) -> dict[str, OwnersChat]:
            found = (
                OwnersChat(Message(**each["chat"]), Session(**each["session"]), each["vouched"])
                for each in data.get("chats", ())
            )
            return {each.session.agent or "main": each for each in found}

        def load(reader: Reader) -> dict[str, OwnersChat]:
            reader.watch(f"{self._folder.path}/{_OWNER}")
            return self._folder.parse(_OWNER, parse)

        return self._owners.get(self._folder.host, None, load)

    @host_faults
    def note_owner(self, seen: OwnersChat) -> None:
        if list(self.owners_chats().values())[-1:] != [seen]:
            with self._folder.locked():
                others = [each for agent, each in self.owners_chats().items() if agent != seen.session.agent]
                chats = [
                    {"chat": asdict(chat), "session": asdict(session), "vouched": vouched}
                    for chat, session, vouched in (*others, seen)
                ]
                self._folder.write(_OWNER, chats=chats)

    def _letters(self) -> list[Letter]:
        def letter(data: dict[str, Any]) -> Letter:
            return Letter(**data)._replace(to=data["to"] and Message(**data["to"]))

        return self._folder.parse(_OUTBOX, lambda data: list(map(letter, data.get("letters", ()))))

    def _save(self, letters: list[Letter]) -> None:
        data = [each._asdict() | {"to": each.to and asdict(each.to)} for each in letters]
        self._folder.write(_OUTBOX, letters=data)
