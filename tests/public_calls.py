"""Public calls as a user writes them, for `mypy --strict`. Nothing here runs.

Each `type: ignore` marks a mistake that a type checker must catch: an unused one is itself an error.
"""

from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import assert_type

import anthropic
import openai

import openclaw_core as oc
from openclaw_core import gateway
from openclaw_core.integrations.providers import anthropic_messages, openai_chat, openai_responses


def prompts(folder: Path) -> None:
    layout = oc.Layout().add("docs/*.md", max_chars=2_000, sessions=["main"]).share("USER.md")
    workspace = oc.Workspace(folder, {"session": {}}, oc.LocalHost({"HOME": "/"}), layout)
    prompt = workspace.prompt("main", oc.Budget(tokens=4_000, tokenizer=len), tools=["exec", print]).check()
    assert_type(prompt.report()[0]["sent_chars"], int)
    assert_type(prompt.diff(oc.assemble(workspace.snapshot(oc.Session("cron")))), oc.Diff)
    assert_type(oc.truncate(prompt.text, 80, "tail").text, str)
    assert_type(oc.Workspace.discover(profile="dev").doctor().ok, bool)
    assert_type(workspace.skills()[0].requires, oc.Requirements)
    layout.add("notes.md", max_char=1)  # type: ignore[call-arg]
    oc.Session("mian")  # type: ignore[arg-type]


async def memory_and_tools(workspace: oc.Workspace) -> None:
    def embed(texts: Sequence[str]) -> list[list[float]]:
        return [[len(text)] for text in texts]

    memory = workspace.memory("main", embed)
    hit = memory.search("flour")[0]
    assert_type(memory.get(hit.path, hit.start_line), oc.Excerpt)
    assert_type(await workspace.tools("main")[0].arun({"query": "flour"}), str)
    assert_type(await workspace.aprompt("main"), oc.Prompt)


async def a_chat(workspace: oc.Workspace) -> None:
    chat = workspace.chat("main", oc.Budget(window=8_000), workspace.tools("main"))
    assert_type((await chat.aturn("Hi")).reopened, bool)
    assert_type(workspace.chat("main", state=chat.state).turn("Hi"), oc.Turn)


def providers(prompt: oc.Prompt) -> None:
    history = [{"role": "user", "content": "Hi"}]
    anthropic.Anthropic().messages.create(model="m", max_tokens=9, **anthropic_messages(prompt, history))
    openai.OpenAI().chat.completions.create(model="m", **openai_chat(prompt, history))
    openai.OpenAI().responses.create(model="m", **openai_responses(prompt, history))


def a_gateway(workspace: oc.Workspace, folder: Path) -> None:
    config, message = workspace.config, gateway.Message("telegram", "9", "Hi")
    if gateway.admit(config, message, paired=gateway.Pairings(folder).is_paired(message)):
        session = gateway.route(config, message).session
        assert_type(gateway.allowed_tools(config, session, workspace.tools(session))[0], oc.Tool)
        transcript = gateway.Transcripts(folder).open(session, config)
        window = gateway.ContextWindow(config, workspace.prompt(session), transcript.history(), 200_000)
        assert_type(window.plan(), gateway.Plan | None)
    gateway.heartbeat_due(config, workspace.prompt("heartbeat"), datetime.now(UTC), None)
    gateway.sandbox_for(config, "main")  # type: ignore[arg-type]


async def a_whole_gateway(workspace: oc.Workspace, folder: Path) -> None:
    async def send(reply: gateway.Reply) -> None: ...

    running = gateway.Gateway(workspace, folder, ["anthropic/claude-sonnet-5-6"], send=send)
    assert_type((await running.handle(gateway.Message("web", "1", "Hi", id="7"))).text, str)
    assert_type([part async for part in running.stream(gateway.Message("web", "1", "Hi"))], list[str])
    assert_type(running.schedule.add(gateway.Job(message="Hi", every=60)).due, datetime | None)
    assert_type(gateway.Shell(workspace).run(gateway.Command(oc.Session("main"), "ls")), gateway.Ran)
    assert_type(workspace.files("main").may_read("SOUL.md"), bool)
