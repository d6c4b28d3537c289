"""Calibrate Naive Bayes scores into probabilities."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from wcproject.classification.naive_bayes import Floats, softmax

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
    def fit(cls, scores: list[Floats], labels: NDArray[np.integer]) -> "Calibration":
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
