"""What each adapter adds to a turn. The models are instant stand-ins, so only our side is timed."""

import asyncio
import shutil

import agents
import mcp
import pydantic_ai
import samples
from langchain.agents import create_agent
from langchain_core.language_models import ParrotFakeChatModel
from pydantic_ai.messages import ModelResponse, TextPart
from pydantic_ai.models.function import FunctionModel
from timing import Row, ms

import openclaw_core as oc
from openclaw_core.integrations import providers
from openclaw_core.integrations.langchain import OpenClawMiddleware
from openclaw_core.integrations.mcp import make_server
from openclaw_core.integrations.openai_agents import attach
from openclaw_core.integrations.pydantic_ai import toolset


class Parrot(ParrotFakeChatModel):
    def bind_tools(self, tools, **options):
        return self


def rows(scratch, peer):
    root = samples.workspace(scratch / "ws")
    workspace = oc.Workspace(root)
    tools = workspace.tools("main")
    text, plain = workspace.prompt("main").text, ms(lambda: workspace.prompt("main"), 101)
    for payload in (providers.anthropic_messages, providers.openai_chat, providers.openai_responses):
        time = ms(lambda payload=payload: payload(workspace.prompt("main", tools=tools), "hi", tools), 101)
        yield Row(f"prompt and `{payload.__name__}`", time, "a repeat turn", plain)
    calls = {
        "memory_search": {"query": "anything"},
        "context_read": {"path": "AGENTS.md"},
        "skill_search": {"query": "the"},
        "skill_read": {"name": "skill-1"},
    }
    for tool in tools:
        if tool.name in calls:
            yield Row(
                f"tool `{tool.name}`",
                ms(lambda tool=tool: tool.run(calls[tool.name])),
                "a repeat turn",
                plain,
            )

    with asyncio.Runner() as loop:
        model = FunctionModel(lambda *_: ModelResponse([TextPart("done")]))
        ours, bare = (
            pydantic_ai.Agent(model, toolsets=[toolset(workspace, "main")]),
            pydantic_ai.Agent(model, instructions=text),
        )
        yield Row(
            "Pydantic AI run",
            ms(lambda: loop.run(ours.run("hi"))),
            "a fixed prompt, no tools",
            ms(lambda: loop.run(bare.run("hi"))),
        )

        agent, run = attach(agents.Agent("a"), workspace, "main"), agents.RunContextWrapper(None)
        time = ms(lambda: (loop.run(agent.get_system_prompt(run)), loop.run(agent.get_all_tools(run))))
        yield Row("OpenAI Agents SDK, prompt and tools", time, "a repeat turn", plain)
    yield Row("MCP prompt, in process", asyncio.run(_mcp_ms(workspace)), "a repeat turn", plain)

    graph, fixed = (
        create_agent(Parrot(), middleware=[OpenClawMiddleware(workspace, "main")]),
        create_agent(Parrot(), system_prompt=text),
    )
    yield Row(
        "LangChain run",
        ms(lambda: graph.invoke({"messages": "hi"})),
        "a fixed prompt, no tools",
        ms(lambda: fixed.invoke({"messages": "hi"})),
    )

    zipped = oc.Workspace(
        "/", host=oc.FsspecHost(f"zip://::{shutil.make_archive(scratch / 'ws', 'zip', root)}")
    )
    yield Row("repeat turn on a zip", ms(lambda: zipped.prompt("main")), "a repeat turn", plain)


async def _mcp_ms(workspace):
    loop = asyncio.get_running_loop()
    async with mcp.Client(make_server(workspace, "main")) as client:
        return await asyncio.to_thread(
            ms, lambda: asyncio.run_coroutine_threadsafe(client.get_prompt("system_prompt"), loop).result()
        )
