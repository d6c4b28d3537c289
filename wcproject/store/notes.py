"""Notes that tell how a job stands now, so that a later one takes the place of the last."""

from wcproject.reasons import Reason
from wcproject.store.database import Database
from wcproject.store.jobs import write_notes
from wcproject.store.schema import notes
from wcproject.store.values import Job, Note


def restate(database: Database, job: Job, channel: str, kind: str, text: Reason | str) -> None:
    """Make `text` the channel's only note of this kind. Without one, none is left."""
    earlier = (
        notes.c.job_id == job.id,
        notes.c.channel == channel,
        notes.c.kind == str(Note(kind, text).heading),
    )
    with database.writing(job.id) as connection:
        connection.execute(notes.delete().where(*earlier))
        write_notes(database, connection, job, [(channel, Note(kind, text))] if text else [])
