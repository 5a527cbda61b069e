"""Between a transcript's messages and Pydantic AI's.

Every shape that a transcript may hold is read. What is written is OpenClaw's, which belongs to no
provider, with what a provider needs to be sent again beside each block.
"""

import base64
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from pydantic_ai import messages as ai
from pydantic_core import to_jsonable_python

from ..transcripts.shapes import Call, Result, blocks_of, calls_in, listed, results_in
from ..transcripts.shapes import ModelMessage as Stored

_ORIGIN = {"itemId": "id", "provider": "provider_name", "providerDetails": "provider_details"}
_TEXTS = ("text", "input_text", "output_text")


def from_response(response: ai.ModelResponse) -> Stored:
    blocks = []
    for part in response.parts:
        block: Stored
        if isinstance(part, ai.TextPart):
            block = {"type": "text", "text": part.content}
        elif isinstance(part, ai.ThinkingPart):
            block = {"type": "thinking", "thinking": part.content, "thinkingSignature": part.signature}
        elif isinstance(part, ai.ToolCallPart):
            block = {
                "type": "toolCall",
                "id": part.tool_call_id,
                "name": part.tool_name,
                "arguments": part.args,
            }
        else:
            continue
        origin = {key: value for key, name in _ORIGIN.items() if (value := getattr(part, name))}
        blocks.append(block | to_jsonable_python(origin, bytes_mode="base64"))
    return {
        "role": "assistant",
        "content": blocks,
        "provider": response.provider_name,
        "model": response.model_name,
    }


def from_request(request: ai.ModelRequest) -> list[Stored]:
    """The results of a step's calls."""
    return [
        {
            "role": "toolResult",
            "toolCallId": part.tool_call_id,
            "toolName": part.tool_name,
            "content": [{"type": "text", "text": part.model_response_str(wrap_if_error=False)}],
            **({} if part.outcome == "success" else {"isError": True, "outcome": part.outcome}),
        }
        for part in request.parts
        if isinstance(part, ai.ToolReturnPart)
    ]


def to_messages(stored: Iterable[Stored], after: Iterable[ai.ModelMessage] = ()) -> list[ai.ModelMessage]:
    """`stored` must have been mended, so that each call has its result."""
    messages = list(after)
    names: dict[str, str] = {}
    for message in stored:
        last = messages[-1] if messages else None
        if message.get("role") == "assistant" or calls_in(message):
            said = [*_said(message), *(_call(each, message) for each in calls_in(message))]
            names |= {part.tool_call_id: part.tool_name for part in said if isinstance(part, ai.ToolCallPart)}
            if isinstance(last, ai.ModelResponse):
                messages[-1] = replace(last, parts=[*last.parts, *said])
            elif said:
                messages.append(ai.ModelResponse(said, provider_name=message.get("provider")))
        elif asked := [*(_result(each, names) for each in results_in(message)), *_asked(message)]:
            if isinstance(last, ai.ModelRequest):
                messages[-1] = replace(last, parts=[*last.parts, *asked])
            else:
                messages.append(ai.ModelRequest(asked))
    return messages


def _said(message: Stored) -> Iterator[ai.ModelResponsePart]:
    if isinstance(content := message.get("content"), str) and content:
        yield ai.TextPart(content)
    for block in blocks_of(message):
        if block.get("type") in _TEXTS and block.get("text"):
            yield ai.TextPart(str(block["text"]), **_origin(block, message))
        elif block.get("type") == "thinking" and "provider" in block:  # Another's could not be verified.
            signature = block.get("thinkingSignature")
            yield ai.ThinkingPart(
                str(block.get("thinking") or ""), signature=signature, **_origin(block, message)
            )


def _call(call: Call, message: Stored) -> ai.ToolCallPart:
    data = next(iter(blocks_of(call.data, "function")), call.data)
    arguments = data.get("arguments", data.get("input"))
    origin = _origin(call.data, message)
    return ai.ToolCallPart(data.get("name") or str(data.get("type")), arguments, _plain_id(call.id), **origin)


def _origin(block: Stored, message: Stored) -> dict[str, Any]:
    """OpenAI refuses an item's id without the reasoning that led to it."""
    has_thought = any(each.get("type") == "thinking" for each in blocks_of(message))
    return {
        name: block[key] for key, name in _ORIGIN.items() if key in block and (has_thought or key != "itemId")
    }


def _result(result: Result, names: Mapping[str, str]) -> ai.ModelRequestPart:
    content = result.data.get("content", result.data.get("output"))
    text = "\n".join(each if isinstance(each, str) else "[image]" for each in _content(content))
    is_error = result.data.get("isError") or result.data.get("is_error")
    outcome = result.data.get("outcome", "failed" if is_error else "success")
    return ai.ToolReturnPart(names.get(_plain_id(result.id), ""), text, _plain_id(result.id), outcome=outcome)


def _asked(message: Stored) -> list[ai.ModelRequestPart]:
    content = (
        _content(message.get("content")) if message.get("role") in ("user", "system", "developer") else []
    )
    if not content:
        return []
    return [ai.UserPromptPart(content[0] if len(content) == 1 and isinstance(content[0], str) else content)]


def _content(content: object) -> list[str | ai.ImageUrl | ai.BinaryContent]:
    found: list[str | ai.ImageUrl | ai.BinaryContent] = []
    for block in listed(content):
        kind = str(block.get("type")) if isinstance(block, dict) else None
        if kind is None or kind in _TEXTS:
            found.append(str(block.get("text") or "" if kind else block))
        elif "image" in kind:
            found.append(_image(block))
        elif kind != "tool_result":
            found.append(f"[{kind}]")
    return [each for each in found if each]


def _image(block: Stored) -> str | ai.ImageUrl | ai.BinaryContent:
    source = block.get("source") or block.get("image_url") or block
    try:
        if url := source if isinstance(source, str) else source.get("url"):
            return ai.BinaryContent.from_data_uri(url) if url.startswith("data:") else ai.ImageUrl(url)
        media_type = source.get("media_type") or source["mimeType"]
        return ai.BinaryContent(base64.b64decode(source["data"]), media_type=media_type)
    except AttributeError, KeyError, TypeError, ValueError:
        return "[image]"


def _plain_id(call_id: object) -> str:
    """Of the letters that every provider takes."""
    return re.sub(r"[^\w-]", "_", str(call_id), flags=re.ASCII)
