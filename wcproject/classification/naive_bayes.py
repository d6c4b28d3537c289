"""Naive Bayes at work. It is fitted by scikit-learn (`fitting`), and applied with NumPy alone."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from wcproject.classification.terms import terms_of, words

Floats = NDArray[np.floating]

DAMPING = 10.0
"""Added to a text's length when its score is averaged, so that a few terms prove little."""


def softmax(scores: Floats) -> Floats:
    powers: Floats = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)  # type: ignore[no-any-return]


@dataclass(frozen=True, slots=True)
class Prediction:
    probabilities: Floats
    """The probability of each class."""
    known: int
    """How many of the text's words the examples had."""


@dataclass(frozen=True, eq=False)
class NaiveBayes:
    """Scores are mean log-odds a term: the posterior itself is all but always 0 or 1."""

    vocabulary: Mapping[str, int]
    weights: Floats
    """A row for each term and a column for each class, scaled so that chances are calibrated."""
    bias: Floats

    def predict(self, text: str) -> Prediction:
        counts: Counter[int] = Counter()
        known = 0
        for word, times in Counter(words(text)).items():
            rows = [
                row for term in terms_of(word) if (row := self.vocabulary.get(term)) is not None
            ]
            known += times * (2 * len(rows) >= len(terms_of(word)))
            for row in rows:
                counts[row] += times
        amounts = 1 + np.log(np.fromiter(counts.values(), float))
        scores = amounts @ self.weights[list(counts)] / (amounts.sum() + DAMPING)
        return Prediction(softmax(scores + self.bias), known)
