"""Lease a job's requests to a worker, and recover the leases of dead workers."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import islice
from typing import Any

import sqlalchemy as sa

from wcproject.store import tally
from wcproject.store.database import Database
from wcproject.store.pages import read_pages
from wcproject.store.schema import Stage, requests, tallies
from wcproject.store.tasks import FoundTask, add_tasks, task_of
from wcproject.store.values import Document, Job, Outcome, Result, Role, Task
from wcproject.store.workers import Worker, living_workers

_SEED_BATCH = 2000


class Frontier:
    def __init__(self, database: Database, job: Job, worker: Worker) -> None:
        self._database = database
        self._job = job
        self._worker = worker
        self._mine = sa.and_(requests.c.job_id == job.id, requests.c.channel.in_(worker.channels))
        self._next = (
            requests.select()
            .where(
                requests.c.job_id == job.id,
                requests.c.channel == sa.bindparam("channel"),
                requests.c.stage == Stage.READY,
            )
            .order_by(requests.c.priority.desc(), requests.c.id)
            .limit(sa.bindparam("count"))
        )
        self._take = (
            requests.update()
            .where(requests.c.id.in_(sa.bindparam("ids", expanding=True)))
            .values(stage=Stage.LEASED.value, worker=worker.id)
        )
        self._next_page = self._next.where(requests.c.role == Role.PAGE)
        in_stages = requests.c.stage.in_(sa.bindparam("stages", expanding=True))
        self._any_in_stages = sa.select(sa.exists().where(self._mine, in_stages))
        self._stored_count = sa.select(sa.func.sum(tallies.c.total)).where(
            tallies.c.job_id == job.id,
            tallies.c.channel.in_(worker.channels),
            tallies.c.outcome.in_((Outcome.STORED, Outcome.QUEUED)),
        )
        self._under_way_count = sa.select(sa.func.count()).where(
            self._mine, requests.c.stage.in_((Stage.LEASED, Stage.HELD))
        )
        self._is_due = sa.and_(
            requests.c.stage == Stage.DELAYED, requests.c.retry_at <= sa.bindparam("now")
        )
        of_others = sa.and_(requests.c.stage == Stage.LEASED, requests.c.worker != worker.id)
        self._may_recover = sa.select(
            sa.exists().where(self._mine, of_others) | sa.exists().where(self._mine, self._is_due)
        )

    def add(self, tasks: Iterable[Task]) -> None:
        """Add those of `tasks` that the job does not have yet."""
        seeds = (FoundTask(task, self._worker.channels[0]) for task in tasks)
        while batch := list(islice(seeds, _SEED_BATCH)):
            with self._database.writing(self._job.id) as connection:
                changes: tally.Changes = Counter()
                add_tasks(connection, self._job, batch, changes)
                tally.apply(connection, self._job, changes)

    def lease(self, channel: str, count: int, limit: int | None = None) -> list[Task]:
        """Take up to `count` requests, but never so many that documents could pass `limit`."""
        with self._database.writing(self._job.id) as connection:
            queries = [self._next]
            if limit is not None:
                count = min(count, limit - self._committed(connection))
                # No further result page is read while the pages in hand may be enough.
                queries.insert(0, self._next_page)
            rows: Sequence[sa.Row[Any]] = ()
            for query in queries:
                if count > 0 and not rows:
                    rows = connection.execute(query, {"channel": channel, "count": count}).all()
            if rows:
                connection.execute(self._take, {"ids": [row.id for row in rows]})
        return [task_of(row) for row in rows]

    def stored(self) -> int:
        with self._database.reading() as connection:
            return self._stored(connection)

    def finished(self, keys: Collection[str]) -> set[str]:
        """Return those of `keys` whose requests have their outcome."""
        query = sa.select(requests.c.key, requests.c.stage).where(
            self._mine, requests.c.key.in_(keys)
        )
        return {key for key, stage in self._database.rows(query) if stage == Stage.DONE}

    def _stored(self, connection: sa.Connection) -> int:
        return int(connection.scalar(self._stored_count) or 0)

    def _committed(self, connection: sa.Connection) -> int:
        """Count the stored documents, and those that the requests under way may become."""
        return self._stored(connection) + (connection.scalar(self._under_way_count) or 0)

    def is_exhausted(self, limit: int | None = None) -> bool:
        """Whether no worker has anything left to do in these channels."""
        with self._database.reading() as connection:
            stages = [Stage.LEASED, Stage.HELD]
            if limit is None or self._stored(connection) < limit:
                stages += [Stage.READY, Stage.DELAYED]
            return not self._has_any(connection, stages)

    def expects_pages(self, limit: int | None = None) -> bool:
        """Whether more pages are about to be fetched, by this worker or another."""
        with self._database.reading() as connection:
            stages = [Stage.LEASED]
            if limit is None or self._committed(connection) < limit:
                stages.append(Stage.READY)
            return self._has_any(connection, stages)

    def _has_any(self, connection: sa.Connection, stages: list[Stage]) -> bool:
        return bool(connection.scalar(self._any_in_stages, {"stages": stages}))

    def held_sites(self, count: int) -> list[str]:
        """The sites of up to `count` pages that wait for a template."""
        query = sa.select(requests.c.held_for).where(self._mine, requests.c.stage == Stage.HELD)
        return list(dict.fromkeys(site for (site,) in self._database.rows(query.limit(count))))

    def lease_held(self, site: str, count: int) -> list[Result]:
        """Take pages of `site` that wait for its template."""
        query = requests.select().where(
            self._mine, requests.c.held_for == site, requests.c.worker.is_(None)
        )
        with self._database.writing(self._job.id) as connection:
            rows = connection.execute(query.limit(count)).all()
            ids = [row.id for row in rows]
            connection.execute(self._take, {"ids": ids})
            originals = read_pages(connection, ids)
        drafts = (self._database.home.unpack(row.draft) for row in rows)
        return [
            Result(task_of(row), originals[row.id], document=draft and Document(**draft))
            for row, draft in zip(rows, drafts, strict=True)
        ]

    def recover(self, *, own_leases: bool = False) -> None:
        """Make ready the leases of dead workers, and the retries whose time has come."""
        now = self._database.now()
        if not (own_leases or self._database.scalar(self._may_recover, now=now)):
            return
        with self._database.writing(self._job.id) as connection:
            alive = {worker.id for worker in living_workers(connection, self._job, now)}
            alive = alive - {self._worker.id} if own_leases else alive | {self._worker.id}
            back = sa.case(
                (requests.c.held_for.is_(None), Stage.READY.value), else_=Stage.HELD.value
            )
            mine = requests.update().where(self._mine)
            orphans = mine.where(requests.c.stage == Stage.LEASED, requests.c.worker.not_in(alive))
            connection.execute(orphans.values(stage=back, worker=None))
            due = mine.where(self._is_due).values(stage=Stage.READY.value)
            connection.execute(due, {"now": now})
