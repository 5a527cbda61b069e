"""The one rule for which session may see which path. Prompt, search, read and write all ask here."""

import re
from typing import NamedTuple

from ..session import Session

LONG_TERM = "MEMORY.md"
NOTES = "memory"
CHATS = "chat-memory"
PERSONAL = ("USER.md", "TOOLS.md")

_KEY_FOLDERS = {"credentials", "secrets", "keys"}
_KEY_FILE = re.compile(
    r"""(?:^|/)(?:
        \.env(?:\.(?!example$|sample$|template$)[^/]*)?
      | [^/]*\.(?:env|key|pem|p8|p12|pfx|jks|keystore|kdbx|ppk)
      | id_(?:rsa|dsa|ecdsa|ed25519)[\w-]* | \.(?:netrc|npmrc|pgpass|pypirc|git-credentials) | \.git/.*
      | (?:openclaw|clawdbot|auth-profiles|exec-approvals)\.json[^/]*
      | (?:[^/]*[._-])?(?:credentials?|secrets?|token|api[_-]?keys?|passwords?|cookies?|service[_-]?account)
        (?:[._-](?:key|cache|prod|production|dev|staging|test|local|backup|\d+))*
        (?:\.(?:json5?|ya?ml|toml|ini|conf|txt|pickle))
      | \.?credentials | client_secret[^/]*\.json | (?:auth|tokens)\.json
    )(?:\.(?:bak|old|orig|backup)|~)?$""",
    re.IGNORECASE | re.VERBOSE,
)


class Audience(NamedTuple):
    """What one session may see of all that is private. `withheld` holds some of PERSONAL, in lower case."""

    long_term: bool = False
    notes: bool = False
    chat_folder: str | None = None
    withheld: frozenset[str] = frozenset()

    @property
    def has_memory(self) -> bool:
        return self.long_term or bool(self.note_folders)

    @property
    def note_folders(self) -> tuple[str, ...]:
        """The folders whose notes the session sees. It writes to the last."""
        return (*([NOTES] if self.notes else []), *([self.chat_folder] if self.chat_folder else []))

    def may_see(self, path: str) -> bool:
        """Whether a workspace-relative path is open to the session.

        The private names count at any depth and in any letter case, which covers a backup copy
        and the workspace of a second agent inside this one. A skill's `tools.md` is its own.
        """
        parts = path.casefold().split("/")
        if CHATS in parts:
            return "/".join(parts[:2]) == self.chat_folder
        if parts[-1] in self.withheld and "skills" not in parts:
            return False
        return (self.notes or NOTES not in parts) and (self.long_term or parts[-1] != LONG_TERM.casefold())


EVERYTHING = Audience(long_term=True, notes=True)
STRANGERS = Audience(withheld=frozenset(map(str.casefold, PERSONAL)))
_WITHOUT_MEMORY = Audience()


def is_memory(path: str) -> bool:
    return not _WITHOUT_MEMORY.may_see(path)


def is_key_file(path: str) -> bool:
    """Whether a file is made to hold secrets. No session reads one, not even the owner's."""
    return _KEY_FILE.search(path) is not None


def is_kept_back(path: str) -> bool:
    """Whether a relative path is hidden, or lies in a folder of keys. No tool reaches those."""
    parts = path.casefold().split("/")
    return any(part.startswith(".") for part in parts) or not _KEY_FOLDERS.isdisjoint(parts[:-1])


def chat_folder(session: Session) -> str | None:
    """Where a chat keeps notes of its own, if it has any. This spelling is stored format 1."""
    if session.is_owners or not session.key:
        return None
    from hashlib import sha256

    # The label is for people. The digest keeps keys apart, on file systems that ignore case too.
    label = re.sub(r"[^a-z0-9]+", "-", session.key.lower())[:48].strip("-") or "chat"
    digest = sha256(session.key.encode("utf-8", "surrogatepass")).hexdigest()[:32]
    return f"{CHATS}/{label}-{digest}"
