"""Write the notes of a job's report."""

from collections.abc import Iterable

import sqlalchemy as sa

from wcproject.pages.urls import digest
from wcproject.reasons import Reason
from wcproject.store.database import Database
from wcproject.store.schema import notes, requests, storable
from wcproject.store.values import Job, Note

LEFT_A_GAP = -1.0
"""The `retry_at` of a request that has left a gap. The run that drops its note asks again."""


def note_key(channel: str, kind: str, reason: Reason) -> str:
    """Return what equal notes of a job have in common, so that each is stored once."""
    return digest(*(storable(each).encode() for each in (channel, kind, reason.dumps())))


def write_notes(
    database: Database,
    connection: sa.Connection,
    job: Job,
    new: Iterable[tuple[str, Note]],
    *,
    lasting: bool | None = None,
) -> None:
    """Add notes. One that is not `lasting`, by default a gap, goes when lists are read again."""
    rows = [
        {
            "job_id": job.id,
            "channel": channel,
            "kind": note.kind,
            "text": note.text,
            "gap": note.gap,
            "lasting": not note.gap if lasting is None else lasting,
            "key": note_key(channel, note.kind, Reason.of(note.text)),
        }
        for channel, note in new
    ]
    if rows:
        connection.execute(database.insert(notes).on_conflict_do_nothing(), rows)


def mark_gaps(connection: sa.Connection, request_ids: Iterable[int]) -> None:
    for request in request_ids:
        connection.execute(
            requests.update().where(requests.c.id == request).values(retry_at=LEFT_A_GAP)
        )


def restate(database: Database, job: Job, channel: str, kind: str, text: Reason | str) -> None:
    """Make `text` the channel's only note of this kind. Without one, none is left."""
    earlier = notes.c.job_id == job.id, notes.c.channel == channel, notes.c.kind == kind
    with database.writing(job.id) as connection:
        connection.execute(notes.delete().where(*earlier))
        write_notes(database, connection, job, [(channel, Note(kind, text))] if text else [])
