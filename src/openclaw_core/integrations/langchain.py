"""LangChain: `create_agent(model, middleware=[OpenClawMiddleware(ws, session)])`."""

from asyncio import to_thread
from collections.abc import Awaitable, Callable, Iterator
from typing import Any

from ..budget.limits import Budget
from ..errors import needs_extra
from ..prompt.turns.replay import THOUGHTS
from ..search.embedder import Embedder
from ..tools.tool import Tool
from ..workspace import Workspace
from .binding import Binding, SessionChoice
from .conversations import Asked, Held

with needs_extra("langchain"):
    from langchain.agents.middleware import AgentMiddleware, ModelRequest, ModelResponse, ToolCallRequest
    from langchain_core.messages import AnyMessage, SystemMessage
    from langchain_core.tools import StructuredTool


class OpenClawMiddleware(AgentMiddleware[Any, Any]):
    """Adds the opening after the agent's own system prompt, a turn to each message, and our tools.

    Turns are added to each request, and not to the agent's state.
    A callable `session` gets the runtime, whose `context` is the one given to `invoke`.
    """

    def __init__(
        self,
        workspace: Workspace,
        session: SessionChoice,
        budget: Budget | None = None,
        *,
        write: bool = True,
        provider: str | None = None,
        embedder: Embedder | None = None,
    ) -> None:
        self._binding = Binding(workspace, session, budget, write, provider, embedder)

    def wrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], ModelResponse[Any]]
    ) -> ModelResponse[Any]:
        return handler(self._with_prompt(request))

    async def awrap_model_call(
        self,
        request: ModelRequest[Any],
        handler: Callable[[ModelRequest[Any]], Awaitable[ModelResponse[Any]]],
    ) -> ModelResponse[Any]:
        return await handler(await to_thread(self._with_prompt, request))

    def wrap_tool_call(self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Any]) -> Any:
        return handler(self._with_tool(request))

    async def awrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Awaitable[Any]]
    ) -> Any:
        return await handler(await to_thread(self._with_tool, request))

    def _with_prompt(self, request: ModelRequest[Any]) -> ModelRequest[Any]:
        # Ids would not do as marks: a history of plain dicts gets new ones in each run.
        marks = ["", *(each.text for each in request.messages)]
        asked = [
            Asked(each.text, mark)
            for each, mark in zip(request.messages, marks, strict=False)
            if each.type == "human"
        ]
        is_new = any(each.type == "human" for each in request.messages[-1:])
        held, tools = (
            self._binding.follow(request.runtime, asked, is_new),
            self._binding.tools(request.runtime),
        )
        text = held.prompt.text
        own = request.system_message.content if request.system_message else ""
        if isinstance(own, list):
            message = SystemMessage([*own, {"type": "text", "text": text}])
        else:
            message = SystemMessage(f"{own}\n\n{text}" if own else text)
        return request.override(
            system_message=message,
            messages=list(_with_turns(request.messages, held)),
            tools=[*request.tools, *map(_wrap, tools.values())],
        )

    def _with_tool(self, request: ToolCallRequest) -> ToolCallRequest:
        tool = None if request.tool else self._binding.tools(request.runtime).get(request.tool_call["name"])
        return request.override(tool=_wrap(tool)) if tool else request


def _with_turns(messages: list[AnyMessage], held: Held) -> Iterator[AnyMessage]:
    index = -1
    for message in messages:
        content = message.content
        if message.type == "human" and (turn := held.turns[index := index + 1]):
            content = (
                turn + content if isinstance(content, str) else [{"type": "text", "text": turn}, *content]
            )
        elif message.type == "ai" and index < held.opened_at and not isinstance(content, str):
            content = [each for each in content if isinstance(each, str) or each.get("type") not in THOUGHTS]
        yield message.model_copy(update={"content": content})


def _wrap(tool: Tool) -> StructuredTool:
    # In an async run, LangChain calls a plain function in a worker thread.
    return StructuredTool(
        name=tool.name,
        description=tool.description,
        args_schema=tool.schema,
        func=lambda **arguments: tool.run(arguments),
    )
