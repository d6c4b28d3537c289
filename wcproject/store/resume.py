"""Requeue requests and drop stale notes when a channel is run again."""

from collections.abc import Mapping
from typing import Any

import sqlalchemy as sa

from wcproject.reasons import Reason
from wcproject.store import tally
from wcproject.store.database import Database
from wcproject.store.notes import LEFT_A_GAP, write_notes
from wcproject.store.schema import MISSED, Stage, notes, pages, requests
from wcproject.store.tasks import READY_AGAIN
from wcproject.store.values import (
    LISTED_WITHOUT_TEXT,
    Job,
    Note,
    Outcome,
    Part,
    Role,
    Status,
)

_HARMLESS = frozenset(
    [
        "limit",
        "idle",
        "budget",
        "window",
        "channels",
        "download_delay",
        "reuse",
        "html_save_path",
        "csv_save_path",
    ]
)
_UNREAD = ("result_page_not_read", "unreadable_result_page", "throttled")


def differences(old: Mapping[str, Any], new: Mapping[str, Any]) -> list[str]:
    """The names whose values differ in a way that can change which pages are wanted."""
    return sorted(name for name in {*old, *new} - _HARMLESS if old.get(name) != new.get(name))


def reopen(database: Database, connection: sa.Connection, job: Job, last: Part, part: Part) -> None:
    """Try again what failed and, if the last run got to the end, look for what is new."""
    here = sa.and_(requests.c.job_id == job.id, requests.c.channel == part.channel)
    lists = sa.and_(here, requests.c.role == Role.LIST)
    passing = sa.and_(notes.c.job_id == job.id, notes.c.channel == part.channel, ~notes.c.lasting)
    unfinished = sa.select(requests.c.id).where(here, requests.c.stage != Stage.DONE).limit(1)
    ended = last.status in (Status.FINISHED, Status.FAILED) and not connection.scalar(unfinished)
    old = {**last.options, **last.arguments}
    changed = differences(old, {**part.options, **part.arguments})
    again: sa.ColumnElement[bool] = requests.c.outcome.in_((Outcome.FAILED, Outcome.REFUSED))
    again |= requests.c.reason == LISTED_WITHOUT_TEXT
    if changed:
        again |= requests.c.outcome.in_((Outcome.OUT_OF_PERIOD, Outcome.FILTERED, Outcome.EMPTY))
        shown = ", ".join(_shown(name, old.get(name)) for name in changed)
        earlier = Reason("arguments_changed", arguments=shown)
        written = [Note("changed", earlier)]
        if not _covers(part.arguments, last.arguments):  # Nothing will close that run's gaps now.
            gaps = list(connection.scalars(sa.select(notes.c.text).where(passing, notes.c.gap)))
            unread = sa.select(sa.func.count()).where(lists, requests.c.outcome != Outcome.READ)
            if count := connection.scalar(unread):
                gaps.append(Reason("lists_unread", count=count))
            written += [
                Note("earlier_gap", Reason("about", subject=earlier, cause=gap), gap=True)
                for gap in gaps
            ]
        write_notes(database, connection, job, [(part.channel, n) for n in written], lasting=True)
    # The list has moved since a result page failed, and only a new reading can close that gap.
    has_gap = connection.scalar(sa.select(notes.c.key).where(passing, notes.c.kind.in_(_UNREAD)))
    if ended or changed or has_gap:
        # A list that another list led to is found again. One that a document led to would not be.
        spent = sa.and_(lists, ~requests.c.found_on_page)
        originals = pages.c.request_id.in_(sa.select(requests.c.id).where(spent))
        connection.execute(pages.delete().where(originals))  # SQLite gives their ids out again.
        connection.execute(requests.delete().where(spent))
        connection.execute(notes.delete().where(passing))
        again |= sa.or_(requests.c.role == Role.LIST, requests.c.depth == 0)
        again |= (requests.c.retry_at == LEFT_A_GAP) & (requests.c.outcome != Outcome.DUPLICATE)
    # What failed or was empty must come from the site again, also with `reuse`.
    unusable = sa.select(requests.c.id).where(here, MISSED, again)
    connection.execute(pages.delete().where(pages.c.request_id.in_(unusable)))
    done = requests.update().where(here, requests.c.stage == Stage.DONE, again)
    connection.execute(done.values(**READY_AGAIN, attempts=0, retry_at=None))
    tally.recount(connection, job)


def _shown(name: str, value: Any) -> str:
    if value is None:
        return f"no {name}"
    return f"{name}={','.join(map(str, value)) if isinstance(value, list) else value}"


def _covers(new: Mapping[str, Any], old: Mapping[str, Any]) -> bool:
    """Whether the new arguments search for all that the old ones did."""
    return (
        new.get("url") == old.get("url")
        and set(new.get("keywords") or ()) >= set(old.get("keywords") or ())
        and (new.get("since") or "") <= (old.get("since") or "")
        and (new.get("until") or "9") >= (old.get("until") or "9")
    )
