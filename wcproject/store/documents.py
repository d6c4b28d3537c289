"""Read and update a job's documents."""

import dataclasses
import datetime as dt
import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any
from urllib.parse import urlsplit

import sqlalchemy as sa

from wcproject.pages.page import Page
from wcproject.pages.similarity import Sketch, sketch
from wcproject.pages.twins import canonical_of, names_same_post, plain_view
from wcproject.pages.urls import digest, lasting_fields, place_of, site_of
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
_WAY_IN = re.compile(
    rb"(\w{0,7}page\w{0,6}|search\w*|sch\w*|sort\w*|order\w*|offset|keyword|kw|query|q|from|ref"
    rb"|sfl|stx|sca|spt|sst|sod|sop)=|[^=]*=?$",
    re.IGNORECASE,
)
"""Fields that tell which list or search a visitor came from, and fields without a value."""
_LATER_PART = re.compile(r"[?&]\w*(?:page|pg|offset)\w*=(?!1?(?:&|$))(\d+)", re.IGNORECASE)
_TELLING_TEXT = 200
"""Two posts hardly share so long a text, so a wrong canonical address then does no harm."""
_INDEX_FILE = re.compile(rb"/(index\.\w{2,4})?$")


def identity(document: Document, keywords: Iterable[str]) -> str:
    """Return a digest of content and address that is equal for one page reached in two ways."""
    return _digest(document.url, keywords, _content(document))


def identities(document: Document, keywords: Iterable[str], page: Page | None) -> list[str]:
    """Return the identity to store a document under, then others that its twins may have.

    A mobile or printed page may word its text differently. So pages that declare one canonical
    address are compared by their titles, provided that the address keeps the post's numbers.
    """
    url, content = document.url, _content(document)
    canonical = canonical_of(page) if page else None
    is_named = bool(canonical and names_same_post(canonical, url))
    if canonical and (is_named or len(content) >= _TELLING_TEXT):
        url = canonical
    found = [_digest(plain_view(url), keywords, content), identity(document, keywords)]
    if document.title and not document.records:
        # The further pages of a long article have its address and its title too.
        parts = _LATER_PART.findall(document.url)
        titled = _digest(plain_view(url), keywords, "\0".join(("title", document.title, *parts)))
        found.insert(0 if is_named else len(found), titled)
    return found


def _content(document: Document) -> str:
    return json.dumps(document.records) if document.records else document.text or document.title


def _digest(url: str, keywords: Iterable[str], content: str) -> str:
    searched = {word.encode(codec, "replace") for word in keywords for codec in ("utf-8", "cp949")}
    fields = lasting_fields(urlsplit(url).query)
    return digest(
        _INDEX_FILE.sub(b"", place_of(url)),
        *(
            each
            for each in fields
            if not _WAY_IN.match(each) and each.partition(b"=")[2] not in searched
        ),
        content.encode(errors="replace"),
    )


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
