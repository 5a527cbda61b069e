import json
import os
import queue
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.error import HTTPError
from urllib.parse import parse_qsl
from urllib.request import Request, urlopen

import pytest
from gateway_support import CONFIG
from model_server import serving
from support import SAMPLE, write

REMINDER = ("cron", {"action": "add", "after": "1s", "message": "Tea"})


@contextmanager
def example(name, root, *arguments):
    command = [sys.executable, SAMPLE.parent / name, root, root.parent / "state", *map(str, arguments)]
    with subprocess.Popen(
        command, env=os.environ | {"GATEWAY_TOKEN": "t"}, stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def test_the_terminal_talks_to_a_local_server_and_keeps_its_chat(root, model):
    command = [
        sys.executable,
        "-m",
        "openclaw_core",
        "chat",
        root,
        "--model=small",
        f"--base-url={model.url}/v1",
    ]
    command += ["--state", root.parent / "state"]
    write(root, {"MEMORY.md": "The kettle is blue.", "HEARTBEAT.md": ""})
    model.script = ["Red \x1b[31m!"]
    done = subprocess.run(command, input="first-word\n/status\n", capture_output=True, text=True)
    assert (done.stdout.split("\n")[:2], done.stderr) == (["Red \\x1b[31m!", "Model: openai/small"], "")
    subprocess.run(command, input="again\n", capture_output=True, text=True, check=True)
    assert ("first-word" in model.sent(), "kettle" in model.sent()) == (True, True)


def test_the_http_example(root, model):
    write(root, {"../openclaw.json": json.dumps(CONFIG)})
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]

    def post(path, token="t", **fields):
        headers = {"Authorization": f"Bearer {token}"}
        with urlopen(
            Request(f"http://127.0.0.1:{port}/{path}", json.dumps(fields).encode(), headers)
        ) as response:
            return response.read().decode()

    with example("http_gateway.py", root, port) as process:
        assert any("running" in line for line in process.stderr)
        for status, token in (("401", "wrong"), ("400", "t")):
            with pytest.raises(HTTPError, match=status):
                post("messages", token)
        model.script = [REMINDER, "I will.", "Your tea!"]
        assert post("messages", channel="chat", peer="owner", text="Remind me.") == "I will."
        due = next(filter(None, (json.loads(post("tick")) for _ in range(10_000))))
        assert [(each["to"]["peer"], each["text"]) for each in due] == [("owner", "Your tea!")]


class BotApi(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), BotHandler)
        self.updates, self.sent, self.count = queue.Queue(), queue.Queue(), 0

    def says(self, sender, text, chat=None, **more):
        self.count += 1
        place = {"id": chat or sender, "type": "supergroup" if chat else "private"}
        person = {"id": sender, "is_bot": False, "first_name": "A"}
        message = {"message_id": self.count, "date": 1, "chat": place, "from": person, "text": text} | more
        self.updates.put({"update_id": self.count, "message": message})

    def hears(self):
        fields = self.sent.get(timeout=60)
        return fields["chat_id"], fields.get("message_thread_id"), fields["text"]


class BotHandler(BaseHTTPRequestHandler):
    def do_POST(self):
        fields = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        method, result = self.path.removeprefix("/bot1:token/"), True
        if method == "getMe":
            result = {"id": 99, "is_bot": True, "first_name": "Moss", "username": "moss_bot"}
        elif method == "getUpdates":
            result = []
            with suppress(queue.Empty):
                result.append(self.server.updates.get(timeout=0.2))
        elif method == "sendMessage":
            self.server.sent.put(fields)
            result = {"message_id": 1, "date": 1, "chat": {"id": int(fields["chat_id"]), "type": "private"}}
        with suppress(OSError):
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps({"ok": True, "result": result}).encode())

    def log_message(self, *_):
        pass


def test_the_telegram_example(root, model):
    with serving(BotApi()) as api:
        telegram = {
            "botToken": "1:token",
            "apiRoot": f"http://127.0.0.1:{api.server_port}",
            "groupPolicy": "open",
        }
        config = CONFIG | {"channels": {"telegram": telegram}, "commands": {"ownerAllowFrom": ["telegram:1"]}}
        write(root, {"../openclaw.json": json.dumps(config), "MEMORY.md": "hush"})
        with example("telegram_bot.py", root) as process:
            api.says(2, "hello")
            assert "/approve" in api.hears()[2]
            api.says(2, "not for the bot", -5)
            api.says(2, "@Moss_bot hi", -5, message_thread_id=4, is_topic_message=True)
            assert (api.hears(), "hush" in model.sent(), len(model.requests)) == (
                ("-5", "4", "done"),
                False,
                1,
            )
            model.script = [REMINDER, "I will.", "Your tea!"]
            api.says(1, "Remind me.")
            assert [api.hears(), api.hears()] == [("1", None, "I will."), ("1", None, "Your tea!")]
            # A background job ignores Ctrl-C, and so do its children.
            if sys.platform != "win32" and signal.getsignal(signal.SIGINT) != signal.SIG_IGN:
                process.send_signal(signal.SIGINT)
                assert ("Traceback" in process.communicate(timeout=30)[1], process.returncode) == (False, 0)
