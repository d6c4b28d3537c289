"""Extract each page's body text and metadata, by the site's template where there is one."""

from typing import Self

from scrapy.crawler import Crawler

from wcproject.crawling.run import Run
from wcproject.items import Result
from wcproject.jobs.documents import fill, needs_text


class BoilerplatePipeline:
    def __init__(self, crawler: Crawler) -> None:
        self._run = Run.of(crawler)
        self._templates = self._run.templates

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def process_item(self, item: Result) -> Result:
        if item.outcome is not None:
            return item
        page = item.page if needs_text(item) else None
        article = self._templates.extract(item.task, page) if page else None
        fill(item, article, self._run.options[item.task.channel].zone)
        return item
