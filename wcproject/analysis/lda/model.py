"""Fit a topic model to a corpus with tomotopy, and choose its number of topics."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from wcproject.analysis.corpus import Corpus, Integers
from wcproject.analysis.lda.inference import (
    Reals,
    coherences,
    expected_counts,
    infer_shares,
    perplexity,
)
from wcproject.console import progress
from wcproject.errors import InputError

ETA = 0.1
"""The prior on a topic's terms, as in Griffiths and Steyvers (2004)."""
STARTS = 4
"""One chain in five or so merges two subjects and splits a third. Its likelihood shows it."""
MOST_TERMS = 30_000
COHERENT_TERMS = 10
CLOSE_ENOUGH = 0.01
"""Of two coherences this near, the one with fewer topics is chosen."""
PASSES = 3
"""Over all documents, after the topics have been found in a sample."""

_SWEEPS_AT_ONCE = 10
_TRIAL_SWEEPS = 125
_TRIAL_SHARE = 2
"""Each number of topics is tried on this fraction of the sample."""
_LONGEST_SAMPLED = 100
_MOST_HELD_OUT = 1000


class Trial(NamedTuple):
    topics: int
    coherence: float
    perplexity: float


@dataclass(frozen=True, slots=True)
class TopicModel:
    """Topics are in the order of their mean share, the largest first."""

    terms: list[str]
    topics: Reals
    """P(term | topic), with a row a term."""
    frequencies: Integers
    alpha: Reals
    shares: Reals
    """P(topic | document), with a row a document."""
    lengths: Integers
    """How many of each document's nouns are among `terms`."""
    coherences: Reals
    sampled: int
    """The nouns that the Gibbs sampler saw."""
    trials: tuple[Trial, ...]

    @property
    def is_sampled(self) -> bool:
        return self.sampled < int(self.lengths.sum())


def fit_topics(
    corpus: Corpus, candidates: Sequence[int], *, seed: int, iterations: int, sample: int
) -> TopicModel:
    """Fit the best of the `candidates`. The Gibbs sampler sees at most `sample` nouns."""
    documents = _Documents(corpus)
    filled = np.flatnonzero(documents.lengths)
    most = min(len(filled), len(documents.terms))
    if not (possible := [count for count in candidates if count <= most]):
        raise InputError(
            "too little text for {topics} topics: {documents:,} documents share {terms:,} terms",
            topics=min(candidates),
            documents=len(filled),
            terms=len(documents.terms),
        )
    trials = _try_each(documents, filled, possible, seed, sample) if candidates[1:] else ()
    count = choose(trials) if trials else possible[0]
    texts = documents.sample(filled, sample, seed)
    topics, alpha = _gibbs(texts, len(documents.terms), count, seed, iterations, "Finding topics")
    sampled = sum(map(len, texts))
    if sampled < documents.lengths.sum():
        for _ in progress(range(PASSES), "Fitting the topics to all documents", PASSES):
            uses = sum(expected_counts(chunk, topics, alpha, 10) for chunk in documents.counts)
            topics = _normalised(np.asarray(uses) + ETA)
    chunks = progress(documents.counts, "Finding each document's topics", len(documents.counts))
    shares = np.vstack([infer_shares(chunk, topics, alpha) for chunk in chunks])
    order = np.argsort(-shares[filled].sum(axis=0), kind="stable")
    return TopicModel(
        terms=[corpus.terms[term] for term in documents.terms],
        topics=topics[:, order],
        frequencies=corpus.frequencies[documents.terms],
        alpha=alpha[order],
        shares=shares[:, order],
        lengths=documents.lengths,
        coherences=documents.coherences(topics)[order],
        sampled=sampled,
        trials=trials,
    )


def choose(trials: Sequence[Trial]) -> int:
    best = max(trial.coherence for trial in trials)
    return min(trial.topics for trial in trials if trial.coherence >= best - CLOSE_ENOUGH)


def highest(values: Reals, count: int) -> list[int]:
    """Return the places of the highest values. Of equal ones, the earlier comes first."""
    places: list[int] = np.argsort(-values, kind="stable")[:count].tolist()
    return places


class _Documents:
    """The corpus with only the terms that two documents or more share, numbered anew."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus, size = corpus, len(corpus.terms)
        self.terms = np.flatnonzero(corpus.document_frequencies() > 1)[:MOST_TERMS]
        self._numbers = np.full(size, -1)
        self._numbers[self.terms] = np.arange(len(self.terms))
        self.counts = [_small(c[:, self.terms]) for c in corpus.counts(corpus.documents, size)]
        self.lengths = np.concatenate([c.sum(axis=1) for c in self.counts]).astype(np.int64)

    def nouns(self, document: int) -> Integers:
        start, end = self._corpus.documents[document : document + 2]
        numbers: Integers = self._numbers[self._corpus.tokens[start:end]]
        return numbers[numbers >= 0]

    def sample(self, documents: Integers, size: int, seed: int) -> list[Integers]:
        """Return the documents' nouns, or if they are too many, some nouns of some documents."""
        if self.lengths[documents].sum() <= size:
            return [self.nouns(document) for document in documents]
        chance = np.random.default_rng(seed)
        longest = max(_LONGEST_SAMPLED, size // len(documents))
        drawn = chance.permutation(documents)
        drawn = drawn[np.cumsum(np.minimum(self.lengths[drawn], longest)) <= size]
        return [chance.permutation(self.nouns(document))[:longest] for document in drawn]

    def matrix(self, texts: Sequence[Integers]) -> sparse.csr_array:
        rows = np.repeat(np.arange(len(texts)), [len(text) for text in texts])
        cells = np.ones(len(rows), np.float32), (rows, np.concatenate(texts))
        return sparse.csr_array(cells, (len(texts), len(self.terms)))

    def coherences(self, topics: Reals) -> Reals:
        return coherences(self.counts, [highest(topic, COHERENT_TERMS) for topic in topics.T])


def _small(counts: sparse.csr_array) -> sparse.csr_array:
    parts = counts.data.astype(np.float32), *map(np.int32, (counts.indices, counts.indptr))
    return sparse.csr_array(parts, counts.shape)


def _try_each(
    documents: _Documents, filled: Integers, candidates: Sequence[int], seed: int, sample: int
) -> tuple[Trial, ...]:
    """Fit a quick model for each number of topics, with a tenth of the documents held out."""
    chance = np.random.default_rng(seed)
    held_out, rest = np.split(
        chance.permutation(filled), [np.clip(len(filled) // 10, 1, _MOST_HELD_OUT)]
    )
    tested = [chance.permutation(documents.nouns(document)) for document in held_out]
    hidden, seen = (documents.matrix([text[half::2] for text in tested]) for half in (0, 1))
    texts, trials = documents.sample(rest, sample // _TRIAL_SHARE, seed), []
    for count in progress(candidates, "Trying numbers of topics", len(candidates)):
        topics, alpha = _gibbs(texts, len(documents.terms), count, seed, _TRIAL_SWEEPS)
        coherence = float(documents.coherences(topics).mean())
        trials.append(Trial(count, coherence, perplexity(seen, hidden, topics, alpha)))
    return tuple(trials)


def _gibbs(
    texts: Sequence[Integers], terms: int, count: int, seed: int, iterations: int, label: str = ""
) -> tuple[Reals, Reals]:
    """Run each start for a fifth of the iterations, and the likeliest for the rest.

    Return the topics and α. With a `label`, progress is shown.
    """
    if sys.platform == "win32":
        import sklearn  # noqa: F401  It loads msvcp140.dll, which tomotopy needs and Windows lacks.
    import tomotopy  # type: ignore[import-untyped]

    words = [list(map(str, text.tolist())) for text in texts]
    chain: Any = None

    def sweep(model: Any, sweeps: int) -> Iterator[None]:
        for done in range(0, sweeps, _SWEEPS_AT_ONCE):
            step = min(_SWEEPS_AT_ONCE, sweeps - done)
            model.train(step, workers=1)  # With more workers, a seed no longer fixes the result.
            yield from [None] * step

    def sweeps() -> Iterator[None]:
        nonlocal chain
        for start in np.random.SeedSequence(seed).generate_state(STARTS) >> 1:
            model = tomotopy.LDAModel(k=count, eta=ETA, seed=int(start))
            for text in words:
                model.add_doc(text)
            yield from sweep(model, opening)
            if chain is None or model.ll_per_word > chain.ll_per_word:
                chain = model
        yield from sweep(chain, iterations - opening)

    opening = iterations // 5
    total = iterations + (STARTS - 1) * opening
    for _ in progress(sweeps(), label, total) if label else sweeps():
        pass
    uses = np.full((terms, count), ETA)
    rows = [int(word) for word in chain.used_vocabs]
    for topic in range(count):
        uses[rows, topic] = chain.get_topic_word_dist(topic, normalize=False)
    return _normalised(uses), np.asarray(chain.alpha, np.float32)


def _normalised(uses: Reals) -> Reals:
    topics: Reals = (uses / uses.sum(axis=0, dtype=np.float64)).astype(np.float32)
    return topics
