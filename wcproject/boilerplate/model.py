"""The single-page model, which scores each block as body from its own page alone.

Two forests of boosted trees are applied in turn. The first looks at each block; the second also
sees what the first made of the block's neighbours, containers and path. A third stands in
for the second on an overview, and a fourth tells such a page from an article.
"""

import io
from dataclasses import dataclass, fields
from functools import cache, cached_property
from importlib import resources

import numpy as np
from numpy.typing import NDArray

from wcproject.boilerplate.features import BlockFeatures, Numbers, Table
from wcproject.errors import WcError

VERSION = 2
HOPELESS = 0.01
"""Blocks that the first forest rates below this are not shown to the second."""
LEAVES = 32
_BATCH = 12_800
"""In blocks times trees, so that the arrays of one batch stay in the processor's cache."""
_BITS = 1 << np.arange(8, dtype=np.uint8).reshape(8, 1, 1, 1)


@dataclass(frozen=True)
class Forest:
    """Trees laid out as in QuickScorer (Lucchese et al., SIGIR 2015), so that none is walked.

    Every test that sends a block to the right rules out the leaves on its left, and the block
    lands in the first leaf that remains. The outcomes of eight tests make a byte, by which the
    leaves that they rule out are looked up.
    """

    feature: NDArray[np.int16]
    """Like the next two, by test and by tree."""
    threshold: NDArray[np.float32]
    ruled_out: NDArray[np.uint32]
    """One bit for each leaf."""
    value: NDArray[np.float32]
    """By tree and by leaf."""

    def chances(self, table: Table) -> Numbers:
        feature, threshold, places = self._distinct_tests
        outcomes = np.arange(0, self._gone.size, 256).reshape(*places.shape[1:], 1)
        trees = np.arange(0, self.value.size, LEAVES)[:, None]
        scores = np.empty(table.shape[1])
        step = _BATCH // len(trees)
        for at in range(0, len(scores), step):
            right = table[:, at : at + step].take(feature, axis=0) > threshold
            bits = right.view(np.uint8).take(places, axis=0)
            bits *= _BITS
            eights = outcomes + np.bitwise_or.reduce(bits)
            gone = np.bitwise_or.reduce(self._gone.take(eights, mode="clip"))
            leaves = trees + np.bitwise_count(gone & ~(gone + 1))
            scores[at : at + step] = self.value.take(leaves, mode="clip").sum(axis=0)
        chances: Numbers = 1 / (1 + np.exp(-scores))
        return chances

    @cached_property
    def _distinct_tests(self) -> tuple[NDArray[np.intp], Table, NDArray[np.intp]]:
        """The feature and threshold of each, and which stands at each place of each tree."""
        tests, places = np.unique(
            _in_eights(self.feature + 1j * self.threshold), return_inverse=True
        )
        thresholds = tests.imag.astype(np.float32)[:, None]
        return tests.real.astype(np.intp), thresholds, places.reshape(8, -1, len(self.value))

    @cached_property
    def _gone(self) -> NDArray[np.uint32]:
        """The leaves that are ruled out, for each eight tests and each of their 256 outcomes."""
        gone = np.zeros((LEAVES // 8, len(self.value), 1), np.uint32)
        for ruled_out in _in_eights(self.ruled_out):
            gone = np.concatenate([gone, gone | ruled_out[..., None]], axis=-1)
        return gone


def _in_eights(by_test: np.ndarray) -> np.ndarray:
    """Cut each tree's tests into eights. The axes are the place in one, the eight and the tree."""
    return np.pad(by_test, ((0, 1), (0, 0))).reshape(LEAVES // 8, 8, -1).swapaxes(0, 1)


@dataclass(frozen=True, slots=True)
class Model:
    first: Forest
    second: Forest
    overview: Forest
    is_overview: Forest
    """It scores a whole page."""

    def second_pass(
        self, page: BlockFeatures, first_pass: Numbers, recurring: NDArray[np.bool_]
    ) -> Numbers:
        """Return final scores. Blocks marked `recurring` are boilerplate and raise no others."""
        chance = np.where(recurring, HOPELESS / 100, first_pass)
        open_ = (chance >= min(HOPELESS, chance.max() / 10)).nonzero()[0]
        table = np.concatenate([page.table, page.context(chance)]).take(open_, axis=1)
        chance[open_] = self.second.chances(table)
        return chance

    def to_bytes(self) -> bytes:
        arrays = {
            f"{forest.name}_{part.name}": getattr(getattr(self, forest.name), part.name)
            for forest in fields(self)
            for part in fields(Forest)
        }
        file = io.BytesIO()
        np.savez_compressed(file, version=VERSION, **arrays)
        return file.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Model":
        with np.load(io.BytesIO(data)) as arrays:
            if arrays["version"] != VERSION:
                raise WcError("the body model is of another version; install wcproject again")
            return cls(
                *(
                    Forest(*(arrays[f"{forest.name}_{part.name}"] for part in fields(Forest)))
                    for forest in fields(cls)
                )
            )


@cache
def shipped_model() -> Model:
    return Model.from_bytes((resources.files("wcproject.boilerplate") / "model.npz").read_bytes())
