"""Store each result with its page, its document and the tasks that it found."""

from typing import Any, Self

from scrapy import signals
from scrapy.crawler import Crawler
from twisted.python.failure import Failure

from wcproject.crawling.run import Run
from wcproject.items import Result


class StorePipeline:
    """Also stores the outcome of a result that an earlier pipeline dropped or failed on."""

    def __init__(self, crawler: Crawler) -> None:
        self._run = Run.of(crawler)
        crawler.signals.connect(self._dropped, signals.item_dropped)
        crawler.signals.connect(self._failed, signals.item_error)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def process_item(self, item: Result) -> Result:
        self._run.save(item)
        return item

    def _dropped(self, item: Any, exception: BaseException) -> None:
        if isinstance(item, Result):
            self._run.save(self._run.fail_result(item, exception))

    def _failed(self, item: Any, failure: Failure) -> None:
        assert failure.value is not None
        self._dropped(item, failure.value)
