"""The item processor and log formatter of job spiders."""

import logging
from contextlib import suppress
from typing import Any

from scrapy import Spider
from scrapy.exceptions import NotConfigured
from scrapy.logformatter import LogFormatter, LogFormatterResult
from scrapy.pipelines import ItemPipelineManager

from wcproject import signals
from wcproject.crawling.run import Run


class Chain(ItemPipelineManager):
    """Lets the pages that wait for a template through the pipelines before those are closed."""

    async def close_spider_async(self) -> None:
        assert self.crawler is not None
        with suppress(NotConfigured):  # A plain Scrapy spider.
            await Run.of(self.crawler).send_async(signals.pipelines_closing)
        await super().close_spider_async()


class JobLogFormatter(LogFormatter):
    def item_error(
        self, item: Any, exception: BaseException, response: Any, spider: Spider
    ) -> LogFormatterResult:
        """Keep the traceback off the terminal: the report counts the page under its reason."""
        entry = super().item_error(item, exception, response, spider)
        entry["level"] = logging.DEBUG
        return entry
