"""The config as it applies to one agent."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, tzinfo
from functools import cached_property

from ..errors import WorkspaceNotFound
from ..session import agent_id
from .model import Config, once_per_config
from .schema.block import Block
from .schema.workspace import Agents, AgentSettings, Hook
from .zones import find_zone


@dataclass(frozen=True, eq=False, repr=False)
class Agent:
    """One agent. `entry` holds the keys that lead to its entry in the roster, if the config has one."""

    id: str
    is_default: bool
    config: Config
    entry: tuple[str | int, ...] = ()

    def own[B: Block](self, model: type[B], *keys: str) -> B:
        """A block from this agent's entry alone."""
        return self.config.block(model, *self.entry, *keys) if self.entry else model()

    def inherited[B: Block](self, model: type[B], *keys: str) -> B:
        """A block from `agents.defaults`, laid over the legacy `agent`."""
        legacy = self.config.block(model, "agent", *keys)
        return legacy.overlaid(self.config.block(model, "agents", "defaults", *keys))

    def block[B: Block](self, model: type[B], *keys: str) -> B:
        """A block from the config's root, under the agents' defaults, under the agent's own."""
        return self.config.block(model, *keys).overlaid(self.inherited(model, *keys), self.own(model, *keys))

    def tools[B: Block](self, model: type[B], *keys: str) -> B:
        """A block under the agent's own `tools`. Without a roster, those in the defaults are its own."""
        return self.own(model, "tools", *keys) if self.entry else self.inherited(model, "tools", *keys)

    @cached_property
    def settings(self) -> AgentSettings:
        return self.inherited(AgentSettings).overlaid(self.own(AgentSettings))

    @property
    def own_workspace(self) -> str | None:
        return self.own(AgentSettings).workspace

    @property
    def default_workspace(self) -> str | None:
        return self.inherited(AgentSettings).workspace

    @cached_property
    def zone(self) -> tzinfo | None:
        """The user's zone, if the config names one that exists."""
        name = self.settings.user_timezone.strip()
        return find_zone(name) if name else None

    def local_time(self, moment: datetime) -> datetime:
        return moment.astimezone(self.zone) if self.zone else moment


@once_per_config
def roster(config: Config) -> Mapping[str, Agent]:
    """Each agent by id, in the config's order."""
    agents = config.block(Agents, "agents")
    entries: dict[str, tuple[AgentSettings, tuple[str | int, ...]]] = {}
    for name, entry in agents.entries.items():
        entries.setdefault(agent_id(name), (entry, ("agents", "entries", name)))
    for index, entry in enumerate(agents.list):
        entries.setdefault(agent_id(entry.id or ""), (entry, ("agents", "list", index)))
    if not entries:
        return {"main": Agent("main", True, config)}
    marked = [id_ for id_, (entry, _) in entries.items() if entry.default]
    fallback = agents.defaults.system_agent.agent_id
    if fallback and agent_id(fallback) in entries:
        marked.append(agent_id(fallback))
    default = [*marked, *entries][0]
    return {id_: Agent(id_, id_ == default, config, keys) for id_, (_, keys) in entries.items()}


def find_agent(config: Config, name: str | None = None, implicit: bool = True) -> Agent:
    """The named agent, or the default one. If `implicit`, a config without a roster has any agent."""
    agents = roster(config)
    default = next(agent for agent in agents.values() if agent.is_default)
    chosen = default.id if name is None else agent_id(name)
    if chosen in agents:
        return agents[chosen]
    if implicit and not default.entry:
        return Agent(chosen, True, config)
    raise WorkspaceNotFound(
        f"no agent {chosen!r} in {config.path or 'the config'}; its agents are {', '.join(agents)}"
    )


def extra_files(config: Config) -> list[str]:
    """The paths and globs of the `bootstrap-extra-files` hook, unless it is switched off."""
    hook = config.block(Hook, "hooks", "internal", "entries", "bootstrap-extra-files")
    if not (hook.enabled and config.block(Hook, "hooks", "internal").enabled):
        return []
    return [name.strip() for name in hook.paths or hook.patterns or hook.files if name.strip()]
