"""Open connections and transactions, on SQLite or PostgreSQL."""

import datetime as dt
import json
import os
import shutil
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

import sqlalchemy as sa
from sqlalchemy.dialects import sqlite

from wcproject.errors import InputError, StoreError, missing_extra, system_cause
from wcproject.files.places import can_write
from wcproject.reasons import Reason, message
from wcproject.store import schema
from wcproject.store.paths import WorkspacePaths
from wcproject.store.schema import storable

if TYPE_CHECKING:
    from sqlalchemy.dialects import postgresql

_PATIENCE = 60.0
"""Seconds to wait for another writer, or for a database server to come back."""
_DELETED_AT_ONCE = 200
_LONGEST_TURN = 1.0
_SQLITE_RETRY_SECONDS = 0.11
"""SQLite has no queue of writers. One that waits tries again every tenth of a second."""
_NOT_WRITABLE = ("SQLITE_READONLY", "SQLITE_CANTOPEN")
_SHRINKABLE = "PRAGMA auto_vacuum = INCREMENTAL"
_LOCK_JOB = (
    sa.select(schema.jobs.c.id).where(schema.jobs.c.id == sa.bindparam("job")).with_for_update()
)


def timestamp() -> str:
    return dt.datetime.now(dt.UTC).isoformat(timespec="seconds")


def _to_json(value: object) -> str:
    return storable(json.dumps(value, ensure_ascii=False, separators=(",", ":")))


def _parse(target: str | Path) -> sa.URL:
    if isinstance(target, Path):
        return sa.URL.create("sqlite", database=str(target))
    try:
        url = sa.make_url(target)
    except (sa.exc.ArgumentError, ValueError):
        url = sa.URL.create("unknown")
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() == "sqlite" and url.database:
        return url
    raise InputError("a store's address is postgresql://USER@HOST/DATABASE or sqlite:///FILE")


def _prepare_sqlite(connection: sqlite3.Connection, _: object) -> None:
    connection.isolation_level = None  # Transactions are begun explicitly.
    deadline = time.monotonic() + _PATIENCE
    while True:
        try:
            if not connection.execute("PRAGMA page_count").fetchone()[0]:
                connection.execute(_SHRINKABLE)  # Only an empty file takes it without a rewrite.
            connection.execute("PRAGMA journal_mode = WAL")
            break
        except sqlite3.OperationalError as error:
            # SQLite does not wait for this lock when two processes create the file at once.
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.05)
    # A commit survives a kill. A power cut may undo the last ones, but whole and in order.
    connection.execute("PRAGMA synchronous = NORMAL")
    connection.execute("PRAGMA wal_autocheckpoint = 8000")  # Pages: 32 MB between checkpoints.


def _sqlite_engine(url: sa.URL) -> sa.Engine:
    engine = sa.create_engine(url, json_serializer=_to_json, connect_args={"timeout": _PATIENCE})
    sa.event.listen(engine, "connect", _prepare_sqlite)
    return engine


def _log_of(file: Path) -> Path:
    return file.with_name(f"{file.name}-wal")


class Database:
    def __init__(self, target: str | Path, workspace: Path | None = None) -> None:
        self.url = _parse(target)
        self.home = WorkspacePaths(workspace)
        self.is_sqlite = self.url.get_backend_name() == "sqlite"
        self._was_reached = False
        self._upserts: dict[sa.Table, sa.Insert] = {}
        self._copy: TemporaryDirectory[str] | None = None
        file = Path(self.url.database or "")
        self.is_read_only = (
            self.is_sqlite
            and os.path.isfile(file)  # noqa: PTH113  Unlike Path's, it never raises.
            and not all(map(can_write, (file, file.parent)))
        )
        self._engine = self._sqlite() if self.is_sqlite else self._postgresql()

    def _sqlite(self) -> sa.Engine:
        file = Path(self.url.database or "")
        if self.is_read_only:
            if _log_of(file).exists():  # SQLite would pass over the latest changes, in it.
                return self._private_copy(file)
            # SQLite refuses `as_uri` of a folder on a Windows network, which names a host.
            uri = f"file:{quote(os.fsencode(file.absolute()), safe='')}?immutable=1"
            connect = partial(sqlite3.connect, uri, uri=True, check_same_thread=False)
            return sa.create_engine(self.url, creator=connect)
        folder = file.parent
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(
                "cannot make the workspace {folder}: {cause}",
                folder=folder,
                cause=system_cause(error),
            ) from None
        return _sqlite_engine(self.url)

    def _private_copy(self, file: Path) -> sa.Engine:
        self._copy = TemporaryDirectory(prefix="wcproject-", ignore_cleanup_errors=True)
        try:
            for each in filter(Path.exists, (file, _log_of(file))):
                shutil.copyfile(each, Path(self._copy.name, each.name))
        except OSError as error:
            raise StoreError("cannot use {store}: {cause}", store=self, cause=error) from None
        return _sqlite_engine(_parse(Path(self._copy.name, file.name)))

    def _postgresql(self) -> sa.Engine:
        schema.adapt_to_postgresql()
        arguments = {"connect_timeout": 10, "client_encoding": "utf8"}
        try:
            engine = sa.create_engine(
                self.url, json_serializer=_to_json, pool_pre_ping=True, connect_args=arguments
            )
        except ImportError:
            raise missing_extra("PostgreSQL", "psycopg[binary]") from None

        @sa.event.listens_for(engine, "connect")
        def prepare(connection: Any, _: object) -> None:
            # A machine that vanishes in the middle of a transaction must not keep a job locked.
            connection.execute("SET idle_in_transaction_session_timeout = '30s'")
            # A plan that was cached while a table was empty would scan it for ever after.
            connection.execute("SET plan_cache_mode = force_custom_plan")
            connection.commit()

        return engine

    def __str__(self) -> str:
        if self.is_sqlite:
            return f"the store {self.url.database}"
        return f"the store {self.url.database} on {self.url.host or 'this machine'}"

    def close(self) -> None:
        self._engine.dispose()
        if self._copy:
            self._copy.cleanup()

    def _connect(self) -> sa.Connection:
        deadline = time.monotonic() + _PATIENCE
        while True:
            try:
                connection = self._engine.connect()
            except sa.exc.OperationalError:
                if self.is_sqlite or not self._was_reached or time.monotonic() > deadline:
                    raise
                time.sleep(0.5)
            else:
                self._was_reached = True
                return connection

    @contextmanager
    def reading(self) -> Iterator[sa.Connection]:
        try:
            with self._connect() as connection:
                yield connection
        except sa.exc.DBAPIError as error:
            cause = message(str(error.orig).strip().partition("\n")[0])
            if getattr(error.orig, "sqlite_errorname", "").startswith(_NOT_WRITABLE):
                cause = message("{cause}; the file and its folder must be writable", cause=cause)
            raise StoreError("cannot use {store}: {cause}", store=self, cause=cause) from error

    @contextmanager
    def writing(
        self, job_id: int | None = None, *, is_upkeep: bool = False
    ) -> Iterator[sa.Connection]:
        """One transaction. Writers of the same job take turns, so each may read and then write.

        Upkeep is what reading needs and can do again. For a read-only store it is done on a copy.
        """
        if self.is_read_only and not is_upkeep:
            raise StoreError(Reason("store_read_only", path=self.url.database))
        if self.is_read_only and not self._copy:
            self._engine.dispose()
            self._engine = self._private_copy(Path(self.url.database or ""))
        with self.reading() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            if job_id is not None and connection.scalar(_LOCK_JOB, {"job": job_id}) is None:
                raise StoreError("the job has been deleted")
            yield connection
            connection.commit()

    def rows(self, query: sa.Executable, **values: object) -> Sequence[Any]:
        with self.reading() as connection:
            return connection.execute(query, values).all()

    def scalar(self, query: sa.Executable, **values: object) -> Any:
        with self.reading() as connection:
            return connection.scalar(query, values)

    def write(self, statement: sa.Executable, job_id: int | None = None) -> None:
        """Run one statement as a transaction of its own."""
        with self.writing(job_id) as connection:
            connection.execute(statement)

    def delete_in_batches(self, table: sa.Table, condition: sa.ColumnElement[bool]) -> None:
        """Delete many rows, and let other writers in between."""
        batch = sa.select(*table.primary_key).where(condition).limit(_DELETED_AT_ONCE)
        statement = table.delete().where(sa.tuple_(*table.primary_key).in_(batch))
        rested_at = time.monotonic()
        while True:
            with self.writing() as connection:
                if not connection.execute(statement).rowcount:
                    return
            # Shrinking costs the square of the free space, so that is kept small.
            self._run_upkeep("PRAGMA incremental_vacuum")
            if time.monotonic() > rested_at + _LONGEST_TURN:
                time.sleep(_SQLITE_RETRY_SECONDS)
                rested_at = time.monotonic()

    def give_space_back(self, *, may_rewrite: bool) -> None:
        """Shrink a SQLite file by what was deleted. PostgreSQL uses such space again by itself.

        A file of the first release must be rewritten once, which shuts out writers meanwhile.
        """
        if not self.is_sqlite:
            return
        if self.scalar(sa.text("PRAGMA auto_vacuum")):
            shrink = "PRAGMA incremental_vacuum"
        elif may_rewrite:
            shrink = f"{_SHRINKABLE}; VACUUM"
        else:
            return
        self._run_upkeep(f"{shrink}; PRAGMA wal_checkpoint(PASSIVE)")
        self._run_upkeep("PRAGMA busy_timeout = 2000; PRAGMA wal_checkpoint(TRUNCATE)")

    def _run_upkeep(self, script: str) -> None:
        """Run SQLite's statements outside a transaction. PostgreSQL needs none of them."""
        if not self.is_sqlite:
            return
        with self.reading() as connection:
            driver = connection.connection.driver_connection
            assert driver is not None
            # If the disk is full or a reader is in the way, later jobs fill the free space.
            with suppress(sqlite3.OperationalError):
                driver.executescript(script)
            driver.execute(f"PRAGMA busy_timeout = {_PATIENCE * 1000:.0f}")

    def insert(self, table: sa.Table) -> "sqlite.Insert | postgresql.Insert":
        """An INSERT that knows ON CONFLICT."""
        if self.is_sqlite:
            return sqlite.insert(table)
        from sqlalchemy.dialects import postgresql

        return postgresql.insert(table)

    def upsert(self, table: sa.Table) -> sa.Insert:
        """An INSERT that replaces the row with the same primary key."""
        if table not in self._upserts:  # Building one costs more than running it.
            insert, keys = self.insert(table), list(table.primary_key)
            others = {c.name: insert.excluded[c.name] for c in table.c if not c.primary_key}
            self._upserts[table] = insert.on_conflict_do_update(index_elements=keys, set_=others)
        return self._upserts[table]

    def now(self) -> float:
        """Seconds since the epoch by the database's clock, which all workers share."""
        return time.time() + self.clock_offset

    @cached_property
    def clock_offset(self) -> float:
        if self.is_sqlite:
            return 0.0
        seconds = self.scalar(sa.text("SELECT extract(epoch FROM clock_timestamp())"))
        return float(seconds) - time.time()
