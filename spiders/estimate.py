"""Any spider that reads lists, limited to a sample of them. It opens no article."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from statistics import median
from typing import Any, Self

import scrapy.signals
from scrapy import Request
from scrapy.crawler import Crawler

from spiders.base import JobSpider
from wcproject.errors import FetchError
from wcproject.jobs.estimate import Estimate, Sample, spread
from wcproject.lists.ahead import Ahead
from wcproject.pages.page import Page
from wcproject.pages.urls import site_of
from wcproject.store.reusable import ReusablePages
from wcproject.store.values import Outcome, Result, Role, Task

_MOST_LISTS = 12
"""Of one channel."""
_AT_ONCE = 6
"""Of the lists that stand side by side, as those of each day or keyword do."""
_LOOKED_UP = 100
_LAST_ATTEMPT = 100


class EstimateSpider(JobSpider):
    can_hand_over = False
    held: ReusablePages | None = None
    """Those of the user's own store. This run has a store of its own."""

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args, **kwargs)
        crawler.signals.connect(spider._timed, scrapy.signals.response_received)
        return spider

    def prepare(self) -> None:
        super().prepare()
        self._samples: dict[str, Sample] = defaultdict(Sample)
        self._weights: dict[tuple[str, str], float] = {}
        """For how many lists each sampled one stands."""
        self._seen: set[tuple[str, str]] = set()
        self._latencies: dict[str, list[float]] = defaultdict(list)
        self._crawl_delays: dict[str, float] = {}

    def seeds(self) -> Iterable[Task]:
        return self._first_lists

    @cached_property
    def _first_lists(self) -> list[Task]:
        by_channel = defaultdict(list)
        for task in super().seeds():
            by_channel[task.channel or self.channels()[0]].append(task)
        return [
            task for name, tasks in by_channel.items() for task in self._sampled(name, tasks, 1)
        ]

    async def visit(self, task: Task, page: Page) -> Result:
        # A crawl would wait, and ask for a doubtful list again.
        return self._counted(task, await super().visit(replace(task, attempts=_LAST_ATTEMPT), page))

    def missed(self, task: Task, error: FetchError) -> Result:
        return self._counted(task, super().missed(task, error))

    def _counted(self, task: Task, result: Result) -> Result:
        """Count what a list showed, and keep of its tasks only the lists to be sampled next."""
        if result.outcome == Outcome.WAITING:
            return result
        sample, weight = self._samples[task.channel], self._weights[task.channel, task.key]
        if result.outcome in (Outcome.FAILED, Outcome.REFUSED):
            sample.further = None
            return replace(result, found=[])
        sample.lists_read += 1
        sample.lists[site_of(task.link.url)] += round(weight)
        found = self._sampled(task.channel, result.found, weight)
        return Result(task, outcome=Outcome.READ, found=found, state=result.state)

    def _sampled(self, channel: str, tasks: Sequence[Task], weight: float) -> list[Task]:
        sample, new = self._samples[channel], []
        for task in tasks:
            if (name := (channel, task.key or task.link.key)) not in self._seen:
                self._seen.add(name)
                new.append(replace(task, channel=channel, key=name[1]))
        pages = [task for task in new if task.role == Role.PAGE]
        shown = self._of_results(channel, pages)
        sample.add(shown, weight)
        if any(not (ahead and ahead.is_known) for ahead in map(self.ahead, pages)):
            sample.further = None
        lists = [(task, self.ahead(task) or Ahead()) for task in new if task.role == Role.LIST]
        unknown = [task for task, ahead in lists if not ahead.is_known]
        room = _MOST_LISTS - sum(name == channel for name, _ in self._weights)
        picked = spread(unknown, min(room, _AT_ONCE))
        sample.is_scaled |= 0 < len(picked) < len(unknown)
        for task in picked:
            self._weights[channel, task.key] = weight * len(unknown) / len(picked)
        for task, ahead in lists:
            if ahead.is_known or not picked:
                sample.add_ahead(ahead, weight, shown, site_of(task.link.url))
        return picked

    def _of_results(self, channel: str, tasks: Sequence[Task]) -> Sample:
        outgoing = [(task, self.outgoing(task)) for task in tasks]
        fetched = [task for task, each in outgoing if not isinstance(each, Result)]
        given = sum(isinstance(each, Result) and each.outcome is None for _, each in outgoing)
        options, share_held = self.run.options[channel], 0.0
        if self.held and options.reuse and (some := spread(fetched, _LOOKED_UP)):
            share_held = sum(self.held.has(t.link, t.key, options) for t in some) / len(some)
        sites = Counter(site_of(task.link.url) for task in fetched)
        return Sample(
            results=len(fetched) + given,
            held=len(fetched) * share_held,
            articles=Counter({site: round(n * (1 - share_held)) for site, n in sites.items()}),
        )

    def _timed(self, request: Request) -> None:
        if "download_latency" in request.meta:
            self._latencies[site := site_of(request.url)].append(request.meta["download_latency"])
            self._crawl_delays[site] = request.meta.get("crawl_delay", 0)

    def _pace(self, channel: str, site: str) -> float:
        """Return the seconds between two requests: the delay, unless the site is slower."""
        settings, latency = self.settings, median(self._latencies.get(site) or [0])
        at_once: float = settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN") or 1
        if settings.getbool("AUTOTHROTTLE_ENABLED"):
            at_once = min(at_once, settings.getfloat("AUTOTHROTTLE_TARGET_CONCURRENCY"))
        delay: float = settings.getdict("WC_CHANNEL_DELAYS")[channel]
        return max(delay, self._crawl_delays.get(site, 0), latency / at_once)

    def estimate(self) -> Estimate:
        """Return the estimate for the channels that could be read."""
        run = self.run
        samples = {name: self._samples[name] for name in run.options if name not in run.failures}
        paces = {
            name: {site: self._pace(name, site) for site in (*each.articles, *each.lists)}
            for name, each in samples.items()
        }
        matched_here = [name for name in samples if run.keywords_to_match.get(name)]
        return Estimate(samples, paces, matched_here, self.arguments.limit)


def estimate_spider(spider: type[JobSpider], held: ReusablePages | None) -> type[EstimateSpider]:
    return type("EstimateSpider", (EstimateSpider, spider), {"held": held})
