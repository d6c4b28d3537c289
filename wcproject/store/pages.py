"""Store the original pages, compressed, so that text can be extracted again offline."""

import datetime as dt
import sys
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

import sqlalchemy as sa

from wcproject.pages.page import Page
from wcproject.pages.urls import digest, site_of
from wcproject.store.database import Database
from wcproject.store.schema import documents, files, further_pages, pages, requests, storable
from wcproject.store.tasks import chunks, task_of
from wcproject.store.values import Job, Outcome, Result

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_BATCH = 50
_OF_REQUESTS = further_pages.c.request_id.in_(sa.bindparam("ids", expanding=True))
_FURTHER = further_pages.select().where(_OF_REQUESTS).order_by(further_pages.c.position)
_FORGET_FURTHER = further_pages.delete().where(_OF_REQUESTS)


def compress(body: bytes) -> bytes:
    return zstd.compress(body, level=1)


def decompress(packed: bytes) -> bytes:
    return zstd.decompress(packed)


def page_row(job: Job, request_id: int, page: Page) -> dict[str, Any]:
    return {"request_id": request_id, **_answer_row(job, page)}


def write_further(connection: sa.Connection, job: Job, originals: Mapping[int, Page]) -> None:
    """Store the further pages of these requests' originals, in place of any that they had."""
    connection.execute(_FORGET_FURTHER, {"ids": list(originals)})
    rows = [
        page_row(job, request_id, each) | {"kind": kind, "position": position}
        for request_id, page in originals.items()
        for kind, further in page.further.items()
        for position, each in enumerate(further)
    ]
    if rows:
        connection.execute(further_pages.insert(), rows)


def _answer_row(job: Job, page: Page) -> dict[str, Any]:
    return {
        "job_id": job.id,
        "url": storable(page.url),
        "status": page.status,
        "content_type": storable(page.content_type),
        "headers": page.headers,
        "fetched_at": page.fetched_at.isoformat() if page.fetched_at else "",
        "body": compress(page.body),
        "charset": page.charset,
    }


def _page_of(row: sa.Row[Any]) -> Page:
    fetched_at = dt.datetime.fromisoformat(row.fetched_at) if row.fetched_at else None
    body, headers = decompress(row.body), row.headers or {}
    return Page(row.url, body, row.content_type, fetched_at, row.status, headers, row.charset)


def read_pages(connection: sa.Connection, request_ids: list[int]) -> dict[int, Page]:
    rows = connection.execute(pages.select().where(pages.c.request_id.in_(request_ids)))
    found = {row.request_id: _page_of(row) for row in rows}
    for row in connection.execute(_FURTHER, {"ids": list(found)}):
        page = found[row.request_id]
        page.further.setdefault(row.kind, []).append(_page_of(row).pinned(page.charset))
    return found


def _file_key(post: str, url: str) -> str:
    """A download's address may name only a place in the post that the session last opened."""
    return digest(storable(post).encode(), storable(url).encode())


class Pages:
    def __init__(self, database: Database) -> None:
        self._database = database

    def of_document(self, document_id: int) -> Page | None:
        """Return the original page, or None if the document came whole from a result list."""
        query = sa.select(documents.c.request_id).where(documents.c.id == document_id)
        with self._database.reading() as connection:
            found = read_pages(connection, list(connection.scalars(query)))
        return next(iter(found.values()), None)

    def keep_file(self, job: Job, post: str, url: str, answer: Page) -> None:
        """Keep the original of the file at `url`, which the post at the address `post` offers."""
        row = _answer_row(job, answer) | {"key": _file_key(post, url)}
        self._database.write(self._database.upsert(files).values(row), job.id)

    def kept_file(self, job: Job, post: str, url: str) -> Page | None:
        chosen = files.c.job_id == job.id, files.c.key == _file_key(post, url)
        return next(map(_page_of, self._database.rows(files.select().where(*chosen))), None)

    def pin_charset(self, request_ids: list[int], charset: str) -> None:
        chosen = pages.update().where(pages.c.request_id.in_(request_ids))
        self._database.write(chosen.values(charset=charset))

    def by_site(
        self, job: Job, channel: str, outcomes: Collection[Outcome]
    ) -> dict[str, list[int]]:
        """The requests that have an original, in an order that their addresses alone decide."""
        query = (
            sa.select(pages.c.request_id, pages.c.url, requests.c.key)
            .join(requests, requests.c.id == pages.c.request_id)
            .where(pages.c.job_id == job.id, requests.c.channel == channel)
            .where(requests.c.outcome.in_(outcomes))
        )
        sites = defaultdict(list)
        with self._database.reading() as connection:
            for request, url, key in connection.execute(query):
                sites[site_of(url)].append((digest(key.encode()), request))
        return {site: [each for _, each in sorted(sites[site])] for site in sorted(sites)}

    def of_requests(self, ids: Sequence[int]) -> Iterator[tuple[Result, int | None]]:
        """Like `of_job`, for these requests in this order."""
        for batch in map(list, chunks(ids, _BATCH)):
            with self._database.reading() as connection:
                found = connection.execute(requests.select().where(requests.c.id.in_(batch)))
                rows, originals = {row.id: row for row in found}, read_pages(connection, batch)
            for row in (rows[each] for each in batch if each in originals and each in rows):
                page = originals.pop(row.id)
                yield Result(task_of(row), page, Outcome(row.outcome), row.reason), row.document_id

    def of_job(self, job: Job) -> Iterator[tuple[Result, int | None]]:
        """Each original with its task and outcome, and the id of its document if it has one."""
        query = sa.select(pages.c.request_id).where(pages.c.job_id == job.id)
        rows = self._database.rows(query.order_by(pages.c.request_id))
        return self.of_requests([request for (request,) in rows])
