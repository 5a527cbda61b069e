"""Finds keys and tokens in a workspace's text. A finding gives the place, never the value."""

import errno
import re
from collections.abc import Iterator

from .. import paths
from ..audience import is_private
from ..diagnostics import Diagnostic
from ..host.protocol import Host
from ..loaders.reader import MAX_MARKDOWN_BYTES, decode, unreadable
from ..loaders.territory import KEY_FILE
from .repository import Repository

# Each pattern opens with a literal, which `re` finds much faster than one long alternation.
_KINDS = [
    (kind, re.compile(pattern, re.ASCII))
    for kind, pattern in (
        ("a private key", r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,10}-----(?P<value>)"),
        ("an API key", r"sk(?<![A-Za-z0-9_-]sk)(?:-|_live_)(?P<value>[\w-]{20,})"),
        ("an AWS access key", r"AKIA(?P<value>[A-Z0-9]{16})\b"),
        ("a GitHub token", r"gh(?:[pousr])_(?P<value>\w{30,})"),
        ("a GitHub token", r"github_pat_(?P<value>\w{30,})"),
        ("a Slack token", r"xox[abprs]-(?P<value>[\w-]{20,})"),
        ("a Google API key", r"AIza(?P<value>[\w-]{35})"),
        ("a Telegram bot token", r":AA(?<=\d{8}:AA)(?P<value>[\w-]{33})"),
    )
]
_ASSIGNMENT = re.compile(r"""[:=：][ \t*"'`]{0,5}+(?:Bearer )?(?P<value>[A-Za-z0-9+/_-]{24,}+)(?!\(|\.\w)""")
_SECRET_LABEL = re.compile(
    r"(?:api[ _-]?key|secret(?:[ _-]?(?:access[ _-]?)?key)?|token|password|authorization)\W{0,4}$",
    re.IGNORECASE,
)
_PLACEHOLDER = re.compile(r"xxxx|your|example|placeholder|redacted|changeme|_here", re.IGNORECASE)
_TEXT_FILE = re.compile(
    r"(?:^|/)\.?[^./]+$|\.(?:md|txt|json[5l]?|ya?ml|toml|ini|cfg|conf|csv|sh|ps1|py|[cm]?js|ts|env|log)$",
    re.IGNORECASE,
)


def find_secrets(host: Host, root: str, files: list[str], repository: Repository) -> Iterator[Diagnostic]:
    for name in files:
        path = paths.join(root, name)
        if KEY_FILE.search(name):
            if repository.ignores(name) and not repository.tracks(name):
                continue  # A file made for secrets, and kept out of git.
        elif not _TEXT_FILE.search(name):
            continue
        is_memory = name.casefold().endswith(".md") and is_private(name) and not name.startswith("skills/")
        try:
            text, problems = decode(path, host.read(path, MAX_MARKDOWN_BYTES))
        except OSError as error:
            if is_memory or error.errno != errno.EFBIG:
                yield unreadable(path, error)
            continue
        if is_memory:
            yield from problems  # Search reads these, though no prompt may.
        fix = "revoke it, and keep the new one in the state folder's .env"
        line, counted, reported = 1, 0, 0
        for offset, kind in sorted(_secrets(text)):
            line, counted = line + text.count("\n", counted, offset), offset
            if line != reported:
                yield Diagnostic("secret", "error", f"this looks like {kind}", path, line, fix)
                reported = line


def _secrets(text: str) -> Iterator[tuple[int, str]]:
    for kind, pattern in _KINDS:
        for match in pattern.finditer(text):
            if not match["value"] or _looks_random(match["value"]):
                yield match.start(), kind
    for match in _ASSIGNMENT.finditer(text):
        if _SECRET_LABEL.search(text, max(0, match.start() - 30), match.start()) and _looks_random(
            match["value"]
        ):
            yield match.end(), "a key, token or password"


def _looks_random(value: str) -> bool:
    words_only = re.fullmatch(r"(?:[A-Z]?[a-z]{2,}+|[A-Z]{2,}+)(?:[-_/]?[A-Z]?[a-z]{2,}+|_[A-Z]++)+", value)
    return len(set(value)) >= 8 and not words_only and not _PLACEHOLDER.search(value)
