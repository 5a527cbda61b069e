"""Settles what a Workspace stands for right now: its folder, its config and its agent."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..budget.limits import FILE_CHARS, SKILLS_CHARS, TOTAL_CHARS, Limits
from ..diagnostics import Diagnostic, diagnose
from ..errors import StrPath, expect
from ..files.reader import Reader
from ..host.base import Host
from ..text import paths
from .agents import Agent, find_agent
from .discovery import find_folder, find_owner
from .frozen import freeze
from .install import absolute, absolute_argument, locate_install
from .loading import make_config, read_config
from .model import Config, first_set

ConfigArgument = Mapping[str, Any] | StrPath | None
ConfigSource = Mapping[str, Any] | str | None


class Choice(NamedTuple):
    """What the caller asked for. With no `folder`, the workspace is that of the installed OpenClaw."""

    folder: str | None
    config: ConfigSource
    agent: str | None
    profile: str | None
    link_targets: tuple[str, ...]


@dataclass(frozen=True, eq=False, repr=False)
class Settings:
    """Compared by identity: what was loaded under them is kept for as long as they hold."""

    root: str
    config: Config
    agent: Agent
    limits: Limits
    link_targets: tuple[str, ...]
    diagnostics: tuple[Diagnostic, ...]


def config_source(host: Host, config: ConfigArgument) -> ConfigSource:
    """`config` cut loose from the caller: a path made absolute, a mapping copied."""
    if isinstance(config, str | os.PathLike):
        return absolute_argument(host, "config", config)
    expect("config", config, Mapping | None)
    source: ConfigSource = config if isinstance(config, Config) else freeze(config)
    return source


def load_config(reader: Reader, source: ConfigSource, profile: str | None) -> Config:
    """The config that `source` is or names; with None, the installed OpenClaw's."""
    if isinstance(source, Config):
        return source
    if isinstance(source, str):
        return read_config(reader, source, paths.parent(source))
    if source is not None:
        return make_config(reader, source)
    state_dir, path = locate_install(reader, profile)
    return read_config(reader, path, state_dir)


def load_settings(reader: Reader, choice: Choice) -> Settings:
    folder, source = choice.folder, choice.config
    if folder is not None and source is None and choice.profile is None:
        beside = paths.join(paths.parent(folder), "openclaw.json")
        source = beside if reader.watch(beside) is not None else Config()
    config = load_config(reader, source, choice.profile)
    if folder is None:
        agent = find_agent(config, choice.agent, implicit=False)
        folder = find_folder(reader, agent, choice.profile)
    else:
        agent = (
            find_owner(reader, config, folder) if choice.agent is None else find_agent(config, choice.agent)
        )

    link_targets = configured_paths(reader, config, folder, config.skills.load.allow_symlink_targets)
    link_targets += [absolute(reader, path, folder) for path in choice.link_targets]
    diagnostics = list(config.load_warnings)
    if agent.settings.user_timezone.strip() and not agent.zone:
        message = "userTimezone is not a known zone, so the host's zone is used"
        diagnostics.append(
            diagnose("config-timezone", config.path, message, "use a name such as Europe/Lisbon")
        )
    return Settings(folder, config, agent, _limits(agent), tuple(link_targets), tuple(diagnostics))


def configured_paths(reader: Reader, config: Config, root: str, names: Iterable[str]) -> list[str]:
    """Relative ones start at the config's folder or, for a mapping, at the workspace's."""
    base = paths.parent(config.path) if config.path else root
    return [absolute(reader, name, base) for name in names if name.strip()]


def _limits(agent: Agent) -> Limits:
    own, skills = agent.settings, agent.config.skills.limits
    return Limits(
        first_set(own.bootstrap_max_chars, FILE_CHARS),
        first_set(own.bootstrap_total_max_chars, TOTAL_CHARS),
        first_set(own.skills_limits.max_skills_prompt_chars, skills.max_skills_prompt_chars, SKILLS_CHARS),
        skills.max_skills_in_prompt,
    )
