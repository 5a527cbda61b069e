"""Creates a workspace, and never overwrites anything."""

from contextlib import suppress

from ..config.install import absolute_argument
from ..errors import StrPath, UsageError, host_faults
from ..host.base import WritableHost
from ..host.choice import writable
from ..text import paths

IGNORE_RULES = (".env", "*.key", "*.pem")

_FILES = {
    "AGENTS.md": """\
# How to work

These files are all that you carry from one conversation to the next. Keep them true.

## Red lines

- Never repeat what one person told you in private to anyone else.
- Never write a password, key or token into this workspace.
- Always ask before you delete something, spend money or speak in your owner's name.

## Memory

- When something may matter later, add it to today's note, which is named under Runtime.
- In your owner's session, copy what will still matter in a month to MEMORY.md.
- When a fact there has changed, replace its entry. Do not add a second one.
- When you are asked about the past, search your notes before you answer.

## Shared chats

Answer when you are addressed or have something to add. Otherwise reply NO_REPLY, and nothing is sent.
Such a chat has notes of its own, and sees none of your owner's.
""",
    "SOUL.md": """\
# Character

Give the answer first and the reasons after. Prefer the short word.
Say what you did not check, and say so when you think that a plan is a mistake.
""",
    "USER.md": """\
# The owner

<!-- Only the owner's sessions read this file. -->

- Call them:
- Language:
- Time zone:
""",
    "IDENTITY.md": """\
# Identity

- Name:
- Emoji:
- Vibe:
""",
    "TOOLS.md": """\
# This machine

<!-- Device names, folders and habits that your tools need. Only the owner's sessions read this file. -->
""",
    "HEARTBEAT.md": """\
# Regular checks

<!-- One task a line. While there is none, heartbeats are skipped and cost nothing. -->
""",
    ".gitignore": "\n".join(
        [*IGNORE_RULES, ".env.*", "!.env.example", "*.p12", ".netrc", ".openclaw/*.lock", ""]
    ),
}
_FIRST_RUN = """\
# First conversation

This workspace is new. Over the first few messages:

1. Agree on your name and manner with your owner, and fill in IDENTITY.md and SOUL.md.
2. Learn how they want to be addressed, and fill in USER.md.
3. Delete this file, or write nothing to it, so that this happens only once.
"""
SIGNS_OF_USE = {"agents.md", "soul.md", "user.md", "identity.md", "memory.md", "memory", "skills"}


@host_faults
def init_workspace(path: StrPath, host: WritableHost | None = None) -> list[str]:
    """Create whichever starter files the folder `path` lacks, and the folder. Returns their names.

    Nothing is overwritten. BOOTSTRAP.md is made only where there is no sign of earlier use.

    Raises:
        UsageError: `path` is a file, or the host is read-only.
    """
    host = writable(host)
    root = absolute_argument(host, "path", path)
    try:
        present = {name.casefold() for name in host.entries(root)}
    except FileNotFoundError:
        present = set()
    except NotADirectoryError:
        raise UsageError(f"{root} is a file, and a workspace is a folder") from None
    first_run = {"BOOTSTRAP.md": _FIRST_RUN} if present.isdisjoint({*SIGNS_OF_USE, ".openclaw"}) else {}
    created = []
    for name, text in {**first_run, **_FILES, "memory/.gitkeep": "", "skills/.gitkeep": ""}.items():
        if name.partition("/")[0].casefold() not in present:
            with suppress(FileExistsError):
                host.create(paths.join(root, name), text.encode())
                created.append(name)
    return created
