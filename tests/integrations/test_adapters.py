"""Each adapter through the real SDK, asserting what reached the model."""

import asyncio
import json
import subprocess
import sys
import threading

import mcp
import pytest
from support import GROUP, TODAY, clock, write

import openclaw_core as oc

FILES = {"SOUL.md": "Be calm.", "MEMORY.md": "hush", "memory/old.md": "The kettle is teal, hush."}
SEARCH = ("memory_search", {"query": "kettle", "maxResults": 3})
CLAUDE = "claude-sonnet-4-6"


class OffLoopHost(oc.LocalHost):
    """Records each use made from a thread that is running an event loop."""

    blocked = 0

    def stamps(self, paths):
        self.blocked += (
            asyncio._get_running_loop() is not None and threading.current_thread() is threading.main_thread()
        )
        return super().stamps(paths)


@pytest.fixture
def workspace(root):
    host = OffLoopHost({}, clock=clock)
    yield oc.Workspace(write(root, FILES), host=host)
    assert host.blocked == 0


def pydantic_ai(workspace, model_name="openai-chat:gpt-test", **options):
    from pydantic_ai import Agent

    from openclaw_core.integrations.pydantic_ai import toolset

    agent = Agent(
        model_name, instructions="Mine.", toolsets=[toolset(workspace, lambda run: run.deps)], **options
    )
    return lambda session: asyncio.run(agent.run("hi", deps=session)).output


def openai_agents(workspace):
    from agents import Agent, Runner

    from openclaw_core.integrations.openai_agents import attach

    agent = attach(Agent("a", instructions="Mine.", model="gpt-test"), workspace, lambda run: run.context)
    return lambda session: asyncio.run(Runner.run(agent, "hi", context=session)).final_output


def langchain(workspace, use_async=False):
    from langchain.agents import create_agent

    from openclaw_core.integrations.langchain import OpenClawMiddleware

    middleware = OpenClawMiddleware(workspace, lambda runtime: runtime.context["session"])
    agent = create_agent("openai:gpt-test", system_prompt="Mine.", middleware=[middleware])

    def run(session):
        state = (agent.ainvoke if use_async else agent.invoke)(
            {"messages": "hi"}, context={"session": session}
        )
        return (asyncio.run(state) if use_async else state)["messages"][-1].text

    return run


@pytest.mark.parametrize(
    "adapter", [pydantic_ai, openai_agents, langchain, lambda workspace: langchain(workspace, True)]
)
def test_a_framework_gets_a_fresh_prompt_and_the_sessions_tools(adapter, workspace, root, model):
    run = adapter(workspace)
    model.script = [SEARCH]
    assert run("main") == "done"
    assert all(part in model.sent(0) for part in ("Mine.", "Be calm.", "hush", "maxResults"))
    assert ("teal" in model.sent(0), "teal" in model.sent(1)) == (False, True)

    write(root, {"SOUL.md": "Be bold."})
    model.requests.clear()
    model.script = [SEARCH]
    run(GROUP)
    run("cron")
    assert ("Be bold." in model.sent(0), "results" in model.sent(1), "memory_search" in model.sent(2)) == (
        True,
        True,
        False,
    )
    assert "hush" not in json.dumps(model.requests)


def test_an_adapter_obeys_the_configs_tool_policy(root, model):
    langchain(oc.Workspace(root, {"tools": {"deny": ["group:memory"]}}))("main")
    assert ("context_read" in model.sent(), "memory_" in model.sent()) == (True, False)


def test_pydantic_ai_puts_the_breakpoint_after_the_stable_part(workspace, model):
    pydantic_ai(
        workspace,
        f"anthropic:{CLAUDE}",
        model_settings={"anthropic_cache_instructions": True, "max_tokens": 99},
    )("main")
    *_, stable, volatile = model.requests[0]["system"]
    assert ("Be calm." in stable["text"], "cache_control" in stable) == (True, True)
    assert ("hush" in volatile["text"], "cache_control" in volatile) == (True, False)


@pytest.mark.parametrize(
    ("options", "owner", "writes"), [([], True, False), (["--write", "--session", GROUP], False, True)]
)
def test_mcp_through_the_official_client(root, options, owner, writes):
    command = ["-m", "openclaw_core", "mcp", str(write(root, FILES)), *options]

    async def talk():
        async with mcp.Client(mcp.StdioServerParameters(command=sys.executable, args=command)) as client:
            (prompt, _), (resource,) = (
                (await client.list_prompts()).prompts,
                (await client.list_resources()).resources,
            )
            text = (await client.get_prompt(prompt.name)).messages[0].content.text
            assert ("Be calm." in text, "hush" in text) == (True, owner)
            write(root, {"SOUL.md": "Be bold."})
            assert "Be bold." in (await client.read_resource(resource.uri)).contents[0].text
            write(root, {"SOUL.md": "Be bold.\nBe kind."})
            turn = (await client.get_prompt("turn", {"message": "My kettle?"})).messages[0].content.text
            assert ("Be kind." in turn, "Be bold." in turn, "teal" in turn) == (True, False, owner)
            assert ("memory_append" in [tool.name for tool in (await client.list_tools()).tools]) == writes
            assert ("teal" in (await client.call_tool(*SEARCH)).content[0].text) == owner
            assert (await client.call_tool("memory_append", {"text": "x"})).is_error == (not writes)

    asyncio.run(talk())
    assert not (root / TODAY).exists()


@pytest.mark.parametrize(
    ("package", "use", "extra"),
    [
        ("pydantic_ai", "import openclaw_core.integrations.pydantic_ai", "pydantic-ai"),
        ("agents", "import openclaw_core.integrations.openai_agents", "openai-agents"),
        ("langchain", "import openclaw_core.integrations.langchain", "langchain"),
        ("mcp", "import openclaw_core.integrations.mcp", "mcp"),
        (
            "pydantic_ai",
            "from openclaw_core.gateway import *; from openclaw_core.gateway import Gateway",
            "gateway",
        ),
        ("cronsim", "from openclaw_core.gateway import Schedule", "gateway"),
        ("psycopg", "from openclaw_core import PostgresHost", "postgres"),
        ("httpx", "from openclaw_core import ClawHub", "clawhub"),
        ("fsspec", "from openclaw_core import FsspecHost", "fsspec"),
        ("onnxruntime", "from openclaw_core import LocalEmbedder", "embeddings"),
    ],
)
def test_a_missing_extra_says_how_to_install_it(package, use, extra):
    code = f"import sys; sys.modules[{package!r}] = None; from openclaw_core import *; {use}"
    assert (
        f'pip install ".[{extra}]"'
        in subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr
    )
