"""A scripted model on loopback, speaking the Chat Completions, Responses and Anthropic Messages formats."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class ModelServer(ThreadingHTTPServer):
    """Answers with each of `script` in turn, then with `fallback(request)`. A pair is a tool call."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests, self.script, self.fallback = [], [], lambda request: "done"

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
            {"id": "c1", "type": "function", "function": {"name": call[0], "arguments": json.dumps(call[1])}}
        ]
    choice = {"index": 0, "message": message, "finish_reason": "tool_calls" if call else "stop"}
    return {"object": "chat.completion", "created": 1, "choices": [choice]}


def _responses(text, call):
    if call:
        item = {"type": "function_call", "call_id": "c1", "name": call[0], "arguments": json.dumps(call[1])}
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
        {"type": "tool_use", "id": "c1", "name": call[0], "input": call[1]}
        if call
        else {"type": "text", "text": text}
    )
    usage = {"input_tokens": 1, "output_tokens": 1}
    return {
        "type": "message",
        "role": "assistant",
        "content": [block],
        "stop_reason": "tool_use" if call else "end_turn",
        "usage": usage,
    }


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        answer = self.server.script.pop(0) if self.server.script else self.server.fallback(request)
        shape = {"completions": _chat, "responses": _responses, "messages": _messages}[
            self.path.split("?")[0].split("/")[-1]
        ]
        parts = (answer, None) if isinstance(answer, str) else (None, answer)
        body = json.dumps({"id": "r1", "model": request["model"], **shape(*parts)}).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
