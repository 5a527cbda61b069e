"""All of a gateway's conversations, in one folder.

Each chat has a folder named by a digest of its session, and its highest-numbered file is the
current transcript. So finding it needs no index and costs the same among any number of chats.
`sessions.json` lists the chats, and whatever it lacks is read from the transcripts' first lines.
"""

import re
import sys
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from typing import Any

from ...config.model import Config
from ...errors import StrPath, UsageError, expect, host_faults
from ...host.base import PRIVATE, WritableHost
from ...session import KINDS, Session
from ...text import paths
from ..policy.expiry import has_expired
from ..storage import FORMAT, Folder
from .history import parse_lines
from .transcript import Transcript, encode_entry

_INDEX = "sessions.json"
_CHAT = re.compile(r"[0-9a-f]{32}")
_TRANSCRIPT = re.compile(r"\d{6,}\.jsonl")


class Transcripts:
    """All of a gateway's conversations, in a folder that is made when needed. The host must have locks.

    Raises:
        StoreError: The folder is another program's, or of an unknown format.
        HostError: The storage failed. Any method may raise this too.
    """

    @host_faults
    def __init__(self, folder: StrPath, host: WritableHost | None = None) -> None:
        self._folder = Folder(folder, host)
        self._host = self._folder.host
        self._listed, self._unlisted = len(self._stored_index()), 0  # Raises if it is another program's.

    def open(self, session: Session, config: Config, channel: str | None = None) -> Transcript:
        """The session's transcript, or a new one if that has expired. `channel` selects `resetByChannel`."""
        expect("config", config, Config)
        expect("channel", channel, str | None)

        def is_live(transcript: Transcript) -> bool:
            last = transcript.last_active()
            return last is None or not has_expired(config, session, last, self._host.now(), channel)

        return self._current(session, is_live)

    def new(self, session: Session) -> Transcript:
        """Start afresh, as `/new` does. Nothing is deleted."""
        return self._current(session, lambda _: False)

    @host_faults
    def all(self, session: Session) -> list[Transcript]:
        """Every transcript that the session has had, oldest first."""
        return [Transcript(self._host, path) for path in self._files(_chat(session))]

    def folder_of(self, session: Session) -> str:
        """Where the session's transcripts are, or would be."""
        return paths.join(self._folder.path, _chat(session))

    @host_faults
    def sessions(self) -> list[Session]:
        """Every session that has a transcript."""
        return [Session(about["kind"], about["key"]) for about in self._index().values()]

    @host_faults
    def _current(self, session: Session, is_live: Callable[[Transcript], bool]) -> Transcript:
        chat = _chat(session)
        for latest in self.all(session)[-1:]:
            if is_live(latest):
                return latest
        with self._folder.locked():
            earlier = self.all(session)
            if earlier and is_live(earlier[-1]):  # Another process got here first.
                return earlier[-1]
            number = _number(earlier[-1].path) + 1 if earlier else 1
            path, about = (
                paths.join(self._folder.path, f"{chat}/{number:06}.jsonl"),
                {"kind": session.kind, "key": session.key},
            )
            header = {
                "type": "session",
                **FORMAT,
                "id": f"{chat}-{number}",
                "timestamp": self._host.now().isoformat(),
                **about,
            }
            self._host.replace(path, encode_entry(header), PRIVATE)
            self._unlisted += 0 if earlier else 1
        # Rewriting it only when it has grown by a hundredth keeps a new chat's cost flat. It may lack any
        # chat, so this needs no lock, and holds up no one else.
        if self._unlisted * 100 > self._listed:
            self._unlisted = 0
            index = self._index()
            self._folder.write(_INDEX, sessions=index)
            self._listed = len(index)
        return Transcript(self._host, path)

    def _files(self, chat: str) -> list[str]:
        folder = paths.join(self._folder.path, chat)
        with suppress(FileNotFoundError):
            return sorted(
                (f"{folder}/{name}" for name in self._host.entries(folder) if _TRANSCRIPT.fullmatch(name)),
                key=_number,
            )
        return []

    def _index(self) -> dict[str, Any]:
        """What `sessions.json` says of each chat on disk, with any gap filled from the chat's own files."""
        listed, index = self._stored_index(), {}
        with suppress(FileNotFoundError):
            for chat in filter(_CHAT.fullmatch, sorted(self._host.entries(self._folder.path))):
                about: Any = listed.get(chat)
                if _names_session(about) or _names_session(about := self._header(chat)):
                    index[chat] = {"kind": about["kind"], "key": about["key"]}
        return index

    def _stored_index(self) -> dict[str, Any]:
        listed = (self._folder.read(_INDEX) or {}).get("sessions")
        return listed if isinstance(listed, dict) else {}

    def _header(self, chat: str) -> Any:
        for path in self._files(chat)[-1:]:
            first_line = self._host.tail(path, sys.maxsize).partition(b"\n")[0]
            return next(iter(parse_lines([first_line.decode(errors="replace")])[0]), None)
        return None


def _chat(session: Session) -> str:
    if not isinstance(session, Session) or (session.key is None and session.kind in ("direct", "group")):
        raise UsageError("a transcript needs a Session, and a chat's must have a key")
    return sha256(f"{session.kind} {session.key or ''}".encode("utf-8", "surrogatepass")).hexdigest()[:32]


def _number(path: str) -> int:
    return int(paths.basename(path).removesuffix(".jsonl"))


def _names_session(about: Any) -> bool:
    return (
        isinstance(about, dict) and about.get("kind") in KINDS and isinstance(about.get("key", 0), str | None)
    )
