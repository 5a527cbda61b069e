"""A chat's opening and what its turns have shown: held in memory, and kept beside its transcripts."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from pydantic_ai.messages import ModelMessage

from ...chat import Chat, last_added
from ...files.cache import MEBIBYTE, Cache
from ...host.base import WritableHost
from ...text import paths
from ..transcripts.history import History
from ..transcripts.transcript import Transcript
from .chat_file import add_to_record, read_record, write_record

_STATE = "chat.log"
_CHARS_A_TOKEN = 4


class Settled(NamedTuple):
    """A history that ended in an answer, as the model is sent it. From this, a turn need not read it again.

    It takes `used` tokens. Neither a flush nor a compaction is due up to `calm`, and `limit` is the window's.
    """

    messages: list[ModelMessage]
    used: int
    calm: int
    limit: int
    receipt: str | None


@dataclass
class HeldChat:
    """`compaction` is the id of the one after which it opened, or None if it must reopen.

    `last_entry` is the last that we wrote. It `is_stored` if its file holds its state.
    """

    chat: Chat
    setting: object
    compaction: str | None
    last_entry: str = ""
    is_stored: bool = False
    settled: Settled | None = None


class ChatStore:
    """Its callers hold the chat's lock."""

    def __init__(self, host: WritableHost) -> None:
        self._host = host
        self._held: Cache[HeldChat] = Cache(512, 64 * MEBIBYTE)

    def held(self, transcript: Transcript, setting: object) -> HeldChat | None:
        """The one in memory, unless another process has gone on with the chat since."""
        held = self._held.get(transcript.path)
        return held if held and held.setting == setting and held.last_entry == transcript.last_id() else None

    def open(
        self, transcript: Transcript, history: History, setting: object, start: Callable[..., Chat]
    ) -> HeldChat:
        if history.ids or history.summary:
            # Without its state, the chat reopens.
            with suppress(FileNotFoundError, ValueError, KeyError, TypeError, AttributeError):
                data = read_record(self._host, _beside(transcript, _STATE))
                if data["transcript"] == paths.basename(transcript.path):
                    return HeldChat(start(state=data["state"]), setting, data["compaction"], is_stored=True)
            return HeldChat(start(), setting, None)
        return HeldChat(start(), setting, history.compaction_id)

    def hold(self, transcript: Transcript, held: HeldChat) -> None:
        history_chars = _CHARS_A_TOKEN * held.settled.used if held.settled else 0
        self._held.put(transcript.path, held, len(held.chat.prompt.text) + history_chars)

    def release(self, transcript: Transcript) -> None:
        self._held.discard(transcript.path)

    def save(self, transcript: Transcript, held: HeldChat) -> None:
        held.is_stored = False  # A write that fails leaves it unknown.
        record = {
            "transcript": paths.basename(transcript.path),
            "compaction": held.compaction,
            "state": held.chat.state,
        }
        write_record(self._host, _beside(transcript, _STATE), record)
        held.is_stored = True

    def save_turn(self, transcript: Transcript, held: HeldChat) -> None:
        """`save`, after each turn, at a cost that does not grow with the chat."""
        if held.is_stored and (added := last_added(held.chat)) is not None:
            add_to_record(self._host, _beside(transcript, _STATE), added)
        else:
            self.save(transcript, held)


def _beside(transcript: Transcript, name: str) -> str:
    return f"{paths.parent(transcript.path)}/{name}"
