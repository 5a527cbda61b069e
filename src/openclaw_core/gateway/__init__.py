"""What a gateway decides between an incoming message and the model call, and a store for transcripts.

Channels, the model call, the scheduler and running commands are the caller's, and so is enforcing
what is decided here.
"""

from .admission import admit
from .decision import Decision
from .exec_approval import ExecApprovals, check_exec
from .heartbeat import heartbeat_due, is_silent
from .history import History
from .message import Message
from .pairing import Pairings
from .routing import Route, route
from .sandbox import Sandbox, sandbox_for
from .storage import read_exec_approvals
from .tool_policy import allowed_tools
from .transcript import Transcript, read_transcript
from .transcript_store import Transcripts
from .window import ContextWindow, Plan

__all__ = [
    "ContextWindow",
    "Decision",
    "ExecApprovals",
    "History",
    "Message",
    "Pairings",
    "Plan",
    "Route",
    "Sandbox",
    "Transcript",
    "Transcripts",
    "admit",
    "allowed_tools",
    "check_exec",
    "heartbeat_due",
    "is_silent",
    "read_exec_approvals",
    "read_transcript",
    "route",
    "sandbox_for",
]
