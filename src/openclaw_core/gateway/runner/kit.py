"""What a turn works with: its models, its budget, and the tools that the policy leaves it."""

from dataclasses import replace
from typing import NamedTuple
from weakref import WeakKeyDictionary

from ...budget.estimate import estimate_tokens
from ...budget.limits import Budget
from ...config.agents import find_agent
from ...config.schema.running import Cron
from ...files.cache import Cache
from ...session import MAIN_KINDS, Session
from ...tools.tool import Tool
from ...workspace import Workspace
from ..policy.message import Message, address_of
from ..policy.sandbox import sandbox_for
from ..policy.tool_policy import allowed_tools
from ..schedule.store import Schedule
from ..schedule.tool import CronTool
from ..shell.pending import Asked, Command, PendingCommands
from ..shell.shell import Shell
from .models import Models, models_for
from .options import Options

_CLOSED_BY_ACCESS = {"none": ("read", "ls", "write", "edit"), "ro": ("write", "edit"), "rw": ()}


class Kit(NamedTuple):
    """`asked` gathers the commands of `tools` that need approval, until the turn puts them to the owner."""

    workspace: Workspace
    models: Models
    budget: Budget
    tools: list[Tool]
    asked: list[Asked]


class Kits:
    """A gateway's workspaces have a config that never changes, so what follows from one can be kept."""

    def __init__(self, options: Options, state: str, schedule: Schedule, pending: PendingCommands) -> None:
        self._options, self._state, self._schedule, self._pending = options, state, schedule, pending
        self._models: WeakKeyDictionary[Workspace, Models] = WeakKeyDictionary()
        self._kits: Cache[Kit] = Cache(512)

    def of(self, workspace: Workspace, session: Session, message: Message | None) -> Kit:
        """For one turn, whose lane is held. The gateway's caller is asked for their own tools each time."""
        chat, own = message and address_of(message), self._options.tools
        kit = self._kits.get((session, chat))
        if kit is None or kit.workspace is not workspace:
            kit = self._kits.put((session, chat), self._ours(workspace, session, chat), 0)
        kit.asked.clear()  # What a turn that broke off has left may be decided or expired by now.
        if added := list(own(session) if callable(own) else own if session.is_owners else ()):
            tools = [*kit.tools, *_allowed(workspace, session, chat, kit.models, added)]
            return kit._replace(tools=list({tool.name: tool for tool in tools}.values()))
        return kit

    def models_of(self, workspace: Workspace) -> Models:
        if workspace not in self._models:
            agent = find_agent(workspace.config, workspace.agent)
            self._models[workspace] = models_for(agent, self._options.model, workspace.host)
        return self._models[workspace]

    def shell(self, workspace: Workspace) -> Shell:
        return Shell(workspace, [self._state])

    def _ours(self, workspace: Workspace, session: Session, chat: Message | None) -> Kit:
        config, models, given = workspace.config, self.models_of(workspace), self._options.budget
        models = models._replace(window=given.window or models.window)
        # An estimate will do: a model's own tokenizer is seldom at hand, and the window allows for that.
        budget = replace(given, window=models.window, tokenizer=given.tokenizer or estimate_tokens)
        tools = workspace.tools(session, files=True, embedder=self._options.embedder, budget=budget)
        if sandbox := sandbox_for(config, session):
            tools = [tool for tool in tools if tool.name not in _CLOSED_BY_ACCESS[sandbox.workspace_access]]
        asked: list[Asked] = []

        def ask(command: Command, reason: str) -> None:
            asked.append(self._pending.ask(command, reason, chat))

        if not (shell := self.shell(workspace)).why_unavailable(session):
            tools.append(shell.tool(session, ask))
        if session.kind in MAIN_KINDS and config.block(Cron, "cron").enabled:
            agent = find_agent(config, session.agent)
            tools.append(Tool(CronTool(self._schedule, agent, workspace.host.now, chat).cron))
        return Kit(workspace, models, budget, _allowed(workspace, session, chat, models, tools), asked)


def _allowed(
    workspace: Workspace, session: Session, chat: Message | None, models: Models, tools: list[Tool]
) -> list[Tool]:
    """By the rules for every model that may answer."""
    for provider in models.names:
        tools = allowed_tools(workspace.config, session, tools, message=chat, provider=provider)
    return tools
