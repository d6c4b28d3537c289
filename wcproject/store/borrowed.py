"""Cache the pages that were fetched only to classify another, so that none is fetched twice."""

import sqlalchemy as sa

from wcproject.pages.page import Page
from wcproject.store.database import Database, timestamp
from wcproject.store.pages import compress, decompress, read_pages
from wcproject.store.schema import Stage, borrowed, requests, storable
from wcproject.store.values import Job


class Borrowed:
    def __init__(self, database: Database, job: Job) -> None:
        self._database = database
        self._job = job

    def put(self, key: str, page: Page) -> None:
        row = {
            "job_id": self._job.id,
            "key": key,
            "url": storable(page.url),
            "content_type": storable(page.content_type),
            "fetched_at": timestamp(),
            "body": compress(page.body),
        }
        self._database.write(self._database.upsert(borrowed).values(row), self._job.id)

    def has(self, key: str) -> bool:
        return bool(self._database.rows(sa.select(borrowed.c.key).where(self._is(key))))

    def get(self, key: str) -> Page | None:
        rows = self._database.rows(borrowed.select().where(self._is(key)))
        return next((Page(row.url, decompress(row.body), row.content_type) for row in rows), None)

    def take(self, key: str) -> Page | None:
        """Hand a page over to its own request. A later run that asks again gets a fresh one."""
        if page := self.get(key):
            self._database.write(borrowed.delete().where(self._is(key)), self._job.id)
        return page

    def visited(self, channel: str, key: str) -> tuple[bool, Page | None]:
        """Whether the job has already asked for this page on its own account, and what it kept."""
        query = sa.select(*requests.c["id", "stage"]).where(
            requests.c.job_id == self._job.id, requests.c.channel == channel, requests.c.key == key
        )
        with self._database.reading() as connection:
            row = connection.execute(query).first()
            page = read_pages(connection, [row.id]).get(row.id) if row else None
        return bool(row and (page or row.stage == Stage.DONE)), page

    def _is(self, key: str) -> sa.ColumnElement[bool]:
        return sa.and_(borrowed.c.job_id == self._job.id, borrowed.c.key == key)
