"""What git would, and would not, keep. It reads ignore files itself, so it needs no git program."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from pathspec import GitIgnoreSpec

from .. import paths
from ..diagnostics import Diagnostic
from ..loaders.reader import MAX_MARKDOWN_BYTES, Reader, decode
from ..loaders.setup import Setup
from .starter import IGNORE_RULES


@dataclass(frozen=True)
class Repository:
    """The ignore rules over one folder, outermost first, each with the folder's path from its own."""

    top: str | None
    rules: list[tuple[str, GitIgnoreSpec]]

    @classmethod
    def around(cls, reader: Reader, folder: str) -> "Repository":
        """`top` is None outside git, where only the folder's own .gitignore counts."""
        levels = [folder]
        while not reader.exists(paths.join(levels[0], ".git")):
            if paths.parent(levels[0]) == levels[0]:
                return cls(None, _rules(reader, folder, [(folder, ".gitignore")]))
            levels.insert(0, paths.parent(levels[0]))
        sources = [(levels[0], ".git/info/exclude"), *((level, ".gitignore") for level in levels)]
        return cls(levels[0], _rules(reader, folder, sources))

    def ignores(self, name: str) -> bool:
        verdicts = (
            spec.check_file(paths.join(prefix, name)).include for prefix, spec in reversed(self.rules)
        )
        return next((verdict for verdict in verdicts if verdict is not None), False)

    def missing_rules(self, files: list[str]) -> list[str]:
        """The rules for key files that are lacking, where there is any sign that they are needed."""
        has_key_file = any(name.endswith(rule.lstrip("*")) for name in files for rule in IGNORE_RULES)
        if not (self.top or self.rules or has_key_file):
            return []
        return [rule for rule in IGNORE_RULES if not self.ignores(rule.replace("*", "any"))]


def check(reader: Reader, setup: Setup, files: list[str], repository: Repository) -> Iterator[Diagnostic]:
    if repository.top is None:
        fix = "run `git init` there, and push to a private remote"
        yield Diagnostic("no-git", "info", "the workspace has no git backup", setup.root, None, fix)
    if missing := repository.missing_rules(files):
        message, fix = f"git would commit {', '.join(missing)}", "add these rules, as `doctor --fix` does"
        yield Diagnostic("not-ignored", "warning", message, ".gitignore", None, fix)
    if state := setup.config.state_dir:
        around = Repository.around(reader, reader.host.resolve(state))
        if around.top and not around.ignores(paths.basename(setup.config.path or "openclaw.json")):
            message = f"the state folder, credentials and all, is in the git repository {around.top}"
            yield Diagnostic(
                "state-in-git", "warning", message, state, None, "keep only the workspace under git"
            )


def _rules(reader: Reader, folder: str, sources: list[tuple[str, str]]) -> list[tuple[str, GitIgnoreSpec]]:
    rules = []
    for level, name in sources:
        with suppress(OSError, ValueError):
            text, _ = reader.load(paths.join(level, name), MAX_MARKDOWN_BYTES, decode)
            rules.append((paths.relative(folder, level) or "", GitIgnoreSpec.from_lines(text.split("\n"))))
    return rules
