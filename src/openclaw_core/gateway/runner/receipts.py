"""Which messages a chat has had, so that one that is delivered again is answered once."""

from contextlib import suppress

from ...host.base import WritableHost
from ...prompt.turns.known import digest
from ..policy.message import Message

_HANDLED = "handled.log"
_REMEMBERED_BYTES = 17 * 1_000


def receipt_of(message: Message) -> str | None:
    """Ids are unique only within a chat, and several chats can share a session."""
    return message.id and digest(repr(message.chat), message.id, size=16)


def was_handled(host: WritableHost, folder: str, receipt: str) -> bool:
    with suppress(FileNotFoundError):
        return receipt.encode() in host.tail(f"{folder}/{_HANDLED}", _REMEMBERED_BYTES)
    return False


def mark_handled(host: WritableHost, folder: str, receipt: str) -> None:
    host.append(f"{folder}/{_HANDLED}", f"{receipt}\n".encode())
