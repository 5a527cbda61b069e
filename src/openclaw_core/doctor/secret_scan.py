"""Finds keys and tokens in a workspace's text. A finding gives the place, never the value."""

import errno
import re
from collections.abc import Iterator

from ..config.secrets import config_secrets
from ..diagnostics import Diagnostic, diagnose
from ..files.audience import is_key_file, is_memory
from ..files.decoding import MAX_MARKDOWN_BYTES, decode, unreadable
from ..text import paths
from ..text.secrets import find_known, find_secrets
from .inventory import is_fixture
from .subject import Subject

_TEXT_FILE = re.compile(
    r"""(?ix)(?:^|/)\.?[^./]+$
    | \.(?:md|txt|json[5l]?|ya?ml|toml|ini|cfg|conf|csv|env|log|html|xml|sql|ipynb
        |(?:ba|z)?sh|ps1|py|[cm]?[jt]sx?|go|rs|rb|php|java|kt|swift|cs|tf)(?:\.(?:bak|old|orig)|~)?$"""
)


def check(subject: Subject) -> Iterator[Diagnostic]:
    host, repository, known = subject.reader.host, subject.repository, config_secrets(subject.settings.config)
    for name in subject.files:
        path = paths.join(subject.settings.root, name)
        if is_key_file(name):
            if repository.ignores(name) and not repository.tracks(name):
                continue  # A file made for secrets, and kept out of git.
        elif not _TEXT_FILE.search(name):
            continue
        is_note = name.casefold().endswith(".md") and is_memory(name) and not name.startswith("skills/")
        try:
            text, problems = decode(path, host.read(path, MAX_MARKDOWN_BYTES))
        except OSError as error:
            if is_note or error.errno != errno.EFBIG:
                yield unreadable(path, error)
            continue
        if is_note:
            yield from problems  # Search reads these, though no prompt may.
        fix = "revoke it, and keep the new one in the state folder's .env"
        line, counted, reported = 1, 0, 0
        for offset, _, kind in (find_known if is_fixture(name) else find_secrets)(text, known):
            line, counted = line + text.count("\n", counted, offset), offset
            if line != reported:
                yield diagnose("secret", path, f"this looks like {kind}", fix, line)
                reported = line
