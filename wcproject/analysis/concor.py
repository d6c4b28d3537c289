"""CONCOR: cluster terms by their co-occurrence profiles (Breiger, Boorman and Arabie, 1975)."""

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float64]

_SMALLEST_SPLIT = 4
_MOST_ROUNDS = 100
_TOLERANCE = 1e-9


def concor(weights: Matrix, depth: int) -> list[int]:
    """The cluster of each row, numbered from 1 in order of first appearance."""
    similar = profile_correlations(weights)
    blocks = [np.arange(len(weights))]
    for _ in range(depth):
        blocks = [part for block in blocks for part in _split(similar, block)]
    clusters = np.zeros(len(weights), int)
    for number, block in enumerate(sorted(blocks, key=min), 1):
        clusters[block] = number
    return [int(cluster) for cluster in clusters]


def profile_correlations(weights: Matrix) -> Matrix:
    """Pearson's r of rows i and j over every column but i and j, for a zero diagonal.

    A term does not co-occur with itself, so those two columns would make like terms look unlike.
    """
    cells = max(len(weights) - 2, 1)
    sums = weights.sum(axis=1, keepdims=True) - weights
    squares = (weights**2).sum(axis=1, keepdims=True) - weights**2
    spread = np.maximum(cells * squares - sums**2, 0)
    covariance = cells * (weights @ weights.T) - sums * sums.T
    scale = np.sqrt(spread * spread.T)
    # r is undefined for a constant row. Use 1 for two equal constant rows, and otherwise 0.
    alike = (spread == 0) & (spread.T == 0) & (sums == sums.T)
    correlations: Matrix = np.divide(covariance, scale, out=alike.astype(float), where=scale > 0)
    np.fill_diagonal(correlations, 1)
    return correlations


def _split(similar: Matrix, block: NDArray[np.int64]) -> list[NDArray[np.int64]]:
    if len(block) < _SMALLEST_SPLIT:
        return [block]
    current = similar[np.ix_(block, block)]
    for _ in range(_MOST_ROUNDS):
        if np.abs(current).min() > 1 - _TOLERANCE or current.std(axis=1).min() < _TOLERANCE:
            break
        current = np.atleast_2d(np.corrcoef(current))
    with_first = current[0] > _TOLERANCE
    return [part for part in (block[with_first], block[~with_first]) if len(part)]
