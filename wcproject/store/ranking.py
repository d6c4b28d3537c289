"""Change the priority of the requests that wait in a frontier."""

from collections.abc import Callable, Iterable, Sequence

import sqlalchemy as sa

from wcproject.store.database import Database
from wcproject.store.schema import Stage, requests
from wcproject.store.tasks import chunks, task_of
from wcproject.store.values import Job, Task

Rank = Callable[[Task], Task]
"""Gives a task its new `priority` and `data`."""

_UPDATE = requests.update().where(requests.c.id == sa.bindparam("request"))


class Ranking:
    """Updates priorities, at a cost that does not grow with the frontier."""

    def __init__(self, database: Database, job: Job, channel: str) -> None:
        self._database = database
        self._job = job
        self._mine = requests.select().where(
            requests.c.job_id == job.id, requests.c.channel == channel
        )

    def revise(self, keys: Sequence[str], rank: Rank) -> None:
        """Rank anew those of the requests `keys` that are waiting."""
        query = self._mine.where(requests.c.key.in_(sa.bindparam("keys", expanding=True)))
        with self._database.writing(self._job.id) as connection:
            for some in chunks(keys):
                # Asked for by stage too, SQLite would walk the whole queue's index.
                rows = connection.execute(query, {"keys": some}).all()
                _write(connection, (task_of(r) for r in rows if r.stage == Stage.READY), rank)

    def revise_best(self, count: int, rank: Rank, below: float | None = None) -> float | None:
        """Rank anew the first `count` waiting requests, or the first with a priority `below`.

        Returns the last one's old priority, to go on from, or None at the end of the queue.
        """
        query = self._mine.where(requests.c.stage == Stage.READY)
        if below is not None:
            query = query.where(requests.c.priority < below)
        query = query.order_by(requests.c.priority.desc(), requests.c.id).limit(count)
        with self._database.writing(self._job.id) as connection:
            tasks = [task_of(row) for row in connection.execute(query)]
            _write(connection, tasks, rank)
        return tasks[-1].priority if len(tasks) == count else None


def _write(connection: sa.Connection, tasks: Iterable[Task], rank: Rank) -> None:
    changed = [
        {"request": task.id, "priority": new.priority, "data": dict(new.data)}
        for task in tasks
        if (new := rank(task)) != task
    ]
    if changed:
        connection.execute(_UPDATE, changed)
