"""Whether a command may run. It looks at an argument list, and parses no shell."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, get_args

import regex

from ...config.agents import Agent, find_agent
from ...config.model import Config
from ...config.schema.block import validate
from ...config.schema.running import AgentApprovals, Approvals, Ask, ExecRules, Security
from ...config.unknown_keys import unknown_restriction
from ...errors import StrPath, UsageError, as_path, expect
from ...session import Session, agent_id
from ...text import paths
from .decision import Decision
from .destructive import harm_of

_DRIVE = re.compile(r"[A-Za-z]:[/\\]")
_MODES: dict[str | None, tuple[Security | None, Ask | None]] = {
    None: (None, None),
    "deny": ("deny", "off"),
    "allowlist": ("allowlist", "off"),
    "ask": ("allowlist", "on-miss"),
    "auto": ("allowlist", "on-miss"),
    "full": ("full", "off"),
}
_INLINE_CODE = re.compile(r"-[A-Za-z]*[cepr]|-E|--(?:eval|print|command)(?:=.*)?")


@dataclass(frozen=True, slots=True)
class ExecApprovals:
    """What `openclaw approvals` keeps, and the folder that `~` stands for in it.

    `older` is the content of an exec-approvals.json that lies beside the database; a command must pass
    both. With a `fault`, which says why they could not be read, nothing may run.
    """

    data: Mapping[str, Any] = field(default_factory=dict, repr=False)
    home: str | None = None
    older: Mapping[str, Any] | None = field(default=None, repr=False)
    fault: str | None = None


def check_exec(
    config: Config,
    session: Session,
    argv: Sequence[str],
    approvals: ExecApprovals | None = None,
    *,
    program: StrPath | None = None,
) -> Decision:
    """`allow`, `ask` or `deny`. `program` is the absolute path that `argv[0]` resolves to, for path patterns.

    Of the config and the approvals, the stricter wins. If neither says, the unlisted is asked about.
    What the owner may run unasked, anyone else's session must ask for, and so must a plainly destructive
    command. An install's config needs its `approvals`, from `read_exec_approvals`.
    """
    expect("config", config, Config)
    expect("session", session, Session)
    expect("approvals", approvals, ExecApprovals | None)
    if not isinstance(argv, list | tuple) or not argv or not all(isinstance(each, str) for each in argv):
        raise UsageError("argv is a non-empty list of strings, not a shell command")
    if approvals is None and config.state_dir is not None:
        raise UsageError("this install may have approvals that deny; pass read_exec_approvals(config)")
    approvals, agent = approvals or ExecApprovals(), find_agent(config, session.agent)
    if approvals.fault:
        return Decision("deny", f"the approvals cannot be read: {approvals.fault}")
    command = _Command(argv, None if program is None else as_path("program", program), approvals.home)
    documents = (approvals.data, *([] if approvals.older is None else [approvals.older]))
    decisions = [
        _decide(agent, validate(Approvals, each, "the exec approvals"), command) for each in documents
    ]
    decision = min(decisions, key=lambda each: ("deny", "ask", "allow").index(each.verdict))
    if decision and (harm := harm_of(argv)):
        return Decision("ask", f"the command may {harm}")
    if decision and not session.is_owners:
        return Decision("ask", f"the command comes from a {session.kind} session, which is not the owner's")
    return decision


class _Command(NamedTuple):
    argv: Sequence[str]
    program: str | None
    home: str | None


def _decide(agent: Agent, approvals: Approvals, command: _Command) -> Decision:
    # `default` is an older name of the main agent.
    names = (agent.id, *(["default"] if agent.id == "main" else []))
    own = [rules for name, rules in approvals.agents.items() if name != "*" and agent_id(name) in names]
    stored = [approvals.defaults, approvals.agents.get("*", AgentApprovals()), *own]
    configured = [agent.config.block(ExecRules, "tools", "exec"), agent.tools(ExecRules, "exec")]
    if key := unknown_restriction(*configured, *stored):
        return Decision("deny", f"the key {key!r} may restrict commands, and is not understood")
    securities, asks = zip(_effective(configured), _effective(stored), strict=True)
    security, ask = _strictest(Security, *securities) or "allowlist", _strictest(Ask, *asks) or "on-miss"

    if security == "deny":
        return Decision("deny", "running commands is switched off")
    if ask == "always":
        return Decision("ask", "every command needs approval")
    program, *arguments = command.argv
    if any(rules.strict_inline_eval for rules in configured) and any(map(_INLINE_CODE.fullmatch, arguments)):
        return Decision("deny" if ask == "off" else "ask", "the command may hold inline code")
    if security == "full":
        return Decision("allow", "security is full")
    for entry in (entry for layer in stored for entry in layer.allowlist):
        if _names_program(entry.pattern, program, command.program, command.home) and _covers(
            entry.arg_pattern, arguments
        ):
            return Decision("allow", f"the allowlist has {entry.pattern}")
    return Decision("deny" if ask == "off" else "ask", "the command is not in the allowlist")


def _strictest[Level](levels: object, *given: Level | None) -> Level | None:
    """`levels` is a Literal that lists the strictest first."""
    return next((level for level in get_args(levels) if level in given), None)


def _effective(layers: Sequence[ExecRules]) -> tuple[Security | None, Ask | None]:
    security, ask = _MODES[None]
    for layer in layers:
        security = _strictest(Security, layer.security, _MODES[layer.mode][0]) or security
        ask = _strictest(Ask, layer.ask, _MODES[layer.mode][1]) or ask
    return security, ask


def _names_program(pattern: str, command: str, program: str | None, home: str | None) -> bool:
    pattern = pattern.strip().replace("\\", "/")
    if "/" not in pattern:  # A bare name vouches only for what PATH finds, so not for ./name.
        return set(command).isdisjoint("/\\:") and _glob(pattern, command)
    if home and pattern.startswith("~/"):
        pattern = paths.join(home, pattern[2:])
    path = program or command
    if _DRIVE.match(path):  # Elsewhere a backslash is part of a name.
        path = path.replace("\\", "/")
    elif not path.startswith("/"):
        return False
    return ".." not in re.split(r"[/\\]", path) and _glob(pattern, path)


def _glob(pattern: str, text: str) -> bool:
    wildcards = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}
    pieces = re.split(r"(\*\*/|\*\*|\*|\?)", pattern)
    return _search(
        "".join([r"\A", *(wildcards.get(piece) or re.escape(piece) for piece in pieces), r"\Z"]), text
    )


def _covers(pattern: str | None, arguments: Sequence[str]) -> bool:
    if pattern is None:
        return True
    joined = " ".join(arguments)
    # Here `$` also matches before a last line end. A digest is bound to a folder that we are not told.
    return joined.isprintable() and not pattern.startswith("sha256:") and _search(pattern, joined)


def _search(pattern: str, text: str) -> bool:
    try:
        return regex.search(pattern, text, timeout=0.2) is not None
    except regex.error, TimeoutError:
        return False
