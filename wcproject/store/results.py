"""Store results. One transaction ends a request and writes its page, document and new tasks."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import sqlalchemy as sa

from wcproject.errors import StoreError
from wcproject.pages.similarity import sketch
from wcproject.pages.site_queries import SiteQuery, confirmed
from wcproject.reasons import NO_REASON, Reason
from wcproject.store import tally
from wcproject.store.database import Database
from wcproject.store.documents import add_what_was_lacking, document_row, raise_revision
from wcproject.store.duplicates import NEAR_DUPLICATE, mark_duplicates
from wcproject.store.identity import identities
from wcproject.store.jobs import write_states
from wcproject.store.notes import LEFT_A_GAP, mark_gaps, write_notes
from wcproject.store.pages import page_row, write_further
from wcproject.store.schema import Stage, bands, documents, pages, requests
from wcproject.store.tasks import (
    READY_AGAIN,
    FoundTask,
    add_keywords,
    add_tasks,
    awaits_keywords,
    chunks,
)
from wcproject.store.values import Job, Note, Outcome, Result, Role, Task

_KEEPS_ORIGINAL = (Outcome.STORED, Outcome.EMPTY, Outcome.OUT_OF_PERIOD, Outcome.FILTERED)
_MAX_REASON_BYTES = 2000  # PostgreSQL indexes no row of over 2,704 bytes.
_MAX_SENTENCE = 300

_REQUESTS = sa.select(
    *requests.c["id", "channel", "role", "outcome", "reason", "stage", "keywords", "priority"],
    *requests.c["attempts", "retry_at", "held_for", "document_id"],
).where(requests.c.id.in_(sa.bindparam("ids", expanding=True)))
_HOLDERS = sa.select(documents.c.identity, documents.c.id).where(
    documents.c.job_id == sa.bindparam("job"),
    documents.c.identity.in_(sa.bindparam("identities", expanding=True)),
)
_ADD_DOCUMENTS = documents.insert().returning(documents.c.identity, documents.c.id)
_UPDATE = requests.update().where(requests.c.id == sa.bindparam("request"))


def _sent(row: sa.Row[Any]) -> list[str]:
    """What the site was sent, which it may repeat in the addresses of its results."""
    return [SiteQuery.loads(each).sent for each in row.keywords or ()]


class ResultWriter:
    def __init__(self, database: Database, job: Job) -> None:
        self._database = database
        self._job = job
        self._add_pages = database.upsert(pages)

    def record(self, results: Sequence[Result], *, revise: bool = False) -> None:
        """Store results whole or not at all. Storing one twice changes nothing.

        With `revise`, a request that ended without a document may now get one.
        """
        with self._database.writing(self._job.id) as connection:
            ids = [result.task.id for result in results]
            rows = {row.id: row for row in connection.execute(_REQUESTS, {"ids": ids})}
            pairs = [
                (result, row)
                for result in results
                if (row := rows.pop(result.task.id, None)) and (revise or row.stage != Stage.DONE)
            ]
            moves = self._record(connection, pairs) if pairs else {}
        for result, row in pairs:  # Only the store can tell a duplicate.
            result.end(Outcome(moves[row.id]["outcome"]), moves[row.id]["reason"])

    def record_each(self, results: Sequence[Result]) -> None:
        """Like `record`, but a result that cannot be stored fails alone, and is counted."""
        try:
            self.record(results)
        except Exception:  # noqa: BLE001  A lost connection, or one result's fault.
            for result in results:
                try:
                    self.record([result])
                except (
                    ValueError,
                    TypeError,
                    OverflowError,
                    sa.exc.StatementError,
                    StoreError,
                ) as error:
                    of_data = isinstance(error.__cause__, sa.exc.DataError | sa.exc.IntegrityError)
                    if isinstance(error, StoreError) and not of_data:
                        raise
                    reason = Reason("not_storable", error=type(error).__name__)
                    self.record([Result(result.task, None, Outcome.FAILED, reason)])

    def add_notes(self, new: Sequence[tuple[Task, Note]]) -> None:
        """Write notes about requests apart from their results."""
        with self._database.writing(self._job.id) as connection:
            notes = ((task.channel, note) for task, note in new)
            write_notes(self._database, connection, self._job, notes)
            mark_gaps(connection, (task.id for task, note in new if note.gap))

    def mark_gap(self, task: Task) -> None:
        """Make the next run ask for `task` again, although no note is about it alone."""
        with self._database.writing(self._job.id) as connection:
            mark_gaps(connection, [task.id])

    def withdraw(self, reasons: Mapping[int, Reason], *, again: bool = False) -> list[int]:
        """Fail the requests whose pages proved to be no documents, and delete their documents.

        With `again` they wait to be fetched anew instead. The original pages stay. Return the
        requests that were changed, which leaves out those still under way.
        """
        changed = []
        with self._database.writing(self._job.id) as connection:
            for ids in chunks(list(reasons)):
                for row in connection.execute(_REQUESTS, {"ids": ids}).all():
                    if row.stage in (Stage.DONE, Stage.HELD):
                        failed = {"outcome": Outcome.FAILED.value, "reason": reasons[row.id]}
                        self._withdraw(connection, row, READY_AGAIN if again else failed)
                        changed.append(row.id)
            if changed:
                tally.recount(connection, self._job)
                raise_revision(connection, self._job)
        return changed

    def _withdraw(self, connection: sa.Connection, row: sa.Row[Any], end: dict[str, Any]) -> None:
        theirs = requests.c.id == row.id
        if key := row.document_id:
            job = self._job.id
            theirs = sa.and_(requests.c.job_id == job, requests.c.document_id == key)
            copies = documents.update().where(
                documents.c.job_id == job, documents.c.duplicate_of == key
            )
            freed = copies.values(duplicate_of=None).returning(documents.c.request_id)
            for ids in chunks(connection.scalars(freed).all()):
                marked = requests.c.id.in_(ids), requests.c.reason == NEAR_DUPLICATE
                connection.execute(requests.update().where(*marked).values(reason=""))
            connection.execute(
                bands.delete().where(bands.c.job_id == job, bands.c.document_id == key)
            )
            connection.execute(documents.delete().where(documents.c.id == key))
        cleared = dict.fromkeys(("document_id", "held_for", "draft"))
        values = {"stage": Stage.DONE.value, **cleared, **end}
        connection.execute(requests.update().where(theirs).values(values))

    def _record(
        self, connection: sa.Connection, pairs: list[tuple[Result, sa.Row[Any]]]
    ) -> dict[int, dict[str, Any]]:
        job = self._job
        moves = {row.id: self._move(result, row) for result, row in pairs}
        self._add_documents(connection, pairs, moves)
        renewed = self._complete_documents(connection, pairs)
        originals = {
            row.id: result.page
            for result, row in pairs
            if result.page and (row.id in renewed or not row.document_id)
            if not row.held_for or result.page.further or row.id in renewed
            if result.held_for or moves[row.id]["outcome"] in _KEEPS_ORIGINAL
        }
        if originals:
            connection.execute(self._add_pages, [page_row(job, *e) for e in originals.items()])
            write_further(connection, job, originals)
        connection.execute(_UPDATE, list(moves.values()))
        changes: tally.Changes = Counter()
        for _, row in pairs:
            move = moves[row.id]
            changes[row.channel, row.role, row.outcome, row.reason] -= 1
            changes[row.channel, move["role"], move["outcome"], move["reason"]] += 1
        found = (
            FoundTask(task, row.channel, result.task.depth + 1, moves[row.id]["role"] == Role.PAGE)
            for result, row in pairs
            for task in result.found
        )
        add_tasks(connection, job, found, changes)
        tally.apply(connection, job, changes)
        for result, row in pairs:
            notes = ((row.channel, note) for note in result.notes)
            lasting = False if row.role == Role.LIST else None
            write_notes(self._database, connection, job, notes, lasting=lasting)
        states = {name: value for result, _ in pairs for name, value in result.state.items()}
        write_states(self._database, connection, job, states)
        return moves

    def _complete_documents(
        self, connection: sa.Connection, pairs: list[tuple[Result, sa.Row[Any]]]
    ) -> set[int]:
        """Give the documents that were read again what they lacked. Return their requests."""
        renewed = set()
        for result, row in pairs:
            if row.document_id and (new := result.document) and result.outcome == Outcome.STORED:
                new.id = row.document_id
                if add_what_was_lacking(connection, new, self._database.home):
                    renewed.add(row.id)
        if renewed:
            raise_revision(connection, self._job)
        return renewed

    def _move(self, result: Result, row: sa.Row[Any]) -> dict[str, Any]:
        """The request's new columns."""
        outcome, reason = result.outcome, Reason.of(result.reason)
        if len(reason.dumps().encode(errors="replace")) > _MAX_REASON_BYTES:
            reason = Reason.of(str(reason)[:_MAX_SENTENCE])
        if outcome is None:
            raise ValueError("a result needs an outcome before it is stored")
        if row.document_id and outcome not in (Outcome.STORED, Outcome.WAITING):
            if outcome in (Outcome.FAILED, Outcome.REFUSED, Outcome.EMPTY):
                text = Reason("not_read_again", url=result.task.link.url, cause=reason)
                result.notes.append(Note("not_read_again", text, gap=True))
            outcome, reason = Outcome.STORED, NO_REASON  # Read again for links, it stays stored.
        if awaits_keywords(outcome, reason) and set(row.keywords or ()) - set(result.task.keywords):
            outcome, reason = Outcome.WAITING, NO_REASON  # Found under another keyword meanwhile.
        role = result.task.role
        if outcome == Outcome.READ:
            role = Role.LIST
        elif outcome == Outcome.STORED or result.held_for:
            role = Role.PAGE
        has_gap = row.retry_at == LEFT_A_GAP or any(note.gap for note in result.notes)
        move = {
            "request": row.id,
            "role": role.value,
            "outcome": outcome.value,
            "reason": reason,
            "stage": Stage.DONE.value,
            "priority": row.priority,
            "attempts": row.attempts,
            "document_id": row.document_id,
            "retry_at": LEFT_A_GAP if has_gap else None,
            **dict.fromkeys(("worker", "held_for", "draft")),
        }
        if outcome != Outcome.WAITING:
            return move
        if result.held_for:
            draft = result.document and document_row(result.document, home=self._database.home)
            return move | {"stage": Stage.HELD.value, "held_for": result.held_for, "draft": draft}
        if result.retry_at:
            return move | {
                "stage": Stage.DELAYED.value,
                "retry_at": result.retry_at.timestamp() + self._database.clock_offset,
                "attempts": row.attempts + 1,
                "priority": row.priority - (role == Role.PAGE),  # Untried pages go first.
            }
        return move | {"stage": Stage.READY.value}

    def _add_documents(
        self,
        connection: sa.Connection,
        pairs: list[tuple[Result, sa.Row[Any]]],
        moves: dict[int, dict[str, Any]],
    ) -> None:
        named = [
            (identities(result.document, _sent(row), result.page), result.document, row)
            for result, row in pairs
            if result.outcome == Outcome.STORED and result.document and not row.document_id
        ]
        if not named:
            return
        asked = {"job": self._job.id, "identities": [key for keys, _, _ in named for key in keys]}
        ids = {row.identity: row.id for row in connection.execute(_HOLDERS, asked)}
        rows: dict[str, dict[str, Any]] = {}
        new, sketches = [], {}
        for keys, document, row in named:
            key = next((each for each in keys if each in ids or each in rows), keys[0])
            new.append((key, document, row))
            if key in ids or key in rows:
                continue
            document.channel = document.channel or row.channel
            found_under = confirmed(row.keywords or (), document.searched_text)
            document.keywords = sorted({*document.keywords, *found_under})
            if made := sketch(document.whole_text):
                sketches[key] = made
            rows[key] = document_row(document, home=self._database.home) | {
                "job_id": self._job.id,
                "request_id": row.id,
                "identity": key,
                "sketch": made and made.to_bytes(),
            }
        if rows:
            added = connection.execute(_ADD_DOCUMENTS, list(rows.values()))
            ids.update((row.identity, row.id) for row in added)
        marked = mark_duplicates(
            connection, self._job, {ids[key]: sketches[key] for key in sketches}
        )
        for key, document, row in new:
            move = moves[row.id]
            move["document_id"] = document.id = ids[key]
            if key not in rows or rows[key]["request_id"] != row.id:
                move.update(outcome=Outcome.DUPLICATE.value, reason=Reason("same_page"))
                add_keywords(connection, document.id, {*document.keywords, *(row.keywords or ())})
            elif document.id in marked:
                move["reason"] = NEAR_DUPLICATE
