"""Turn an OpenClaw workspace into an agent's system prompt."""

from importlib import import_module
from typing import TYPE_CHECKING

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
    InstallError,
    MissingExtra,
    OpenClawError,
    StoreError,
    TokenizerError,
    UsageError,
    WorkspaceNotFound,
)
from .host.local import LocalHost
from .host.protocol import Host, WritableHost
from .host.virtual import VirtualHost
from .prompt.layout import Layout
from .prompt.persona import Identity
from .prompt.result import Prompt
from .prompt.section import Section
from .prompt.snapshot import Snapshot
from .session import Session
from .skills.skill import Requirements, Skill
from .workspace import Workspace, assemble, load_config

if TYPE_CHECKING:
    from .care.skill_install import install_skill
    from .care.starter import init_workspace
    from .host.remote import FsspecHost as FsspecHost
    from .memory.access import Memory
    from .memory.local_embedder import LocalEmbedder as LocalEmbedder
    from .memory.results import Excerpt, Hit, Ranking
    from .memory.vector_cache import CachedEmbedder
    from .tools.tool import Tool
else:
    # Imported on first use, so that a plain prompt does not pay for them.
    _LAZY = {
        "CachedEmbedder": "memory.vector_cache",
        "Excerpt": "memory.results",
        "FsspecHost": "host.remote",
        "Hit": "memory.results",
        "LocalEmbedder": "memory.local_embedder",
        "Memory": "memory.access",
        "Ranking": "memory.results",
        "Tool": "tools.tool",
        "init_workspace": "care.starter",
        "install_skill": "care.skill_install",
    }

    def __getattr__(name):
        if name not in _LAZY:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f".{_LAZY[name]}", __name__), name)


# Without the names that need an extra, so that `import *` works on a bare install.
__all__ = [
    "AccessDenied",
    "Budget",
    "BudgetError",
    "CachedEmbedder",
    "Config",
    "ConfigError",
    "Diagnostic",
    "Emphasis",
    "Excerpt",
    "Hit",
    "Host",
    "HostError",
    "Identity",
    "IncompletePrompt",
    "InstallError",
    "Layout",
    "LocalHost",
    "Memory",
    "MissingExtra",
    "OpenClawError",
    "Prompt",
    "Ranking",
    "Requirements",
    "Section",
    "Session",
    "Skill",
    "Snapshot",
    "StoreError",
    "TokenizerError",
    "Tool",
    "Truncation",
    "UsageError",
    "VirtualHost",
    "Workspace",
    "WorkspaceNotFound",
    "WritableHost",
    "assemble",
    "init_workspace",
    "install_skill",
    "load_config",
    "truncate",
]
