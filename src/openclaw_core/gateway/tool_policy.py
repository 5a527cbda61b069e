"""Which of the caller's tools a session may be offered. Every layer can only narrow, and deny wins."""

from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from typing import TypeVar

from ..config.agents import find_agent, roster
from ..config.model import Config
from ..prompt.frame import tool_name
from ..session import Session
from .channels import Layer, every_block, group_layers
from .message import Message
from .sandbox import sandbox_for
from .schema import ToolRules, block_at, read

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
    blocks = [block_at(config, parent, "tools") for parent in (config.data, roster(config).get(settings.id))]
    general = [read(ToolRules, config, "tools", block) for block in blocks]
    narrowing = _narrowing(
        config, blocks, session, message, provider, bool(sandbox_for(config, session, agent))
    )
    others = [read(ToolRules, config, "tools", block) for block in narrowing if block]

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


def _narrowing(
    config: Config,
    blocks: list[Layer | None],
    session: Session,
    message: Message | None,
    provider: str | None,
    sandboxed: bool,
) -> Iterator[object]:
    """The further rules that apply. Where we cannot tell whose they are, as by sender, all of them do."""
    providers = (provider.lower(), provider.lower().partition("/")[0]) if provider else ()
    for block in blocks:
        by_provider = block_at(config, block, "byProvider") or {}
        yield from (rules for name, rules in by_provider.items() if name.lower() in providers)
        yield from (block_at(config, block, "toolsBySender") or {}).values()
        if sandboxed:
            yield block_at(config, block, "sandbox", "tools")
        if session.kind == "subagent":
            yield block_at(config, block, "subagents", "tools")
    if session.kind == "group":
        for group in group_layers(config, message)[0] if message else every_block(config.get("channels")):
            yield group.get("tools")
            yield from (block_at(config, group, "toolsBySender") or {}).values()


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
