"""Body text, title and date for every spider, by the site's template where there is one."""

from typing import Self, cast

from scrapy.crawler import Crawler

from wcproject.crawling.protocols import TaskSpider
from wcproject.crawling.run import Run
from wcproject.items import Outcome, Result
from wcproject.jobs.documents import fill, judge, needs_text
from wcproject.pages.urls import site_of


class BoilerplatePipeline:
    def __init__(self, crawler: Crawler) -> None:
        self._run = Run.of(crawler)
        self._plan = cast(TaskSpider, crawler.spider)
        self._templates = self._run.templates

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def process_item(self, item: Result) -> Result:
        """Leave the result STORED with a filled document, or with the reason why not."""
        if item.outcome is not None:
            return item
        channel = item.task.channel
        article = None
        if item.page and needs_text(item):
            template = self._templates.get(site_of(item.page.url))
            article = self._templates.extractors[channel].extract(item.page, template)
        zone = self._run.options[channel].zone
        fill(item, article, zone)
        judge(item, self._run.arguments.since, self._run.arguments.until, zone)
        if item.outcome == Outcome.STORED:
            self._plan.review(item)
        return item
