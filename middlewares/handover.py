"""With WC_KAFKA_URLS, a collector publishes the pages it finds instead of downloading them."""

import asyncio
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from wcproject.crawling.brokers import publisher_for
from wcproject.crawling.run import Run
from wcproject.errors import FetchError, RefusedError, WcError
from wcproject.reasons import Reason
from wcproject.store.values import Outcome, Result, Role


class HandoverMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        if not getattr(crawler.spidercls, "can_hand_over", False):
            raise NotConfigured
        self._run = Run.of(crawler)
        self._publisher = publisher_for(crawler.settings, "WC_KAFKA_URLS")
        self._arguments = self._run.arguments.given()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        from wcproject.kafka.messages import TaskMessage

        task = request.meta.get("task")
        if task is None or task.role != Role.PAGE or "ready" in request.meta:
            return
        message = task.key, TaskMessage.of(task, self._arguments).model_dump(mode="json")
        try:
            too_large = await asyncio.to_thread(self._publisher.publish, [message])
        except WcError as error:
            self._run.fail(error.reason)
            self._run.leasing = False
            raise FetchError(error.reason) from None
        if too_large:
            raise RefusedError(Reason("kafka_too_large"))
        reason = Reason("handed_to_kafka", topic=self._publisher.topic)
        request.meta["ready"] = Result(task).end(Outcome.QUEUED, reason)
