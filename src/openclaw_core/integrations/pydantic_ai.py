"""Pydantic AI: `Agent(model, toolsets=[toolset(ws, session)])`."""

from asyncio import to_thread
from copy import copy
from datetime import UTC, datetime
from typing import Any, TypeGuard

from ..budget.limits import Budget
from ..errors import needs_extra
from ..search.embedder import Embedder
from ..tools.tool import Tool
from ..workspace import Workspace
from .binding import Binding, SessionChoice
from .conversations import Asked, Held

with needs_extra("pydantic-ai"):
    import pydantic_ai
    from pydantic_ai.messages import InstructionPart, ModelMessage, ThinkingPart, UserPromptPart
    from pydantic_ai.toolsets import AbstractToolset, DynamicToolset, FunctionToolset

_OURS = datetime(1970, 1, 1, tzinfo=UTC)  # The time of a turn. It marks one in a way that no user can type.


def toolset(
    workspace: Workspace,
    session: SessionChoice,
    budget: Budget | None = None,
    *,
    write: bool = True,
    provider: str | None = None,
    embedder: Embedder | None = None,
) -> AbstractToolset[Any]:
    """The opening, a turn before each message, and our tools. A callable `session` gets the RunContext.

    Turns become part of the run's messages.
    """
    binding = Binding(workspace, session, budget, write, provider, embedder)

    async def for_run(run: pydantic_ai.RunContext[Any]) -> AbstractToolset[Any]:
        return _RunToolset(binding, await to_thread(binding.tools, run))

    return DynamicToolset(for_run, per_run_step=False, id="openclaw")


class _RunToolset(FunctionToolset[Any]):
    def __init__(self, binding: Binding, tools: dict[str, Tool]) -> None:
        super().__init__([_wrap(tool) for tool in tools.values()])
        self._binding = binding

    async def get_instructions(self, ctx: pydantic_ai.RunContext[Any]) -> list[InstructionPart]:
        """This is called when the step's request is already the last of `ctx.messages`."""
        prompts = [part for message in ctx.messages for part in message.parts if _is_users(part)]
        asked = [Asked(_text(part), str(part.timestamp)) for part in prompts]
        is_new = any(_is_users(part) for message in ctx.messages[-1:] for part in message.parts)
        held = await to_thread(self._binding.follow, ctx, asked, is_new)
        _set_turns(ctx.messages, held)
        # The cache breakpoint goes after the last part that is not marked dynamic.
        parts = ((held.prompt.stable, False), (held.prompt.volatile, True))
        return [InstructionPart(text, dynamic=dynamic) for text, dynamic in parts if text]


def _set_turns(messages: list[ModelMessage], held: Held) -> None:
    index = -1
    for at, message in enumerate(messages):
        parts: list[Any] = []
        for part in message.parts:
            if _is_users(part) and (turn := held.turns[index := index + 1]):
                parts.append(UserPromptPart(turn, timestamp=_OURS))
            is_stale = isinstance(part, ThinkingPart) and part.provider_name == "anthropic"
            is_turn = isinstance(part, UserPromptPart) and not _is_users(part)
            parts += [] if is_turn or (is_stale and index < held.opened_at) else [part]
        if at == len(messages) - 1:
            message.parts = parts  # The run goes on with this very object.
        elif parts != list(message.parts):
            messages[at] = copy(message)
            messages[at].parts = parts


def _is_users(part: object) -> TypeGuard[UserPromptPart]:
    return isinstance(part, UserPromptPart) and part.timestamp != _OURS


def _text(part: UserPromptPart) -> str:
    content = [part.content] if isinstance(part.content, str) else part.content
    return "\n".join(each for each in content if isinstance(each, str))


def _wrap(tool: Tool) -> pydantic_ai.Tool[Any]:
    async def call(**arguments: Any) -> str:
        return await tool.arun(arguments)

    return pydantic_ai.Tool.from_schema(call, tool.name, tool.description, tool.schema, strict=False)
