"""Whether BOOTSTRAP.md has had its day. Sent later, it tells an agent that it has no memory yet."""

from datetime import date

from ..config.model import Config, dig
from ..config.openclaw_state import is_set_up, state_unreadable
from ..diagnostics import Diagnostic, diagnose
from ..files.decoding import MAX_MARKDOWN_BYTES, decode, unreadable
from ..files.tree import FileTree
from ..memory.notes import has_earlier_notes
from ..text import paths, relaxed_json

_STATE_FILES = (".openclaw/workspace-state.json", "openclaw-workspace-state.json")


def why_withheld(tree: FileTree, config: Config, path: str, today: date) -> Diagnostic | None:
    """What stands against sending the BOOTSTRAP.md at `path`, if anything does."""
    if has_earlier_notes(tree, today):
        return stale_bootstrap(path)
    for name in _STATE_FILES:
        state_path = paths.join(tree.top.path, name)
        try:
            state = relaxed_json.loads(tree.reader.load(state_path, MAX_MARKDOWN_BYTES, decode)[0])
        except FileNotFoundError, NotADirectoryError, relaxed_json.JsonSyntaxError:
            continue
        except OSError as error:
            return unreadable(state_path, error)
        if dig(state, "setupCompletedAt") or dig(state, "onboardingCompletedAt"):
            return stale_bootstrap(path)
    try:
        return stale_bootstrap(path) if is_set_up(tree.reader, config, tree.top.path) else None
    except OSError as error:
        return state_unreadable(error, "BOOTSTRAP.md is withheld")


def stale_bootstrap(path: str) -> Diagnostic:
    message = "first-run instructions are still here, though the workspace is in use"
    return diagnose("stale-bootstrap", path, message, "`doctor --fix` retires it, and keeps a copy")
