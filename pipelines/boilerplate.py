"""Extract each page's body text and metadata, by the site's template where there is one."""

from typing import Self

from scrapy.crawler import Crawler

from wcproject.crawling.run import Run
from wcproject.items import Result
from wcproject.jobs.documents import fill, listed_fields, needs_text
from wcproject.pages.urls import site_of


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
        channel = item.task.channel
        zone, article = self._run.options[channel].zone, None
        if item.page and needs_text(item):
            template = self._templates.get(site_of(item.page.url))
            listed = listed_fields(item.task, zone)
            article = self._templates.extractors[channel].extract(item.page, template, listed)
        fill(item, article, zone)
        return item
