"""Settles what a Workspace stands for right now: its folder, config, agent and skill roots."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import tzinfo
from typing import Any

from .. import paths
from ..budget.limits import FILE_CHARS, SKILLS_CHARS, TOTAL_CHARS
from ..config.agents import Agent, find_agent, main_is_shared, main_key
from ..config.model import Config, first_set
from ..config.zones import find_zone
from ..diagnostics import Diagnostic
from ..errors import WorkspaceNotFound
from ..host.protocol import EntryKind
from ..prompt.snapshot import Limits
from ..session import Session, read_session
from ..skills.skill import Tier
from .config import make_config, read_config
from .environment import absolute, bundled_skills, is_default_state, locate_install
from .reader import Reader
from .workspace_folder import find_folder, find_owner

ConfigSource = Config | Mapping[str, Any] | str | None


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Setup:
    """Compared by identity: the loaders' caches last as long as one Setup does."""

    root: str
    agent: Agent
    limits: Limits
    zone: tzinfo | None
    skill_roots: tuple[tuple[Tier, str], ...]
    link_targets: tuple[str, ...]
    main_key: str
    main_is_shared: bool
    diagnostics: tuple[Diagnostic, ...]

    @property
    def config(self) -> Config:
        return self.agent.config

    def session(self, session: Session | str) -> Session:
        return read_session(session, self.agent.id, self.main_key, self.main_is_shared)


def load_config(reader: Reader, source: ConfigSource, profile: str | None = None) -> Config:
    """The config that `source` is or names; with None, the installed OpenClaw's."""
    if isinstance(source, Config):
        return source
    if isinstance(source, str):
        return read_config(reader, source, paths.parent(source))
    if source is not None:
        return make_config(reader, source)
    state_dir, path = locate_install(reader, profile)
    return read_config(reader, path, state_dir)


def load_setup(
    reader: Reader,
    folder: str | None,
    source: ConfigSource,
    agent_name: str | None,
    profile: str | None,
    link_targets: tuple[str, ...],
) -> Setup:
    """With no `folder`, the workspace is discovered."""
    if folder is not None and source is None and profile is None:
        beside = paths.join(paths.parent(folder), "openclaw.json")
        source = beside if reader.watch(beside) is not None else Config()
    config = load_config(reader, source, profile)

    if folder is None:
        agent = find_agent(config, agent_name, implicit=False)
        folder = find_folder(reader, agent, profile)
    else:
        agent = find_owner(reader, config, folder) if agent_name is None else find_agent(config, agent_name)

    def configured(key: str) -> list[str]:
        base = paths.parent(config.path) if config.path else folder
        return [
            absolute(reader, path, base) for path in config.at("skills", "load", key) or [] if path.strip()
        ]

    zone, zone_problems = _zone(agent)
    return Setup(
        folder,
        agent,
        _limits(agent),
        zone,
        _skill_roots(reader, folder, config, configured("extraDirs")),
        (*configured("allowSymlinkTargets"), *(absolute(reader, path, folder) for path in link_targets)),
        main_key(config),
        main_is_shared(config),
        (*config.diagnostics, *zone_problems),
    )


def list_root(reader: Reader, setup: Setup) -> Mapping[str, EntryKind]:
    try:
        return reader.entries(setup.root)
    except NotADirectoryError:
        raise WorkspaceNotFound(f"the workspace {setup.root} is not a folder") from None
    except FileNotFoundError:
        raise WorkspaceNotFound(
            f"the workspace {setup.root} does not exist; `openclaw-core init` creates one"
        ) from None


def _limits(agent: Agent) -> Limits:
    skills = agent.config.at("skills", "limits") or {}
    return Limits(
        first_set(agent.setting("bootstrapMaxChars"), FILE_CHARS),
        first_set(agent.setting("bootstrapTotalMaxChars"), TOTAL_CHARS),
        first_set(
            agent.setting("skillsLimits", "maxSkillsPromptChars"),
            skills.get("maxSkillsPromptChars"),
            SKILLS_CHARS,
        ),
        skills.get("maxSkillsInPrompt"),
    )


def _zone(agent: Agent) -> tuple[tzinfo | None, list[Diagnostic]]:
    name = (agent.setting("userTimezone") or "").strip()
    if not name:
        return None, []
    if zone := find_zone(name):
        return zone, []
    message = "userTimezone is not a known zone, so the host's zone is used"
    return None, [
        Diagnostic(
            "config-timezone", "warning", message, agent.config.path, None, "use a name such as Europe/Lisbon"
        )
    ]


def _skill_roots(
    reader: Reader, folder: str, config: Config, extra: list[str]
) -> tuple[tuple[Tier, str], ...]:
    roots: list[tuple[Tier, str]] = [
        ("workspace", paths.join(folder, "skills")),
        ("project", paths.join(folder, ".agents/skills")),
    ]
    if state := config.state_dir:
        if is_default_state(reader, state):
            roots.append(("personal", absolute(reader, "~/.agents/skills")))
        roots.append(("managed", paths.join(state, "skills")))
        if bundled := reader.getenv("OPENCLAW_BUNDLED_SKILLS_DIR", config.variables) or bundled_skills(
            reader
        ):
            roots.append(("bundled", absolute(reader, bundled)))
        extra = [*extra, paths.join(state, "plugin-skills")]
    return (*roots, *(("extra", path) for path in extra))
