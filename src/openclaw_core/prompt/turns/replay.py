"""What a request may still carry from before its chat reopened.

Claude refuses a thinking block whose prefix has changed. And an earlier turn may hold the very text
that was withdrawn.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from .envelope import reopens, without_turn

THOUGHTS = ("thinking", "redacted_thinking")


def since_reopening(opening: str, messages: Sequence[Any]) -> list[Any]:
    """`messages`, without the turns and the thinking before the one that announced this opening."""
    marked = (at for at in reversed(range(len(messages))) if reopens(_start(messages[at]), opening))
    at = next(marked, 0)
    return [*without_turns(messages[:at]), *messages[at:]]


def without_turns(messages: Sequence[Any]) -> list[Any]:
    """And without the thinking that followed from them."""
    return list(filter(None, map(_cleared, messages)))


def without_thinking(messages: Sequence[Any]) -> list[Any]:
    return list(
        filter(None, (each if _field(each, "role") == "user" else _cleared(each) for each in messages))
    )


def _start(message: Any) -> str:
    """The text with which a user's message starts, after any results."""
    content = message.get("content") if _field(message, "role") == "user" else ""
    texts = [content] if isinstance(content, str) else [_field(block, "text") for block in content or ()]
    return next(filter(None, texts), "")


def _cleared(message: Any) -> Any:
    """None if nothing is left of it."""
    if not isinstance(message, Mapping) or not (content := message.get("content")):
        return message
    if message.get("role") != "user":
        if not isinstance(content, str):
            content = [block for block in content if _field(block, "type") not in THOUGHTS]
    elif isinstance(content, str):
        content = without_turn(content)
    else:
        blocks = (
            {**each, "text": without_turn(each["text"])} if "text" in each else each for each in content
        )
        content = [block for block in blocks if block.get("text") != ""]
    return {**message, "content": content} if content else None


def _field(block: object, name: str) -> Any:
    """Of a mapping, or of an SDK's object."""
    return block.get(name) if isinstance(block, Mapping) else getattr(block, name, None)
