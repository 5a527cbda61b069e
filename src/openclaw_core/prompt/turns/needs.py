"""Searches for what a message needs and the chat lacks. The results go into a turn as plain data."""

from collections.abc import Iterator
from itertools import islice
from math import ceil
from typing import NamedTuple

import numpy as np

from ...files.cache import Cache
from ...search.arrays import Indexes, Scores
from ...search.corpus import Corpus, Document
from ...search.engine import Engine
from ...search.passages import analyze
from ...search.ranking import rank
from ...search.relevance import relevance
from ...search.results import Query, Ranking
from ...skills.catalog import Listing
from ...skills.choosing import SkillChooser
from ...text import markdown
from ..snapshot import Snapshot
from .extracts import Extract, Outlined
from .known import RUNTIME, SKILLS, Known, notes_of, texts_of
from .lines import lines_above, lines_in
from .making import Candidates

_MOST_CHARS = 4_000  # Of one kind. More is for the model's tools to fetch.
# The strength of match at which a kind gets all of that. A rule that is missed costs more than a note,
# which the model knows to search for.
_SURE = {"instructions": 0.45, "skills": 0.7, "notes": 0.8}
_MOST_PASSAGES = 80
_MOST_SKILLS = 3
_SHORT_LEAD_IN = 60
_LEAST_SHARE = 0.4  # Of the best score. What is further behind is noise.
_SECTION_SHARE = 1.5  # A rule is seldom one line, so the rest of the best line's section comes along.


class _Instructions(NamedTuple):
    """`sections` numbers each passage's section, and `leads` marks those that only introduce others."""

    corpus: Corpus
    outlines: dict[str, Outlined]
    sections: Indexes
    leads: list[bool]


class Finder:
    """One for a Workspace. It keeps the searchable form of instructions and skills."""

    def __init__(self, chooser: SkillChooser) -> None:
        self._engine, self._chooser = Engine(), chooser
        self._instructions: Cache[_Instructions] = Cache(8)

    def instructions(self, snapshot: Snapshot, known: Known, query: Query) -> Candidates[Extract]:
        if not known.cut - known.notes:
            return Candidates()
        others = {RUNTIME, *notes_of(snapshot)}
        files = tuple(each for each in texts_of(snapshot).items() if each[0] not in others)
        size = sum(len(text) for _, text in files)
        index = self._instructions.remember(files, size, lambda: self._index(files))
        scores, strength, _ = relevance(self._engine, index.corpus, query)
        if not strength:
            return Candidates()
        best = np.zeros(index.sections[-1] + 1)
        np.maximum.at(best, index.sections, scores)
        scores = np.where(index.leads, 0, scores + _SECTION_SHARE * best[index.sections])
        sureness, plain = _sureness("instructions", strength), query._replace(ranking=Ranking(diversity=0))
        found = _unseen(index.corpus, scores, plain, known, _MOST_CHARS * min(1, sureness))
        return Candidates(tuple(index.outlines[each.name].extract(each.lines) for each in found), sureness)

    def skills(self, snapshot: Snapshot, known: Known, query: Query) -> Candidates[Listing]:
        if len(known.shown.get(SKILLS, ())) == len(snapshot.skills):
            return Candidates()
        corpus = self._chooser.corpus(snapshot.skills)
        scores, strength, _ = relevance(self._chooser.engine, corpus, query)
        if not strength:
            return Candidates()
        sureness = _sureness("skills", strength)
        best = self._chooser.ranked(snapshot.skills, scores * (scores >= scores.max() / 2))
        best = best[: ceil(_MOST_SKILLS * min(1, sureness))]
        return Candidates(tuple(each for each in best if not known.has_seen(SKILLS, each.name)), sureness)

    def notes(self, engine: Engine, corpus: Corpus, known: Known, query: Query) -> Candidates[Extract]:
        scores, strength, query = relevance(engine, corpus, query)
        if not strength:
            return Candidates()
        sureness = _sureness("notes", strength)
        return Candidates(
            tuple(_unseen(corpus, scores, query, known, _MOST_CHARS * min(1, sureness))), sureness
        )

    def _index(self, files: tuple[tuple[str, str], ...]) -> _Instructions:
        names, bodies = (
            tuple(name for name, _ in files),
            analyze((text for _, text in files), self._engine.analyzer),
        )
        corpus = Corpus(list(map(Document, names, bodies, strict=True)), key=names)
        headings = {
            (name, number)
            for name, text in files
            for number, line in enumerate(markdown.lines(text), 1)
            if line.kind == "heading"
        }
        passages = [corpus.passage(index) for index in range(corpus.size)]
        is_heading = [(each.path, each.start_line) in headings for each in passages]
        leads = [
            starts or (markdown.announces(each.text) and len(each.text) < _SHORT_LEAD_IN)
            for starts, each in zip(is_heading, passages, strict=True)
        ]
        outlines = {name: Outlined(name, text) for name, text in files}
        return _Instructions(corpus, outlines, np.cumsum(is_heading) + corpus.document_of, leads)


def _unseen(corpus: Corpus, scores: Scores, query: Query, known: Known, room: float) -> Iterator[Extract]:
    """Of the best passages, those that the chat has not seen, until they fill `room`."""
    close = scores * (scores >= _LEAST_SHARE * scores.max())
    for index, _ in islice(rank(corpus, close, query), _MOST_PASSAGES):
        if corpus.heads_next(index):
            continue  # It comes with what stands under it.
        passage = corpus.passage(index)
        name, text = passage.path, passage.text
        candidates = () if known.has_whole(name) else lines_in(passage)
        if lines := tuple(line for line in candidates if not known.has_seen(name, line.key)):
            yield Extract(name, lines, lines_above(passage))
        # Weaker notes do not move up for those that were shown: the message has what it needs.
        if (room := room - (len(text) if lines or name in known.notes else 0)) <= 0:
            return


def _sureness(kind: str, strength: float) -> float:
    """It falls steeply, so that a doubtful match brings a few lines at most."""
    return (strength / _SURE[kind]) ** 3
