"""Turn an OpenClaw workspace into an agent's system prompt."""

from .budget.emphasis import Emphasis
from .budget.limits import Budget
from .budget.truncation import Truncation, truncate
from .config.model import Config
from .diagnostics import Diagnostic
from .errors import (
    AccessDenied,
    BudgetError,
    ConfigError,
    HostError,
    IncompletePrompt,
    OpenClawError,
    TokenizerError,
    UsageError,
    WorkspaceNotFound,
)
from .host.local import LocalHost
from .host.protocol import Host, WritableHost
from .host.virtual import VirtualHost
from .prompt.layout import Layout
from .prompt.persona import Identity
from .prompt.result import Prompt, Section
from .prompt.snapshot import Snapshot
from .session import Session
from .skills.skill import Requirements, Skill
from .workspace import Workspace, assemble, load_config

__all__ = [
    "AccessDenied",
    "Budget",
    "BudgetError",
    "Config",
    "ConfigError",
    "Diagnostic",
    "Emphasis",
    "Host",
    "HostError",
    "Identity",
    "IncompletePrompt",
    "Layout",
    "LocalHost",
    "OpenClawError",
    "Prompt",
    "Requirements",
    "Section",
    "Session",
    "Skill",
    "Snapshot",
    "TokenizerError",
    "Truncation",
    "UsageError",
    "VirtualHost",
    "Workspace",
    "WorkspaceNotFound",
    "WritableHost",
    "assemble",
    "load_config",
    "truncate",
]
