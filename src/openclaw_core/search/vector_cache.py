"""Keeps an embedder's vectors on disk, by model and content. No text is stored, only its hash."""

import sqlite3
import sys
import time
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from hashlib import sha256
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

from ..errors import HostError, StrPath
from .embedder import Embedder, Progress
from .vectors import Matrix, unit_rows

_BATCH = 64
_MOST_VECTORS = 1_000_000
_REPORT_SECONDS = 3


class CachedEmbedder:
    """An embedder that keeps another's vectors on disk. Call it with a list of texts.

    Args:
        embedder: Any function from a list of texts to a list of vectors.
        name: It must change whenever the vectors would.
        cache_dir: By default, in the user's cache folder.
        progress: Called with `(done, total)` after each batch. Without it, slow work is reported on stderr.
    """

    def __init__(
        self,
        embedder: Embedder,
        name: str,
        cache_dir: StrPath | None = None,
        progress: Progress | None = None,
    ) -> None:
        self._embedder, self._progress = embedder, progress
        self.cache_dir = Path(cache_dir) if cache_dir else _default_folder()
        self._path = self.cache_dir / f"{sha256(name.encode()).hexdigest()[:32]}.sqlite"

    def __call__(self, texts: list[str]) -> Matrix:
        keys = list(map(_key, texts))
        vectors = self._fetch(keys)
        # In order of length, so that a batch needs little padding.
        missing = sorted(
            {key: text for key, text in zip(keys, texts, strict=True) if key not in vectors}.items(),
            key=lambda item: len(item[1]),
        )
        progress = self._progress or _report_when_slow()
        for start in range(0, len(missing), _BATCH):
            batch = dict(missing[start : start + _BATCH])
            fresh = dict(zip(batch, unit_rows(self._embedder(list(batch.values())), len(batch)), strict=True))
            self._store(fresh)
            vectors |= fresh
            progress(start + len(batch), len(missing))
        return np.array([vectors[key] for key in keys], np.float32)

    def embed_query(self, text: str) -> Matrix:
        """A query's vector, which is not worth keeping."""
        return np.asarray(unit_rows(self._embedder([text]), 1)[0])

    def _fetch(self, keys: list[bytes]) -> dict[bytes, Matrix]:
        vectors = {}
        with self._database() as database:
            for key in keys:
                row = database.execute(
                    "SELECT vector, checksum FROM vectors WHERE key = ?", (key,)
                ).fetchone()
                if row and isinstance(row[0], bytes) and zlib.crc32(key + row[0]) == row[1]:
                    vectors[key] = np.frombuffer(row[0], np.float32)
        return vectors

    def _store(self, vectors: dict[bytes, Matrix]) -> None:
        rows = [
            (key, vector.tobytes(), zlib.crc32(key + vector.tobytes())) for key, vector in vectors.items()
        ]
        with self._database() as database:
            database.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)", rows)
            database.execute(
                "DELETE FROM vectors WHERE rowid <= (SELECT max(rowid) FROM vectors) - ?", (_MOST_VECTORS,)
            )
            database.commit()

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        """A cache that is locked or read-only is done without. One that is damaged is started again."""
        try:
            connection = self._connect()
        except (OSError, sqlite3.Error) as error:
            self._discard_if_damaged(error)
            connection = _with_table(sqlite3.connect(":memory:"))
        try:
            with closing(connection):
                yield connection
        except sqlite3.Error as error:
            self._discard_if_damaged(error)

    def _connect(self) -> sqlite3.Connection:
        self._path.parent.mkdir(0o700, parents=True, exist_ok=True)
        if not self._path.exists():
            self._path.touch(0o600)
        return _with_table(sqlite3.connect(self._path))

    def _discard_if_damaged(self, error: Exception) -> None:
        if getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            with suppress(OSError):
                self._path.unlink()


def erase_vectors(texts: Iterable[str], embedders: Iterable[object]) -> None:
    """From every model's cache: in the default folder, and in those of `embedders`."""
    folders = {_default_folder(), *(each.cache_dir for each in embedders if isinstance(each, CachedEmbedder))}
    keys = [(_key(text),) for text in texts]
    for path in (path for folder in folders for path in folder.glob(f"{'[0-9a-f]' * 32}.sqlite")):
        try:
            with closing(_with_table(sqlite3.connect(path))) as database, database:
                database.execute("PRAGMA secure_delete = ON")
                database.executemany("DELETE FROM vectors WHERE key = ?", keys)
        except sqlite3.Error as error:
            raise HostError(
                f"cannot erase from the vector cache {path}: {error}; it may be deleted"
            ) from error


def _default_folder() -> Path:
    return user_cache_path("openclaw-core", appauthor=False) / "vectors"


def _key(text: str) -> bytes:
    return sha256(text.encode(errors="replace")).digest()[:20]


def _with_table(connection: sqlite3.Connection) -> sqlite3.Connection:
    try:
        connection.execute(
            "CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB, checksum INTEGER)"
        )
    except sqlite3.Error:
        connection.close()
        raise
    return connection


def _report_when_slow() -> Progress:
    last = time.monotonic()

    def report(done: int, total: int) -> None:
        nonlocal last
        if time.monotonic() - last > _REPORT_SECONDS:
            last = time.monotonic()
            print(f"openclaw_core: embedded {done:,} of {total:,} passages", file=sys.stderr)

    return report
