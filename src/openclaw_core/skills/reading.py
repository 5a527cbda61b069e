"""Reads a skill's body, or a file beside it, on demand."""

from ..errors import AccessDenied, OpenClawError, UsageError
from ..files.audience import is_kept_back, is_key_file
from ..files.decoding import unreadable
from ..files.tree import FileTree
from ..skills.header import read_header
from ..skills.skill import Skill
from ..text import paths


def read_skill(tree: FileTree, skill: Skill, file: str | None) -> str:
    """The body with `{baseDir}` filled in or, given `file`, that file from the skill's folder."""
    resolve, folder = tree.reader.resolve, paths.parent(skill.path)
    path = paths.join(folder, file.replace("\\", "/")) if file else skill.path
    is_body = not file or resolve(path) == resolve(skill.path)
    if file and not is_body and (paths.is_absolute(file) or not is_skills_own(tree, folder, resolve(path))):
        raise AccessDenied(f"{file!r} is not one of the files of skill {skill.name!r}")
    try:
        text, _ = tree.text(path)
    except FileNotFoundError:
        raise UsageError(f"skill {skill.name!r} has no file {file or paths.basename(path)!r}") from None
    except OSError as error:
        raise OpenClawError(f"{path}: {unreadable(path, error).message}") from None
    return read_header(text).body.strip().replace("{baseDir}", folder) if is_body else text


def is_skills_own(tree: FileTree, folder: str, real: str) -> bool:
    """Whether `real` lies in a skill's folder, and is a file for the session to read."""
    folder = tree.reader.resolve(folder)
    name = paths.relative(real, folder)
    holds_workspace = paths.relative(tree.top.real, folder) is not None
    if name is None or holds_workspace or is_key_file(real) or tree.private_names(real):
        return False
    return not is_kept_back(name) and tree.audience.may_see(f"skills/{name}")
