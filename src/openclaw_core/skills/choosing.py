"""Finds the skills that fit a task."""

from collections import Counter

import numpy as np

from ..files.cache import Cache
from ..search.arrays import Scores
from ..search.corpus import Corpus, Document
from ..search.engine import Engine
from ..search.passages import analyze
from ..search.ranking import usual_similarity
from ..search.results import Query
from ..search.scoring import match_whole
from ..text.plain import one_line
from .catalog import Listing

_MOST = 8
_MEANING = 0.2
_LONG_TASK = 300  # One vector says little of a longer task, so meaning has less say there.


class SkillChooser:
    def __init__(self) -> None:
        self.engine = Engine()
        self._corpora: Cache[Corpus] = Cache(4)

    def best(self, skills: tuple[Listing, ...], texts: Corpus, query: Query) -> list[Listing]:
        """Those that match a task best, be it a few words or a page. `texts` has a document for each."""
        analyzer = self.engine.analyzer
        if not (skills and query.text.strip()):
            return []
        # What a long task is about, it says more than once.
        times = Counter(*analyzer.each([query.text]))
        terms = {term: min(1, weight) * times[term] for term, weight in analyzer.query(query.text).items()}
        scores = (
            match_whole(texts, self.engine.sought(texts, query.text, terms))
            if terms
            else np.zeros(len(skills))
        )
        if query.embedder and (similarity := self.engine.similarity(self.corpus(skills), query)) is not None:
            lead = np.maximum(
                _best_of_each(self.corpus(skills), similarity) - usual_similarity(similarity), 0
            )
            # Keyword scores are shares of the whole task, so meaning decides where few of its words match.
            scores = scores + _MEANING * min(1, _LONG_TASK / len(query.text)) * lead / (lead.max() or 1)
        return _first_few(skills, scores)

    def ranked(self, skills: tuple[Listing, ...], scores: Scores) -> list[Listing]:
        """The best few by the `scores` of their corpus's passages."""
        return _first_few(skills, _best_of_each(self.corpus(skills), scores))

    def corpus(self, skills: tuple[Listing, ...]) -> Corpus:
        """Of names and descriptions, for which no file need be read."""

        def make() -> Corpus:
            bodies = analyze(map(summary, skills), self.engine.analyzer)
            return Corpus(
                list(map(Document, (each.name for each in skills), bodies, strict=True)), key="skills"
            )

        return self._corpora.remember(skills, 0, make)


def summary(skill: Listing) -> str:
    return one_line(f"{skill.name} {skill.description}")


def _best_of_each(corpus: Corpus, scores: Scores) -> Scores:
    best = np.zeros(len(corpus.documents))
    np.maximum.at(best, corpus.document_of, scores)
    return best


def _first_few(skills: tuple[Listing, ...], scores: Scores) -> list[Listing]:
    """`scores` are in a corpus's order, which is by name."""
    by_name = sorted(skills, key=lambda skill: skill.name)
    return [by_name[index] for index in np.argsort(-scores, kind="stable")[:_MOST].tolist() if scores[index]]
