"""Create, find and delete jobs, and read their parts, tallies, notes and state."""

import datetime as dt
import difflib
import secrets
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any
from zoneinfo import ZoneInfo

import sqlalchemy as sa

from wcproject.errors import InputError
from wcproject.pages.dates import USUAL_ZONE, day_of
from wcproject.reasons import LANGUAGES, Reason, message
from wcproject.store import schema
from wcproject.store.database import Database, timestamp
from wcproject.store.notes import write_notes
from wcproject.store.schema import jobs, notes, requests, states, storable, tallies
from wcproject.store.values import Document, Job, Note, Outcome, Part, Role, Status, Tally
from wcproject.store.workers import living_workers, read_parts

_JOBS = sa.select(*jobs.c["id", "name", "created_at", "revision"]).order_by(jobs.c.id.desc())
_TALLIES = (
    tallies.select()
    .where(tallies.c.job_id == sa.bindparam("job"), tallies.c.total > 0)
    .order_by(-tallies.c.total, tallies.c.reason)
)
_STATE = sa.select(states.c.value).where(
    states.c.job_id == sa.bindparam("job"), states.c.name == sa.bindparam("name")
)


class Jobs:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[Job]:
        """Return the jobs, newest first."""
        return [Job(*row) for row in self._database.rows(_JOBS)]

    def find(self, name: str) -> Job | None:
        return self._first(jobs.c.name == normal_name(name))

    def _first(self, condition: sa.ColumnElement[bool]) -> Job | None:
        return next((Job(*row) for row in self._database.rows(_JOBS.where(condition))), None)

    def named(self, name: str) -> Job:
        if job := self.find(name):
            return job
        nearest = difflib.get_close_matches(name, [job.name for job in self.all()], n=1, cutoff=0)
        hint = message("{store} has no jobs", store=self._database)
        if nearest:
            hint = message("the nearest is {name!r}", name=nearest[0])
        raise InputError("there is no job {name!r}; {hint}", name=name, hint=hint)

    def ensure(self, name: str, alias: str = "") -> Job:
        """The job of that name, or else the one that was made with `alias`, or else a new one."""
        # Looked for first, since an insert that meets a conflict still uses up an id.
        if job := self.find(name) or (self._first(jobs.c.alias == alias) if alias else None):
            return job
        row = {"name": normal_name(name), "alias": alias, "created_at": timestamp()}
        self._database.write(self._database.insert(jobs).values(row).on_conflict_do_nothing())
        return self.named(name)

    def delete(self, job: Job) -> None:
        """Remove the job with all that it holds, and free its disk space. Site templates stay.

        The large tables go in short transactions, so that other jobs' crawls go on meanwhile. The
        job loses its name and its report first, so what a kill leaves cannot pass for the whole.
        """
        with self._database.writing(job.id) as connection:
            name = unfinished_name(job.name, Reason("half_deleted"))
            connection.execute(jobs.update().where(jobs.c.id == job.id).values(name=name))
            for table in (schema.parts, tallies):
                connection.execute(table.delete().where(table.c.job_id == job.id))
        for table in reversed(schema.LARGE):
            self._database.delete_in_batches(table, table.c.job_id == job.id)
        with self._database.writing(job.id) as connection:
            for table in schema.metadata.tables.values():
                if "job_id" in table.c:
                    connection.execute(table.delete().where(table.c.job_id == job.id))
            connection.execute(jobs.delete().where(jobs.c.id == job.id))
        parts = (part for other in self.all() for part in self.parts(other))
        is_idle = all(part.status != Status.RUNNING for part in parts)
        self._database.give_space_back(may_rewrite=is_idle)

    def parts(self, job: Job) -> list[Part]:
        """The job's channels. One whose workers have died shows as stopped."""
        with self._database.reading() as connection:
            workers = living_workers(connection, job, self._database.now())
            stored = read_parts(self._database, connection, job)
        active = {channel for worker in workers for channel in worker.channels}
        found = []
        for part in stored:
            ended = Status.STOPPED if part.status == Status.RUNNING else part.status
            found.append(replace(part, status=Status.RUNNING if part.channel in active else ended))
        return found

    def day_reader(self, job: Job) -> Callable[[Document], dt.date | None]:
        """Return a function for the day of a document's `published`, in its channel's zone."""
        zones = {part.channel: part.options.get("timezone") for part in self.parts(job)}
        return lambda each: day_of(each.published, ZoneInfo(zones.get(each.channel) or USUAL_ZONE))

    def tallies(self, job: Job) -> list[Tally]:
        """Return the counts of requests by outcome and reason, largest first, at a fixed cost."""
        return [
            Tally(row.channel, Role(row.role), Outcome(row.outcome), row.reason, row.total)
            for row in self._database.rows(_TALLIES, job=job.id)
        ]

    def answered_urls(self, job: Job) -> Iterator[str]:
        """Yield the addresses of the job's documents and of the lists that it has read."""
        query = sa.select(requests.c.url).where(
            requests.c.job_id == job.id, requests.c.outcome.in_((Outcome.STORED, Outcome.READ))
        )
        with self._database.reading() as connection:
            yield from connection.scalars(query)

    def missed(self, job: Job, *, after: int = 0, limit: int = 1000) -> list[dict[str, Any]]:
        """Requests that ended empty, refused or failed, from the id `after` on."""
        columns = requests.c["id", "channel", "role", "outcome", "reason", "url"]
        query = sa.select(*columns).where(
            requests.c.job_id == job.id, requests.c.id > after, schema.MISSED
        )
        rows = self._database.rows(query.order_by(requests.c.id).limit(limit))
        return [row._asdict() for row in rows]

    def notes(self, job: Job) -> list[tuple[str, Note]]:
        """Each note with its channel, oldest first."""
        query = notes.select().where(notes.c.job_id == job.id).order_by(notes.c.id)
        rows = self._database.rows(query)
        return [(row.channel, Note(row.kind, row.text, row.gap)) for row in rows]

    def add_notes(
        self, job: Job, new: Iterable[tuple[str, Note]], *, lasting: bool | None = None
    ) -> None:
        with self._database.writing(job.id) as connection:
            write_notes(self._database, connection, job, new, lasting=lasting)

    def state(self, job: Job, name: str, default: Any = None) -> Any:
        value = self._database.scalar(_STATE, job=job.id, name=name)
        return default if value is None else self._database.home.unpack(value)

    def set_state(self, job: Job, name: str, value: Any) -> None:
        with self._database.writing(job.id) as connection:
            write_states(self._database, connection, job, {name: value})


def unfinished_name(name: str, state: Reason) -> str:
    """Return the name of a job that is not whole, with its `state` in each language."""
    return f"{name} ({', '.join(map(state.words, LANGUAGES))}, {secrets.token_hex(2)})"


def normal_name(name: str) -> str:
    return storable(unicodedata.normalize("NFC", name.strip()))


def write_states(
    database: Database, connection: sa.Connection, job: Job, values: Mapping[str, Any]
) -> None:
    if values:
        rows = [
            {"job_id": job.id, "name": name, "value": database.home.pack(value)}
            for name, value in values.items()
        ]
        connection.execute(database.upsert(states), rows)
