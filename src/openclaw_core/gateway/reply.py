"""What a gateway has to say."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from ..errors import ModelError
from ..session import Session
from .policy.message import Message
from .policy.silence import is_silent, without_thoughts

_HELD_CHARS = 40  # More than any way of saying nothing takes.
_HELD_END_CHARS = 16
_LAST_LINE_OF_SILENCE = re.compile(r"\n(?:NO_REPLY|HEARTBEAT_OK)\Z")


@dataclass(frozen=True, slots=True)
class Reply:
    """Send `text` to the chat `to`. It is "" if nothing is to be sent, and `reason` then says why.

    If the model failed, `text` is an apology and `error` has the cause.
    """

    text: str = ""
    to: Message | None = None
    reason: str = ""
    error: ModelError | None = None


class Speech:
    """Gathers what is said in a turn, step by step. `emit` gets each part that cannot be silence."""

    def __init__(self, emit: Callable[[str], None] | None = None) -> None:
        self.text, self.last_step = "", ""
        self._emit, self._step, self._said = emit, "", 0

    @property
    def is_live(self) -> bool:
        return self._emit is not None

    def hear(self, part: str) -> None:
        self._step += part
        step = self._step.strip()
        if len(step) > _HELD_CHARS and not step.startswith("<"):
            self._say(step[:-_HELD_END_CHARS])

    def end_step(self, whole: str, session: Session | None = None) -> None:
        # Some servers put the opening tag in the prompt. What has been streamed cannot be taken back.
        has_thoughts = whole.lstrip().startswith("<") or (not self._said and "\n</think>" in whole)
        said = without_thoughts(whole) if has_thoughts else whole.strip()
        said = "" if is_silent(whole, session) else _LAST_LINE_OF_SILENCE.sub("", said).rstrip()
        if whole.strip():  # A model that has said it all beside a tool call may end with nothing.
            self.last_step = said
        self._say(said)
        self._step, self._said = "", 0

    def add(self, text: str) -> None:
        """Words of our own."""
        self._step, self._said = "", 0
        self._say(text)
        self._said = 0

    def _say(self, step: str) -> None:
        if new := step[self._said :]:
            new = f"\n\n{new}" if self.text and not self._said else new
            self.text, self._said = self.text + new, len(step)
            if self._emit:
                self._emit(new)
