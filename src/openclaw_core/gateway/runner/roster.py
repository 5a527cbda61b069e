"""The config that is in force, and each agent's workspace under it."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress

from ...config.agents import roster
from ...config.model import Config
from ...config.schema.block import Block
from ...config.schema.channels import Bindings, Scopes
from ...config.schema.models import AgentModels, Providers
from ...config.schema.running import (
    ChatCommands,
    Compaction,
    ContainerRules,
    Cron,
    ExecSettings,
    Flush,
    Heartbeat,
    Resets,
    Ssh,
)
from ...errors import ConfigError, UsageError, WorkspaceNotFound
from ...files.audience import is_kept_back
from ...session import agent_id
from ...text import paths
from ...text.plain import one_line
from ...workspace import Workspace

# These are otherwise checked only when first needed, which would be in the middle of someone's message.
_SHARED_BLOCKS: dict[type[Block], str] = {
    Resets: "session",
    Scopes: "session",
    ChatCommands: "commands",
    Cron: "cron",
    Providers: "models",
}
_AGENTS_BLOCKS: dict[tuple[str, ...], type[Block]] = {
    ("compaction",): Compaction,
    ("compaction", "memoryFlush"): Flush,
    ("heartbeat",): Heartbeat,
    ("sandbox", "docker"): ContainerRules,
    ("sandbox", "ssh"): Ssh,
}


class Workspaces:
    """Those of one config. `state` is the gateway's folder, if it is on the same storage."""

    def __init__(self, given: Workspace, config: Config, state: str | None) -> None:
        self.config, self._given, self._state = config, given, state
        self._opened: dict[str, Workspace] = {}
        self.first = self.of(None)

    def of(self, agent: str | None) -> Workspace:
        """With None, the agent whose workspace the gateway was given."""
        if workspace := self._opened.get(agent or ""):
            return workspace
        workspace = self._given.with_config(self.config, agent)
        inside = self._state and paths.relative(self._state, workspace.host.resolve(workspace.path))
        if inside is not None and not is_kept_back(inside):
            raise UsageError(
                f"the state folder lies in the workspace {workspace.path}, whose tools could read it"
            )
        return self._opened.setdefault(agent or "", self._opened.setdefault(workspace.agent, workspace))

    def all(self) -> list[Workspace]:
        """Those that exist."""
        opened = {self.first: None}
        for agent in roster(self.config).values():
            with suppress(WorkspaceNotFound):
                opened |= {self.of(agent.id): None} if agent.entry else {}
        return list(opened)


class Roster:
    """An edit is taken up only if all of it can be used. `alert` is told, once, of one that cannot.

    `check` raises UsageError if an agent cannot run. What could not run from the start need not be mended.
    """

    def __init__(
        self,
        workspace: Workspace,
        state: str | None,
        alert: Callable[[str], None],
        check: Callable[[Workspace], object],
    ) -> None:
        self._watched, self._state, self._alert, self._check = workspace, state, alert, check
        self._lock = threading.Lock()
        self._seen = workspace.config
        self._agents = self._adopt(self._seen)
        check(self._agents.first)
        self._tolerated = set(self._flaws(self._agents))
        self.fault: str | None = None

    def current(self) -> Workspaces:
        with self._lock:
            config = self._seen
            try:
                if (config := self._watched.config) is not self._seen:
                    self._agents, self.fault, self._seen = self._edited(config), None, config
            except (ConfigError, UsageError, WorkspaceNotFound) as error:
                self._seen = config  # Not after a HostError, or the edit would never be tried again.
                if self.fault != (fault := str(error)):
                    self.fault = fault
                    logging.getLogger("openclaw_core").error("%s", one_line(self.warning))
                    self._alert(self.warning)
            return self._agents

    @property
    def warning(self) -> str:
        return f"The config is broken, so the last good one stays in force: {self.fault}"

    def _edited(self, config: Config) -> Workspaces:
        if (path := self._agents.config.path) and not config.path:
            raise ConfigError(f"{path} is gone")
        agents = self._adopt(config)
        if new := [each for each in self._flaws(agents) if each not in self._tolerated]:
            raise ConfigError(new[0])
        return agents

    def _flaws(self, agents: Workspaces) -> Iterator[str]:
        bound = [agent_id(each.agent_id) for each in agents.config.block(Bindings).bindings]
        for agent in dict.fromkeys([*bound, *(each.agent for each in agents.all())]):
            try:
                self._check(agents.of(agent))
            except (UsageError, WorkspaceNotFound) as error:
                yield str(error)

    def _adopt(self, config: Config) -> Workspaces:
        if invalid := [each for each in config.diagnostics if each.code == "config-invalid"]:
            raise ConfigError(f"{config.name}: {invalid[0].message}")
        for shared, key in _SHARED_BLOCKS.items():
            config.block(shared, key)
        for agent in roster(config).values():
            agent.inherited(AgentModels).overlaid(agent.own(AgentModels))
            config.block(ExecSettings, "tools", "exec").overlaid(agent.tools(ExecSettings, "exec"))
            for path, block in _AGENTS_BLOCKS.items():
                agent.block(block, *path)
        return Workspaces(self._watched, config, self._state)
