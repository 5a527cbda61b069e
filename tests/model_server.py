"""A scripted model on loopback, speaking the Chat Completions, Responses and Anthropic Messages formats."""

import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from message_rules import assert_sendable


class ModelServer(ThreadingHTTPServer):
    """Answers with each of `script` in turn, then with `fallback(request)`. A pair is a tool call.

    A number is an HTTP error. If it `is_strict`, it refuses a request that the provider would.
    """

    request_queue_size = 256

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests, self.script, self.fallback = [], [], lambda request: "done"
        self.is_strict, self.refused = False, []

    def sent(self, index=-1):
        return json.dumps(self.requests[index], ensure_ascii=False)


@contextmanager
def serving(server):
    with server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def _chat(text, call):
    message = {"role": "assistant", "content": text}
    if call:
        message["tool_calls"] = [
            {
                "id": call[2],
                "type": "function",
                "function": {"name": call[0], "arguments": json.dumps(call[1])},
            }
        ]
    choice = {"index": 0, "message": message, "finish_reason": "tool_calls" if call else "stop"}
    return {"object": "chat.completion", "created": 1, "choices": [choice]}


def _responses(text, call):
    if call:
        item = {
            "type": "function_call",
            "call_id": call[2],
            "name": call[0],
            "arguments": json.dumps(call[1]),
        }
    else:
        item = {
            "type": "message",
            "role": "assistant",
            "content": [{"type": "output_text", "text": text, "annotations": []}],
        }
    return {
        "object": "response",
        "created_at": 1,
        "status": "completed",
        "output": [{"id": "i1", "status": "completed", **item}],
    }


def _messages(text, call):
    block = (
        {"type": "tool_use", "id": call[2], "name": call[0], "input": call[1]}
        if call
        else {"type": "text", "text": text}
    )
    usage = {"input_tokens": 1, "output_tokens": 1}
    return {
        "type": "message",
        "role": "assistant",
        "content": [block] if text or call else [],
        "stop_reason": "tool_use" if call else "end_turn",
        "usage": usage,
    }


def _pieces(text):
    return re.findall(r"(?s).{1,9}", text or "")


def _chat_events(whole):
    message = whole["choices"][0]["message"]
    deltas = [{"content": piece} for piece in _pieces(message["content"])]
    deltas += [{"tool_calls": [{"index": 0, **call}]} for call in message.get("tool_calls", ())]
    for delta, reason in [*((each, None) for each in deltas), ({}, whole["choices"][0]["finish_reason"])]:
        choices = [{"index": 0, "delta": delta, "finish_reason": reason}]
        yield whole | {"object": "chat.completion.chunk", "choices": choices}


def _messages_events(whole):
    yield {"type": "message_start", "message": whole | {"content": [], "stop_reason": None}}
    for index, block in enumerate(whole["content"]):
        empty, deltas = (
            {"text": ""},
            [{"type": "text_delta", "text": each} for each in _pieces(block.get("text"))],
        )
        if block["type"] == "tool_use":
            empty, deltas = (
                {"input": {}},
                [{"type": "input_json_delta", "partial_json": json.dumps(block["input"])}],
            )
        elif block["type"] == "thinking":
            empty, deltas = {}, []
        yield {"type": "content_block_start", "index": index, "content_block": block | empty}
        yield from ({"type": "content_block_delta", "index": index, "delta": each} for each in deltas)
        yield {"type": "content_block_stop", "index": index}
    yield {"type": "message_delta", "delta": {"stop_reason": whole["stop_reason"]}, "usage": whole["usage"]}
    yield {"type": "message_stop"}


def _prefix_signature(request, messages):
    """Claude ties a thinking block to all that came before it."""
    text = json.dumps([request.get("system"), request.get("tools"), messages])
    return str(hash(re.sub(r', "cache_control": \{[^}]*\}', "", text)))


def _check(request):
    messages = request.get("messages") or request["input"]
    assert_sendable([each for each in messages if each.get("role") not in ("system", "developer")])
    assert messages[-1].get("role") != "assistant"
    assert json.dumps(request).count('"cache_control"') <= 4
    for at, message in enumerate(messages):
        for block in message["content"] if isinstance(message.get("content"), list) else ():
            assert block["type"] != "tool_use" or (
                request.get("tools") and re.fullmatch(r"[\w-]+", block["id"])
            )
            assert block["type"] != "thinking" or block["signature"] == _prefix_signature(
                request, messages[:at]
            ), "invalid signature in thinking block"


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server, api = self.server, self.path.split("?")[0].split("/")[-1]
        server.requests.append(request)
        try:
            if server.is_strict:
                _check(request)
        except (AssertionError, ValueError) as error:
            server.refused.append((error, request))
            return self._send(400, "application/json", json.dumps({"error": {"message": str(error)}}))
        answer = server.script.pop(0) if server.script else server.fallback(request)
        if isinstance(answer, int):
            return self._send(
                answer, "application/json", json.dumps({"error": {"message": str(self.headers)}})
            )
        call_id = f"c{len(server.requests) if server.is_strict else 1}"
        parts = (answer, None) if isinstance(answer, str) else (None, (*answer, call_id))
        shape = {"completions": _chat, "responses": _responses, "messages": _messages}[api]
        whole = {"id": "r1", "model": request["model"], **shape(*parts)}
        if server.is_strict and api == "messages":
            signature = _prefix_signature(request, request["messages"])
            whole["content"].insert(0, {"type": "thinking", "thinking": "Hm.", "signature": signature})
        if not request.get("stream"):
            return self._send(200, "application/json", json.dumps(whole))
        events = {"completions": _chat_events, "messages": _messages_events}[api](whole)
        lines = (f"event: {each.get('type', 'message')}\ndata: {json.dumps(each)}\n\n" for each in events)
        return self._send(200, "text/event-stream", "".join(lines))

    def _send(self, status, kind, text):
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass
