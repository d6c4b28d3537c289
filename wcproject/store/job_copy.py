"""Copy one job from a store into another, which may have jobs of its own."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import sqlalchemy as sa

from wcproject.console import progress
from wcproject.errors import StoreError
from wcproject.pages.urls import site_of
from wcproject.reasons import Reason
from wcproject.store import schema
from wcproject.store.database import Database
from wcproject.store.jobs import Jobs, unfinished_name
from wcproject.store.transfer import BATCH, advance_sequence, snapshot
from wcproject.store.values import Job

Row = dict[str, Any]
Adapter = Callable[[str, Row], Row | None]
_REFERENCES = {
    "request_id": "requests",
    "document_id": "documents",
    "duplicate_of": "documents",
    "judged_up_to": "documents",
    "exclusion_id": "exclusions",
}
"""The table whose ids each of these columns holds."""


def copy_job(source: Database, job: Job, target: Database, name: str, adapt: Adapter) -> None:
    """Copy the job, and those of its sites' templates that `target` lacks.

    The large tables go in short transactions, so that crawls in `target` go on meanwhile. The
    copy gets its name and its report in the last one. An error takes it away again.

    Rows keep their ids where those are free. `adapt` gets each row with its table's name, and
    returns the row to write. It may return None to leave out a row that has no id.
    """
    jobs = Jobs(target)
    copy = jobs.ensure(unfinished_name(name, Reason("half_copied")))
    try:
        with snapshot(source) as reader:
            _Copier(reader, job, target, copy, adapt).run(name)
    except BaseException:
        with suppress(StoreError):  # The first error is the one to tell.
            jobs.delete(copy)
        raise


@dataclass
class _Copier:
    reader: sa.Connection
    job: Job
    target: Database
    copy: Job
    adapt: Adapter
    shifts: dict[str, int] = field(default_factory=dict)
    """By table, what is added to the ids."""
    last_ids: dict[str, int] = field(default_factory=dict)
    """By table, the job's highest id in the source."""
    sites: set[str] = field(default_factory=set)

    def run(self, name: str) -> None:
        tables = [each for each in schema.metadata.sorted_tables if "job_id" in each.c]
        small = [each for each in tables if each not in (*schema.LARGE, schema.workers)]
        with self.target.writing(self.copy.id) as writer:
            self._reserve_ids(writer, schema.LARGE)
        for table in schema.LARGE:
            for rows in self._batches(table):
                with self.target.writing(self.copy.id) as writer:
                    writer.execute(table.insert(), rows)
        with self.target.writing(self.copy.id) as writer:
            self._reserve_ids(writer, small)
            for table in small:
                for rows in self._batches(table):
                    writer.execute(table.insert(), rows)
            self._finish(writer, name)

    def _reserve_ids(self, writer: sa.Connection, tables: Sequence[sa.Table]) -> None:
        """Copy each table's last row first, so that other writers' rows get ids above the job's."""
        numbered = [table for table in tables if table.autoincrement_column is not None]
        if not self.target.is_sqlite:
            names = ", ".join(table.name for table in numbered)
            writer.exec_driver_sql(f"LOCK TABLE {names} IN EXCLUSIVE MODE")
        for table in numbered:
            span = sa.select(sa.func.min(table.c.id), sa.func.max(table.c.id))
            first, last = self.reader.execute(span.where(table.c.job_id == self.job.id)).one()
            taken = writer.scalar(sa.select(sa.func.max(table.c.id)))
            self.shifts[table.name] = max((taken or 0) + 1 - (first or 1), 0)
            self.last_ids[table.name] = last or 0
        for table in numbered:
            query = table.select().where(table.c.job_id == self.job.id)
            found = self.reader.execute(query.where(table.c.id == self.last_ids[table.name]))
            if rows := self._adapted(table, found.mappings().all()):
                writer.execute(table.insert(), rows)
            advance_sequence(self.target, writer, table)

    def _batches(self, table: sa.Table) -> Iterator[list[Row]]:
        query = table.select().where(table.c.job_id == self.job.id)
        if table.name in self.last_ids:
            query = query.where(table.c.id < self.last_ids[table.name])
        rows = self.reader.execute(query.execution_options(yield_per=BATCH)).mappings()
        batches = progress(rows.partitions(), f"Copying {table.name}, batches")
        return filter(None, (self._adapted(table, batch) for batch in batches))

    def _adapted(self, table: sa.Table, batch: Sequence[sa.RowMapping]) -> list[Row]:
        moved, rows = {"id": table.name, **_REFERENCES}, []
        for row in batch:
            ids = {key: row[key] + self.shifts[moved[key]] for key in moved if row.get(key)}
            if adapted := self.adapt(table.name, {**row, **ids, "job_id": self.copy.id}):
                rows.append(adapted)
        if table is schema.pages:
            self.sites |= {site_of(row["url"]) for row in batch}
        return rows

    def _finish(self, writer: sa.Connection, name: str) -> None:
        for template in self.reader.execute(schema.templates.select()).mappings():
            if template["site"] in self.sites:
                insert = self.target.insert(schema.templates).on_conflict_do_nothing()
                writer.execute(insert, dict(template))
        jobs = schema.jobs
        own = self.reader.execute(jobs.select().where(jobs.c.id == self.job.id)).one()
        values = {"name": name, "created_at": own.created_at, "revision": own.revision}
        writer.execute(jobs.update().where(jobs.c.id == self.copy.id).values(values))
