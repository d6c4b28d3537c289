"""Train multinomial and complement Naive Bayes with scikit-learn, then tune and calibrate them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer
from sklearn.model_selection import StratifiedKFold
from sklearn.naive_bayes import ComplementNB, MultinomialNB

from wcproject.classification.naive_bayes import DAMPING, Floats, NaiveBayes, softmax
from wcproject.classification.terms import terms
from wcproject.console import progress

Labels = NDArray[np.integer]

MAX_TERMS = 300_000
_FOLDS = 5
_SMOOTHINGS = (0.3, 0.1, 1.0, 3.0)
_MANY_EXAMPLES = 200
_LONG_EXAMPLE = 100
"""With many examples of at least this many terms, drop terms that occur in only one."""
_USUAL_SPREAD = 3.0
"""The prior for the range of calibrated scores."""
_L2_PENALTY = 50.0
"""Regularises the mixing matrix, so that only many examples can mix the classes' scores."""


@dataclass(frozen=True, slots=True)
class Calibration:
    """Maps the scores of several classifiers, side by side, to one logit for each class."""

    matrix: Floats
    bias: Floats
    loss: float = 0.0

    @classmethod
    def assumed(cls, scores: list[Floats]) -> "Calibration":
        """Average the classifiers. Used when there are no held-out scores to fit."""
        classes = scores[0].shape[1]
        spreads = [max(float(np.ptp(each, axis=1).mean()), 0.01) for each in scores]
        blocks = [np.eye(classes) * _USUAL_SPREAD / spread / len(scores) for spread in spreads]
        return cls(np.vstack(blocks), np.zeros(classes))

    @classmethod
    def fit(cls, scores: list[Floats], labels: Labels) -> "Calibration":
        """Fit with Platt's (1999) soft targets, so that separable data does not give certainty."""
        start = cls.assumed(scores).matrix
        units = start.max(axis=1, keepdims=True)
        inputs, plain, classes = np.hstack(scores) * units.T, start / units, start.shape[1]
        smoothing = 1 / (np.bincount(labels)[labels, None] + 2)
        targets = np.where(
            np.eye(classes, dtype=bool)[labels], 1 - smoothing, smoothing / (classes - 1)
        )
        penalty = np.r_[np.ones(1 + classes), np.full(plain.size, _L2_PENALTY)]

        def unpack(values: Floats) -> tuple[Floats, Floats]:
            mixing = plain + values[1 + classes :].reshape(plain.shape)
            return mixing * np.exp(values[0]), values[1 : 1 + classes]

        def loss(values: Floats) -> tuple[float, Floats]:
            matrix, bias = unpack(values)
            probabilities = softmax(inputs @ matrix + bias)
            errors = probabilities - targets
            slopes = inputs.T @ errors
            total = -(targets * np.log(probabilities + 1e-12)).sum() + penalty @ values**2 / 2
            gradient = (slopes * matrix).sum(), errors.sum(0), slopes.ravel() * np.exp(values[0])
            return total, np.r_[gradient] + penalty * values

        best = minimize(loss, np.zeros(len(penalty)), jac=True, bounds=[(-6, 6)] * len(penalty))
        matrix, bias = unpack(best.x)
        return cls(matrix * units, bias, best.fun)


@dataclass(frozen=True, slots=True)
class Fit:
    bayes: NaiveBayes
    document_counts: Labels
    """For each term and class, the number of examples that contain the term."""
    predicted: Labels | None
    """Each example's cross-validated prediction. None if a class has only one example."""


def content_terms(text: str) -> list[str]:
    return [term for term in terms(text) if term not in ENGLISH_STOP_WORDS]


def fit(texts: Iterable[str], labels: Labels) -> Fit:
    """Train on `texts`. Labels count from 0, and every class must have an example."""
    vectorizer = CountVectorizer(analyzer=content_terms, dtype=np.float32)
    counts = vectorizer.fit_transform(texts)
    counts.data = 1 + np.log(counts.data)  # Words come in bursts (Rennie and others, 2003).
    sizes = np.bincount(labels)
    columns = _vocabulary(counts)
    kept = counts[:, columns]
    # With two classes the variants give the same scores.
    variants = (MultinomialNB, ComplementNB) if len(sizes) > 2 else (MultinomialNB,)
    if sizes.min() > 1:
        trials = [_tune(variant, counts, labels) for variant in variants]
        weights = [_weights(estimator, kept, labels) for estimator, _ in trials]
        scores = [held_out for _, held_out in trials]
        calibration = Calibration.fit(scores, labels)
        predicted = (np.hstack(scores) @ calibration.matrix + calibration.bias).argmax(axis=1)
    else:
        weights, predicted = [_weights(MultinomialNB(alpha=_SMOOTHINGS[0]), kept, labels)], None
        calibration = Calibration.assumed([_scores(kept, weights[0])])
    calibrated = (np.hstack(weights) @ calibration.matrix).astype(np.float32)
    names = vectorizer.get_feature_names_out()[columns]
    vocabulary = {name: row for row, name in enumerate(names)}
    document_counts = np.stack(
        [kept[labels == label].getnnz(axis=0) for label in range(len(sizes))], 1
    )
    return Fit(NaiveBayes(vocabulary, calibrated, calibration.bias), document_counts, predicted)


def _vocabulary(counts: Any) -> Labels:
    spread = counts.getnnz(axis=0)
    commonest = np.argsort(-spread, kind="stable")[:MAX_TERMS]
    shared = commonest[spread[commonest] > 1]
    many = _MANY_EXAMPLES <= counts.shape[0] <= counts.nnz / _LONG_EXAMPLE
    return np.sort(shared if many and len(shared) else commonest[spread[commonest] > 0])


def _weights(estimator: Any, counts: Any, labels: Labels) -> Floats:
    weights: Floats = estimator.fit(counts, labels).feature_log_prob_.T
    return weights - weights.mean(axis=1, keepdims=True)  # type: ignore[no-any-return]


def _scores(counts: Any, weights: Floats) -> Floats:
    return np.asarray(counts @ weights) / (np.asarray(counts.sum(axis=1)) + DAMPING)  # type: ignore[no-any-return]


def _tune(variant: Any, counts: Any, labels: Labels) -> tuple[Any, Floats]:
    """The variant with its best smoothing, and the scores it gave to held-out examples."""
    sizes = np.bincount(labels)
    candidates = [variant(alpha=alpha) for alpha in _SMOOTHINGS]
    scores = np.zeros((len(candidates), len(labels), len(sizes)))
    folds = StratifiedKFold(min(_FOLDS, int(sizes.min())), shuffle=True, random_state=0)
    for training, testing in progress(
        folds.split(counts, labels), "cross-validating", folds.n_splits
    ):
        columns = _vocabulary(counts[training])
        known, unknown = counts[training][:, columns], counts[testing][:, columns]
        for index, candidate in enumerate(candidates):
            scores[index, testing] = _scores(unknown, _weights(candidate, known, labels[training]))
    best = int(np.argmin([Calibration.fit([each], labels).loss for each in scores]))
    return candidates[best], scores[best]
