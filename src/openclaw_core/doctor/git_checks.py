"""What git has, or would take, that it should not."""

from collections.abc import Iterator

from ..diagnostics import Diagnostic, diagnose
from ..files.audience import is_key_file
from ..files.decoding import unreadable
from ..text import paths
from .inventory import is_fixture
from .repository import Repository
from .subject import Subject


def check(subject: Subject) -> Iterator[Diagnostic]:
    reader, settings, _, files, repository = subject
    if repository.top is None:
        fix = "run `git init` there, and push to a private remote"
        yield diagnose("no-git", settings.root, "the workspace has no git backup", fix)
    if missing := repository.missing_rules(files):
        fix = "add these rules, as `doctor --fix` does; git reads the file only as UTF-8"
        yield diagnose("not-ignored", ".gitignore", f"git would commit {', '.join(missing)}", fix)
    keys = [name for name in files if is_key_file(name) and not is_fixture(name)]
    if keys and repository.index.fault:
        yield unreadable(f"{repository.top}/.git", repository.index.fault)
    for name in keys:
        if repository.tracks(name):
            fix = "run `git rm --cached` on it, and revoke what it held"
            yield diagnose("not-ignored", name, "git tracks this key file", fix)
        elif not missing and not repository.ignores(name):
            fix = "add it to .gitignore, below any `!` rule that lets it in"
            yield diagnose("not-ignored", name, "git would commit this key file", fix)
    if state := settings.config.state_dir:
        around = Repository(reader, reader.resolve(state))
        config = paths.basename(settings.config.path or "openclaw.json")
        if around.top and (around.tracks(config) or not around.ignores(config)):
            message = f"the state folder, credentials and all, is in the git repository {around.top}"
            yield diagnose("state-in-git", state, message, "keep only the workspace under git")
