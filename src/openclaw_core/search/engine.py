"""From a query and a corpus to hits or passages. It knows nothing of what the documents are."""

import sys
from collections.abc import Iterator
from itertools import islice

import numpy as np

from ..files.cache import Cache
from .arrays import Scores
from .corpus import Corpus
from .embedder import Embedder
from .languages import ENGLISH, language_of
from .ranking import as_hits, blend, fill, narrow, rank
from .related import related_to
from .results import Hits, Passage, Query
from .scoring import Sought, match
from .terms import Analyzer
from .times.weighing import Timing, in_periods, timing_of, weigh
from .vectors import Vectors

_VECTOR_BYTES = 2_048
_MOST_PASSAGES = 300


class Engine:
    """Holds what outlasts a query: the terms of common words, and each corpus's embeddings."""

    def __init__(self, most_vector_bytes: int = sys.maxsize) -> None:
        self.analyzer = Analyzer()
        self._vectors: Cache[Vectors] = Cache(32, most_vector_bytes)

    def hits(self, corpus: Corpus, query: Query, max_chars: int) -> Hits:
        """The best passages that fit `max_chars`, with those that touch joined."""
        timing = timing_of(self.analyzer, corpus, query)
        ranked = self._ranked(corpus, query, timing, max_chars // 20) if max_chars else ()
        hits = as_hits(corpus, fill(corpus, ranked, max_chars))
        if hits and len(hits[0].text) > max_chars:
            found = self.analyzer.locate(self.analyzer.query(timing.subject), hits[0].text)
            hits = [narrow(hits[0], found, max_chars)]
        return Hits(hits, (), timing.periods, bool(timing.subject) or not timing.has_other_words)

    def passages(self, corpus: Corpus, query: Query) -> tuple[Passage, ...]:
        """The best passages, in order, for a caller who will choose among them."""
        ranked = self._ranked(corpus, query, timing_of(self.analyzer, corpus, query))
        return tuple(corpus.passage(index) for index, _ in islice(ranked, _MOST_PASSAGES))

    def sought(self, corpus: Corpus, text: str, terms: dict[int, float]) -> Sought:
        """Some of the `terms` of `text`, in each language of the corpus, and those related to them."""
        related = related_to(terms) if language_of(text) == ENGLISH else {}  # A Spanish "sale" is no sale.
        return Sought(terms, self.analyzer.aliases(text, corpus.languages), related)

    def similarity(self, corpus: Corpus, query: Query) -> Scores | None:
        """None without an embedder."""
        if (embedder := query.embedder) is None or not query.ranking.semantic:
            return None
        return self.vectors(corpus, embedder).similarity(corpus, query)

    def vectors(self, corpus: Corpus, embedder: Embedder) -> Vectors:
        # A bound method is a new object each time, so it is told by the object that it is bound to.
        key = (corpus.key, id(getattr(embedder, "__self__", embedder)), getattr(embedder, "__name__", None))
        return self._vectors.put(
            key, self._vectors.get(key) or Vectors(embedder), corpus.size * _VECTOR_BYTES
        )

    def embedders(self) -> list[Embedder]:
        """Those that were used lately."""
        return [each.embedder for each in self._vectors.values()]

    def _ranked(
        self, corpus: Corpus, query: Query, timing: Timing, at_least: int = 0
    ) -> Iterator[tuple[int, float]]:
        scores = np.zeros(corpus.size)
        if corpus.size and timing.subject.strip():
            if terms := self.analyzer.query(timing.subject):
                scores = match(corpus, self.sought(corpus, timing.subject, terms)).scores
            if (similarity := self.similarity(corpus, query)) is not None:
                scores = blend(corpus, scores, similarity, query.ranking.semantic)
        scores = weigh(self.analyzer, corpus, scores, timing, query)
        if query.within:
            scores = scores * in_periods(corpus, [query.within])
        return rank(corpus, scores, timing.applied_to(query), at_least)
