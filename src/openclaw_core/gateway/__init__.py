"""A `Gateway`, and its parts, each of which can be used alone: decisions, stores, a shell and a schedule."""

from importlib import import_module
from typing import TYPE_CHECKING

from .approvals import read_exec_approvals
from .pairing import Pairings
from .policy.admission import admit
from .policy.decision import Decision
from .policy.exec_approval import ExecApprovals, check_exec
from .policy.heartbeat import heartbeat_due
from .policy.message import Message
from .policy.routing import Route, route
from .policy.sandbox import Sandbox, sandbox_for
from .policy.silence import is_silent
from .policy.tool_policy import AllowedTools, allowed_tools
from .transcripts.history import History
from .transcripts.store import Transcripts
from .transcripts.transcript import Transcript, read_transcript
from .transcripts.window import ContextWindow, Plan

if TYPE_CHECKING:
    from .reply import Reply
    from .runner.gateway import Gateway as Gateway
    from .schedule.job import Job as Job
    from .schedule.store import Schedule as Schedule
    from .schedule.store import Scheduled as Scheduled
    from .shell.pending import Asked, Command, PendingCommands
    from .shell.shell import Ran, Shell
else:
    # Imported on first use, so that a decision does not pay for them.
    _NEED_THE_EXTRA = {
        "Gateway": "runner.gateway",
        "Job": "schedule.job",
        "Schedule": "schedule.store",
        "Scheduled": "schedule.store",
    }
    _LAZY = _NEED_THE_EXTRA | {
        "Asked": "shell.pending",
        "Command": "shell.pending",
        "PendingCommands": "shell.pending",
        "Ran": "shell.shell",
        "Reply": "reply",
        "Shell": "shell.shell",
    }

    def __getattr__(name):
        if name not in _LAZY:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f".{_LAZY[name]}", __name__), name)

    def __dir__():
        from importlib.util import find_spec

        # `help` fetches every name listed here, so those whose extra is absent must be left out.
        return [*__all__, *(_NEED_THE_EXTRA if all(map(find_spec, ("cronsim", "pydantic_ai"))) else ())]


# Without the names that need the extra, so that `import *` works on a bare install.
# fmt: off
__all__ = [
    "AllowedTools", "Asked", "Command", "ContextWindow", "Decision", "ExecApprovals", "History", "Message",
    "Pairings", "PendingCommands", "Plan", "Ran", "Reply", "Route", "Sandbox", "Shell", "Transcript",
    "Transcripts", "admit", "allowed_tools", "check_exec", "heartbeat_due", "is_silent",
    "read_exec_approvals", "read_transcript", "route", "sandbox_for",
]
# fmt: on
