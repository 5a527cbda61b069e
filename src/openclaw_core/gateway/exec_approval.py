"""Whether a command may run. It looks at an argument list, and parses no shell."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar, get_args

import regex

from .. import paths
from ..config.agents import find_agent
from ..config.model import Config
from ..errors import UsageError
from ..session import agent_id
from .decision import Decision
from .schema import AgentApprovals, Allowance, Ask, ExecRules, Security, block_at, read

Level = TypeVar("Level")

_DRIVE = re.compile(r"[A-Za-z]:[/\\]")
_MODES: dict[str | None, tuple[Security | None, Ask | None]] = {
    None: (None, None),
    "deny": ("deny", "off"),
    "allowlist": ("allowlist", "off"),
    "ask": ("allowlist", "on-miss"),
    "auto": ("allowlist", "on-miss"),
    "full": ("full", "off"),
}


@dataclass(frozen=True, slots=True)
class ExecApprovals:
    """The content of exec-approvals.json, and the folder that `~` stands for in it."""

    data: Mapping[str, Any] = field(default_factory=dict, repr=False)
    home: str | None = None


def check_exec(
    config: Config,
    argv: Sequence[str],
    approvals: ExecApprovals | None = None,
    *,
    program: str | None = None,
    agent: str | None = None,
) -> Decision:
    """`allow`, `ask` or `deny`. `program` is the absolute path that `argv[0]` resolves to, for path patterns.

    Of the config and the approvals file, the stricter wins. If neither says, the unlisted is asked about.
    """
    if isinstance(argv, str) or not argv or not all(isinstance(each, str) for each in argv):
        raise UsageError("argv is a non-empty list of strings, not a shell command")
    settings, approvals = find_agent(config, agent), approvals or ExecApprovals()
    agents = block_at(config, approvals.data, "agents") or {}
    own = [rules for name, rules in agents.items() if name != "*" and agent_id(name) == settings.id]
    layers = [approvals.data.get("defaults"), agents.get("*"), *own]
    on_file = [read(AgentApprovals, config, "exec-approvals.json", layer) for layer in layers]
    in_config = [
        read(ExecRules, config, "tools.exec", block)
        for block in (config.at("tools", "exec"), settings.own("tools", "exec"))
    ]
    securities, asks = zip(_effective(in_config), _effective(on_file), strict=True)
    security, ask = _strictest(Security, *securities) or "allowlist", _strictest(Ask, *asks) or "on-miss"

    if security == "deny":
        return Decision("deny", "running commands is switched off")
    if ask == "always":
        return Decision("ask", "every command needs approval")
    if security == "full":
        return Decision("allow", "security is full")
    for entry in (entry for layer in on_file for entry in layer.allowlist):
        allowance = Allowance(pattern=entry) if isinstance(entry, str) else entry
        if _names_program(allowance.pattern, argv[0], program, approvals.home) and _covers(
            allowance.arg_pattern, argv[1:]
        ):
            return Decision("allow", f"the allowlist has {allowance.pattern}")
    return Decision("deny" if ask == "off" else "ask", "the command is not in the allowlist")


def _strictest(levels: object, *given: Level | None) -> Level | None:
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
    except (regex.error, TimeoutError):
        return False
