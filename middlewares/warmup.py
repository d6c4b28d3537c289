"""Template warm-up: a page that no known layout fits waits in the store until one is learnt.

The same rule covers a new site, a site's second layout, and a redesign in the middle of a job.
"""

import asyncio
import logging
from collections import Counter
from collections.abc import AsyncIterator
from typing import Any, Self

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.http import Response

from wcproject.crawling.relearning import Relearning
from wcproject.crawling.run import Run
from wcproject.errors import StoreError
from wcproject.jobs.documents import needs_text
from wcproject.pages.page import Page
from wcproject.pages.urls import site_of
from wcproject.reasons import Reason
from wcproject.signals import pipelines_closing
from wcproject.store.values import Note, Outcome, Result

logger = logging.getLogger(__name__)

SAMPLE = 20
"""How many waiting pages of a site start a round of learning."""
_LARGEST_SAMPLE = 60
_MOST_SKIPS = 200
_SITES_AT_ONCE = 200
_PARSED_BYTES = 2_000_000
"""So much of the waiting pages' source also stays parsed in memory, at some 20 times the size."""
_WAITING = Reason("awaiting_template")


class WarmUpMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._run = Run.of(crawler)
        self._templates = self._run.templates
        self._waiting: Counter[str] = Counter()
        self._parsed: dict[str, dict[int, Page]] = {}
        self._room = _PARSED_BYTES
        self._failed_rounds: Counter[str] = Counter()
        self._skips: Counter[str] = Counter()
        """How many more pages of a site go straight through, after a round that learnt nothing."""
        self._relearning = Relearning(self._run)
        self._emptying: asyncio.Task[None] | None = None
        crawler.signals.connect(self._drain, pipelines_closing)
        crawler.signals.connect(self._idle, signals.spider_idle)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_spider_output(
        self, response: Response, result: AsyncIterator[Any]
    ) -> AsyncIterator[Any]:
        async for item in result:
            try:
                site = self._must_wait(item) if isinstance(item, Result) else ""
                if site:
                    self._hold(item, site)
            except Exception as error:  # noqa: BLE001
                site = ""
                self._run.fail_result(item, error)
            if not site:
                yield item
            elif self._waiting[site] >= SAMPLE:
                await self._release(site)

    def _must_wait(self, result: Result) -> str:
        """The site whose template the page has to wait for, if any."""
        if result.task.is_stored:  # The store holds no second page for it.
            return ""
        if not needs_text(result) or result.page is None or self._templates.fits(result):
            return ""
        site = site_of(result.page.url)
        if self._skips[site]:
            self._skips[site] -= 1
            return ""
        return site

    def _hold(self, result: Result, site: str) -> None:
        result.held_for = site
        self._run.save(result.end(Outcome.WAITING, _WAITING))
        self._waiting[site] += 1
        if (page := result.page) and not page.further and len(page.body) <= self._room:
            self._parsed.setdefault(site, {})[result.task.id] = page
            self._room -= len(page.body)

    async def _release(self, site: str) -> None:
        self._waiting.pop(site, None)
        parsed = self._parsed.pop(site, {})
        self._room += sum(len(page.body) for page in parsed.values())
        self._run.flush()
        if self._run.is_broken:
            return
        try:
            results = self._run.frontier.lease_held(site, _LARGEST_SAMPLE)
            for result in results:
                result.page = parsed.get(result.task.id, result.page)
            if results:
                self._learn(site, results)
        except StoreError as error:
            self._run.abort(error)
            return
        scraper = self._crawler.engine.scraper
        await asyncio.gather(
            *(scraper.start_itemproc_async(each, response=None) for each in results)
        )

    def _learn(self, site: str, results: list[Result]) -> None:
        from wcproject.boilerplate.learning import learn

        channel = results[0].task.channel
        is_notice = self._run.fetcher.notices.is_likely_notice
        pages: list[Page] = [r.page for r in results if r.page and not is_notice(r.task)]
        try:
            known = self._templates.get(site, fresh=True)
            pages = [
                page for page in pages if not self._templates.extractors[channel].fits(page, known)
            ]
            if not pages:  # Another worker has learnt it meanwhile.
                return
            learnt = learn(pages, known)
        except StoreError:
            raise
        except Exception:  # The pages still get the single-page model.
            logger.warning("Could not learn the template of %s", site, exc_info=True)
            return
        layouts = known.layouts if known else ()
        self._relearning.note_round(site, results, len(layouts), learnt=learnt.layouts != layouts)
        if learnt.layouts:
            self._templates.put(site, learnt)
        if len(learnt.layouts) > len(layouts):
            self._failed_rounds.pop(site, None)
            if layouts:
                text = Reason("new_layout", site=site, url=pages[0].url)
                self._run.note(Note("new_layout", text), channel)
        elif len(pages) >= SAMPLE:
            self._skips[site] = min(SAMPLE * self._failed_rounds[site], _MOST_SKIPS)
            self._failed_rounds[site] += 1

    def _idle(self) -> None:
        """The scheduler keeps the crawl open for as long as any page is held."""
        if self._emptying is None or self._emptying.done():
            self._emptying = asyncio.create_task(self._empty(alone=True))

    async def _drain(self) -> None:
        if self._emptying:
            await self._emptying
        await self._empty(alone=False)
        run = self._run
        try:
            # After Ctrl-C, or while another worker goes on, the last run to end does this.
            if not (run.is_broken or run.frontier.expects_pages(run.arguments.limit)):
                await self._relearning.finish()
        except StoreError as error:
            run.abort(error)

    async def _empty(self, *, alone: bool) -> None:
        """Release what waits, once no more pages can be expected to join it."""
        run = self._run
        run.flush()
        try:
            if run.is_broken or (alone and run.frontier.expects_pages(run.arguments.limit)):
                return
            while not run.is_broken and (sites := run.frontier.held_sites(_SITES_AT_ONCE)):
                for site in sites:
                    await self._release(site)
                if run.is_closing and run.leasing:  # After Ctrl-C, the rest waits for the next run.
                    break
        except StoreError as error:
            run.abort(error)
