"""What the context window must know of messages, in the Chat Completions, Anthropic and OpenClaw shapes."""

import json
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from typing import Any

from ..budget.limits import Counter

_FRAMING_TOKENS = 4
_IMAGE_TOKENS = 1_600  # Providers charge for an image by its area, not by the length of its encoding.


def message_tokens(message: Mapping[str, Any], count: Counter) -> int:
    return _FRAMING_TOKENS + sum(_IMAGE_TOKENS if text is None else count(text) for text in _texts(message))


def as_text(message: Mapping[str, Any]) -> str:
    return f"{message['role']}: {' '.join('[image]' if text is None else text for text in _texts(message))}"


def _texts(message: Mapping[str, Any]) -> Iterator[str | None]:
    """Each part of a message as text, or None for an image."""
    for outer in [*_listed(message.get("content")), *_listed(message.get("tool_calls"))]:
        is_result = isinstance(outer, dict) and outer.get("type") == "tool_result"
        for part in filter(None, _listed(outer.get("content")) if is_result else [outer]):
            if isinstance(part, dict) and part.get("type") in ("image", "image_url", "input_image"):
                yield None
            else:
                text = part.get("text", part) if isinstance(part, dict) else part
                yield text if isinstance(text, str) else json.dumps(text, ensure_ascii=False)


def safe_cuts(messages: Sequence[Mapping[str, Any]]) -> list[int]:
    """Each index at which the messages can be split without parting a tool call from its result."""
    waiting: dict[str, int] = {}
    answered_at = list(range(len(messages)))
    last_turn = 0
    for index, message in enumerate(messages):
        parts = [message, *(part for part in _listed(message.get("content")) if isinstance(part, dict))]
        results = [
            part[key]
            for part in parts
            for key in ("tool_call_id", "tool_use_id", "toolCallId")
            if key in part
        ]
        for result in results:
            answered_at[waiting.pop(str(result), index)] = index
        calls = [part for part in parts if part.get("type") in ("tool_use", "toolCall")]
        for call in [*calls, *_listed(message.get("tool_calls"))]:
            if isinstance(call, dict):
                waiting[str(call.get("id"))] = index
        if message["role"] == "user" and not results:
            last_turn = index
    for index in waiting.values():
        if index >= last_turn:  # Its result may yet come. Those of earlier turns never will.
            answered_at[index] = len(messages)
    return [index for index, reach in enumerate(accumulate(answered_at, max, initial=-1)) if reach < index]


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]
