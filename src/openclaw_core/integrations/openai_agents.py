"""The OpenAI Agents SDK: `agent = attach(Agent(...), ws, session)`."""

from asyncio import to_thread
from typing import Any
from weakref import WeakKeyDictionary

from ..budget.limits import Budget
from ..errors import needs_extra
from ..search.embedder import Embedder
from ..tools.toolbox import describe_tools
from ..workspace import Workspace
from .binding import Binding, SessionChoice
from .conversations import Asked

with needs_extra("openai-agents"):
    from agents import Agent, AgentHooks, FunctionTool, RunContextWrapper, TResponseInputItem


def attach[Context](
    agent: Agent[Context],
    workspace: Workspace,
    session: SessionChoice,
    budget: Budget | None = None,
    *,
    write: bool = True,
    provider: str | None = None,
    embedder: Embedder | None = None,
) -> Agent[Context]:
    """A copy of `agent` with the opening after its instructions, a turn before each message, and our tools.

    A callable `session` gets the RunContextWrapper.
    """
    binding = Binding(workspace, session, budget, write, provider, embedder)

    async def instructions(run: RunContextWrapper[Context], running: Agent[Context]) -> str:
        # Set here, so that it also holds for hooks that the caller sets later.
        hooks = running.hooks = (
            running.hooks if isinstance(running.hooks, _TurnHooks) else _TurnHooks(running.hooks)
        )
        own, asked = await agent.get_system_prompt(run), _asked(run.turn_input)
        is_new = run not in hooks.runs and any(_text(item) is not None for item in run.turn_input[-1:])
        held = await to_thread(binding.follow, run, asked, is_new)
        hooks.runs[run] = [(each.text, turn) for each, turn in zip(asked, held.turns, strict=False)]
        return f"{own}\n\n{held.prompt}" if own else held.prompt.text

    # The SDK wants the whole list up front. Each run is then offered those that its session has.
    tools = [_wrap(binding, *each) for each in describe_tools()]
    return agent.clone(instructions=instructions, tools=[*agent.tools, *tools])


class _TurnHooks(AgentHooks[Any]):
    """Puts the turns into each request, and passes every event on to the agent's own hooks."""

    def __init__(self, own: AgentHooks[Any] | None) -> None:
        self._own = own or AgentHooks()
        self.runs: WeakKeyDictionary[RunContextWrapper[Any], list[tuple[str, str]]] = WeakKeyDictionary()
        for name in dir(self._own):
            if name.startswith("on_") and name != "on_llm_start":
                setattr(self, name, getattr(self._own, name))

    async def on_llm_start(
        self,
        context: RunContextWrapper[Any],
        agent: Agent[Any],
        system_prompt: str | None,
        input_items: list[TResponseInputItem],
    ) -> None:
        # The SDK sends this very list, and keeps none of it. Its items must stay the same objects.
        waiting = list(self.runs.get(context, ()))
        for index in reversed(range(len(input_items))):
            if waiting and _text(input_items[index]) == waiting[-1][0] and (turn := waiting.pop()[1]):
                input_items.insert(index, {"role": "user", "content": turn})
        await self._own.on_llm_start(context, agent, system_prompt, input_items)


def _asked(items: list[TResponseInputItem]) -> list[Asked]:
    """A user's item has no id, so that of the answer before it serves."""
    marks = ["", *(str(item.get("id")) for item in items)]
    return [
        Asked(text, mark)
        for item, mark in zip(items, marks, strict=False)
        if (text := _text(item)) is not None
    ]


def _text(item: Any) -> str | None:
    """None unless it is a user's message."""
    if item.get("role") != "user":
        return None
    content = item["content"]
    return content if isinstance(content, str) else "\n".join(part.get("text", "") for part in content)


def _wrap(binding: Binding, name: str, description: str, schema: dict[str, Any]) -> FunctionTool:
    async def is_enabled(run: RunContextWrapper[Any], _: object) -> bool:
        return name in await to_thread(binding.tools, run)

    async def invoke(run: RunContextWrapper[Any], arguments: str) -> str:
        return await to_thread(binding.call, run, name, arguments)

    return FunctionTool(name, description, schema, invoke, strict_json_schema=False, is_enabled=is_enabled)
