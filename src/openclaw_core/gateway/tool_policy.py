"""Which of the caller's tools a session may be offered. Every layer can only narrow, and deny wins."""

from collections.abc import Iterable
from fnmatch import fnmatchcase
from typing import TypeVar

from ..config.agents import find_agent
from ..config.model import Config, dig
from ..prompt.frame import tool_name
from ..session import Session
from .admission import group_rules
from .message import Message
from .sandbox import sandbox_for
from .schema import ToolRules, read

T = TypeVar("T")

_GROUPS = {
    "fs": "read write edit apply_patch ls context_read skill_search skill_read",
    "runtime": "exec process code_execution secrets",
    "web": "web_search web_fetch x_search",
    "memory": "memory_search memory_get memory_append",
    "sessions": """sessions sessions_list sessions_history sessions_send sessions_spawn sessions_yield
        sessions_search subagents session_status conversations_list conversations_send conversations_turn
        github_identity_status github_publish agents_wait suggest_task dismiss_task""",
    "ui": "browser canvas screen theme dashboard terminal portal show_widget",
    "messaging": "message",
    "automation": "cron gateway heartbeat_respond plugins openclaw",
    "nodes": "nodes computer mobile_ui",
    "agents": "agents_list get_goal create_goal update_goal progress_card ask_user skill_workshop",
    "media": "image image_generate tts music_generate video_generate pdf",
}
_MEMBERS = {f"group:{group}": frozenset(names.split()) for group, names in _GROUPS.items()}
_MEMBERS["group:openclaw"] = (
    frozenset().union(*_MEMBERS.values()) - _MEMBERS["group:fs"] - {"exec", "process"}
)
_PROFILES = {
    "minimal": ("session_status",),
    "messaging": ("message", "session_status", "sessions_list", "sessions_history", "sessions_send"),
    "coding": (
        "group:fs",
        "group:runtime",
        "group:memory",
        "group:sessions",
        "cron",
        "image",
        "image_generate",
    ),
    "full": ("*",),
}
_ALIASES = {"bash": "exec", "apply-patch": "apply_patch", "automations": "cron", "view_image": "image"}


def allowed_tools(
    config: Config,
    session: Session,
    tools: Iterable[T],
    *,
    message: Message | None = None,
    provider: str | None = None,
    agent: str | None = None,
) -> list[T]:
    """The tools that pass. `message` adds its group's rules, and `provider` those in `byProvider`."""
    settings = find_agent(config, agent or session.agent)
    shared, own = config.get("tools"), settings.own("tools")

    def rules(block: object) -> ToolRules:
        return read(ToolRules, config, "tools", block)

    general = [rules(shared), rules(own)]
    names = dict.fromkeys([provider.partition("/")[0], provider]) if provider else ()
    others = [rules(dig(block, "byProvider", name)) for block in (shared, own) for name in names]
    if sandbox_for(config, session, agent):
        others += [rules(dig(block, "sandbox", "tools")) for block in (shared, own)]
    if session.kind == "subagent":
        others += [rules(dig(block, "subagents", "tools")) for block in (shared, own)]
    if message and message.group is not None and (in_group := group_rules(config, message)[0].tools):
        others.append(in_group)

    profile = _PROFILES[general[1].profile or general[0].profile or "full"]
    allowlists = [(*profile, *general[0].also_allow, *general[1].also_allow)]
    allowlists += [(*_PROFILES[layer.profile], *layer.also_allow) for layer in others if layer.profile]
    allowlists += [(*layer.allow, *layer.also_allow) for layer in general + others if layer.allow]
    denied = [pattern for layer in general + others for pattern in layer.deny]

    def passes(name: str) -> bool:
        # Whoever may write files may patch them.
        stand_ins = [name, "write"] if _canonical(name) == "apply_patch" else [name]
        allowed = all(any(_matches(each, patterns) for each in stand_ins) for patterns in allowlists)
        return allowed and not _matches(name, denied)

    return [tool for tool in tools if passes(tool_name(tool))]


def _canonical(name: str) -> str:
    name = name.strip().lower()
    return _ALIASES.get(name, name)


def _matches(name: str, patterns: Iterable[str]) -> bool:
    spellings = {name.strip().lower(), _canonical(name)}
    return any(
        pattern in spellings
        or not spellings.isdisjoint(_MEMBERS.get(pattern, ()))
        or ("*" in pattern and any(fnmatchcase(spelling, pattern) for spelling in spellings))
        for pattern in map(_canonical, patterns)
    )
