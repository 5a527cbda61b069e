"""Codes that let a stranger ask for access, and the approvals that follow."""

from typing import Any

from ..config.dialects import listed_id, sender_id
from ..config.model import Config
from ..config.openclaw_state import paired_senders, state_unreadable
from ..diagnostics import OnceLog
from ..errors import StrPath, UsageError, expect, host_faults
from ..files.reader import FreshCache, Reader
from ..host.base import Host, WritableHost
from ..text import paths
from .policy.message import Message
from .storage import Folder, new_code

CODE_SECONDS = 3_600
MOST_PENDING = 3
_FILE = "pairing.json"

Sender = tuple[str, str, str]


class Pairings:
    """Who has asked for access, and who got it: `pairing.json` in the folder. Safe with several processes.

    Any method raises StoreError if that file is damaged, and HostError if the storage fails.
    Given an install's `config`, those whom its OpenClaw has paired count as paired too. Name its
    `config_host` if the install is not on `host`.
    """

    @host_faults
    def __init__(
        self,
        folder: StrPath,
        host: WritableHost | None = None,
        *,
        config: Config | None = None,
        config_host: Host | None = None,
    ) -> None:
        expect("config", config, Config | None)
        self._config, self._log = Config() if config is None else config, OnceLog()
        self._inherited: FreshCache[set[Sender]] = FreshCache(1)
        self._folder = Folder(folder, host)
        self._config_host = config_host or self._folder.host
        self._cache: FreshCache[set[Sender]] = FreshCache(1)

    @host_faults
    def is_paired(self, message: Message) -> bool:
        """Whether the sender has been approved, for `admit(paired=…)`."""

        def load(reader: Reader) -> set[Sender]:
            reader.watch(paths.join(self._folder.path, _FILE))
            return self._load()[0]

        return _sender(message) in self._cache.get(self._folder.host, None, load) or self._openclaw_paired(
            message
        )

    @host_faults
    def request(self, message: Message) -> str | None:
        """This sender's code, the same until it expires. None while the channel has too many waiting."""
        with self._folder.locked():
            approved, pending = self._load()
            for code, (sender, _) in pending.items():
                if sender == _sender(message):
                    return code
            if sum(sender[0] == message.channel for sender, _ in pending.values()) >= MOST_PENDING:
                return None
            code = new_code()
            self._save(approved, pending | {code: (_sender(message), self._now() + CODE_SECONDS)})
            return code

    @host_faults
    def pending(self) -> dict[str, Message]:
        """Who is waiting, by code."""
        return {code: _message(sender) for code, (sender, _) in self._load()[1].items()}

    @host_faults
    def approve(self, code: str) -> Message | None:
        """Pair whoever was given this code, and return who that is. None if it is unknown or expired."""
        expect("code", code, str)
        with self._folder.locked():
            approved, pending = self._load()
            if (request := pending.pop(code.strip().upper(), None)) is None:
                return None
            self._save(approved | {request[0]}, pending)
            return _message(request[0])

    @host_faults
    def revoke(self, message: Message) -> None:
        """Take back a sender's approval. Raises UsageError if OpenClaw has one too, which only it can."""
        with self._folder.locked():
            approved, pending = self._load()
            self._save(approved - {_sender(message)}, pending)
        if self._openclaw_paired(message):
            raise UsageError("this sender is still paired in OpenClaw's database, which we never write")

    def _openclaw_paired(self, message: Message) -> bool:
        def load(reader: Reader) -> set[Sender]:
            try:
                found = paired_senders(reader, self._config)
            except OSError as error:
                self._log.report([state_unreadable(error, "no one counts as paired there")])
                return set()
            return {(channel, account, listed_id(channel, entry)) for channel, account, entry in found}

        sender = (message.channel, message.account.lower(), sender_id(message.channel, message.peer))
        return sender in self._inherited.get(self._config_host.view(), None, load)

    def _now(self) -> float:
        return self._folder.host.now().timestamp()

    def _load(self) -> tuple[set[Sender], dict[str, tuple[Sender, float]]]:
        def parse(content: Any) -> tuple[set[Sender], dict[str, tuple[Sender, float]]]:
            approved = {(channel, account, peer) for channel, account, peer in content.get("approved", [])}
            pending = {
                code: ((channel, account, peer), expires)
                for code, ((channel, account, peer), expires) in content.get("pending", {}).items()
                if expires > self._now()
            }
            return approved, pending

        return self._folder.parse(_FILE, parse)

    def _save(self, approved: set[Sender], pending: dict[str, tuple[Sender, float]]) -> None:
        self._folder.write(_FILE, approved=sorted(approved), pending=pending)


def _sender(message: Message) -> Sender:
    expect("message", message, Message)
    return message.channel, message.account, message.peer


def _message(sender: Sender) -> Message:
    return Message(sender[0], sender[2], account=sender[1])
