"""The hybrid classifier inside a crawl, where linked pages are borrowed over the network."""

from collections.abc import Callable

from wcproject.boilerplate.frames import body_frame
from wcproject.classification.features import Outlink, PageFeatures, page_features
from wcproject.classification.hybrid import Classification, LinkFetcher
from wcproject.crawling.run import ClosingError, Run
from wcproject.errors import FetchError, PageError
from wcproject.pages.links import Anchor, Link
from wcproject.pages.page import Page
from wcproject.reasons import Reason
from wcproject.store.values import Document, Outcome, Result, Task


async def unframed(run: Run, task: Task, page: Page) -> tuple[Page, list[Anchor]]:
    """Return the page, or the frame that holds its body, and the links of both."""
    if not page.is_text:
        return page, []
    anchors = await run.fetcher.anchors(task, page)
    if not (frame := await run.fetcher.body_frame(task, page)):
        return page, anchors
    source = body_frame(page)
    around = [each for each in anchors if each.link.url != source]
    return frame, around + (await run.fetcher.anchors(task, frame) if frame.is_text else [])


def link_fetcher(run: Run, channel: str, pay: Callable[[Link], bool]) -> LinkFetcher:
    """Return a function that fetches a linked page. `pay` is asked before each real download."""
    extractor = run.templates.extractors[channel]

    async def fetch_linked(outlink: Outlink) -> PageFeatures | None:
        link = outlink.link
        if link.method != "GET":
            return None
        try:
            page = await run.fetcher.fetch(link, channel, dont_retry=True, borrow=lambda: pay(link))
            if not page.is_text:
                return None
            article = extractor.extract(page)
        except ClosingError:
            raise  # The page waits for the next run, rather than be judged on less.
        except (FetchError, PageError):
            return None
        return page_features(page, article.title, article.text)

    return fetch_linked


def record(result: Result, classification: Classification, wanted: str) -> None:
    """Put the verdict in the result's document, and leave that out unless it is `wanted`."""
    document = result.document = result.document or Document()
    document.topic, document.topic_confidence = classification.topic, classification.confidence
    document.topic_step = classification.step.value
    if wanted and classification.topic != wanted:
        result.end(
            Outcome.FILTERED,
            Reason("other_topic", topic=classification.topic)
            if classification.topic
            else Reason("unclassified"),
        )
