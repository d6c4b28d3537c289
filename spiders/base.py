"""What every spider shares: checked arguments, guarded fetching, and a result for every task."""

import datetime as dt
from collections.abc import AsyncIterator, Iterable, Sequence
from dataclasses import replace
from typing import Any, ClassVar, Self

from scrapy import Request, Spider
from scrapy.crawler import Crawler
from scrapy.http import Response
from twisted.python.failure import Failure

from middlewares.redirects import withheld
from wcproject.boilerplate.frames import body_frame
from wcproject.crawling import arguments
from wcproject.crawling.browser.links import ScriptLinks
from wcproject.crawling.chain import blame
from wcproject.crawling.fetcher import page_of, request_of
from wcproject.crawling.option_settings import tune
from wcproject.crawling.run import ClosingError, Run
from wcproject.errors import FetchError, RefusedError, StoreError
from wcproject.jobs.documents import draft_of, needs_text
from wcproject.options import Options
from wcproject.pages.links import Anchor, Link
from wcproject.pages.page import Page
from wcproject.pages.urls import site_of
from wcproject.pagetypes.blocked import StatusError, check_answer
from wcproject.pagetypes.redirects import check_destination, refresh_target
from wcproject.policy.network_errors import as_fetch_error
from wcproject.store.values import Note, Outcome, Result, Role, Task

_MOST_REFRESHES = 3


class JobSpider(Spider):
    """A subclass gives `seeds` and `visit`. The other public methods are there to be overridden."""

    Arguments: ClassVar[type[arguments.Arguments]] = arguments.Arguments
    window: int | None = None
    """The most tasks that may be out at once, where their order matters."""

    arguments: Any
    """An instance of `Arguments`; a subclass narrows the type."""
    run: Run
    scripts: ScriptLinks

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler)
        spider.arguments = cls.Arguments.parse(kwargs)
        spider.prepare()
        options = {channel: spider.options(channel) for channel in spider.channels()}
        spider.run = Run(crawler, spider.arguments, options)
        spider.scripts = ScriptLinks(spider)
        tune(crawler.settings, options)
        return spider

    def prepare(self) -> None:
        """Load the files that the arguments name. Raise InputError before anything is stored."""

    def channels(self) -> Sequence[str]:
        return [self.name]

    def options(self, channel: str) -> Options:
        options: Options = self.arguments
        return options

    def seeds(self) -> Iterable[Task]:
        """The first tasks. Every run offers them again, and the job keeps the new ones."""
        raise NotImplementedError

    def named_urls(self) -> Iterable[str]:
        """The addresses that the user named, whose hosts may therefore be private."""
        return (task.link.url for task in self.seeds())

    def outgoing(self, task: Task) -> Link | Result:
        """The link to send for `task`, with any keys in it; or its result, if it needs no fetch."""
        return task.link

    async def visit(self, task: Task, page: Page) -> Result:
        """Read a good answer. Raising FetchError hands the task to `missed`."""
        raise NotImplementedError

    def review(self, result: Result) -> None:
        """Have a last word on a document whose text has been extracted."""

    def missed(self, task: Task, error: FetchError) -> Result:
        """The result of a task that brought no usable page: another try later, or an end."""
        result = Result(task, reason=str(error))
        retries = self.settings.getint("RETRY_TIMES") * self.settings.getbool("RETRY_ENABLED")
        if isinstance(error, StatusError) and error.status == 429:
            retries *= 2  # Being told to slow down says nothing against the page.
        if isinstance(error, ClosingError):
            return result.end(Outcome.WAITING)
        if error.passing and task.attempts < retries:
            wait = dt.timedelta(seconds=self.settings.getfloat("WC_RETRY_DELAY"))
            result.retry_at = dt.datetime.now(dt.UTC) + wait * 3 ** min(task.attempts, 2)
            return result.end(Outcome.WAITING, "to be tried again")
        result.outcome = Outcome.REFUSED if isinstance(error, RefusedError) else Outcome.FAILED
        return result

    async def anchors(self, task: Task, page: Page) -> list[Anchor]:
        """The page's links, script links included and harmful ones withheld."""
        return await self.scripts.anchors(task, page)

    async def fetch(
        self, link: Link, *, meta: dict[str, Any] | None = None, any_status: bool = False
    ) -> Page:
        """Fetch a page on the side, through every guard. Raise FetchError if that fails."""
        try:
            response = await self.crawler.engine.download_async(request_of(link, meta or {}))
        except StoreError:
            raise
        except Exception as error:
            raise as_fetch_error(error) from error
        return self._page(response, link, any_status=any_status)

    async def start(self) -> AsyncIterator[Any]:
        """Every request comes from the frontier."""
        nothing: tuple[Request, ...] = ()
        for request in nothing:
            yield request

    def request_for(self, task: Task) -> Request:
        meta: dict[str, Any] = {"task": task, "dont_retry": True}
        try:
            link = self.outgoing(task)
            if isinstance(link, Link):
                return request_of(link, meta, callback=self._answered, errback=self._failed)
            ready = link
        except Exception as error:  # noqa: BLE001
            ready = blame(self.run, Result(task), error)
        return Request("data:,", meta={**meta, "ready": ready}, callback=self._answered)

    def _page(self, response: Response, link: Link, *, any_status: bool = False) -> Page:
        assert response.request is not None
        if reason := withheld(response):
            raise RefusedError(reason)
        moved = "redirect_urls" in response.request.meta
        page = page_of(response, self.run.secrets.scrub(response.url if moved else link.url))
        if not any_status:
            try:
                check_answer(page, link.url)
            except FetchError as error:
                self.run.standing.rebuffed(site_of(page.url), error)
                raise
            self.run.standing.welcomed(site_of(page.url))
        return page

    async def _answered(self, response: Response) -> AsyncIterator[Result]:
        task: Task = response.meta["task"]
        try:
            try:
                result = response.meta.get("ready") or await self._read(task, response)
            except FetchError as error:
                result = self.missed(task, error)
        except Exception as error:  # noqa: BLE001
            result = blame(self.run, Result(task), error)
        if (
            (deepest := self.settings.getint("DEPTH_LIMIT"))
            and task.depth >= deepest
            and result.found
        ):
            result.found = []
            result.notes.append(Note("limit", "links past DEPTH_LIMIT were not followed", gap=True))
        yield result

    def _failed(self, failure: Failure) -> Iterable[Result]:
        task: Task = failure.request.meta["task"]  # type: ignore[attr-defined]
        assert failure.value is not None
        if isinstance(failure.value, StoreError):
            return [blame(self.run, Result(task), failure.value)]
        return [self.missed(task, as_fetch_error(failure.value))]

    async def _read(self, task: Task, response: Response) -> Result:
        page = self._page(response, task.link)
        for _ in range(_MOST_REFRESHES):
            target = refresh_target(page)
            if not (target and self.scripts.may_follow(task, page, Link(target), "a refresh")):
                break
            page = await self.fetch(Link(target), meta={"channel": task.channel})
        if task.depth and task.role == Role.PAGE:
            check_destination(page, task.link.url)
        result = await self.visit(task, await self.scripts.rendered(task, page))
        # A page that a learnt layout fits has its body in it, which spares the search for a frame.
        unfitted = needs_text(result) and not self.run.templates.fits(result)
        if unfitted and result.page and (frame := body_frame(result.page)):
            inner = Link(frame, headers={"Referer": result.page.url})
            if self.scripts.may_follow(task, result.page, inner, "a frame"):
                draft_of(result)  # The document keeps the address that readers know.
                body = await self.fetch(inner, meta={"channel": task.channel})
                result = replace(result, page=body)
        await self.scripts.attach(result)
        return result

    async def closed(self, reason: str) -> None:
        await self.scripts.close()
