"""One run of the model and its tools, on Pydantic AI."""

import json
import logging
from collections.abc import Awaitable, Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import pydantic_ai
from pydantic_ai import messages as ai
from pydantic_ai.models import Model
from pydantic_ai.toolsets import AbstractToolset, ToolsetTool
from pydantic_ai.usage import UsageLimits
from pydantic_core import SchemaValidator, core_schema

from ...errors import ModelError, OpenClawError
from ...prompt.result import Prompt
from ...text.plain import clip, one_line
from ...text.secrets import find_secrets, mask
from ...tools.tool import Tool
from ..policy.silence import without_thoughts
from ..reply import Speech
from ..transcripts.shapes import ModelMessage as Stored
from .lanes import Lane
from .messages import from_request, from_response

MOST_STEPS = 50

# Stores a step's messages, and the tokens that the provider counted. False stops the run.
Record = Callable[[list[Stored], int], Awaitable[bool]]

_BROKEN_OFF = {"length": "was cut off at its token limit", "content_filter": "was refused by the provider"}
_ANY_ARGUMENTS = SchemaValidator(core_schema.dict_schema())  # Each of our tools checks its own.
# Pydantic AI would otherwise put a notice before the prompt in mid-chat, and so change the prefix.
_SETTINGS: pydantic_ai.ModelSettings = {"cache": True, "framing_announcement": "never"}
_AGENT = pydantic_ai.Agent(name="openclaw", output_type=[str, type(None)], retries=MOST_STEPS)


@dataclass
class Run:
    """Only the tools in `usable` work. The model is told of all, so that its cached prefix holds."""

    model: Model
    prompt: Prompt
    tools: Sequence[Tool]
    usable: Collection[str]
    lane: Lane
    secrets: Callable[[], Iterable[str]]
    finish_reason: ai.FinishReason | None = field(default=None, init=False)  # Of the last response.

    async def until_answered(self, history: list[ai.ModelMessage], speech: Speech, record: Record) -> bool:
        """False if `record` stopped it. Raises ModelError if the model fails."""
        try:
            return await self._steps(history, speech, record)
        except OpenClawError:
            raise
        except Exception as error:
            causes = error.exceptions if isinstance(error, ExceptionGroup) else [error]
            raise ModelError(self._without_secrets("; ".join(map(repr, causes)))) from None

    async def call(self, tool: Tool, arguments: dict[str, Any]) -> str:
        if tool.name not in self.usable:
            return json.dumps({"error": f"{tool.name} cannot be used just now"})
        try:
            return await (tool.arun(arguments) if tool.is_async else self.lane.run(tool.run, arguments))
        except Exception as error:  # A fault in the caller's own tool must not end the chat.
            logging.getLogger("openclaw_core").error(
                "%s failed: %s", tool.name, self._without_secrets(repr(error))
            )
            return json.dumps({"error": f"{tool.name} failed; the operator's log has the cause"})

    async def _steps(self, history: list[ai.ModelMessage], speech: Speech, record: Record) -> bool:
        async with _AGENT.iter(
            message_history=history,
            model=self.model,
            toolsets=[_Toolset(self)],
            model_settings=_SETTINGS | (self.model.settings or {}),
            usage_limits=UsageLimits(request_limit=None),
        ) as run:
            has_begun = False
            async for node in run:
                if _AGENT.is_call_tools_node(node):
                    response, has_begun = node.model_response, True
                    text, self.finish_reason = _text_of(response), response.finish_reason
                    await record([from_response(response)], response.usage.total_tokens)
                    speech.end_step(text, self.prompt.session)
                    if text and not response.tool_calls:
                        break  # The last node would take a millisecond or two to make a result of this.
                elif _AGENT.is_model_request_node(node):
                    if has_begun and not await record(from_request(node.request), 0):
                        return False
                    if speech.is_live:
                        async with node.stream(run.ctx) as events:
                            async for event in events:
                                speech.hear(_text_in(event))
        return True

    def _without_secrets(self, text: str) -> str:
        return one_line(clip(mask(text, find_secrets(text, self.secrets())), 1_000))


class _Toolset(AbstractToolset[Any]):
    def __init__(self, run: Run) -> None:
        self._run, self._tools = run, {tool.name: tool for tool in run.tools}
        self._offered = {
            tool.name: ToolsetTool(
                toolset=self,
                tool_def=pydantic_ai.ToolDefinition(
                    name=tool.name,
                    description=tool.description,
                    parameters_json_schema=tool.schema,
                    strict=False,
                    sequential=True,
                ),
                max_retries=MOST_STEPS,
                args_validator=_ANY_ARGUMENTS,
            )
            for tool in run.tools
        }

    @property
    def id(self) -> None:
        """None, since Pydantic AI would stamp an id on a copy of each tool's definition, at each step."""

    async def get_instructions(self, ctx: pydantic_ai.RunContext[Any]) -> list[ai.InstructionPart]:
        """The cache breakpoint goes after the last part that is not marked dynamic."""
        parts = ((self._run.prompt.stable, False), (self._run.prompt.volatile, True))
        return [ai.InstructionPart(text, dynamic=dynamic) for text, dynamic in parts if text]

    async def get_tools(self, ctx: pydantic_ai.RunContext[Any]) -> dict[str, ToolsetTool[Any]]:
        return self._offered

    async def call_tool(
        self, name: str, tool_args: dict[str, Any], ctx: pydantic_ai.RunContext[Any], tool: ToolsetTool[Any]
    ) -> str:
        return await self._run.call(self._tools[name], tool_args)


def _text_of(response: ai.ModelResponse) -> str:
    """Raises ModelError if it broke off before it said anything, which must not pass for silence."""
    text = "".join(part.content for part in response.parts if isinstance(part, ai.TextPart))
    fault = _BROKEN_OFF.get(response.finish_reason or "")
    if fault and not (response.tool_calls or without_thoughts(text)):
        raise ModelError(f"the reply {fault}, before it said anything")
    return text


def _text_in(event: object) -> str:
    if isinstance(event, ai.PartStartEvent) and isinstance(event.part, ai.TextPart):
        return event.part.content
    if isinstance(event, ai.PartDeltaEvent) and isinstance(event.delta, ai.TextPartDelta):
        return event.delta.content_delta
    return ""
