"""Count a focused crawl's fetches and on-topic pages, shared by all its workers."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import sqlalchemy as sa

from wcproject.store.database import Database
from wcproject.store.jobs import write_states
from wcproject.store.schema import requests, states, tallies
from wcproject.store.values import Job, Outcome

_NAME = "harvest"
_MOST_POINTS = 20
_FIRST_STRIDE = 10


class Harvest:
    """Counts a fetch before it is sent, so that no kill or second worker passes the budget."""

    def __init__(self, database: Database, job: Job, budget: int) -> None:
        self._database = database
        self._job = job
        self.budget = budget
        self._saved = sa.select(states.c.value).where(
            states.c.job_id == job.id, states.c.name == _NAME
        )
        kept = sa.select(sa.func.coalesce(sa.func.sum(tallies.c.total), 0)).where(
            tallies.c.job_id == job.id,
            tallies.c.outcome.in_((Outcome.STORED, Outcome.OUT_OF_PERIOD)),
        )
        held = sa.select(sa.func.count()).where(
            requests.c.job_id == job.id, requests.c.held_for.is_not(None)
        )
        self._on_topic = sa.select(kept.scalar_subquery() + held.scalar_subquery())

    def spend(self, *, borrowed: bool = False) -> bool:
        """Count one fetch, if the budget allows it."""
        with self._account() as (_, account):
            if account["fetched"] >= self.budget:
                return False
            account["fetched"] += 1
            account["borrowed"] += borrowed
        return True

    def settle(self, *, refunds: int = 0, under_way: int = 0) -> bool:
        """Record the yield so far, and tell whether any of the budget is left.

        `refunds` are fetches that were counted and then never sent, or never answered.
        """
        with self._account() as (connection, account):
            account["fetched"] -= refunds
            account["on_topic"] = int(connection.scalar(self._on_topic) or 0)
            point = account["fetched"] - under_way, account["on_topic"]
            account["curve"] = extended(account["curve"], *point)
        return bool(account["fetched"] < self.budget)

    @contextmanager
    def _account(self) -> Iterator[tuple[sa.Connection, dict[str, Any]]]:
        with self._database.writing(self._job.id) as connection:
            fresh = {"fetched": 0, "borrowed": 0, "on_topic": 0, "curve": []}
            account = {**(connection.scalar(self._saved) or fresh), "budget": self.budget}
            yield connection, account
            write_states(self._database, connection, self._job, {_NAME: account})


def extended(curve: Sequence[list[int]], fetched: int, on_topic: int) -> list[list[int]]:
    """The curve with one more point. The last point of each stretch of fetches stands for it."""
    stride = _FIRST_STRIDE
    while fetched > stride * _MOST_POINTS:
        stride *= 2
    points = [*(each for each in curve if each[0] < fetched), [fetched, on_topic]]
    return list({(each[0] - 1) // stride: each for each in points if each[0]}.values())
