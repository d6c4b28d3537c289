"""With WC_KAFKA_DOCUMENTS, stored documents are published for other systems, each at least once."""

import dataclasses
import time
from collections.abc import Sequence
from itertools import islice
from typing import Self

from scrapy.crawler import Crawler

from wcproject import signals
from wcproject.crawling.brokers import publisher_for
from wcproject.crawling.run import Run
from wcproject.errors import WcError
from wcproject.kafka import FORMAT
from wcproject.reasons import Reason
from wcproject.store.values import Document, Note

_BATCH = 200
_EVERY_SECONDS = 2.0


class PublishPipeline:
    """Reads from the store and keeps its place there, so a kill skips nothing."""

    def __init__(self, crawler: Crawler) -> None:
        self._run = Run.of(crawler)
        self._publisher = publisher_for(crawler.settings, "WC_KAFKA_DOCUMENTS")
        self._place = f"published:{self._publisher.topic}"
        self._set_aside = f"unpublished:{self._publisher.topic}"
        self._due = 0.0
        crawler.signals.connect(self._stored, signals.results_stored)
        crawler.signals.connect(self._finish, signals.run_finished)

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

    def _finish(self) -> None:
        """Try again what was too large, as the limits may have been raised, and name the rest."""
        run = self._run
        if ids := run.state(self._set_aside, []):
            left = self._publish(run.store.documents.get(run.job, ids))
            run.store.jobs.set_state(run.job, self._set_aside, left)
        self._catch_up()
        for document in run.store.documents.get(run.job, run.state(self._set_aside, [])):
            text = Reason("about", subject=document.url, cause=Reason("kafka_too_large"))
            run.note(Note("not_published", text, gap=True))

    def _catch_up(self) -> None:
        run = self._run
        documents = run.store.documents.of_job(run.job, after=run.state(self._place, 0))
        while batch := list(islice(documents, _BATCH)):
            if left := self._publish(batch):
                ids = sorted({*run.state(self._set_aside, []), *left})
                run.store.jobs.set_state(run.job, self._set_aside, ids)
            run.store.jobs.set_state(run.job, self._place, batch[-1].id)

    def _publish(self, documents: Sequence[Document]) -> list[int]:
        """Return the ids of the documents that are too large for a message."""
        about = {"format": FORMAT, "job": self._run.job.name}
        messages = [(each.url, about | dataclasses.asdict(each)) for each in documents]
        return [documents[at].id for at in self._publisher.publish(messages)]
