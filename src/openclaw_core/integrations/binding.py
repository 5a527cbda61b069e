"""What every adapter is given: a workspace, and the session or a way to choose it for each run."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..budget.limits import Budget
from ..chat import Chat
from ..gateway import allowed_tools
from ..search.embedder import Embedder
from ..session import Session
from ..tools.tool import Tool
from ..workspace import Workspace
from .conversations import Asked, Conversations, Held

SessionChoice = Session | str | Callable[[Any], Session | str]


@dataclass(frozen=True)
class Binding:
    """`run` is the framework's own context object, which is handed to a callable `session`."""

    workspace: Workspace
    session: SessionChoice
    budget: Budget | None
    write: bool
    provider: str | None = None
    embedder: Embedder | None = None
    _conversations: Conversations = field(default_factory=Conversations)

    def __post_init__(self) -> None:
        if not callable(self.session):
            self.workspace.session(self.session)  # A mistyped kind fails now, not in the first run.

    def tools(self, run: object) -> dict[str, Tool]:
        """The session's tools, as far as the config's tool policy allows them."""
        return self._tools(self._session(run))

    def chat(self, session: Session | str) -> Chat:
        return self.workspace.chat(session, self.budget, self._tools(session).values(), self.embedder)

    def follow(self, run: object, asked: Sequence[Asked], is_new: bool) -> Held:
        """The opening and the turns of the conversation that has these messages."""
        session = self._session(run)
        setting = repr((self.workspace.session(session), *self._tools(session)))
        return self._conversations.follow(setting, asked, is_new, lambda: self.chat(session))

    def call(self, run: object, name: str, arguments: Mapping[str, Any] | str) -> str:
        tool = self.tools(run).get(name)
        return tool.run(arguments) if tool else json.dumps({"error": f"this session has no tool {name!r}"})

    def _tools(self, session: Session | str) -> dict[str, Tool]:
        workspace = self.workspace
        config = workspace.config
        tools = workspace.tools(session, write=self.write, embedder=self.embedder, budget=self.budget)
        if config:
            tools = allowed_tools(config, workspace.session(session), tools, provider=self.provider)
        return {tool.name: tool for tool in tools}

    def _session(self, run: object) -> Session | str:
        return self.session(run) if callable(self.session) else self.session
