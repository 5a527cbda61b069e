"""The repairs that lose nothing. None of them touches openclaw.json."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import count

from ..config.settings import Settings
from ..files.decoding import MAX_MARKDOWN_BYTES
from ..files.reader import Reader
from ..host.base import WritableHost
from ..prompt.onboarding import stale_bootstrap
from ..prompt.result import Prompt
from ..text import paths
from .install_checks import old_workspace
from .inventory import list_files
from .layout_checks import outlived_bootstrap
from .repository import Repository
from .silencing import read_silences

# The history belongs with the files that stay, and BOOTSTRAP.md would start onboarding again.
_LEFT_BEHIND = {".git", ".gitignore", "bootstrap.md", "openclaw.json"}


def repair(host: WritableHost, settings: Settings, prompt: Prompt, dry_run: bool) -> list[str]:
    """What was done or, in a dry run, would be."""
    done, inherited = [], []
    files, _ = list_files(host, settings.root)
    if old := old_workspace(Reader(host), settings):
        # What the old workspace kept out of git must stay out of it here.
        inherited = _ignore_file(host, old).decode("utf-8-sig", "replace").splitlines()
        for source, target in list(_moves(host, old, settings.root)):
            if not dry_run:
                host.move(source, target)
            done.append(f"move {source} to {target}")
            files.append(target)
        inherited = inherited if done else []

    root = host.resolve(settings.root)
    is_silenced, name = read_silences(Reader(host), settings.root)[0], outlived_bootstrap(files, prompt)
    if name and not is_silenced(stale_bootstrap(paths.join(settings.root, name))):
        copies = (paths.join(root, f".openclaw/BOOTSTRAP.retired{f'-{n}' * (n > 1)}.md") for n in count(1))
        source, target = (
            paths.join(root, name),
            next(each for each in copies if host.stamps([each]) == [None]),
        )
        if not dry_run:
            host.move(source, target)
        done.append(f"move {source} to {target}")

    path, existing = paths.join(root, ".gitignore"), _ignore_file(host, root)
    present = existing.decode("utf-8-sig", "replace").splitlines()
    wanted = [*inherited, *Repository(Reader(host), root).missing_rules(files)]
    new = [
        rule
        for rule in dict.fromkeys(wanted)
        if rule not in present and rule.isprintable() and rule[:1] not in "#!"
    ]
    # Adding to a link would change another file, and adding to UTF-16 would break it.
    if new and host.entries(root).get(".gitignore", "file") == "file" and b"\0" not in existing:
        if not dry_run:
            opening = [""] if existing and not existing.endswith(b"\n") else []
            host.append(path, "\n".join([*opening, *new, ""]).encode())
        done.append(f"add {', '.join(new)} to {path}")
    return done


def _ignore_file(host: WritableHost, folder: str) -> bytes:
    with suppress(FileNotFoundError):
        return host.read(paths.join(folder, ".gitignore"), MAX_MARKDOWN_BYTES)
    return b""


def _moves(host: WritableHost, source: str, target: str) -> Iterator[tuple[str, str]]:
    taken = {name.casefold(): (name, kind) for name, kind in host.entries(target).items()}
    for name, kind in sorted(host.entries(source).items()):
        if name.casefold() in _LEFT_BEHIND or kind not in ("file", "folder"):
            continue
        there = taken.get(name.casefold())
        if there is None:
            yield paths.join(source, name), paths.join(target, name)
        # Two skills of one name must not be blended into a third.
        elif kind == there[1] == "folder" and paths.basename(source) != "skills":
            yield from _moves(host, paths.join(source, name), paths.join(target, there[0]))
