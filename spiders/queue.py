"""Download the pages that collectors have published to Kafka."""

import asyncio
from collections.abc import Iterable

from pydantic import Field
from scrapy import signals
from scrapy.exceptions import DontCloseSpider

from spiders.base import JobSpider
from wcproject.crawling import arguments
from wcproject.crawling.brokers import kafka_settings
from wcproject.errors import InputError, StoreError
from wcproject.kafka.messages import NewerFormatError, TaskMessage
from wcproject.pages.page import Page
from wcproject.signals import run_started
from wcproject.store.values import Document, Note, Result, Task

_POLL_SECONDS = 0.1
_NEVER_FINISHED = "-"
"""The key of no task, so that its message is not committed."""


class QueueArguments(arguments.Arguments):
    queue: str = Field(min_length=1)
    """The Kafka topic to read."""
    group: str = "wcproject"
    """The consumer group. Its members share the topic's pages among them."""
    idle: float = Field(60, ge=0)
    """End after this many seconds without a message. 0 never ends."""


class QueueSpider(JobSpider):
    name = "queue"
    Arguments = QueueArguments
    arguments: QueueArguments

    def prepare(self) -> None:
        settings = kafka_settings(self.settings)
        from wcproject.kafka.consumer import TopicConsumer

        self._consumer = TopicConsumer(settings, self.arguments.queue, self.arguments.group)
        self._poller: asyncio.TimerHandle | None = None
        self.crawler.signals.connect(self._poll, run_started)
        self.crawler.signals.connect(self._idle, signals.spider_idle)

    def seeds(self) -> Iterable[Task]:
        return ()

    async def visit(self, task: Task, page: Page) -> Result:
        return Result(task, page, document=Document(channel=task.data["channel"]))

    def _poll(self) -> None:
        tasks: list[Task] = []

        def take(message: bytes) -> str:
            try:
                tasks.append(TaskMessage.model_validate_json(message).task())
            except NewerFormatError as error:
                self.run.fail(error.reason)
                self.run.leasing = False
                return _NEVER_FINISHED
            except (ValueError, InputError):
                shown = message[:80].decode(errors="replace")
                self.run.note(Note("unreadable_message", shown, gap=True))
                return ""
            return tasks[-1].key

        if self.run.is_broken:
            return
        try:
            self._consumer.read(take)
            self.run.frontier.add(tasks)
            self._commit()
        except StoreError as error:
            self.run.abort(error)
        self._poller = asyncio.get_event_loop().call_later(_POLL_SECONDS, self._poll)

    def _commit(self) -> None:
        self._consumer.commit(self.run.frontier.finished(self._consumer.open_keys))

    def _idle(self) -> None:
        quiet = self.arguments.idle and self._consumer.quiet_for >= self.arguments.idle
        if self._consumer.trouble and (quiet or self._consumer.is_refused):
            self.run.fail(self._consumer.trouble)
            return
        limit = self.arguments.limit
        if self.run.leasing and not quiet and not (limit and self.run.frontier.stored() >= limit):
            raise DontCloseSpider

    def closed(self, reason: str) -> None:
        if self._poller:
            self._poller.cancel()
        self.run.flush()
        if not self.run.is_broken:
            self._commit()
        self._consumer.close()
