"""Classify each document, for any spider that is given a model."""

from collections import Counter
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Self

from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from pipelines.filter import match_keywords
from wcproject.crawling.run import ClosingError, Run
from wcproject.errors import InputError
from wcproject.files.cells import cell_text
from wcproject.items import Outcome, Result
from wcproject.pages.links import Link
from wcproject.reasons import Reason
from wcproject.signals import run_finishing
from wcproject.store.values import Document

if TYPE_CHECKING:
    from wcproject.classification.hybrid import Classification
    from wcproject.classification.model import Model

_NO_TEXT = Reason("kept_for_topic")


def _load(path: Path) -> "Model":
    from wcproject.classification.model import Model

    return Model.load(path)


class ClassifyPipeline:
    def __init__(self, crawler: Crawler) -> None:
        self._run = Run.of(crawler)
        self._models: dict[str, tuple[Model, str]] = {}
        """By channel, the model and the only class to keep, if any."""
        self._borrowed: Counter[str] = Counter()
        if any(options.topic and not options.model for options in self._run.options.values()):
            raise InputError("topic needs a model: make one with `topic train`, and add -a model=")
        paths = {name: each.model for name, each in self._run.options.items() if each.model}
        if not paths:
            raise NotConfigured
        load = cache(_load)
        for channel, path in paths.items():
            model, topic = load(path), self._run.options[channel].topic
            self._models[channel] = model, topic and model.classes[model.label_of(topic)].name
        crawler.signals.connect(self._note_borrowed, run_finishing)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_item(self, item: Result) -> Result:
        from wcproject.crawling.classifying import record

        textless = item.outcome == Outcome.EMPTY and item.page is not None and item.page.is_text
        due = textless or item.outcome == Outcome.STORED
        if not due or item.document is None or item.task.channel not in self._models:
            return item
        if not item.document.topic_step:  # The focused spider has classified its pages already.
            model, wanted = self._models[item.task.channel]
            try:
                classification = await self._classify(model, item, item.document)
            except ClosingError:
                return item.end(Outcome.WAITING)
            record(item, classification, "" if textless and not classification.topic else wanted)
        if item.outcome == Outcome.EMPTY and item.document.topic:
            match_keywords(self._run, item.end(Outcome.STORED, _NO_TEXT))
        return item

    async def _classify(self, model: "Model", item: Result, document: Document) -> "Classification":
        from wcproject.classification.features import PageFeatures, page_features
        from wcproject.classification.hybrid import by_own_text, classify
        from wcproject.crawling.classifying import link_fetcher

        page = item.page if item.page and item.page.is_text else None
        values = (cell_text(value) for record in document.records for value in record.values())
        text = document.text or "\n".join(values)
        features = PageFeatures(text, document.title, size=len(page.body) if page else 0)
        if classification := by_own_text(model, features):
            return classification
        if page:
            features = page_features(
                page, document.title, text, await self._run.fetcher.anchors(item.task, page)
            )
        channel = item.task.channel
        fetch_linked = link_fetcher(self._run, channel, partial(self._pay, channel))
        return await classify(model, features, fetch_linked)

    def _pay(self, channel: str, link: Link) -> bool:
        self._borrowed[channel] += 1
        return True

    def _note_borrowed(self) -> None:
        run = self._run
        for channel, count in self._borrowed.items():
            run.add_to_count(
                "borrowed", channel, count, lambda n: Reason("pages_borrowed", count=n)
            )
