"""Document frequencies by class, for terms, hosts or links."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class ClassCounts:
    """For each name, how many examples of each class have it."""

    rows: Mapping[str, int]
    counts: NDArray[np.integer]

    @classmethod
    def of(
        cls, examples: Iterable[tuple[int, Iterable[str]]], classes: int, most: int
    ) -> "ClassCounts":
        """Count the names of each (class, names), and keep the `most` commonest."""
        found: dict[str, list[int]] = {}
        for label, names in examples:
            for name in set(names):
                found.setdefault(name, [0] * classes)[label] += 1
        kept = sorted(found, key=lambda name: (-sum(found[name]), name))[:most]
        counts = np.array([found[name] for name in kept], np.int32).reshape(-1, classes)
        return cls({name: row for row, name in enumerate(kept)}, counts)

    def get(self, name: str, label: int) -> tuple[int, int]:
        """How many examples of this class have `name`, and how many of the others."""
        row = self.rows.get(name)
        if row is None:
            return 0, 0
        counts = self.counts[row].tolist()
        return counts[label], sum(counts) - counts[label]
