"""Where OpenClaw keeps things on a machine."""

import re

from ..errors import StrPath, UsageError, WorkspaceNotFound, as_path
from ..files.reader import Reader
from ..host.base import Host
from ..text import paths

OLD_WORKSPACE = "~/clawd"
_STATE_NAMES = (".openclaw", ".clawdbot", ".moldbot", ".moltbot")
_CONFIG_NAMES = ("openclaw.json", "clawdbot.json", "moldbot.json", "moltbot.json")


def home(reader: Reader) -> str | None:
    system = reader.getenv("HOME") or reader.getenv("USERPROFILE")
    chosen = reader.getenv("OPENCLAW_HOME") or system
    if chosen and system and chosen.startswith("~"):
        chosen = system + chosen[1:]
    return reader.resolve(chosen.strip()) if chosen else None


def absolute(reader: Reader, path: str, folder: str | None = None) -> str:
    """`path` with `~` expanded, taken from `folder` or else from the current one. Links in it stay."""
    if "://" in path:
        return reader.resolve(path)  # A URL, which only its host can read.
    if reader.host.platform == "win32":
        path = path.replace("\\", "/")
    if path == "~" or path.startswith("~/"):
        base = home(reader)
        if base is None:
            raise WorkspaceNotFound(
                f"cannot expand {path}: none of OPENCLAW_HOME, HOME and USERPROFILE is set"
            )
        path = paths.join(base, path[2:])
    elif not paths.is_absolute(path):
        path = paths.join(folder or reader.host.resolve("."), path)
    if ".." in path.split("/"):
        return reader.resolve(path)
    path = re.sub(r"(?<!^)/\.?(?=/|$)", "", path) if len(path) > 1 else path
    return path + "/" if path[1:] == ":" else "/" if path == "/." else path


def absolute_argument(host: Host, name: str, path: StrPath) -> str:
    return absolute(Reader(host), as_path(name, path))


def profile_name(profile: str | None) -> str | None:
    """The profile as it appears in folder names; None for the default one."""
    if not profile or profile.strip().lower() == "default":
        return None
    if not re.fullmatch(r"[\w-]+", profile.strip()):
        raise UsageError(f"a profile's name has only letters, digits, `_` and `-`, unlike {profile!r}")
    return profile.strip()


def locate_install(reader: Reader, profile: str | None) -> tuple[str, str | None]:
    """The state folder, and the config file if there is one."""
    if chosen := reader.getenv("OPENCLAW_STATE_DIR"):
        folders = [absolute(reader, chosen.strip())]
    elif name := profile_name(profile):
        folders = [absolute(reader, f"~/.openclaw-{name}")]
    elif home(reader) is None and (config := reader.getenv("OPENCLAW_CONFIG_PATH")):
        folders = [paths.parent(absolute(reader, config.strip()))]
    else:
        folders = [absolute(reader, f"~/{name}") for name in _STATE_NAMES]
    state = next(filter(reader.exists, folders), folders[0])
    if chosen := reader.getenv("OPENCLAW_CONFIG_PATH"):
        return state, absolute(reader, chosen.strip())
    candidates = (paths.join(folder, name) for folder in folders for name in _CONFIG_NAMES)
    return state, next(filter(reader.exists, candidates), None)


def is_default_state(reader: Reader, state_dir: str) -> bool:
    base = home(reader)
    real = reader.resolve(state_dir)
    return base is not None and any(real == reader.resolve(paths.join(base, name)) for name in _STATE_NAMES)
