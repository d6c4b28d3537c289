"""The base class of the spiders that run as jobs. docs/extending.md shows how to write one."""

from collections.abc import AsyncIterator, Iterable, Sequence
from typing import Any, ClassVar, Self

from scrapy import Request, Spider
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.settings import BaseSettings
from twisted.python.failure import Failure

from wcproject.crawling import arguments
from wcproject.crawling.fetcher import Fetcher
from wcproject.crawling.http import request_of
from wcproject.crawling.job_settings import (
    apply_options,
    drop_unused_extensions,
    use_job_components,
)
from wcproject.crawling.run import ClosingError, Run
from wcproject.errors import FetchError, RefusedError, StoreError
from wcproject.lists.ahead import NOTHING_AHEAD, Ahead
from wcproject.options import Options
from wcproject.pages.links import Link
from wcproject.pages.page import Page
from wcproject.pagetypes.blocked import StatusError, is_account_address
from wcproject.pagetypes.classify import row_title
from wcproject.policy.network_errors import as_fetch_error
from wcproject.reasons import Reason
from wcproject.signals import run_started
from wcproject.store.values import Note, Outcome, Result, Role, Task


class JobSpider(Spider):
    """A subclass gives `seeds` and `visit`. The other public methods are there to be overridden."""

    Arguments: ClassVar[type[arguments.Arguments]] = arguments.Arguments
    window: int | None = None
    """The most tasks that may be out at once, where their order matters."""
    roams: ClassVar[bool] = False
    """Whether it goes from host to host, so that being blocked by some is not a failure."""
    compares_pages: ClassVar[bool] = True
    """Whether a short page is compared with its site's others, to tell a notice from a post."""
    can_hand_over: ClassVar[bool] = False
    """Whether WC_KAFKA_URLS may leave its pages to downloaders, as it needs nothing from them."""
    can_estimate: ClassVar[bool] = False
    """Whether `--estimate` may sample it, as its lists or its seeds name the pages."""

    arguments: Any
    """An instance of `Arguments`; a subclass narrows the type."""
    run: Run
    fetcher: Fetcher

    @classmethod
    def update_settings(cls, settings: BaseSettings) -> None:
        use_job_components(settings)
        super().update_settings(settings)
        drop_unused_extensions(settings)

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler)
        spider.arguments = cls.Arguments.parse(kwargs)
        spider.prepare()
        options = {channel: spider.options(channel) for channel in spider.channels()}
        spider.run = Run(
            crawler, spider.arguments, options, roams=cls.roams, compares_pages=cls.compares_pages
        )
        spider.fetcher = spider.run.fetcher
        apply_options(crawler.settings, options)
        crawler.signals.connect(spider._add_seeds, run_started)
        return spider

    def prepare(self) -> None:
        """Load the files that the arguments name. Raise InputError before anything is stored."""

    def channels(self) -> Sequence[str]:
        return [self.name]

    def options(self, channel: str) -> Options:
        options: Options = self.arguments
        return options

    def seeds(self) -> Iterable[Task]:
        """Return the first tasks. Every run offers them again, and the job keeps the new ones."""
        raise NotImplementedError

    def named_urls(self) -> Iterable[str]:
        """Return the addresses that the user named, whose hosts may therefore be private."""
        return (task.link.url for task in self.seeds())

    def outgoing(self, task: Task) -> Link | Result:
        """Return the link to send for `task`, with any keys in it, or a result without a fetch."""
        return task.link

    def needs_request(self, task: Task) -> bool:
        """Return whether `task` will take a request, and so time. Only forecasts ask."""
        return not self.can_estimate or isinstance(self.outgoing(task), Link)

    def ahead(self, task: Task) -> Ahead | None:
        """Return how many results `task` will lead to, or None for a list that is not yet begun."""
        if task.role == Role.LIST:
            return None
        return Ahead() if self.roams else NOTHING_AHEAD

    async def visit(self, task: Task, page: Page) -> Result:
        """Return the result of a fetched page. Raising FetchError hands the task to `missed`."""
        raise NotImplementedError

    def missed(self, task: Task, error: FetchError) -> Result:
        """Return the result of a task that brought no usable page: a retry or a failure."""
        result = Result(task, reason=error.reason)
        retries = self.settings.getint("RETRY_TIMES") * self.settings.getbool("RETRY_ENABLED")
        if isinstance(error, StatusError) and error.status == 429:
            retries *= 2  # Being told to slow down says nothing against the page.
        if isinstance(error, ClosingError):
            return result.end(Outcome.WAITING)
        if self._is_account_form(task, error):
            return result.end(Outcome.FILTERED, Reason("account_form"))
        if error.passing and task.attempts < retries:
            return result.retry_after(self.run.retry_delay(task.attempts))
        result.outcome = Outcome.REFUSED if isinstance(error, RefusedError) else Outcome.FAILED
        return result

    def _is_account_form(self, task: Task, error: FetchError) -> bool:
        """Return whether a link to log in or to join was followed. No document is missed then."""
        is_form = error.reason.code in ("login_required", "secret_post")
        is_listed = task.role == Role.LIST or not task.depth or row_title(task)
        return is_form and not is_listed and is_account_address(task.link.url)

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
            ready = self.run.fail_result(Result(task), error)
        return Request("data:,", meta={**meta, "ready": ready}, callback=self._answered)

    def _add_seeds(self) -> None:
        try:
            for url in self.named_urls():
                self.run.guard.name(url)
            self.run.frontier.add(self.seeds())
        except Exception as error:  # noqa: BLE001  The command raises it again.
            self.run.fail_to_start(error)

    async def _answered(self, response: Response) -> AsyncIterator[Result]:
        task: Task = response.meta["task"]
        try:
            try:
                result = response.meta.get("ready") or await self._read(task, response)
            except FetchError as error:
                result = self.missed(task, error)
        except Exception as error:  # noqa: BLE001
            result = self.run.fail_result(Result(task), error)
        if (
            (deepest := self.settings.getint("DEPTH_LIMIT"))
            and task.depth >= deepest
            and result.found
        ):
            result.found = []
            result.notes.append(Note("limit", Reason("depth_limit"), gap=True))
        yield result

    def _failed(self, failure: Failure) -> Iterable[Result]:
        task: Task = failure.request.meta["task"]  # type: ignore[attr-defined]
        assert failure.value is not None
        if isinstance(failure.value, StoreError):
            return [self.run.fail_result(Result(task), failure.value)]
        return [self.missed(task, as_fetch_error(failure.value))]

    async def _read(self, task: Task, response: Response) -> Result:
        page = await self.fetcher.open(task, response)
        return await self.fetcher.complete(await self.visit(task, page))
