"""Follow one topic across hosts, the most promising link first."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property, partial
from typing import Any, Self

from pydantic import Field
from scrapy.crawler import Crawler

from spiders.base import JobSpider
from wcproject import signals
from wcproject.classification.features import page_features
from wcproject.classification.hybrid import MAX_BORROWED, classify
from wcproject.classification.link_priority import START_PRIORITY, LinkPrioritiser
from wcproject.classification.model import Model
from wcproject.crawling import arguments
from wcproject.crawling.classifying import link_fetcher, record, unframed
from wcproject.crawling.run import ClosingError
from wcproject.errors import FetchError, InputError, RefusedError
from wcproject.jobs.documents import draft_of
from wcproject.options import Place
from wcproject.pages.links import Link
from wcproject.pages.page import Page
from wcproject.pagetypes.blocked import StatusError
from wcproject.reasons import NO_REASON, Reason
from wcproject.store.borrowed import Borrowed
from wcproject.store.harvest import Harvest
from wcproject.store.notes import restate
from wcproject.store.ranking import Ranking
from wcproject.store.values import Outcome, Result, Task

_BUDGET = 1_000
_FETCHES_A_DOCUMENT = 20
_REVISED_AT_ONCE = 300
_PAGES_BETWEEN_REVISIONS = (8, 40)
"""At first, when every page teaches much, and at most."""


class FocusedArguments(arguments.Arguments):
    model: Place
    """A model from `topic train`."""
    url: arguments.Addresses
    """The pages to start from, parted by commas."""
    budget: int | None = Field(None, ge=1)
    """The most pages to fetch, borrowed ones included."""
    detour: int = Field(2, ge=0)
    """How many off-topic pages in a row may be crossed."""
    window: int = Field(4, ge=1, le=64)
    """How many requests may be out at once. More is faster, and follows the order less closely."""


class FocusedSpider(JobSpider):
    name = "focused"
    Arguments = FocusedArguments
    arguments: FocusedArguments
    roams = True

    def prepare(self) -> None:
        self._model = Model.load(self.arguments.model)
        if not self.arguments.topic:
            names = ", ".join(each.name for each in self._model.classes)
            raise InputError(
                "name the class to follow with -a topic=; the model has {names}", names=names
            )
        self._model.label_of(self.arguments.topic)
        self.window = self.arguments.window
        self._starts = {task.link.key for task in self.seeds()}
        self._paid: set[int] = set()
        """The tasks under way whose fetches have been counted."""
        self._refunds = 0
        self._is_spent = False
        self._visits = self._revised_at = 0
        self._swept_to: float | None = None

    def seeds(self) -> Iterable[Task]:
        return [Task(Link(url), priority=START_PRIORITY) for url in self.arguments.url]

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args, **kwargs)
        crawler.signals.connect(spider._stored, signals.results_stored)
        crawler.signals.connect(spider._refund, signals.download_spared)
        crawler.signals.connect(spider._finish, signals.run_finishing)
        return spider

    @property
    def _state_name(self) -> str:
        """The name under which the job keeps what was learnt."""
        return f"links to {self.arguments.topic}"

    @cached_property
    def _prioritiser(self) -> LinkPrioritiser:
        state = self.run.state(self._state_name)
        return LinkPrioritiser(self._model, self.arguments.topic, self.arguments.detour, state)

    @cached_property
    def _harvest(self) -> Harvest:
        enough = max(_BUDGET, _FETCHES_A_DOCUMENT * (self.arguments.limit or 0))
        return Harvest(self.run.store.database, self.run.job, self.arguments.budget or enough)

    @cached_property
    def _borrowed(self) -> Borrowed:
        return Borrowed(self.run.store.database, self.run.job)

    @cached_property
    def _ranking(self) -> Ranking:
        return Ranking(self.run.store.database, self.run.job, self.name)

    def outgoing(self, task: Task) -> Link | Result:
        if self._borrowed.has(task.link.key):
            return task.link
        if self._harvest.spend():
            self._paid.add(task.id)
            return task.link
        self._is_spent, self.run.leasing = True, False
        return Result(task, outcome=Outcome.WAITING)

    async def visit(self, task: Task, page: Page) -> Result:
        self._visits += 1
        result = Result(task, page)
        draft_of(result)  # A framed page keeps the address that readers know.
        page, anchors = await unframed(self.run, task, page)
        result.page = page
        if not page.is_text:
            self._prioritiser.learn_from_failure(task)
            return Result(task).end(Outcome.FILTERED, Reason("file_not_page"))
        article = self.run.templates.extractors[self.name].extract(page)
        features = page_features(page, article.title, article.text, anchors)
        borrowed: set[str] = set()

        def pay(link: Link) -> bool:
            if paid := self._harvest.spend(borrowed=True):
                borrowed.add(link.key)
            return paid

        # A start page's links are followed whatever it is, so nothing is spent on finding out.
        is_start = task.link.key in self._starts or not task.depth
        fetch_linked = link_fetcher(self.run, self.name, pay)
        classification = await classify(
            self._model, features, fetch_linked, 0 if is_start else MAX_BORROWED
        )
        # A start page that an earlier run met as a link sheds what was held against it.
        inlink = replace(task, data={}) if is_start else task
        result.found, result.notes = self._prioritiser.follow(
            inlink, features, classification, borrowed
        )
        record(result, classification, self._prioritiser.topic)
        if is_start and (result.outcome or not article.text):
            result.end(Outcome.READ)
        return result

    def missed(self, task: Task, error: FetchError) -> Result:
        is_closing = isinstance(error, ClosingError)
        if not (task.attempts or is_closing):
            self._prioritiser.learn_from_failure(task)
        # Or the retries of a few dead hosts would use up the budget.
        unanswered = error.passing and not isinstance(error, StatusError)
        if unanswered or is_closing or isinstance(error, RefusedError):
            self._refund(task)
        return super().missed(task, error)

    def _refund(self, task: Task) -> None:
        self._refunds += task.id in self._paid
        self._paid.discard(task.id)

    def _stored(self, results: list[Result]) -> None:
        """Bring the budget and the frontier's order up to date, before more links are leased."""
        self._paid -= {result.task.id for result in results}
        refunds, self._refunds = self._refunds, 0
        if self._harvest.settle(refunds=refunds, under_way=len(self._paid)) and self._is_spent:
            self._is_spent, self.run.leasing = False, True
        for result in results:
            if again := {task.link.key: task for task in result.found}:
                self._ranking.revise(list(again), partial(self._prioritiser.with_inlink, again))
        soonest, latest = _PAGES_BETWEEN_REVISIONS
        if self._visits - self._revised_at >= min(max(soonest, self._visits // 20), latest):
            self._revised_at = self._visits
            self._revise()

    def _revise(self) -> None:
        """Apply what was learnt to the head of the queue, and to the next stretch of the rest."""
        rank = self._prioritiser.rescored
        head_end = self._ranking.revise_best(_REVISED_AT_ONCE, rank)
        if head_end is not None:
            below = head_end if self._swept_to is None else min(head_end, self._swept_to)
            self._swept_to = self._ranking.revise_best(_REVISED_AT_ONCE, rank, below)
        self._save_scorer()

    def _save_scorer(self) -> None:
        self.run.store.jobs.set_state(
            self.run.job, self._state_name, self._prioritiser.scorer.state()
        )

    def _finish(self) -> None:
        self._save_scorer()
        self._harvest.settle(refunds=self._refunds)
        spent = Reason("budget_spent", count=self._harvest.budget, job=self.run.job.name)
        note = spent if self._is_spent else NO_REASON
        restate(self.run.store.database, self.run.job, self.name, "budget", note)
