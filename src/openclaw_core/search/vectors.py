"""The embeddings of a corpus, kept in memory so that only new passages are embedded."""

import threading
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import UsageError
from .arrays import Scores
from .corpus import Corpus
from .embedder import Embedder, Progress
from .results import Query

Matrix = NDArray[np.float32]

_STEP = 64


class Vectors:
    def __init__(self, embedder: Embedder) -> None:
        self.embedder = embedder
        self._corpus: Corpus | None = None
        self._rows: dict[str, int] = {}
        self._matrix: Matrix = np.empty((0, 0), np.float32)
        self._lock = threading.Lock()

    def similarity(self, corpus: Corpus, query: Query) -> Scores:
        """The cosine between the query and each passage."""
        matrix = self.of(corpus)
        embed_query = getattr(self.embedder, "embed_query", None)
        memo = {} if query.memo is None else query.memo
        if (vector := memo.get("vector")) is None:
            vectors = [embed_query(query.text)] if embed_query else self.embedder([query.text])
            vector = memo["vector"] = unit_rows(vectors, 1)[0]
        if len(vector) != matrix.shape[1]:
            raise UsageError("the embedder gave vectors of two different lengths")
        return np.asarray(matrix @ vector, np.float64)

    def of(self, corpus: Corpus, progress: Progress | None = None) -> Matrix:
        with self._lock:
            if corpus is not self._corpus:
                self._update(corpus, progress)
            return self._matrix

    def _update(self, corpus: Corpus, progress: Progress | None) -> None:
        texts = [text for document in corpus.documents for text in document.body.passage_texts()]
        rows, known = dict(self._rows), self._matrix
        if new := list(dict.fromkeys(text for text in texts if text not in rows)):
            new.sort(key=len)  # So that a batch needs little padding.
            step, parts = _STEP if progress else len(new), []
            for start in range(0, len(new), step):
                batch = new[start : start + step]
                parts.append(unit_rows(self.embedder(batch), len(batch)))
                if progress:
                    progress(start + len(batch), len(new))
            fresh = np.concatenate(parts)
            rows.update({text: len(known) + index for index, text in enumerate(new)})
            known = np.concatenate([known, fresh]) if len(known) else fresh
        self._matrix = known[[rows[text] for text in texts]]
        self._rows = {text: index for index, text in enumerate(texts)}
        self._corpus = corpus


def unit_rows(vectors: Any, count: int) -> Matrix:
    try:
        matrix = np.asarray(vectors if hasattr(vectors, "__len__") else list(vectors), np.float32)
    except TypeError, ValueError:
        matrix = np.empty(0, np.float32)
    if matrix.ndim != 2 or len(matrix) != count or not np.isfinite(matrix).all():
        raise UsageError(
            "an embedder must return one vector of finite numbers for each text, all of one length"
        )
    return np.asarray(matrix / np.maximum(np.linalg.norm(matrix, axis=1, keepdims=True), 1e-12), np.float32)
