"""Turn an OpenClaw workspace into what an agent's model sees.

Start with `Workspace`. `openclaw_core.gateway` holds a gateway's decisions and stores, and
`openclaw_core.integrations` the adapters.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from .budget.emphasis import Emphasis, Signal
from .budget.limits import Budget
from .config.model import Config
from .diagnostics import Diagnostic
from .errors import (
    AccessDenied,
    BudgetError,
    ClawHubError,
    ConfigError,
    HostError,
    IncompletePrompt,
    InstallError,
    MissingExtra,
    ModelError,
    OpenClawError,
    StoreError,
    TokenizerError,
    UsageError,
    WorkspaceNotFound,
)
from .host.base import Host, WritableHost
from .host.local import LocalHost
from .host.machine import LocalMachine, Machine
from .prompt.layout import Layout
from .prompt.report import Diff, ReportRow, Section
from .prompt.result import Prompt
from .prompt.snapshot import Snapshot
from .session import Session
from .skills.skill import Requirements, Skill
from .workspace import Workspace, assemble, load_config

if TYPE_CHECKING:
    from .analysis.analysis import Analysis
    from .analysis.rows import Rows
    from .budget.truncation import Truncation, truncate
    from .chat import Chat
    from .clawhub.hub import ClawHub as ClawHub
    from .clawhub.hub import Release as Release
    from .clawhub.registry import Offer as Offer
    from .doctor.findings import Findings
    from .doctor.starter import init_workspace
    from .files.copying import Copied, copy_folder
    from .host.postgres.host import PostgresHost as PostgresHost
    from .host.remote import FsspecHost as FsspecHost
    from .host.virtual import VirtualHost
    from .memory.entries import Entry
    from .memory.excerpt import Excerpt
    from .memory.history import Edit
    from .memory.listing import Note
    from .memory.memory import Memory
    from .memory.reviewing import Fullness, Review
    from .memory.writing import Written
    from .prompt.persona import Identity
    from .prompt.turns.turn import Turn
    from .search.local_embedder import LocalEmbedder as LocalEmbedder
    from .search.results import Hit, Hits, Ranking
    from .search.vector_cache import CachedEmbedder
    from .skills.install import install_skill
    from .skills.listing import SkillList
    from .tools.files import Files
    from .tools.tool import Tool
else:
    # Imported on first use, so that a plain prompt does not pay for them.
    _LAZY = {
        "Analysis": "analysis.analysis",
        "CachedEmbedder": "search.vector_cache",
        "Chat": "chat",
        "ClawHub": "clawhub.hub",
        "Copied": "files.copying",
        "Edit": "memory.history",
        "Entry": "memory.entries",
        "Excerpt": "memory.excerpt",
        "Files": "tools.files",
        "Findings": "doctor.findings",
        "FsspecHost": "host.remote",
        "Fullness": "memory.reviewing",
        "Hit": "search.results",
        "Hits": "search.results",
        "Identity": "prompt.persona",
        "LocalEmbedder": "search.local_embedder",
        "Memory": "memory.memory",
        "Note": "memory.listing",
        "Offer": "clawhub.registry",
        "PostgresHost": "host.postgres.host",
        "Ranking": "search.results",
        "Release": "clawhub.hub",
        "Review": "memory.reviewing",
        "Rows": "analysis.rows",
        "SkillList": "skills.listing",
        "Tool": "tools.tool",
        "Truncation": "budget.truncation",
        "Turn": "prompt.turns.turn",
        "VirtualHost": "host.virtual",
        "Written": "memory.writing",
        "copy_folder": "files.copying",
        "init_workspace": "doctor.starter",
        "install_skill": "skills.install",
        "truncate": "budget.truncation",
    }

    def __getattr__(name):
        if name not in _LAZY:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f".{_LAZY[name]}", __name__), name)

    def __dir__():
        from importlib.util import find_spec

        # `help` fetches every name listed here, so one whose extra is absent must be left out.
        extras = {"FsspecHost": "fsspec", "LocalEmbedder": "onnxruntime", "PostgresHost": "psycopg_pool"}
        extras |= dict.fromkeys(("ClawHub", "Offer", "Release"), "httpx")
        return [*__all__, *(name for name, needed in extras.items() if find_spec(needed))]


# Without the names that need an extra, so that `import *` works on a bare install.
# fmt: off
__all__ = [
    "AccessDenied", "Analysis", "Budget", "BudgetError", "CachedEmbedder", "Chat", "ClawHubError", "Config",
    "ConfigError", "Copied", "Diagnostic", "Diff", "Edit", "Emphasis", "Entry", "Excerpt", "Files",
    "Findings", "Fullness", "Hit", "Hits", "Host", "HostError", "Identity", "IncompletePrompt",
    "InstallError", "Layout", "LocalHost", "LocalMachine", "Machine", "Memory", "MissingExtra", "ModelError",
    "Note", "OpenClawError", "Prompt", "Ranking", "ReportRow", "Requirements", "Review", "Rows", "Section",
    "Session", "Signal", "Skill", "SkillList", "Snapshot", "StoreError", "TokenizerError", "Tool",
    "Truncation", "Turn", "UsageError", "VirtualHost", "Workspace", "WorkspaceNotFound", "WritableHost",
    "Written", "assemble", "copy_folder", "init_workspace", "install_skill", "load_config", "truncate",
]
# fmt: on
