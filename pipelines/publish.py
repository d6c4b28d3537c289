"""With WC_KAFKA_DOCUMENTS, stored documents are published for other systems, each at least once."""

import dataclasses
import time
from itertools import islice
from typing import Self

from scrapy.crawler import Crawler

from wcproject import signals
from wcproject.crawling.brokers import publisher_for
from wcproject.crawling.run import Run
from wcproject.errors import WcError
from wcproject.kafka import FORMAT

_BATCH = 200
_EVERY_SECONDS = 2.0


class PublishPipeline:
    """Reads from the store and keeps its place there, so a kill skips nothing."""

    def __init__(self, crawler: Crawler) -> None:
        self._run = Run.of(crawler)
        self._publisher = publisher_for(crawler.settings, "WC_KAFKA_DOCUMENTS")
        self._due = 0.0
        crawler.signals.connect(self._stored, signals.results_stored)
        crawler.signals.connect(self._catch_up, signals.run_finished)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def _stored(self) -> None:
        if time.monotonic() < self._due:
            return
        try:
            self._catch_up()
            self._due = time.monotonic() + _EVERY_SECONDS
        except WcError:  # The crawl goes on. The end of the run tries again, and reports it.
            self._due = float("inf")

    def _catch_up(self) -> None:
        run, place = self._run, f"published:{self._publisher.topic}"
        documents = run.store.documents.of_job(run.job, after=run.state(place, 0))
        while batch := list(islice(documents, _BATCH)):
            self._publisher.publish(
                (each.url, {"format": FORMAT, "job": run.job.name, **dataclasses.asdict(each)})
                for each in batch
            )
            run.store.jobs.set_state(run.job, place, batch[-1].id)
