"""The keys that govern a running agent: commands, the sandbox, resets, compaction and heartbeats."""

from collections.abc import Mapping
from dataclasses import field
from typing import Annotated, Literal

from .block import Block, Names, Size, matching

Security = Literal["deny", "allowlist", "full"]
Ask = Literal["always", "on-miss", "off"]
ClockTime = Annotated[str, matching(r"([01]?\d|2[0-3]):[0-5]\d|24:00", "a time such as 08:30")]
Duration = Annotated[
    str, matching(r"(?i)\s*(\d{1,9}|(\d{1,9}(\.\d+)?\s*(ms|[smhd])\s*)+)", "a duration such as 30m")
]


class ExecRules(Block):
    mode: Literal["deny", "allowlist", "ask", "auto", "full"] | None = None
    security: Security | None = None
    ask: Ask | None = None
    strict_inline_eval: bool = False


class ExecSettings(Block):
    host: str = "auto"
    timeout_seconds: Size | None = None
    timeout_sec: Size | None = None  # Its name in OpenClaw 2026.3.22.


class Allowance(Block):
    pattern: str
    arg_pattern: str | None = None


def _or_bare_pattern(entry: object) -> object:
    return {"pattern": entry} if isinstance(entry, str) else entry


class AgentApprovals(ExecRules):
    allowlist: tuple[Annotated[Allowance, _or_bare_pattern], ...] = ()


class Approvals(Block):
    """What `openclaw approvals` keeps."""

    defaults: AgentApprovals = AgentApprovals()
    agents: Mapping[str, AgentApprovals] = field(default_factory=dict)


class SandboxRules(Block):
    mode: Literal["off", "non-main", "all"] = "off"
    backend: str = "docker"
    scope: Literal["session", "agent", "shared"] = "agent"
    workspace_access: Literal["none", "ro", "rw"] = "none"


class ContainerRules(Block):
    """`sandbox.docker`. Its `network` and `env` hold for every back end."""

    image: str = "debian:bookworm-slim"
    network: str = "none"
    env: Mapping[str, str] = field(default_factory=dict)
    memory: str | int = "1g"
    pids_limit: Size = 256


class Ssh(Block):
    target: str | None = None
    command: str = "ssh"
    workspace_root: str = "/tmp/openclaw-sandboxes"
    identity_file: str | None = None
    certificate_file: str | None = None
    known_hosts_file: str | None = None
    strict_host_key_checking: bool = True


class Reset(Block):
    mode: Literal["daily", "idle", "none"] = "daily"
    at_hour: Annotated[int, matching(r"[01]?\d|2[0-3]", "an hour from 0 to 23")] = 4
    idle_minutes: Size | None = None


class Resets(Block):
    """In `session`."""

    idle_minutes: Size | None = None
    reset: Reset | None = None
    reset_by_type: Mapping[str, Reset] = field(default_factory=dict)
    reset_by_channel: Mapping[str, Reset] = field(default_factory=dict)


class Flush(Block):
    enabled: bool = True
    soft_threshold_tokens: Size = 4_000
    prompt: str | None = None


class Compaction(Block):
    reserve_tokens_floor: Size = 20_000


class ActiveHours(Block):
    start: ClockTime = "00:00"
    end: ClockTime = "24:00"
    timezone: str = "user"


class Heartbeat(Block):
    agent_id: str | None = None
    every: Duration = "30m"
    active_hours: ActiveHours | None = None
    prompt: str | None = None
    target: str = "owner"
    to: str | None = None
    account_id: str = "default"


class Cron(Block):
    enabled: bool = True
    store: str | None = None


class ChatCommands(Block):
    """In `commands`."""

    text: bool = True
    allow_from: Mapping[str, Names] | None = None
