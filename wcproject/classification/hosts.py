"""Classify a page by its links: each linked host votes for the class that it belongs to."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from wcproject.classification.class_counts import ClassCounts
from wcproject.classification.features import PageFeatures

MAX_HOSTS = 100_000
_OWNING_SHARE = 0.8
_VOTES_A_HOST = 3
"""The cap keeps one site's menu from outvoting the links in the body."""
_FOLDS = 5
_USUAL_RELIABILITY = 0.8

HostCounts = Counter[str]
"""How many links lead to each host."""


def count_hosts(pages: Iterable[PageFeatures]) -> HostCounts:
    return Counter(link.site for each in pages for link in each.links if link.site)


@dataclass(frozen=True, eq=False)
class HostClassifier:
    by_class: ClassCounts
    pages: Sequence[int]
    """How many pages of each class were counted."""
    reliability: float = _USUAL_RELIABILITY
    """How often the vote was right on held-out pages."""

    @classmethod
    def learn(cls, pages: Sequence[tuple[int, str, HostCounts]], classes: int) -> "HostClassifier":
        """Train on (label, own host, linked hosts) for each page."""

        def count(training: Iterable[tuple[int, str, HostCounts]]) -> HostClassifier:
            hosts = [(label, {site, *host_counts} - {""}) for label, site, host_counts in training]
            sizes = Counter(label for label, found in hosts if found)
            return cls(
                ClassCounts.of(hosts, classes, MAX_HOSTS), [sizes[at] for at in range(classes)]
            )

        outcomes = []
        for fold in range(_FOLDS):
            others = count(page for at, page in enumerate(pages) if at % _FOLDS != fold)
            votes = (
                (label, others.vote(host_counts)) for label, _, host_counts in pages[fold::_FOLDS]
            )
            outcomes += [won[0] == label for label, won in votes if won]
        reliability = (sum(outcomes) + 2 * _USUAL_RELIABILITY) / (len(outcomes) + 2)
        return replace(count(pages), reliability=reliability)

    def owner(self, host: str) -> int | None:
        """Return the class of `host`. None if it is unknown, or common to several classes."""
        row = self.by_class.rows.get(host)
        if row is None:
            return None
        rates = self.by_class.counts[row] / np.maximum(self.pages, 1)
        return int(rates.argmax()) if rates.max() >= _OWNING_SHARE * rates.sum() else None

    def is_common(self, host: str) -> bool:
        return host in self.by_class.rows and self.owner(host) is None

    def distinctive(self, label: int) -> list[str]:
        """The hosts that vote for a class, the most linked first."""
        return [host for host in self.by_class.rows if self.owner(host) == label]

    def vote(self, host_counts: HostCounts) -> tuple[int, float] | None:
        """Return the winning class and its probability, or None for a tie."""
        votes: Counter[int] = Counter()
        for host, links in host_counts.items():
            if (label := self.owner(host)) is not None:
                votes[label] += min(links, _VOTES_A_HOST)
        first, second, *_ = [*sorted(votes.values(), reverse=True), 0, 0]
        if first == second:
            return None
        baseline, lead = 1 / len(self.pages), (first - second) / votes.total()
        confidence = baseline + max(self.reliability - baseline, 0.01) * lead**0.5
        return votes.most_common(1)[0][0], confidence
