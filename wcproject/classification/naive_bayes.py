"""Predict with Naive Bayes in NumPy alone. `fitting` trains it with scikit-learn."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from wcproject.classification.terms import terms_of, words

Floats = NDArray[np.floating]

DAMPING = 10.0
"""Added to a text's length when averaging its score, so short texts get low confidence."""


def softmax(scores: Floats) -> Floats:
    powers: Floats = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)  # type: ignore[no-any-return]


@dataclass(frozen=True, slots=True)
class Prediction:
    probabilities: Floats
    """The probability of each class."""
    known: int
    """The number of the text's words that are in the vocabulary."""


@dataclass(frozen=True, eq=False)
class NaiveBayes:
    """Scores are mean log-odds per term, because the raw posterior is nearly always 0 or 1."""

    vocabulary: Mapping[str, int]
    weights: Floats
    """A row per term and a column per class, scaled to give calibrated probabilities."""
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
