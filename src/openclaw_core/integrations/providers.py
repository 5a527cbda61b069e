"""A Prompt as the keyword arguments of a provider's request. No SDK is needed.

With `volatile_last`, the volatile part travels with the newest message instead of the system
prompt. A new note or a new day then leaves the cache of the whole conversation intact.
"""

from collections.abc import Iterable, Mapping
from hashlib import sha256
from typing import TYPE_CHECKING, Any

from ..errors import UsageError
from ..prompt.result import Prompt

if TYPE_CHECKING:
    from ..tools.tool import Tool

Messages = str | Iterable[Mapping[str, Any]]
Payload = dict[str, Any]


def anthropic_messages(
    prompt: Prompt, messages: Messages, tools: Iterable["Tool"] = (), *, volatile_last: bool = False
) -> Payload:
    """For `client.messages.create`: `system` with a cache breakpoint after the stable part, and the rest."""
    history = _as_list(messages)
    system = [_cached(block) for block in _text_blocks(prompt.stable)]
    if not volatile_last:
        system += _text_blocks(prompt.volatile)
    elif history and history[-1].get("role") == "user" and (content := history[-1].get("content")):
        *earlier, newest = _text_blocks(content) if isinstance(content, str) else content
        history[-1] = {**history[-1], "content": [*earlier, _cached(newest), *_text_blocks(prompt.volatile)]}
    else:
        raise UsageError("with volatile_last, the newest message must be the user's")
    described = [
        {"name": tool.name, "description": tool.description, "input_schema": tool.schema} for tool in tools
    ]
    return _without_empty(system=system, messages=history, tools=described)


def openai_chat(
    prompt: Prompt, messages: Messages, tools: Iterable["Tool"] = (), *, volatile_last: bool = False
) -> Payload:
    """For `client.chat.completions.create`."""
    return _without_empty(
        messages=_around(prompt, messages, volatile_last),
        prompt_cache_key=cache_key(prompt),
        tools=[{"type": "function", "function": _function(tool)} for tool in tools],
    )


def openai_responses(
    prompt: Prompt, messages: Messages, tools: Iterable["Tool"] = (), *, volatile_last: bool = False
) -> Payload:
    """For `client.responses.create`."""
    return _without_empty(
        input=_around(prompt, messages, volatile_last),
        prompt_cache_key=cache_key(prompt),
        tools=[{"type": "function", **_function(tool), "strict": False} for tool in tools],
    )


def cache_key(prompt: Prompt) -> str:
    """The same for every prompt with the same stable part."""
    return sha256(prompt.stable.encode(errors="replace")).hexdigest()[:32]


def _as_list(messages: Messages) -> list[Mapping[str, Any]]:
    return [{"role": "user", "content": messages}] if isinstance(messages, str) else list(messages)


def _around(prompt: Prompt, messages: Messages, volatile_last: bool) -> list[Mapping[str, Any]]:
    first, last = (prompt.stable, prompt.volatile) if volatile_last else (prompt.text, "")
    before, after = ([{"role": "system", "content": text}] if text else [] for text in (first, last))
    return [*before, *_as_list(messages), *after]


def _text_blocks(text: str) -> list[Payload]:
    return [{"type": "text", "text": text}] if text else []  # The API rejects an empty block.


def _cached(block: Mapping[str, Any]) -> Payload:
    return {"cache_control": {"type": "ephemeral"}, **block}


def _function(tool: "Tool") -> Payload:
    return {"name": tool.name, "description": tool.description, "parameters": tool.schema}


def _without_empty(**payload: Any) -> Payload:
    return {key: value for key, value in payload.items() if value}
