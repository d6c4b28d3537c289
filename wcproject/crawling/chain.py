"""The item processor and log formatter of job spiders."""

import logging
from typing import Any

from scrapy import Spider
from scrapy.logformatter import LogFormatter, LogFormatterResult
from scrapy.pipelines import ItemPipelineManager

from wcproject import signals


class Chain(ItemPipelineManager):
    """Lets the pages that wait for a template through the pipelines before those are closed."""

    async def close_spider_async(self) -> None:
        assert self.crawler is not None
        await self.crawler.signals.send_catch_log_async(signals.pipelines_closing)
        await super().close_spider_async()


class JobLogFormatter(LogFormatter):
    def item_error(
        self, item: Any, exception: BaseException, response: Any, spider: Spider
    ) -> LogFormatterResult:
        """Keep the traceback off the terminal: the report counts the page under its reason."""
        entry = super().item_error(item, exception, response, spider)
        entry["level"] = logging.DEBUG
        return entry
