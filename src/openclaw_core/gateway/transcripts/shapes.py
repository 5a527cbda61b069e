"""Tool calls and results in each shape that we store: Chat Completions, Responses, Anthropic and OpenClaw."""

from typing import Any, Literal, NamedTuple

ModelMessage = dict[str, Any]
Shape = Literal["chat", "responses", "anthropic", "openclaw"]

# The Responses calls that the caller answers, each by an item of the same type with `_output`.
_CALL_ITEMS = (
    "function_call",
    "custom_tool_call",
    "computer_call",
    "local_shell_call",
    "shell_call",
    "apply_patch_call",
)
_CALL_BLOCKS: dict[object, Shape] = {"tool_use": "anthropic", "toolCall": "openclaw"}
_NO_RESULT = "No result was recorded: the run was interrupted. The tool may or may not have run."


class Call(NamedTuple):
    """`data` is the block, entry or item that makes the call."""

    shape: Shape
    id: object
    data: dict[str, Any]


class Result(NamedTuple):
    shape: Shape
    id: object
    data: dict[str, Any]


def is_message(value: object) -> bool:
    """A message has a role. An item of the Responses API may have only a type."""
    return isinstance(value, dict) and isinstance(value.get("role", value.get("type")), str)


def is_request(message: ModelMessage, before: ModelMessage) -> bool:
    """Whether a person's turn starts here. Where a result cannot hold an image, a user's message does."""
    has_image = any("image" in str(block.get("type")) for block in blocks_of(message))
    return message.get("role") == "user" and not (results_in(message) or (has_image and results_in(before)))


def listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def blocks_of(message: ModelMessage, key: str = "content") -> list[dict[str, Any]]:
    return [block for block in listed(message.get(key)) if isinstance(block, dict)]


def calls_in(message: ModelMessage) -> list[Call]:
    if message.get("type") in _CALL_ITEMS:
        return [Call("responses", message.get("call_id"), message)]
    if message.get("role") in (None, "tool", "toolResult"):
        return []  # A result, or an item that we do not know, is sent as it is.
    blocks = [block for block in blocks_of(message) if str(block.get("type")) in _CALL_BLOCKS]
    return [
        *(Call(_CALL_BLOCKS[block["type"]], block.get("id"), block) for block in blocks),
        *(Call("chat", call.get("id"), call) for call in blocks_of(message, "tool_calls")),
    ]


def results_in(message: ModelMessage) -> list[Result]:
    if str(message.get("type")).removesuffix("_output") in _CALL_ITEMS and message["type"].endswith(
        "_output"
    ):
        return [Result("responses", message.get("call_id"), message)]
    if "role" not in message:
        return []
    if message.get("role") == "tool":
        return [Result("chat", message.get("tool_call_id"), message)]
    if message.get("role") == "toolResult":
        return [Result("openclaw", message.get("toolCallId"), message)]
    blocks = [block for block in blocks_of(message) if block.get("type") == "tool_result"]
    return [Result("anthropic", block.get("tool_use_id"), block) for block in blocks]


def missing_result(call: Call) -> dict[str, Any] | None:
    """What stands in for a result that never came. None where only the tool could say its form."""
    match call.shape:
        case "chat":
            return {"role": "tool", "tool_call_id": call.id, "content": _NO_RESULT}
        case "anthropic":
            return {"type": "tool_result", "tool_use_id": call.id, "content": _NO_RESULT, "is_error": True}
        case "openclaw":
            about = {"role": "toolResult", "toolCallId": call.id, "toolName": call.data.get("name")}
            return about | {"content": [{"type": "text", "text": _NO_RESULT}], "isError": True}
        case "responses" if call.data["type"] in _CALL_ITEMS[:2]:
            return {"type": f"{call.data['type']}_output", "call_id": call.id, "output": _NO_RESULT}
    return None
