"""Whether a reply is worth delivering."""

import re

from ...errors import expect
from ...session import Session

MOST_ASIDE_CHARS = 300

_THOUGHTS = re.compile(r"(?is)\A(?:\s*+<(think(?:ing)?|thought|reasoning)>.*?(?:</\1>|\Z))++|\A.*?</think>")
_TOKEN = r"(?:<\w+>|[\W_])*+(?:HEARTBEAT\\?_OK|NO\\?_REPLY)(?:</\w+>|[\W_])*+"
_ALL_IS_WELL = r"(?:<\w+>|[*_`~])*+HEARTBEAT\\?_OK(?:</\w+>|[*_`~])*+"
# As a sentence of its own, so not in "HEARTBEAT_OK, but the pump failed".
_OPENS = rf"{_ALL_IS_WELL} *+(?:[\n.!。！:：–—]|- )(?P<aside>.*)"
_CLOSES = rf"(?P<aside>.*(?:[^\w\s,'\"`*~]|\n)) *+{_ALL_IS_WELL}\W{{0,4}}"


def without_thoughts(reply: str) -> str:
    return _THOUGHTS.sub("", reply).strip()


def is_silent(reply: str | None, session: Session | None = None) -> bool:
    """Whether a reply is blank, or only `NO_REPLY` or `HEARTBEAT_OK`, after any `<think>` block.

    `HEARTBEAT_OK` before or after a remark of up to 300 characters is silent too, unless `session`
    says that this is no heartbeat.
    """
    expect("reply", reply, str | None)
    expect("session", session, Session | None)
    said = without_thoughts(reply or "")
    if not said or re.fullmatch(_TOKEN, said, re.IGNORECASE):
        return True
    if (session and session.kind != "heartbeat") or len(said) > 2 * MOST_ASIDE_CHARS:
        return False
    remark = re.fullmatch(_OPENS, said, re.DOTALL) or re.fullmatch(_CLOSES, said, re.DOTALL)
    return remark is not None and len(remark["aside"].strip()) <= MOST_ASIDE_CHARS
