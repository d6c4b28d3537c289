"""With `reuse=on`, answer a request for an article with the copy that the workspace holds."""

from collections import Counter
from dataclasses import replace
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from wcproject import signals
from wcproject.boilerplate.frames import body_frame
from wcproject.crawling.http import REUSED, channel_of
from wcproject.crawling.run import Run
from wcproject.pages.links import Link
from wcproject.pages.page import Page
from wcproject.reasons import NO_REASON, Reason
from wcproject.store.reusable import OUTER, ReusablePages
from wcproject.store.values import Outcome, Result, Role, Task


class ReuseMiddleware:
    """It stands after robots.txt and the address guard, so a job gets no page that it could not
    have fetched. The copy is then judged like any answer, and stored as the job's own."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._under_way: dict[int, dict[str, Page]] = {}
        """By task that has been given a copy: its frame and further pages, by their addresses."""
        self._counted: set[int] = set()
        self._unusable: set[int] = set()
        run.crawler.signals.connect(self._stored, signals.results_stored)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        run = Run.of(crawler)
        if not any(options.reuse for options in run.options.values()):
            raise NotConfigured
        return cls(run)

    def process_request(self, request: Request) -> Response | None:
        meta, options = request.meta, self._run.options.get(channel_of(request))
        if not (options and options.reuse and "link" in meta) or "redirect_urls" in meta:
            return None
        held, link = ReusablePages(self._run.store.database), meta["link"]
        if task := meta.get("task"):
            page = self._is_due(task) and held.get(task.link, task.key, options, task.id)
            page = self._begin(task, page) if page else None
        elif meta.get("is_post"):
            page = held.get(link, "", options)
        else:
            page = None if meta.get("is_list") else self._further_page(link)
        if page is None:
            return None
        meta[REUSED] = page
        headers = {"Content-Type": page.content_type}
        return Response(page.url, status=page.status, headers=headers, body=page.body)

    def _is_due(self, task: Task) -> bool:
        """A second attempt goes to the site, as the copy may be what was wrong with the first."""
        is_article = task.role == Role.PAGE and task.depth > 0
        return is_article and not task.attempts and task.id not in self._unusable

    def _begin(self, task: Task, held: Page) -> Page:
        """Return the first answer. The crawl asks for the others as usual, and fetches any gap."""
        further = {each.url: each for pages in held.further.values() for each in pages}
        page = replace(held, further={})
        if outer := held.further.get(OUTER):
            further[body_frame(outer[0]) or page.url] = page
            page = outer[0]
        self._under_way[task.id] = further
        self._run.crawler.signals.send_catch_log(signals.download_spared, task=task)
        return page

    def _further_page(self, link: Link) -> Page | None:
        found = (each[link.url] for each in self._under_way.values() if link.url in each)
        return None if link.body else next(found, None)

    def _stored(self, results: list[Result]) -> None:
        run, new = self._run, Counter[str]()
        again = {}
        for result in results:
            task = result.task
            if result.outcome == Outcome.WAITING and not result.retry_at:
                continue  # A page that waits for its template asks for its comments later.
            was_given = self._under_way.pop(task.id, None) is not None
            if not was_given and task.id not in self._counted:
                continue
            is_kept = result.outcome not in (Outcome.EMPTY, Outcome.FAILED) and not result.retry_at
            new[task.channel] += is_kept - (task.id in self._counted)
            if is_kept:
                self._counted.add(task.id)
            else:
                self._counted.discard(task.id)
                self._unusable.add(task.id)
                again[task.id] = NO_REASON
        if again:
            run.store.result_writer(run.job).withdraw(again, again=True)
        for channel, count in new.items():
            if count:
                run.add_to_count(
                    "reused", channel, count, lambda n: Reason("pages_reused", count=n)
                )
                run.crawler.stats.inc_value("wcproject/reused", count)
