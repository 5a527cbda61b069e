"""From scores to hits: weigh age, favour variety, fill the room, and join what touches."""

from collections.abc import Iterable, Iterator

import numpy as np

from ..text.plain import clip
from .arrays import Scores, ranges
from .corpus import Corpus
from .layout import END, START
from .results import Hit, Query

_BESIDE = 0.25  # What a passage gets of the better of its two neighbours' likeness.
_POOL = 100
_LOOKED_AT = 3_000


def usual_similarity(similarity: Scores) -> float:
    """Models differ in how alike they find unrelated texts, so what counts is the lead over this."""
    return max(0.0, float(np.median(similarity))) if len(similarity) >= 10 else 0.0


def blend(corpus: Corpus, keyword: Scores, similarity: Scores, share: float) -> Scores:
    """Keyword scores and cosine similarities on one scale, on which the best of each is 1."""
    lead = np.maximum(similarity - usual_similarity(similarity), 0)
    same_document = corpus.document_of[1:] == corpus.document_of[:-1]
    beside = np.zeros(corpus.size)
    beside[1:] = lead[:-1] * same_document
    beside[:-1] = np.maximum(beside[:-1], lead[1:] * same_document)
    lead = lead + _BESIDE * beside
    return (1 - share) * keyword / (keyword.max() or 1) + share * lead / (lead.max() or 1)


def rank(corpus: Corpus, scores: Scores, query: Query, at_least: int = 0) -> Iterator[tuple[int, float]]:
    """Each matching passage and its score, best first: the best few thousand, or `at_least` that many."""
    ranking, reach = query.ranking, max(_LOOKED_AT, at_least)
    age = np.maximum(query.today.toordinal() - corpus.days, 0)
    scores = scores * (1 - ranking.recency * (1 - 0.5 ** (age / ranking.half_life_days)))[corpus.document_of]
    matched = np.flatnonzero(scores)
    if len(matched) > reach:
        matched = matched[scores[matched] >= np.partition(scores[matched], -reach)[-reach]]
    # Of equal scores the newer document wins, and within a document the earlier passage.
    order = np.lexsort((matched, -corpus.document_of[matched], -scores[matched]))
    return _varied(corpus, matched[order][:reach].tolist(), scores, ranking.diversity)


def fill(corpus: Corpus, ranked: Iterable[tuple[int, float]], max_chars: int) -> list[tuple[int, float]]:
    """As many as fit, in the order in which they earned their place."""
    chosen: dict[int, float] = {}
    room = max_chars
    for passage, score in ranked:
        cost = corpus.lengths.item(passage)
        if cost <= room:  # Joining it to a neighbour would take in what lies between.
            cost += _gap(corpus, passage - 1) if passage - 1 in chosen else 0
            cost += _gap(corpus, passage) if passage + 1 in chosen else 0
        if cost <= room or not chosen:
            chosen[passage] = score
            room -= cost
        elif room < max_chars // 50:
            break
    return list(chosen.items())


def as_hits(corpus: Corpus, chosen: list[tuple[int, float]]) -> list[Hit]:
    """Passages that follow each other in a document become one hit, in the better one's place."""
    remaining = dict(chosen)
    hits = []
    for passage, score in chosen:
        if remaining.pop(passage, None) is None:
            continue
        first = last = passage
        while _touch(corpus, first - 1, first) and remaining.pop(first - 1, None) is not None:
            first -= 1
        while _touch(corpus, last, last + 1) and remaining.pop(last + 1, None) is not None:
            last += 1
        document = corpus.document(passage)
        (start, _, start_line, _), (_, end, _, end_line) = corpus.spans[[first, last], :4].tolist()
        text, context = document.body.text[start:end], corpus.passage(first).context
        hits.append(Hit(document.name, start_line, end_line, text, score / chosen[0][1], context))
    return hits


def narrow(hit: Hit, found: int, max_chars: int) -> Hit:
    """The part of a hit that is too long, around the offset `found`."""
    line_start = hit.text.rfind("\n", 0, found) + 1
    start = (
        line_start
        if found - line_start < max_chars // 2
        else hit.text.rfind(" ", found - max_chars // 4, found) + 1 or found
    )
    text = clip(hit.text[start:], max_chars + 1).removesuffix("…")[:max_chars]
    first = hit.start_line + hit.text.count("\n", 0, start)
    return Hit(hit.path, first, first + text.count("\n"), text, hit.score, hit.context)


def _touch(corpus: Corpus, left: int, right: int) -> bool:
    return left >= 0 and right < corpus.size and bool(corpus.document_of[left] == corpus.document_of[right])


def _gap(corpus: Corpus, left: int) -> int:
    return (
        int(corpus.spans[left + 1, START] - corpus.spans[left, END]) if _touch(corpus, left, left + 1) else 0
    )


def _varied(
    corpus: Corpus, ranked: list[int], scores: Scores, diversity: float
) -> Iterator[tuple[int, float]]:
    """Maximal marginal relevance over the best passages, then the others by score."""
    pool = _pool(corpus, ranked) if diversity else []
    floor = np.inf
    if pool:
        relevance, likeness = scores[pool], _likeness(corpus, pool)
        kept = 1 - diversity * likeness**2  # Squared, so that sharing a few words costs next to nothing.
        value = relevance.copy()
        for _ in pool:
            best = int(value.argmax())
            floor = float(value[best])
            yield pool[best], floor
            value = np.minimum(value, relevance * kept[best])
            value[best] = -1
    pooled = set(pool)
    yield from ((passage, min(floor, float(scores[passage]))) for passage in ranked if passage not in pooled)


def _pool(corpus: Corpus, ranked: list[int]) -> list[int]:
    """The best passages, but only a few of any entry that is logged daily with new numbers."""
    pool: list[int] = []
    seen: dict[int, int] = {}
    for passage, shape in zip(ranked, corpus.shapes[ranked].tolist(), strict=True):
        seen[shape] = seen.get(shape, 0) + 1
        if seen[shape] <= _POOL // 5:
            pool.append(passage)
            if len(pool) == _POOL:
                break
    return pool


def _likeness(corpus: Corpus, pool: list[int]) -> Scores:
    """The Jaccard similarity of each pair's terms."""
    counts = corpus.counts[pool]
    terms = corpus.terms[ranges(corpus.term_ends[pool] - counts, counts)]
    distinct, columns = np.unique(terms, return_inverse=True)
    has = np.zeros((len(pool), (len(distinct) // 64 + 1) * 64), np.bool_)
    has[np.repeat(np.arange(len(pool)), counts), columns] = True
    # As bits, since a matrix product waits for its threads: milliseconds, on a busy machine.
    bits = np.packbits(has, axis=1).view(np.uint64).T.copy()
    shared = np.bitwise_count(bits[:, :, None] & bits[:, None, :]).sum(0, np.int32).astype(np.float32)
    sizes = shared.diagonal()
    return np.asarray(shared / np.maximum(sizes[:, None] + sizes - shared, 1), np.float64)
