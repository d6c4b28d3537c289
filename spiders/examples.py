"""Fetch the training examples that a user gave as addresses, and a page of each linked host."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from pydantic import Field

from spiders.base import JobSpider
from wcproject.classification.features import page_features
from wcproject.crawling import arguments
from wcproject.crawling.classifying import unframed
from wcproject.pages.links import Link
from wcproject.pages.page import Page
from wcproject.pages.urls import site_of
from wcproject.reasons import Reason
from wcproject.store.values import Outcome, Result, Task

_DEEPEST = 3
_FEWEST_A_PAGE = 3


class ExamplesArguments(arguments.Arguments):
    addresses: dict[str, list[str]]
    """By class."""
    outward: int = Field(ge=0)
    """The most new hosts to visit for each class."""


class ExamplesSpider(JobSpider):
    """Each class is a channel. The crawl goes on while new hosts turn up, for one page of each."""

    name = "examples"
    Arguments = ExamplesArguments
    arguments: ExamplesArguments

    def channels(self) -> Sequence[str]:
        return list(self.arguments.addresses)

    def seeds(self) -> Iterable[Task]:
        for topic, urls in self.arguments.addresses.items():
            yield from (Task(Link(url), channel=topic) for url in urls)

    @cached_property
    def _visited(self) -> dict[str, list[str]]:
        """By class, the hosts that the crawl has gone out to."""
        visited: dict[str, list[str]] = self.run.state("hosts", {})
        return visited

    @cached_property
    def _named(self) -> set[str]:
        return {site_of(url) for url in self.named_urls()}

    async def visit(self, task: Task, page: Page) -> Result:
        page, anchors = await unframed(self.run, task, page)
        if not page.is_text:
            return Result(task).end(Outcome.FAILED, Reason("file_not_page"))
        # Training reads the kept originals, so no document is made.
        result = Result(task, page, Outcome.FILTERED, Reason("kept_as_example"))
        if task.depth >= _DEEPEST or not self.arguments.outward:
            return result
        links = page_features(page, "", "", anchors).links
        visited = self._visited.setdefault(task.channel, [])
        examples = len(self.arguments.addresses[task.channel])
        share = max(self.arguments.outward // examples, _FEWEST_A_PAGE)
        for link in links:
            if len(result.found) >= share or len(visited) >= self.arguments.outward:
                break
            if not (link.is_file or link.site in visited or link.site in self._named):
                visited.append(link.site)
                result.found.append(Task(link.link, priority=-1 - task.depth))
        result.state["hosts"] = self._visited
        return result
