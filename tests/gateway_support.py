"""A gateway on real files, with a clock that the test moves."""

import asyncio
import json
import os
from datetime import timedelta

from pydantic_ai.models.function import FunctionModel
from support import NOW, write

import openclaw_core as oc
from openclaw_core import gateway as gw

CLAUDE, GPT, GPT_CHAT = "anthropic/claude-sonnet-5-6", "openai/gpt-6.2-sol", "openai-chat:small"
CONFIG = {
    "channels": {"chat": {"groupPolicy": "open"}},
    "commands": {"ownerAllowFrom": ["chat:owner"]},
    "agents": {"defaults": {"model": CLAUDE, "heartbeat": {"every": "0"}}},
}


def with_defaults(config=CONFIG, **defaults):
    return config | {"agents": config["agents"] | {"defaults": config["agents"]["defaults"] | defaults}}


def scripted(script):
    return FunctionModel(lambda messages, info: script.pop(0))


class Running:
    """One event loop serves all of its calls, as the SDKs' clients need."""

    def __init__(self, root, model):
        self.root, self.state, self.model, self.now = root, root.parent / "state", model, NOW
        self.loop, model.is_strict = asyncio.Runner(), True

    def start(self, config=CONFIG, files=(), model=None, **options):
        self.configure(config)
        write(self.root, dict(files))
        self.workspace = oc.Workspace(self.root, host=oc.LocalHost(os.environ, clock=lambda: self.now))
        self.gateway = gw.Gateway(self.workspace, self.state, model, **options)
        return self

    def configure(self, config):
        write(self.root, {"../openclaw.json": config if isinstance(config, str) else json.dumps(config)})

    def reply(self, peer, text, *script, **more):
        self.model.script += script
        return self.loop.run(self.gateway.handle(gw.Message("chat", peer, text, **more)))

    def say(self, peer, text, *script, **more):
        reply = self.reply(peer, text, *script, **more)
        assert (reply.error, self.model.script) == (None, [])
        return reply.text

    def stream(self, peer, text, *script):
        async def gather():
            return [part async for part in self.gateway.stream(gw.Message("chat", peer, text))]

        self.model.script += script
        return self.loop.run(gather())

    def tick(self, *script, **later):
        self.now += timedelta(**later)
        self.model.script += script
        return [(each.to.peer, each.text) for each in self.loop.run(self.gateway.tick())]

    def pair(self, peer):
        code = self.say(peer, "hello").rpartition(" ")[2]
        assert self.say("owner", f"/approve {code}").startswith("Approved")

    def tool_names(self):
        return [tool.get("function", tool)["name"] for tool in self.model.requests[-1]["tools"]]
