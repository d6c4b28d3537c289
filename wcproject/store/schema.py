"""The tables. A change here needs a step in `migrations`."""

from enum import IntEnum
from typing import Any

import sqlalchemy as sa

from wcproject.reasons import Reason

metadata = sa.MetaData()

_Id = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


class Stage(IntEnum):
    """Where a request is. Its outcome is WAITING in every stage but DONE."""

    READY = 0
    LEASED = 1
    HELD = 2
    DELAYED = 3
    DONE = 4


def storable(text: str) -> str:
    """Return `text` without what a database refuses: NUL and half surrogate pairs."""
    if not text.isascii():
        try:
            text.encode()
        except UnicodeEncodeError:
            text = text.encode(errors="replace").decode()
    return text.replace("\0", "")


class _ReasonText(sa.TypeDecorator[Reason]):
    """A Reason, stored as `Reason.dumps` gives it. A sentence may be given in its place."""

    impl = sa.Text
    cache_ok = True

    def process_bind_param(self, value: object, dialect: sa.Dialect) -> str:
        return storable(Reason.of(value).dumps())

    def process_result_value(self, value: Any, dialect: sa.Dialect) -> Reason:
        return Reason.loads(value or "")


def _reason(name: str, *, key: bool = False) -> sa.Column[Reason]:
    return sa.Column(name, _ReasonText, nullable=False, primary_key=key, server_default="")


def _job(*, key: bool = False) -> sa.Column[int]:
    return sa.Column("job_id", sa.Integer, nullable=False, primary_key=key, autoincrement=False)


def _text(name: str, *, key: bool = False) -> sa.Column[str]:
    return sa.Column(name, sa.Text, nullable=False, primary_key=key, server_default="")


def _json(name: str) -> sa.Column[Any]:
    return sa.Column(name, sa.JSON(none_as_null=True))


def _partial_index(name: str, *columns: str, unless_null: str) -> sa.Index:
    condition = sa.text(f"{unless_null} IS NOT NULL")
    return sa.Index(name, *columns, sqlite_where=condition)


def adapt_to_postgresql() -> None:
    """Give the partial indexes their conditions there too. Naming that dialect imports it."""
    for table in metadata.tables.values():
        for index in table.indexes:
            index.dialect_kwargs["postgresql_where"] = index.dialect_options["sqlite"]["where"]


version = sa.Table("schema_version", metadata, sa.Column("version", sa.Integer, nullable=False))

jobs = sa.Table(
    "jobs",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("name", sa.Text, nullable=False, unique=True),
    _text("alias"),
    _text("created_at"),
    sa.Column("revision", sa.Integer, nullable=False, server_default="0"),
    sqlite_autoincrement=True,
)

parts = sa.Table(
    "parts",
    metadata,
    _job(key=True),
    _text("channel", key=True),
    _text("spider"),
    _json("arguments"),
    _json("options"),
    _text("status"),
    _reason("error"),
    _text("started_at"),
    _text("ended_at"),
)

requests = sa.Table(
    "requests",
    metadata,
    sa.Column("id", _Id, primary_key=True),
    _job(),
    _text("channel"),
    _text("key"),
    _text("role"),
    _text("url"),
    _text("method"),
    sa.Column("body", sa.LargeBinary),
    _json("headers"),
    _text("identity"),
    _text("entry"),
    _json("keywords"),
    _json("data"),
    sa.Column("priority", sa.Double, nullable=False),
    sa.Column("depth", sa.Integer, nullable=False),
    sa.Column("found_on_page", sa.Boolean, nullable=False),
    sa.Column("stage", sa.SmallInteger, nullable=False, server_default="0"),
    sa.Column("outcome", sa.Text, nullable=False, server_default="waiting"),
    _reason("reason"),
    sa.Column("attempts", sa.Integer, nullable=False, server_default="0"),
    sa.Column("retry_at", sa.Double),  # Or `notes.LEFT_A_GAP`, once the request is done.
    sa.Column("worker", sa.Text),
    sa.Column("held_for", sa.Text),
    _json("draft"),
    sa.Column("document_id", _Id),
    sa.UniqueConstraint("job_id", "channel", "key"),
    _partial_index("requests_held", "job_id", "held_for", unless_null="held_for"),
)
sa.Index(
    "requests_queue",
    requests.c.job_id,
    requests.c.channel,
    requests.c.stage,
    requests.c.priority.desc(),
    requests.c.id,
)
MISSED = sa.text("outcome IN ('empty', 'refused', 'failed')")
sa.Index("requests_missed", requests.c.job_id, requests.c.id, sqlite_where=MISSED)

tallies = sa.Table(
    "tallies",
    metadata,
    _job(key=True),
    *(_text(name, key=True) for name in ("channel", "role", "outcome")),
    _reason("reason", key=True),
    sa.Column("total", sa.BigInteger, nullable=False),
)

pages = sa.Table(
    "pages",
    metadata,
    sa.Column("request_id", _Id, primary_key=True, autoincrement=False),
    _job(),
    _text("url"),
    sa.Column("status", sa.Integer, nullable=False),
    _text("content_type"),
    _json("headers"),
    _text("fetched_at"),
    sa.Column("body", sa.LargeBinary, nullable=False),
    _text("charset"),
    sa.Index("pages_of_job", "job_id", "request_id"),
)


def _answer() -> list[sa.Column[Any]]:
    return [
        *map(_text, ("url", "content_type", "fetched_at", "charset")),
        sa.Column("status", sa.Integer, nullable=False),
        _json("headers"),
        sa.Column("body", sa.LargeBinary, nullable=False),
    ]


further_pages = sa.Table(
    "further_pages",
    metadata,
    sa.Column("request_id", _Id, primary_key=True, autoincrement=False),
    _text("kind", key=True),
    sa.Column("position", sa.Integer, primary_key=True, autoincrement=False),
    _job(),
    *_answer(),
)

files = sa.Table("files", metadata, _job(key=True), _text("key", key=True), *_answer())

borrowed = sa.Table(
    "borrowed",
    metadata,
    _job(key=True),
    _text("key", key=True),
    _text("url"),
    _text("content_type"),
    _text("fetched_at"),
    sa.Column("body", sa.LargeBinary, nullable=False),
)

documents = sa.Table(
    "documents",
    metadata,
    sa.Column("id", _Id, primary_key=True),
    _job(),
    sa.Column("request_id", _Id, nullable=False),
    _text("identity"),
    sa.Column("duplicate_of", _Id),
    *map(_text, ("channel", "url", "title", "author", "outlet", "published", "fetched_at")),
    _text("topic"),
    sa.Column("topic_confidence", sa.Double),
    _text("topic_step"),
    sa.Column("sketch", sa.LargeBinary),
    *map(_json, ("keywords", "attachments", "records", "nouns")),
    _text("text"),
    sa.Column("comments", sa.JSON, nullable=False, server_default="[]"),
    sa.Column("views", sa.BigInteger),
    sa.Column("likes", sa.BigInteger),
    _text("category"),
    sa.UniqueConstraint("job_id", "identity"),
    sa.Index("documents_of_job", "job_id", "id"),
    _partial_index("documents_copied", "job_id", "duplicate_of", unless_null="duplicate_of"),
    sqlite_autoincrement=True,
)

bands = sa.Table(
    "bands",
    metadata,
    _job(key=True),
    sa.Column("band", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("document_id", _Id, nullable=False),
    sqlite_with_rowid=False,
)

exclusions = sa.Table(
    "exclusions",
    metadata,
    sa.Column("id", _Id, primary_key=True),
    _job(),
    _text("reason"),
    _json("filters"),
    _text("made_at"),
    sa.Column("judged_up_to", _Id, nullable=False),
    sqlite_autoincrement=True,
)

excluded = sa.Table(
    "excluded",
    metadata,
    _job(key=True),
    sa.Column("document_id", _Id, primary_key=True, autoincrement=False),
    sa.Column("exclusion_id", _Id, nullable=False),
)

notes = sa.Table(
    "notes",
    metadata,
    sa.Column("id", _Id, primary_key=True),
    _job(),
    _text("channel"),
    _text("kind"),
    _reason("text"),
    sa.Column("gap", sa.Boolean, nullable=False),
    sa.Column("lasting", sa.Boolean, nullable=False),
    _text("key"),
    sa.UniqueConstraint("job_id", "key"),
)

states = sa.Table("states", metadata, _job(key=True), _text("name", key=True), _json("value"))

secret_values = sa.Table("secret_values", metadata, _text("name", key=True), _text("value"))

templates = sa.Table(
    "templates", metadata, _text("site", key=True), _text("template"), _text("updated_at")
)

workers = sa.Table(
    "workers",
    metadata,
    _text("id", key=True),
    _job(),
    _json("channels"),
    _text("machine"),
    sa.Column("pid", sa.Integer, nullable=False),
    sa.Column("seen_at", sa.Double, nullable=False),
)

hosts = sa.Table(
    "hosts", metadata, _text("site", key=True), sa.Column("free_at", sa.Double, nullable=False)
)


LARGE = (requests, documents, bands, pages, further_pages, files, borrowed)
"""The tables that grow with a job's pages. Other jobs reach their rows only through `parts`.

They are filled in this order and emptied in reverse, as SQLite gives a deleted request's id anew.
"""
