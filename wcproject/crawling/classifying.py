"""The hybrid classifier inside a crawl, where linked pages are borrowed over the network."""

from collections.abc import Callable
from typing import Any, Protocol

from wcproject.boilerplate.frames import body_frame
from wcproject.classification.features import Outlink, PageFeatures, read
from wcproject.classification.hybrid import Classification, Lender
from wcproject.crawling.run import ClosingError, Run
from wcproject.errors import FetchError, PageError
from wcproject.pages.links import Anchor, Link
from wcproject.pages.page import Page
from wcproject.scriptlinks.safety import RequestFilter
from wcproject.store.values import Document, Outcome, Result, Task


class Fetcher(Protocol):
    """What classifying needs of a spider."""

    run: Run

    async def anchors(self, task: Task, page: Page) -> list[Anchor]: ...

    async def fetch(self, link: Link, *, meta: dict[str, Any] | None = None) -> Page: ...


async def unframed(spider: Fetcher, task: Task, page: Page) -> tuple[Page, list[Anchor]]:
    """The page, or the frame that holds its body as on a blog host, and the links of both."""
    if not page.is_text:
        return page, []
    anchors = await spider.anchors(task, page)
    if not (frame := body_frame(page)):
        return page, anchors
    link, options = Link(frame, headers={"Referer": page.url}), spider.run.options[task.channel]
    if RequestFilter(options.allow, options.deny).request(link):
        return page, anchors
    inner = await spider.fetch(link, meta={"channel": task.channel})
    around = [each for each in anchors if each.link.key != link.key]
    return inner, around + (await spider.anchors(task, inner) if inner.is_text else [])


def lender(spider: Fetcher, channel: str, pay: Callable[[Link], bool]) -> Lender:
    """Borrows through all of the spider's guards. `pay` is asked before each real download."""
    extractor = spider.run.templates.extractors[channel]

    async def lend(outlink: Outlink) -> PageFeatures | None:
        link = outlink.link
        if link.method != "GET":
            return None
        meta = {"channel": channel, "dont_retry": True, "borrow": lambda: pay(link)}
        try:
            page = await spider.fetch(link, meta=meta)
            if not page.is_text:
                return None
            article = extractor.extract(page)
        except ClosingError:
            raise  # The page waits for the next run, rather than be judged on less.
        except (FetchError, PageError):
            return None
        return read(page, article.title, article.text)

    return lend


def record(result: Result, verdict: Classification, wanted: str) -> None:
    """Put the verdict in the result's document, and leave that out unless it is `wanted`."""
    document = result.document = result.document or Document()
    document.topic, document.topic_confidence = verdict.topic, verdict.confidence
    document.topic_step = verdict.step.value
    if wanted and verdict.topic != wanted:
        result.end(
            Outcome.FILTERED, f"classed as {verdict.topic}" if verdict.topic else "unclassified"
        )
