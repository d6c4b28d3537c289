"""Count terms and n-grams, and compute TF-IDF."""

import heapq
from typing import NamedTuple

import numpy as np

from wcproject.analysis.corpus import Corpus

MOST_NGRAMS = 2000
"""The number of n-grams kept for each n."""

_POSITIONS_AT_ONCE = 500_000


class Term(NamedTuple):
    term: str
    frequency: int
    share: float
    document_frequency: int
    idf: float
    tf_idf: float


class Ngram(NamedTuple):
    terms: tuple[str, ...]
    frequency: int


def count_terms(corpus: Corpus) -> list[Term]:
    """Every term, commonest first."""
    spread = corpus.document_frequencies()
    idf = np.log(len(corpus.days) / spread)
    frequencies = corpus.frequencies
    columns = frequencies, frequencies / len(corpus.tokens), spread, idf, frequencies * idf
    return list(map(Term, corpus.terms, *(column.tolist() for column in columns)))


def count_ngrams(corpus: Corpus, length: int) -> list[Ngram]:
    """Return the commonest n-grams of `length` nouns. None crosses a document boundary."""
    tokens, size = corpus.tokens, len(corpus.terms)
    # Count in groups by first term, so that memory stays small and the counts stay exact.
    groups = min(len(tokens) // _POSITIONS_AT_ONCE + 1, 255)
    group_at = (np.arange(size) % groups).astype(np.uint8)[tokens]
    for back in range(1, length):
        ends = corpus.documents[corpus.documents >= back]
        group_at[ends - back] = groups
    best: list[tuple[int, list[int]]] = []
    for group in range(groups):
        starts = np.flatnonzero(group_at == group)
        keys = tokens[starts].astype(np.int64)
        for step in range(1, length):
            if size ** (step + 1) >= 2**63:
                keys = np.unique(keys, return_inverse=True)[1]
            keys = keys * size + tokens[starts + step]
        order = np.argsort(keys)
        firsts = np.flatnonzero(np.diff(keys[order], prepend=-1))
        counts = np.diff(firsts, append=len(keys))
        for index in np.argsort(-counts, kind="stable")[:MOST_NGRAMS]:
            start = starts[order[firsts[index]]]
            best.append((-int(counts[index]), tokens[start : start + length].tolist()))
    return [
        Ngram(tuple(corpus.terms[number] for number in run), -negated)
        for negated, run in heapq.nsmallest(MOST_NGRAMS, best)
    ]
