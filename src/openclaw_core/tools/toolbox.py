"""Which tools a session gets."""

from collections.abc import Callable
from typing import Any

from ..config.visit import Visit
from ..prompt.frame import TOOL_ADVICE
from ..session import Session
from .context_tools import ContextTools
from .file_tools import FileTools
from .memory_tools import MemoryTools
from .tool import Result, Tool


def session_tools(
    memory: MemoryTools,
    context: ContextTools,
    files: FileTools | None,
    visit: Visit,
    session: Session | str,
    *,
    write: bool,
    skills: bool,
) -> list[Tool]:
    audience = visit.access.audience
    may_write = write and bool(audience.note_folders)
    is_keeper = write and audience.long_term and audience.notes and not audience.chat_folder
    offered: list[tuple[Callable[..., Result], bool]] = [
        (memory.memory_search, audience.has_memory),
        (memory.memory_get, audience.has_memory),
        (memory.memory_append, may_write),
        (memory.memory_replace, may_write),
        (memory.memory_undo, may_write),
        (memory.memory_list, audience.has_memory),
        (memory.memory_review, is_keeper),
        (memory.memory_archive, is_keeper),
        (context.context_read, True),
        (context.skill_search, skills),
        (context.skill_read, skills),
    ]
    if files:
        may_write = write and (visit.session.is_owners or bool(audience.chat_folder))
        offered += [(files.read, True), (files.ls, True), (files.write, may_write), (files.edit, may_write)]
    return [Tool(function, session=session) for function, allowed in offered if allowed]


def describe_tools() -> list[tuple[str, str, dict[str, Any]]]:
    """The name, description and schema of every tool, for no session in particular."""
    functions = vars(MemoryTools) | vars(ContextTools)
    tools = (Tool(functions[name]) for name in TOOL_ADVICE if name in functions)
    return [(tool.name, tool.description, tool.schema) for tool in tools]
