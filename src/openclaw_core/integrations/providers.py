"""A Prompt and a history as the keyword arguments of a provider's request. No SDK is needed.

Each request then extends the one before it, and is marked so that the provider caches that part.
"""

import re
from collections.abc import Iterable, Mapping
from hashlib import sha256
from typing import TYPE_CHECKING, Any

from ..prompt.result import Prompt
from ..prompt.turns.replay import since_reopening

if TYPE_CHECKING:
    from ..tools.tool import Tool

Messages = str | Iterable[Mapping[str, Any]]
Payload = dict[str, Any]

_MOST_BREAKPOINTS = 4
_FIRST_WITH_BREAKPOINTS = (5, 6)


def anthropic_messages(prompt: Prompt, messages: Messages, tools: Iterable["Tool"] = ()) -> Payload:
    """For `client.messages.create`. Your own objects are not changed.

    It sets cache breakpoints after the newest message, the stable part, the whole prompt and the
    request before this one, as far as your own leave any of the four.
    """
    history = [_with_blocks(message) for message in _history(prompt, messages)]
    system: list[Any] = [{"type": "text", "text": text} for text in (prompt.stable, prompt.volatile) if text]
    contents = [message["content"] for message in history]
    # A breakpoint looks back only 20 blocks for a cached prefix, and one step may add more than that.
    asked = [message["content"] for message in history if message.get("role") == "user"]
    wanted = [*((each, -1) for each in asked[-1:]), *((system, at) for at in range(len(system)))]
    wanted += [(each, -1) for each in asked[-2:-1]]
    own = sum(isinstance(block, Mapping) and "cache_control" in block for each in contents for block in each)
    for blocks, at in wanted[: max(0, _MOST_BREAKPOINTS - own)]:
        if blocks and isinstance(blocks[at], Mapping):
            blocks[at] = {"cache_control": {"type": "ephemeral"}, **blocks[at]}
    described = [
        {"name": tool.name, "description": tool.description, "input_schema": tool.schema} for tool in tools
    ]
    return _without_empty(system=system, messages=history, tools=described)


def openai_chat(
    prompt: Prompt, messages: Messages, tools: Iterable["Tool"] = (), *, model: str | None = None
) -> Payload:
    """For `client.chat.completions.create`.

    Given `model`, the payload has it. From gpt-5.6 on, the stable part then ends in a cache breakpoint.
    """
    return _without_empty(
        model=model,
        messages=[*_system(prompt, model, "text"), *_history(prompt, messages)],
        prompt_cache_key=cache_key(prompt),
        tools=[{"type": "function", "function": _function(tool)} for tool in tools],
    )


def openai_responses(
    prompt: Prompt, messages: Messages, tools: Iterable["Tool"] = (), *, model: str | None = None
) -> Payload:
    """For `client.responses.create`. `model` is as for `openai_chat`."""
    return _without_empty(
        model=model,
        input=[*_system(prompt, model, "input_text"), *_history(prompt, messages)],
        prompt_cache_key=cache_key(prompt),
        tools=[{"type": "function", **_function(tool), "strict": False} for tool in tools],
    )


def cache_key(prompt: Prompt) -> str:
    """The same for every prompt with the same stable part."""
    return sha256(prompt.stable.encode(errors="replace")).hexdigest()[:32]


def _history(prompt: Prompt, messages: Messages) -> list[Any]:
    listed = [{"role": "user", "content": messages}] if isinstance(messages, str) else list(messages)
    return since_reopening(prompt.volatile, listed)


def _with_blocks(message: Mapping[str, Any]) -> Payload:
    """Every message, so that one has the same form whether or not it has a breakpoint."""
    content = message.get("content") or []
    blocks = [{"type": "text", "text": content}] if isinstance(content, str) else content
    return {**message, "content": [block for block in blocks if block != {"type": "text", "text": ""}]}


def _system(prompt: Prompt, model: str | None, kind: str) -> list[Payload]:
    """OpenAI sets a breakpoint at the newest message itself. Ours lets other chats share the stable part."""
    version = re.match(r"(?:ft:)?gpt-(\d)(?:\.(\d+))?(?!\d)", model or "")
    if not (version and prompt.stable and (int(version[1]), int(version[2] or 0)) >= _FIRST_WITH_BREAKPOINTS):
        return [{"role": "system", "content": prompt.text}] if prompt.text else []
    stable = {"type": kind, "text": prompt.stable, "prompt_cache_breakpoint": {"mode": "explicit"}}
    rest = [{"type": kind, "text": prompt.volatile}] if prompt.volatile else []
    return [{"role": "system", "content": [stable, *rest]}]


def _function(tool: "Tool") -> Payload:
    return {"name": tool.name, "description": tool.description, "parameters": tool.schema}


def _without_empty(**payload: Any) -> Payload:
    return {key: value for key, value in payload.items() if value}
