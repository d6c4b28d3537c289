"""Add up what a sample of a job's lists showed, and put the estimate into words."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from wcproject.jobs.durations import duration
from wcproject.lists.ahead import Ahead
from wcproject.reasons import Reason

T = TypeVar("T")


def spread(items: Sequence[T], count: int) -> list[T]:
    """Return at most `count` items, from the middles of equal stretches."""
    count = min(count, len(items))
    return [items[(2 * at + 1) * len(items) // (2 * count)] for at in range(count)]


@dataclass
class Sample:
    """One channel's sample. A list that was picked out of several counts for them all."""

    lists_read: int = 0
    is_scaled: bool = False
    results: float = 0
    """The results in the period, as far as they are known."""
    held: float = 0
    """Those of them that would be taken from the store."""
    articles: Counter[str] = field(default_factory=Counter)
    lists: Counter[str] = field(default_factory=Counter)
    """The requests that each would take, by site."""
    further: float | None = 0
    """How many more results there may be. None if nothing shows how many."""

    def add_ahead(self, ahead: Ahead, weight: float, like: "Sample", site: str) -> None:
        """Count the unread results of a list at `site`, taking them to be `like` those read."""
        count, read = ahead.least * weight, like.results
        self.add(like, count / read if read else 0, with_lists=False)
        self.results += 0 if read else count
        self.articles[site] += 0 if read else round(count)
        self.lists[site] += round(max(count / read if read else 0, weight))
        if ahead.most is None or self.further is None:
            self.further = None
        else:
            self.further += (ahead.most - ahead.least) * weight

    def add(self, other: "Sample", weight: float, *, with_lists: bool = True) -> None:
        self.results += other.results * weight
        self.held += other.held * weight
        self.articles.update({site: round(n * weight) for site, n in other.articles.items()})
        if with_lists:
            self.lists.update({site: round(n * weight) for site, n in other.lists.items()})


@dataclass
class Estimate:
    samples: Mapping[str, Sample]
    """By channel."""
    paces: Mapping[str, Mapping[str, float]]
    """By channel and site: the seconds from one request to the next."""
    matched_here: Sequence[str] = ()
    """The channels of which every article is fetched, to look for the keywords in it."""
    limit: int | None = None

    def lines(self) -> Iterator[Reason]:
        """Yield a line for each channel, the time of the whole, and what to bear in mind."""
        for name, sample in self.samples.items():
            yield Reason("about", subject=name, cause=self._pages(sample))
        samples = self.samples.values()
        results = sum(each.results for each in samples)
        is_limited = bool(self.limit and self.limit < results and not self.matched_here)
        share = self.limit / results if self.limit and is_limited else 1
        by_site: dict[str, float] = {}
        for name, sample in self.samples.items():
            for site, count in (sample.articles + sample.lists).items():
                by_site[site] = by_site.get(site, 0) + count * self.paces[name][site]
        # Sites are asked side by side, so the slowest decides.
        time = duration(max(by_site.values(), default=0) * share)
        requests = round(sum((each.articles + each.lists).total() for each in samples) * share)
        if is_limited or all(each.further == 0 for each in samples):
            yield Reason("estimate_time", time=time, count=requests)
        else:
            yield Reason("estimate_least_time", time=time, count=requests)
        if is_limited:
            yield Reason("estimate_limited", count=self.limit)
        if held := round(sum(each.held for each in samples)):
            yield Reason("estimate_held", count=held)
        if self.matched_here:
            yield Reason("estimate_matched_here")
        if read := sum(each.lists_read for each in samples):
            is_scaled = any(each.is_scaled for each in samples)
            yield (
                Reason("estimate_scaled", count=read)
                if is_scaled
                else Reason("estimate_read", count=read)
            )

    @staticmethod
    def _pages(sample: Sample) -> Reason:
        count = round(sample.results)
        if sample.further is None:
            return Reason("estimate_at_least", count=count)
        if sample.further:
            return Reason("estimate_between", count=count, most=count + round(sample.further))
        return Reason("estimate_pages", count=count)
