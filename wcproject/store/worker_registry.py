"""Workers joining and leaving a job."""

import dataclasses
from collections.abc import Mapping, Sequence

import sqlalchemy as sa

from wcproject.errors import InputError
from wcproject.reasons import Reason
from wcproject.store.database import Database, storable, timestamp
from wcproject.store.jobs import read_parts
from wcproject.store.resume import differences, reopen
from wcproject.store.schema import parts, workers
from wcproject.store.values import Job, Part, Status
from wcproject.store.workers import SILENCE, Worker, living_workers


class WorkerRegistry:
    def __init__(self, database: Database, job: Job, worker: Worker) -> None:
        self._database = database
        self._job = job
        self._worker = worker

    def join(self, wanted: Sequence[Part]) -> None:
        """Start or resume each part, or just take a share of it if others are at work on it."""
        with self._database.writing(self._job.id) as connection:
            active = self._active_channels(connection)
            before = {p.channel: p for p in read_parts(self._database, connection, self._job)}
            for part in wanted:
                last = before.get(part.channel)
                if part.channel in active and last:
                    if differences(last.arguments, part.arguments) and last.spider == part.spider:
                        raise InputError(
                            f"the job {self._job.name!r} is running with other arguments;"
                            " wait for it, or choose another name with -a job="
                        )
                    continue
                if last:
                    reopen(self._database, connection, self._job, last, part)
                row = self._database.home.pack(dataclasses.asdict(part))
                row |= {"job_id": self._job.id, "started_at": timestamp()}
                connection.execute(self._database.upsert(parts), row)
            self._sign(connection)

    def heartbeat(self) -> None:
        """Tell the other workers that this one's leases still hold."""
        with self._database.writing() as connection:
            self._sign(connection)

    show_life = heartbeat

    def leave(self, endings: Mapping[str, tuple[Status, Reason | str]]) -> None:
        """Record each channel's error, and its status unless others are still at work on it."""
        with self._database.writing(self._job.id) as connection:
            long_dead = workers.c.seen_at < self._database.now() - SILENCE
            gone = sa.or_(workers.c.id == self._worker.id, long_dead)
            connection.execute(workers.delete().where(workers.c.job_id == self._job.id, gone))
            active = self._active_channels(connection)
            for channel, (status, error) in endings.items():
                this = (parts.c.job_id == self._job.id, parts.c.channel == channel)
                # What one worker met still stands when another is the last to leave.
                earlier = connection.scalar(sa.select(parts.c.error).where(*this))
                values = {"error": storable(str(error)) or earlier}
                if channel not in active:
                    status = Status.FAILED if earlier and status == Status.FINISHED else status
                    values |= {"status": status.value, "ended_at": timestamp()}
                connection.execute(parts.update().where(*this).values(values))

    def _active_channels(self, connection: sa.Connection) -> set[str]:
        alive = living_workers(connection, self._job, self._database.now())
        return {channel for worker in alive for channel in worker.channels}

    def _sign(self, connection: sa.Connection) -> None:
        row = dataclasses.asdict(self._worker)
        row |= {"job_id": self._job.id, "seen_at": self._database.now()}
        connection.execute(self._database.upsert(workers), row)
