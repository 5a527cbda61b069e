"""Makes any list of stored messages one that a provider accepts.

Each tool call is followed at once by exactly one result: its own if that was stored anywhere later,
else one that says so. A result without a call is left out, and so is whatever is empty. A history
that needs none of this comes back equal.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ...prompt.turns.replay import THOUGHTS
from .shapes import Call, ModelMessage, blocks_of, calls_in, listed, missing_result, results_in

LOST_START = {"role": "user", "content": "[The conversation starts here.]"}
_HALF_PAIR = re.compile("[\ud800-\udfff]")
_ID_KEYS = {"anthropic": ("id", "tool_use_id"), "responses": ("call_id", "call_id")}


class Repaired(NamedTuple):
    """`source` is the index of the stored message that this is, or is part of; None if we made it."""

    message: ModelMessage
    source: int | None


class _Answer(NamedTuple):
    data: dict[str, Any]
    source: int | None


def sendable(messages: Sequence[ModelMessage]) -> list[ModelMessage]:
    return [each.message for each in repair(messages)]


def repair(messages: Sequence[ModelMessage]) -> list[Repaired]:
    messages = _without_lone_server_calls([_encodable(message) for message in messages])
    items: set[str] = set()
    answers = _find_answers(messages)
    repaired: list[Repaired] = []
    owed: list[tuple[Call, _Answer]] = []
    uses: Counter[object] = Counter()
    for index, stored in enumerate(messages):
        if stored.get("role") != "assistant" and not _is_models_item(stored):
            repaired += _as_messages(owed)
            owed = []
        pairs = [(call, answers.get((index, number))) for number, call in enumerate(calls_in(stored))]
        answered = [_made_unique(call, answer, uses) for call, answer in pairs if answer]
        message = _mended(stored, [call for call, _ in answered], [call for call, answer in pairs if answer])
        if message is None:
            continue
        if "id" in message and _is_models_item(message) and not answered:
            if (item := json.dumps(message, sort_keys=True, default=repr)) in items:
                continue  # It was stored twice.
            items.add(item)
        # The Responses API has an item for each call, and takes the results after the last of them.
        if owed and not (owed[0][0].shape == "responses" and _is_models_item(message)):
            repaired += _as_messages(owed)
            owed = []
        if repaired and repaired[-1].source == index:  # Text that came with results stays with them.
            message = message | {"content": repaired.pop().message["content"] + message["content"]}
        repaired.append(Repaired(message, index))
        owed += answered
    return _with_a_start(list(_without_lone_reasoning([*repaired, *_as_messages(owed)])))


def _find_answers(messages: Sequence[ModelMessage]) -> dict[tuple[int, int], _Answer]:
    """The answer to each call that can be sent, by the index of its message and its place there."""
    answers: dict[tuple[int, int], _Answer] = {}
    waiting: dict[tuple[str, object], tuple[int, int]] = {}
    for index, message in enumerate(messages):
        for result in results_in(message):
            if place := waiting.pop((result.shape, str(result.id)), None):
                is_void = result.shape == "chat" and result.data.get("content") is None
                answers[place] = _Answer(result.data | {"content": ""} if is_void else result.data, index)
        ids: set[object] = set()
        for number, call in enumerate(calls_in(message)):
            if call.id and isinstance(call.id, str) and call.id not in ids:
                ids.add(call.id)
                waiting[call.shape, call.id] = (index, number)
                if stand_in := missing_result(call):
                    answers[index, number] = _Answer(stand_in, None)
    return answers


def _made_unique(call: Call, answer: _Answer, uses: Counter[object]) -> tuple[Call, _Answer]:
    """Two APIs refuse an id that was used before, as one is when a reply is stored twice."""
    id_ = call.id
    while call.shape in _ID_KEYS and uses[id_]:
        id_ = f"{call.id}_{uses[call.id]}"
        uses[call.id] += 1
    uses[id_] += 1
    if id_ == call.id:
        return call, answer
    in_call, in_result = _ID_KEYS[call.shape]
    renamed = {key: value for key, value in call.data.items() if key != "id"} | {in_call: id_}
    return call._replace(data=renamed), answer._replace(data=answer.data | {in_result: id_})


def _mended(message: ModelMessage, calls: list[Call], originals: list[Call]) -> ModelMessage | None:
    """With only these calls, and without results or blank text. None if nothing is left."""
    if any(result.data is message for result in results_in(message)):
        return None
    if "role" not in message:
        is_call = bool(calls_in(message))
        return (_with_json_arguments(calls[0].data) if calls else None) if is_call else message
    kept = {id(original.data): _with_input(call) for original, call in zip(originals, calls, strict=True)}
    mended = {key: value for key, value in message.items() if key != "tool_calls" or value is None}
    if entries := [call.data for call in calls if call.shape == "chat"]:
        mended["tool_calls"] = [
            entry | {"function": _with_json_arguments(entry["function"])}
            if isinstance(entry.get("function"), dict)
            else entry
            for entry in entries
        ]
    content = message.get("content")
    if isinstance(content, list):
        blocks = [
            kept.get(id(block), block) for block in content if id(block) in kept or _says_something(block)
        ]
        mended["content"] = blocks if blocks or not entries else None
        has_content = any(
            not isinstance(block, dict) or block.get("type") not in THOUGHTS for block in blocks
        )
    else:
        has_content = bool(content.strip() if isinstance(content, str) else content)
    has_other = any(map(message.get, ("audio", "parts", "function_call")))
    return mended if has_content or entries or has_other else None


def _says_something(block: object) -> bool:
    if not isinstance(block, dict):
        return bool(block)
    if block.get("type") in ("text", "input_text", "output_text"):
        return bool(str(block.get("text") or "").strip())
    if block.get("type") == "thinking" and "signature" in block:
        return bool(block["signature"])  # A stream that broke off leaves it unsigned.
    return block.get("type") not in ("tool_result", "tool_use", "toolCall")


def _with_input(call: Call) -> dict[str, Any]:
    is_cut = call.shape == "anthropic" and not isinstance(call.data.get("input"), dict)
    return call.data | {"input": {}} if is_cut else call.data


def _without_lone_server_calls(messages: list[ModelMessage]) -> list[ModelMessage]:
    """Only the last message may hold a call that the provider's own tool has yet to answer."""
    answered = {str(block.get("tool_use_id")) for message in messages for block in blocks_of(message)}
    for index, message in enumerate(messages[:-1]):
        calls = [block for block in blocks_of(message) if block.get("type") == "server_tool_use"]
        if lone := [call for call in calls if str(call.get("id")) not in answered]:
            messages[index] = message | {
                "content": [each for each in listed(message["content"]) if each not in lone]
            }
    return messages


def _with_json_arguments(call: dict[str, Any]) -> dict[str, Any]:
    """A reply that was cut short may end in the middle of them."""
    try:
        if isinstance(call.get("arguments"), str):
            json.loads(call["arguments"])
    except ValueError, RecursionError:
        return call | {"arguments": "{}"}
    return call


def _as_messages(owed: list[tuple[Call, _Answer]]) -> list[Repaired]:
    """In the order in which the results came. Anthropic takes them all in one message."""
    owed = sorted(owed, key=lambda pair: (pair[1].source is None, pair[1].source or 0))
    blocks = [answer for call, answer in owed if call.shape == "anthropic"]
    together = (
        [Repaired({"role": "user", "content": [each.data for each in blocks]}, blocks[0].source)]
        if blocks
        else []
    )
    return together + [Repaired(*answer) for call, answer in owed if call.shape != "anthropic"]


def _is_models_item(message: ModelMessage) -> bool:
    return message.get("role", "assistant") == "assistant" and "type" in message and not results_in(message)


def _without_lone_reasoning(repaired: list[Repaired]) -> Iterator[Repaired]:
    """OpenAI refuses a reasoning item without the item that it led to."""
    held: list[Repaired] = []
    for each in repaired:
        if each.message.get("type") == "reasoning":
            held.append(each)
            continue
        if held and _is_models_item(each.message) and each.source == (held[-1].source or 0) + 1:
            yield from held
        held = []
        yield each


def _with_a_start(repaired: list[Repaired]) -> list[Repaired]:
    """Several providers want the user to speak first."""
    for index, (message, _) in enumerate(repaired):
        if message.get("role") not in ("system", "developer"):
            if message.get("role") != "user":
                repaired.insert(index, Repaired(dict(LOST_START), None))
            break
    return repaired


def _encodable(message: ModelMessage) -> ModelMessage:
    """Half of a surrogate pair, as a text cut in JavaScript leaves, cannot be sent as UTF-8."""
    text = json.dumps(message, ensure_ascii=False, default=repr)
    if text.isascii() or not _HALF_PAIR.search(text):
        return message
    mended: ModelMessage = json.loads(_HALF_PAIR.sub("\ufffd", text))
    return mended
