"""The closing sections, which say what the model has and where it is. They hold no time of day."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date

from ..errors import UsageError
from ..session import Kind
from ..text.plain import one_line

_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_SESSIONS: dict[Kind, str] = {
    "main": "a private conversation with your owner",
    "heartbeat": "a scheduled check-in; if nothing needs attention, reply HEARTBEAT_OK",
    "direct": "a private chat with someone who may not be your owner",
    "group": "a shared chat that several people can read; if a message needs no answer, reply NO_REPLY",
    "subagent": "one task handed over by another session",
    "cron": "a scheduled job",
    "boot": "the gateway has just started",
}
TOOL_ADVICE = {
    "memory_search": "search before you answer about earlier work, decisions, people or dates",
    "memory_get": "read the lines around a search result",
    "memory_list": "see which notes there are",
    "memory_append": "write down what should outlast this conversation",
    "memory_replace": "correct an entry that is no longer true",
    "memory_undo": "take that back",
    "memory_review": "distil recent notes, at a check-in",
    "memory_archive": "make room in MEMORY.md",
    "context_read": "read the lines that a shortened file above leaves out",
    "skill_search": "find a skill that the list above has no room to describe",
    "skill_read": "read a skill before you use it",
}


def tool_name(tool: object) -> str:
    """The name of a tool given as a name, a function, a provider's schema or a framework's object."""
    if isinstance(tool, Mapping):
        inner = tool.get("function")
        name = tool.get("name") or (isinstance(inner, Mapping) and inner.get("name"))
    else:
        name = (
            tool if isinstance(tool, str) else getattr(tool, "name", None) or getattr(tool, "__name__", None)
        )
    if not isinstance(name, str):
        raise UsageError(f"cannot tell the name of a tool given as {type(tool).__name__}")
    return name


def tool_names(tools: Iterable[object]) -> tuple[str, ...]:
    """Sorted, so that a set of tools gives the same prompt in every process."""
    return tuple(sorted(set(map(tool_name, tools))))


def tools_text(names: Sequence[str]) -> str:
    return "\n".join(
        f"- {name}: {TOOL_ADVICE[name]}" if name in TOOL_ADVICE else f"- {one_line(name)}" for name in names
    )


def runtime_text(
    today: date, zone: str, workspace: str, kind: Kind, note: str | None, sandbox: str | None
) -> str:
    facts = {
        "Date": f"{_WEEKDAYS[today.weekday()]} {today}",
        "Time zone": zone,
        "Workspace": workspace,
        "Session": f"{kind} ({_SESSIONS[kind]})",
        "Today's note": note,
        "Sandbox": sandbox,
    }
    return "\n".join(f"- {label}: {one_line(value)}" for label, value in facts.items() if value)


def tool_schemas(tools: Iterable[object]) -> str:
    """About what a provider is sent of these tools. Of one given by name alone, we know no more."""
    import json

    def described(tool: object) -> object:
        fields = ("description", "schema", "params_json_schema", "__doc__")
        if isinstance(tool, str | Mapping):
            return tool
        found = [getattr(tool, name, None) for name in (fields[:-1] if hasattr(tool, "name") else fields)]
        return [tool_name(tool), *(each for each in found if isinstance(each, str | dict))]

    return json.dumps([described(tool) for tool in tools], ensure_ascii=False, default=str)
