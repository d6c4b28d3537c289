"""Hold the nouns of many documents as integer term ids, four bytes a token."""

import datetime as dt
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count, pairwise
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from wcproject.analysis.entry import Entry

Integers = NDArray[np.int64]

_CHUNK = 1_000_000


@dataclass(frozen=True, slots=True)
class Corpus:
    terms: list[str]
    """Commonest first, ties in sort order. A term's id is its index here."""
    frequencies: Integers
    tokens: NDArray[np.int32]
    """The term id of each noun, with all documents concatenated."""
    documents: Integers
    """Where each document starts in `tokens`, and where the last one ends."""
    sentences: Integers
    days: list[dt.date | None]
    channels: list[str]
    duplicates: int
    """The number of duplicate documents, whether or not they were left out."""
    entries: list[Entry]
    """The documents that were counted, in order, without their `sentences` and `text`."""

    @classmethod
    def of(cls, entries: Iterable[Entry], *, keep_duplicates: bool = False) -> Self:
        numbers: dict[str, int] = defaultdict(count().__next__)
        tokens, documents, sentences = array("i"), array("q", [0]), array("q", [0])
        kept, duplicates = [], 0
        for entry in entries:
            duplicates += entry.is_duplicate
            if entry.is_duplicate and not keep_duplicates:
                continue
            for nouns in entry.sentences:
                tokens.extend(map(numbers.__getitem__, nouns))
                sentences.append(len(tokens))
            documents.append(len(tokens))
            kept.append(entry._replace(sentences=(), text="", counted_text=""))
        ranked = np.frombuffer(tokens, np.int32)
        terms, frequencies = _rank(list(numbers), ranked)
        bounds = np.array(documents), np.array(sentences)
        days, channels = [each.day for each in kept], [each.channel for each in kept]
        return cls(terms, frequencies, ranked, *bounds, days, channels, duplicates, kept)

    def document_frequencies(self) -> Integers:
        """How many documents hold each term."""
        spread = np.zeros(len(self.terms), np.int64)
        for counts in self.counts(self.documents, len(spread)):
            spread += np.bincount(counts.indices, minlength=len(spread))
        return spread

    def counts(self, bounds: Integers, top: int) -> Iterator[sparse.csr_array]:
        """Yield a count matrix in chunks: a row per span of `bounds`, a column per top term."""
        for part in slices(bounds):
            tokens = self.tokens[part[0] : part[-1]]
            rows = np.repeat(np.arange(len(part) - 1), np.diff(part))
            kept = tokens < top
            ones = np.ones(np.count_nonzero(kept), np.int64)
            yield sparse.csr_array((ones, (rows[kept], tokens[kept])), (len(part) - 1, top))


def slices(bounds: Integers) -> Iterator[Integers]:
    """Split `bounds` into consecutive chunks whose tokens fit in memory."""
    inner = np.searchsorted(bounds, np.arange(_CHUNK, bounds[-1], _CHUNK)).tolist()
    for first, last in pairwise(sorted({0, *inner, len(bounds) - 1})):
        yield bounds[first : last + 1]


def _rank(spellings: list[str], tokens: NDArray[np.int32]) -> tuple[list[str], Integers]:
    """Renumber `tokens` by rank. Spellings that differ in case become the commonest of them."""
    parts = [tokens[start : start + _CHUNK] for start in range(0, len(tokens), _CHUNK)]
    uses = np.zeros(len(spellings), np.int64)
    for part in parts:
        uses += np.bincount(part, minlength=len(spellings))
    labels: dict[str, str] = {}
    totals: dict[str, int] = defaultdict(int)
    for negated, spelling in sorted(zip((-uses).tolist(), spellings, strict=True)):
        totals[labels.setdefault(spelling.lower(), spelling)] -= negated
    terms = sorted(totals, key=lambda term: (-totals[term], term))
    ranks = {term: rank for rank, term in enumerate(terms)}
    renumbered = np.array([ranks[labels[each.lower()]] for each in spellings], np.int32)
    for part in parts:
        part[:] = renumbered[part]
    return terms, np.array([totals[term] for term in terms], np.int64)
