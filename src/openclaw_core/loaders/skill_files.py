"""Reads a skill's body, or a file beside it, on demand."""

from .. import paths
from ..errors import AccessDenied, OpenClawError, UsageError
from ..skills.header import read_header
from ..skills.skill import Skill
from .reader import MAX_MARKDOWN_BYTES, decode, unreadable
from .territory import KEY_FILE, Territory


def read_skill(territory: Territory, skill: Skill, file: str | None) -> str:
    """The body with `{baseDir}` filled in or, given `file`, that file from the skill's folder."""
    host, folder = territory.reader.host, paths.parent(skill.path)
    path = paths.join(folder, file.replace("\\", "/")) if file else skill.path
    real = host.resolve(path)
    is_body = not file or real == host.resolve(skill.path)
    if file and not is_body:
        real_folder = host.resolve(folder)
        inside = paths.relative(real, real_folder)
        if (
            inside is None
            or paths.is_absolute(file)
            or any(part.startswith(".") for part in inside.split("/"))
            or KEY_FILE.search(real)
            or territory.private_names(real)
            or paths.relative(territory.top.real, real_folder)
            is not None  # It would open the whole workspace.
        ):
            raise AccessDenied(f"{file!r} is not one of the files of skill {skill.name!r}")
    try:
        text, _ = decode(path, host.read(path, MAX_MARKDOWN_BYTES))
    except FileNotFoundError:
        raise UsageError(f"skill {skill.name!r} has no file {file or paths.basename(path)!r}") from None
    except OSError as error:
        raise OpenClawError(f"{path}: {unreadable(path, error).message}") from None
    if is_body:
        return read_header(text).body.strip().replace("{baseDir}", folder)
    return text
