"""Runs every check. The prompts come from the usual pass, so the doctor sees what the model would."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from ..config.settings import Settings
from ..diagnostics import Diagnostic, by_kind
from ..files.reader import Reader
from ..files.tree import Access, FileTree
from ..host.base import Host
from ..memory.scope import memory_files
from ..prompt.result import Prompt
from ..text import paths
from . import git_checks, install_checks, layout_checks, reference_checks, secret_scan, size_checks
from .findings import Findings
from .inventory import list_files
from .repository import Repository
from .silencing import read_silences
from .subject import Subject

# For a new check, write a function from a Subject to its findings, and add it here.
CHECKS: tuple[Callable[[Subject], Iterable[Diagnostic]], ...] = (
    size_checks.check,
    layout_checks.check,
    reference_checks.check,
    secret_scan.check,
    git_checks.check,
    install_checks.check,
)


def examine(host: Host, settings: Settings, prompts: Sequence[Prompt]) -> Findings:
    tree = FileTree(Reader(host), Access(settings.root, settings.link_targets))
    files, problems = list_files(host, settings.root)
    subject = Subject(tree.reader, settings, prompts, files, Repository(tree.reader, tree.top.real))
    is_silenced, mistakes = read_silences(tree.reader, settings.root)
    found = [
        *mistakes,
        *(finding for prompt in prompts for finding in prompt.diagnostics),
        *problems,
        *memory_files(tree).diagnostics,
        *(finding for check in CHECKS for finding in check(subject)),
    ]
    # Some findings name a section or a variable, which is no path.
    named = (
        None,
        "config",
        "skills",
        *(f"${name}" for name in (*host.env_names(), *settings.config.variables)),
    )
    placed = (
        each if each.path in named else replace(each, path=paths.anchor(str(each.path), settings.root))
        for each in found
    )
    distinct = {(each.code, each.path, each.line, each.message): each for each in placed}
    kept = [each for each in distinct.values() if not is_silenced(each)]
    # Savings stay in the order of their size.
    grouped = [each for kind in by_kind(each for each in kept if each.code != "saving") for each in kind]
    grouped += [each for each in kept if each.code == "saving"]
    return Findings(grouped, tuple(filter(is_silenced, distinct.values())))
