"""Mark near-duplicates, with a fixed number of index look-ups for each document."""

from collections.abc import Mapping
from functools import cache

import sqlalchemy as sa

from wcproject.pages.similarity import Sketch
from wcproject.reasons import Reason
from wcproject.store.schema import bands, documents
from wcproject.store.tasks import chunks
from wcproject.store.values import Job

NEAR_DUPLICATE = Reason("near_duplicate")

_OWNERS = (
    sa.select(bands.c.band, documents.c.id, documents.c.sketch)
    .join(documents, documents.c.id == bands.c.document_id)
    .where(
        bands.c.job_id == sa.bindparam("job"),
        bands.c.band.in_(sa.bindparam("bands", expanding=True)),
        documents.c.sketch.is_not(None),  # Its text may have become too short since.
    )
)
UPDATE_DOCUMENT = documents.update().where(documents.c.id == sa.bindparam("document"))


def mark_duplicates(
    connection: sa.Connection, job: Job, sketches: Mapping[int, Sketch]
) -> set[int]:
    """Compare new documents, given by id, with the job's earlier ones. Return those marked.

    A band belongs to the first original that has it, which bounds the comparisons.
    """
    owners: dict[int, tuple[int, Sketch]] = {}
    keys = {document: sketch.bands for document, sketch in sketches.items()}
    unpack = cache(Sketch.from_bytes)  # A copy meets its original under most of its bands.
    for wanted in chunks([band for each in keys.values() for band in each]):
        for band, owner, packed in connection.execute(_OWNERS, {"job": job.id, "bands": wanted}):
            owners[band] = owner, unpack(packed)
    claims, marks = [], []
    for document, sketch in sorted(sketches.items()):
        candidates = dict(owners[band] for band in keys[document] if band in owners)
        alike = [owner for owner, other in candidates.items() if sketch.resembles(other)]
        if alike:
            marks.append({"document": document, "duplicate_of": min(alike)})
            continue
        for band in keys[document]:
            if band not in owners:
                owners[band] = document, sketch
                claims.append({"job_id": job.id, "band": band, "document_id": document})
    if claims:
        connection.execute(bands.insert(), claims)
    if marks:
        connection.execute(UPDATE_DOCUMENT, marks)
    return {mark["document"] for mark in marks}
