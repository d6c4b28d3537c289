"""Read and update a job's documents."""

import dataclasses
import datetime as dt
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import sqlalchemy as sa

from wcproject.pages.similarity import Sketch, sketch
from wcproject.pages.urls import site_of
from wcproject.store import tally
from wcproject.store.database import Database
from wcproject.store.duplicates import NEAR_DUPLICATE, UPDATE_DOCUMENT, mark_duplicates
from wcproject.store.jobs import Jobs
from wcproject.store.paths import WorkspacePaths
from wcproject.store.schema import bands, documents, jobs, requests, storable
from wcproject.store.tasks import chunks
from wcproject.store.values import Document, Job, Outcome

FIELDS = tuple(field.name for field in dataclasses.fields(Document))
_WRITTEN = tuple(name for name in FIELDS if name not in ("id", "date"))

_BATCH = 200
_OUTLETS_AMONG = 1000


def document_row(
    document: Document, fields: Sequence[str] = _WRITTEN, home: WorkspacePaths | None = None
) -> dict[str, Any]:
    values = ((name, getattr(document, name)) for name in fields)
    row = {name: storable(value) if isinstance(value, str) else value for name, value in values}
    if home and row.get("attachments"):
        row["attachments"] = home.pack(row["attachments"])
    return row


def _select(fields: Sequence[str]) -> sa.Select[Any]:
    """Select the columns that `fields` are read from."""
    names = ("id", *fields, *(("published", "channel") if "date" in fields else ()))
    return sa.select(*(documents.c[name] for name in dict.fromkeys(names) if name != "date"))


class Documents:
    def __init__(self, database: Database) -> None:
        self._database = database

    def of_job(
        self, job: Job, *, channel: str = "", fields: Sequence[str] = FIELDS, after: int = 0
    ) -> Iterator[Document]:
        """Stream the documents in order of id. Naming fewer `fields` is faster."""
        query = _select(fields).where(
            documents.c.job_id == job.id, documents.c.id > sa.bindparam("after")
        )
        if channel:
            query = query.where(documents.c.channel == channel)
        query = query.order_by(documents.c.id).limit(_BATCH)
        day_of = Jobs(self._database).day_reader(job) if "date" in fields else None
        while batch := self._read(query, day_of, after=after):
            yield from batch
            after = batch[-1].id

    def get(self, job: Job, ids: Sequence[int]) -> list[Document]:
        """Return those of the documents `ids` that the job has, in order of id."""
        query = _select(FIELDS).where(documents.c.job_id == job.id, documents.c.id.in_(ids))
        return self._read(query.order_by(documents.c.id), Jobs(self._database).day_reader(job))

    def some_outlets(self, job: Job) -> list[str]:
        """Return the outlets of the job's latest documents, to offer in a form."""
        query = _select(["outlet", "url"]).where(documents.c.job_id == job.id)
        rows = self._database.rows(query.order_by(documents.c.id.desc()).limit(_OUTLETS_AMONG))
        return sorted({row.outlet or site_of(row.url) for row in rows})

    def _read(
        self,
        query: sa.Select[Any],
        day_of: Callable[[Document], dt.date | None] | None,
        **values: int,
    ) -> list[Document]:
        found = [Document(**row._mapping) for row in self._database.rows(query, **values)]
        for document in found:
            if document.attachments:
                document.attachments = self._database.home.unpack(document.attachments)
            if day_of and (day := day_of(document)):
                document.date = day.isoformat()
        return found

    def update(self, job: Job, changed: Sequence[Document], fields: Sequence[str]) -> None:
        """Write `fields` of the documents. After changing texts, call `mark_duplicates_again`."""
        if not changed:
            return
        home = self._database.home
        rows = [{"document": each.id, **document_row(each, fields, home)} for each in changed]
        with self._database.writing(job.id) as connection:
            connection.execute(UPDATE_DOCUMENT, rows)
            if "text" in fields or "attachments" in fields:
                _sketch_again(connection, [each.id for each in changed])
            raise_revision(connection, job)

    def mark_duplicates_again(self, job: Job) -> None:
        """Work out `duplicate_of` afresh from the stored sketches."""
        mine = documents.c.job_id == job.id
        batch = _select(["sketch"]).where(mine).order_by(documents.c.id).limit(_BATCH)
        copies = documents.update().where(mine, documents.c.duplicate_of > 0)
        with self._database.writing(job.id) as connection:
            connection.execute(bands.delete().where(bands.c.job_id == job.id))
            connection.execute(copies.values(duplicate_of=None))
            after = 0
            while rows := connection.execute(batch.where(documents.c.id > after)).all():
                sketches = {row.id: Sketch.from_bytes(row.sketch) for row in rows if row.sketch}
                mark_duplicates(connection, job, sketches)
                after = rows[-1].id
            stored = requests.update().where(
                requests.c.job_id == job.id, requests.c.outcome == Outcome.STORED
            )
            marked = sa.select(documents.c.request_id).where(mine, documents.c.duplicate_of > 0)
            connection.execute(stored.where(requests.c.reason == NEAR_DUPLICATE).values(reason=""))
            connection.execute(
                stored.where(requests.c.id.in_(marked)).values(reason=NEAR_DUPLICATE)
            )
            tally.recount(connection, job)
            raise_revision(connection, job)


def add_what_was_lacking(connection: sa.Connection, new: Document, home: WorkspacePaths) -> bool:
    """Store the comments, files or text of a second reading where it has clearly more of them."""
    query = _select(["text", "comments", "attachments"]).where(documents.c.id == new.id)
    old = Document(**connection.execute(query).one()._mapping)
    fields = ["comments"] if len(new.comments) > len(old.comments) else []
    fields += ["attachments"] if len(new.attachments) > len(old.attachments) else []
    fields += ["text"] if len(new.text) > 2 * len(old.text) else []
    is_reworded = "text" in fields or "attachments" in fields
    if fields:
        row = document_row(new, [*fields, "nouns"] if is_reworded else fields, home)
        connection.execute(UPDATE_DOCUMENT, {"document": new.id, **row})
    if is_reworded:
        _sketch_again(connection, [new.id])
    return bool(fields)


def _sketch_again(connection: sa.Connection, ids: Sequence[int]) -> None:
    for some in chunks(ids):
        texts = connection.execute(_select(["text", "attachments"]).where(documents.c.id.in_(some)))
        made = {row.id: sketch(Document(**row._mapping).whole_text) for row in texts}
        rows = [{"document": key, "sketch": each and each.to_bytes()} for key, each in made.items()]
        if rows:
            connection.execute(UPDATE_DOCUMENT, rows)


def raise_revision(connection: sa.Connection, job: Job) -> None:
    connection.execute(
        jobs.update().where(jobs.c.id == job.id).values(revision=jobs.c.revision + 1)
    )
