"""Keep counts of a job's requests, in the transactions that change the requests."""

from collections import Counter

import sqlalchemy as sa

from wcproject.reasons import Reason
from wcproject.store.schema import requests, tallies
from wcproject.store.values import Job

Changes = Counter[tuple[str, str, str, Reason]]
"""Differences by channel, role, outcome and reason."""

_NAMES = ("channel", "role", "outcome", "reason")
_ADD = sa.text(
    "INSERT INTO tallies (job_id, channel, role, outcome, reason, total)"
    " VALUES (:job_id, :channel, :role, :outcome, :reason, :total)"
    " ON CONFLICT (job_id, channel, role, outcome, reason)"
    " DO UPDATE SET total = tallies.total + excluded.total"
).bindparams(sa.bindparam("reason", type_=tallies.c.reason.type))


def apply(connection: sa.Connection, job: Job, changes: Changes) -> None:
    rows = [
        {"job_id": job.id, "total": change, **dict(zip(_NAMES, key, strict=True))}
        for key, change in changes.items()
        if change
    ]
    if rows:
        connection.execute(_ADD, rows)


def recount(connection: sa.Connection, job: Job) -> None:
    """Count afresh, after many requests were changed at once."""
    groups = requests.c["job_id", *_NAMES]
    counts = (
        sa.select(*groups, sa.func.count()).where(requests.c.job_id == job.id).group_by(*groups)
    )
    connection.execute(tallies.delete().where(tallies.c.job_id == job.id))
    connection.execute(tallies.insert().from_select(["job_id", *_NAMES, "total"], counts))
