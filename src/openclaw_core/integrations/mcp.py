"""Serves one session's prompt and tools over the Model Context Protocol."""

import asyncio
import json
from dataclasses import replace
from typing import Any

from ..budget.limits import Budget
from ..chat import Chat
from ..errors import needs_extra
from ..search.embedder import Embedder
from ..session import Session
from ..workspace import Workspace
from .binding import Binding

with needs_extra("mcp"):
    from mcp import MCPError, types
    from mcp.server.lowlevel import Server
    from mcp.server.stdio import stdio_server

_NAME, _URI = "system_prompt", "openclaw://system-prompt"
_ABOUT = "The agent's instructions, character, skills and recent memory, as they are now"


def make_server(
    workspace: Workspace,
    session: Session | str,
    budget: Budget | None = None,
    *,
    write: bool = False,
    embedder: Embedder | None = None,
) -> Server[Any]:
    """A server for one client. Reading the opening starts a chat, and the prompt `turn` goes on with it.

    The opening is both a prompt and a resource, since clients differ in which they show.
    """
    binding = Binding(workspace, session, budget, write, embedder=embedder)

    held: list[Chat] = []

    def opening(asked: str, ours: str) -> str:
        if asked != ours:
            raise MCPError(types.INVALID_PARAMS, f"this server has no {asked!r}")
        held[:] = [binding.chat(session)]
        return held[0].prompt.text

    def turn(message: str) -> str:
        is_first = not held
        held[:] = held or [binding.chat(session)]
        made = held[0].turn(message)
        return f"{held[0].prompt if is_first or made.reopened else ''}{made}{message}"

    async def list_prompts(*_: object) -> types.ListPromptsResult:
        message = types.PromptArgument(name="message", description="What the user wrote", required=True)
        about = "A message, after what changed in the workspace and what it needs from there"
        ours = [
            types.Prompt(name=_NAME, description=_ABOUT),
            types.Prompt(name="turn", description=about, arguments=[message]),
        ]
        return types.ListPromptsResult(prompts=ours)

    async def get_prompt(_: object, params: types.GetPromptRequestParams) -> types.GetPromptResult:
        if params.name != "turn":
            text = await asyncio.to_thread(opening, params.name, _NAME)
        elif message := (params.arguments or {}).get("message"):
            text = await asyncio.to_thread(turn, message)
        else:
            raise MCPError(types.INVALID_PARAMS, "a turn needs a message")
        content = types.TextContent(text=text)
        return types.GetPromptResult(messages=[types.PromptMessage(role="user", content=content)])

    async def list_resources(*_: object) -> types.ListResourcesResult:
        resource = types.Resource(uri=_URI, name=_NAME, description=_ABOUT, mime_type="text/markdown")
        return types.ListResourcesResult(resources=[resource])

    async def read_resource(_: object, params: types.ReadResourceRequestParams) -> types.ReadResourceResult:
        text = await asyncio.to_thread(opening, params.uri, _URI)
        return types.ReadResourceResult(contents=[types.TextResourceContents(uri=_URI, text=text)])

    async def list_tools(*_: object) -> types.ListToolsResult:
        tools = await asyncio.to_thread(binding.tools, None)
        readers = await asyncio.to_thread(replace(binding, write=False).tools, None)
        return types.ListToolsResult(
            tools=[
                types.Tool(
                    name=name,
                    description=tool.description,
                    input_schema=tool.schema,
                    annotations=types.ToolAnnotations(read_only_hint=name in readers, destructive_hint=False),
                )
                for name, tool in tools.items()
            ]
        )

    async def call_tool(_: object, params: types.CallToolRequestParams) -> types.CallToolResult:
        text = await asyncio.to_thread(binding.call, None, params.name, params.arguments or {})
        return types.CallToolResult(
            content=[types.TextContent(text=text)], is_error="error" in json.loads(text)
        )

    return Server(
        "openclaw-core",
        instructions=f"Read {_URI} first. {_ABOUT}.",
        on_list_prompts=list_prompts,
        on_get_prompt=get_prompt,
        on_list_resources=list_resources,
        on_read_resource=read_resource,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


async def serve_stdio(server: Server[Any]) -> None:
    """Serve on stdin and stdout until the client leaves."""
    async with stdio_server() as (reading, writing):
        await server.run(reading, writing, server.create_initialization_options())
