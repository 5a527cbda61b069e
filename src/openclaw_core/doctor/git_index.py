"""Which files a git repository tracks, read from its index through a Host."""

import errno
import io
import re
import struct
from contextlib import suppress

from ..files.reader import Reader
from ..text import paths

_MAX_INDEX_BYTES = 256 * 1024 * 1024
_MAX_SMALL_BYTES = 1024 * 1024


def git_folders(reader: Reader, top: str) -> tuple[str, str]:
    """A checkout's own git folder, and the one that it shares with other worktrees."""

    def named_in(folder: str, file: str) -> str | None:
        with suppress(OSError):
            text = reader.host.read(paths.join(folder, file), _MAX_SMALL_BYTES).decode(
                errors="surrogateescape"
            )
            return reader.host.resolve(paths.anchor(text.removeprefix("gitdir:").strip(), folder))
        return None

    own = named_in(top, ".git") or paths.join(top, ".git")
    return own, named_in(own, "commondir") or own


def tracked_names(reader: Reader, top: str) -> set[str]:
    """Raises OSError if there is an index that cannot be read."""
    from dulwich.bitmap import EWAHBitmap
    from dulwich.index import UnsupportedIndexFormat, read_index
    from dulwich.object_format import SHA1, SHA256

    (own, shared), hashes = git_folders(reader, top), SHA1
    with suppress(OSError):
        if re.search(
            rb"(?i)objectformat\s*=\s*sha256", reader.host.read(f"{shared}/config", _MAX_SMALL_BYTES)
        ):
            hashes = SHA256

    def read(name: str) -> tuple[list[bytes], bytes]:
        """The names, and the extensions that follow them."""
        file = io.BytesIO(reader.host.read(f"{own}/{name}", _MAX_INDEX_BYTES))
        return [entry.name for entry in read_index(file, hashes)], file.read()

    if not reader.exists(f"{own}/index"):
        return set()
    try:
        names, rest = read("index")
        # A split index names its base, and which of that one's entries are gone.
        if rest.startswith(b"link"):
            base, bitmaps = rest[8 : 8 + hashes.oid_length], rest[8 + hashes.oid_length :]
            gone = EWAHBitmap(bitmaps).bits
            names += [name for at, name in enumerate(read(f"sharedindex.{base.hex()}")[0]) if at not in gone]
    except AssertionError, ValueError, struct.error, IndexError, UnsupportedIndexFormat:
        raise OSError(
            errno.EIO, "Its index is damaged, or of a form that we cannot read", f"{own}/index"
        ) from None
    return {name.decode(errors="surrogateescape") for name in names}
