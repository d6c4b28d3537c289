"""A forest's tables give the scores of its trees."""

import numpy as np
import pytest

from wcproject.boilerplate.model import shipped_model


def leaf_by_leaf(forest, column):
    """Follow each tree by its definition: the first leaf that no test rules out."""
    score = 0.0
    for tree, values in enumerate(forest.value):
        right = column[forest.feature[:, tree]] > forest.threshold[:, tree]
        gone = int(np.bitwise_or.reduce(forest.ruled_out[right, tree]))
        score += next(value for leaf, value in enumerate(values) if not gone >> leaf & 1)
    return 1 / (1 + np.exp(-score))


@pytest.mark.parametrize("name", ["first", "second", "overview", "is_overview"])
def test_scores_are_those_of_the_trees_in_every_batch(name):
    forest, random = getattr(shipped_model(), name), np.random.default_rng(0)
    # Each value is one of its feature's thresholds, so both sides of a test and its edge are met.
    rows = range(forest.feature.max() + 1)
    values = ([0, 1e9, *forest.threshold[forest.feature == row]] for row in rows)
    table = np.array([random.choice(each, 600) for each in values], np.float32)
    expected = [leaf_by_leaf(forest, column) for column in table.T[::40]]
    assert forest.chances(table)[::40] == pytest.approx(expected, rel=1e-4)
