"""OpenClaw's names for tools and sets of them, and what it keeps from a session unless told otherwise."""

import re
from collections.abc import Iterable

from ...config.dialects import DIALECTS

_OUR_FILE_READERS = ("context_read", "skill_search", "skill_read")
# A rule that was written against one of the older tools holds against those that do the like.
_ALSO_DENIED_BY = {
    "memory_list": ("memory_search", "memory_get"),
    "memory_replace": ("memory_search", "memory_get", "memory_append"),
    "memory_undo": ("memory_get", "memory_append", "memory_replace"),
    "memory_review": ("memory_search", "memory_get", "memory_append"),
    "memory_archive": ("memory_append",),
}
_GROUPS = {
    "fs": f"read write edit apply_patch ls {' '.join(_OUR_FILE_READERS)}",
    "runtime": "exec process code_execution secrets",
    "web": "web_search web_fetch x_search",
    "memory": f"memory_search memory_get memory_append {' '.join(_ALSO_DENIED_BY)}",
    "sessions": """sessions sessions_list sessions_history sessions_send sessions_spawn sessions_yield
        sessions_search subagents session_status conversations_list conversations_send conversations_turn
        github_identity_status github_publish agents_wait suggest_task dismiss_task""",
    "ui": "browser canvas screen theme dashboard terminal portal show_widget",
    "messaging": "message",
    "automation": "automations gateway heartbeat_respond plugins openclaw",
    "nodes": "nodes computer mobile_ui",
    "agents": "agents_list get_goal create_goal update_goal progress_card ask_user skill_workshop",
    "media": "view_image image_generate tts music_generate video_generate pdf",
}
_MEMBERS = {f"group:{group}": frozenset(names.split()) for group, names in _GROUPS.items()}
_BUILT_IN = frozenset().union(*_MEMBERS.values())
_MEMBERS["group:openclaw"] = _BUILT_IN - _MEMBERS["group:fs"] - {"exec", "process", "canvas"}
_ADDED_TOOLS = ("group:plugins", "bundle-mcp")
_ALIASES = {"bash": "exec", "apply-patch": "apply_patch", "cron": "automations"}

# fmt: off
PROFILES = {
    "minimal": ("session_status", "memory_search", "memory_get", "memory_list", *_OUR_FILE_READERS),
    "messaging": ("message", "session_status", "sessions_list", "sessions_history", "sessions_send"),
    "coding": (
        "group:fs", "group:runtime", "group:memory", "group:sessions", "automations", "view_image",
        "image_generate",
    ),
    "full": ("*",),
}
OWNER_ONLY = (
    "automations", "gateway", "plugins", "openclaw", "sessions", "screen", "terminal", "portal",
    "conversations_*", "group:nodes",
)
NOT_FOR_SUBAGENTS = (
    "automations", "gateway", "openclaw", "agents_list", "session_status", "progress_card", "message",
    "conversations_*", "subagents", "sessions_send", "sessions_list", "sessions_history", "sessions_search",
    "sessions_spawn",
)
SANDBOX_ALLOWS = (
    "group:fs", "exec", "process", "view_image", "session_status", "subagents", "sessions_list",
    "sessions_history", "sessions_search", "sessions_send", "sessions_spawn", "sessions_yield",
)
SANDBOX_DENIES = ("automations", "gateway", "browser", "canvas", "nodes", "computer", "mobile_ui", *DIALECTS)
# fmt: on


def allows(patterns: Iterable[str], name: str) -> bool:
    name = _canonical(name)
    stand_ins = {
        "apply_patch": ["write"],  # Whoever may write files may patch them.
        "image": ["view_image"],  # Its name in OpenClaw 2026.3.22.
    }.get(name, [])
    return any(_matches(_canonical(pattern), each) for pattern in patterns for each in (name, *stand_ins))


def denies(patterns: Iterable[str], name: str) -> bool:
    """Under any of the tool's names. A group that we do not know may hold any tool."""
    names = {_canonical(name), *_ALSO_DENIED_BY.get(name, ())}
    names |= {alias for alias, meaning in _ALIASES.items() if meaning in names}
    if names & {"image", "view_image"}:
        names = {"image", "view_image"}
    for pattern in map(_canonical, patterns):
        if pattern in _ADDED_TOOLS:
            if names.isdisjoint(_BUILT_IN):
                return True
        elif (pattern.startswith("group:") and pattern not in _MEMBERS) or any(
            _matches(pattern, each) for each in names
        ):
            return True
    return False


def _canonical(name: str) -> str:
    name = name.strip().lower()
    return _ALIASES.get(name, name)


def _matches(pattern: str, name: str) -> bool:
    if "*" in pattern:
        return re.fullmatch(".*".join(map(re.escape, pattern.split("*"))), name) is not None
    return name in _MEMBERS.get(pattern, (pattern,))
