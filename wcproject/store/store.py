"""The store: one SQLite file or one PostgreSQL database, behind one interface."""

from pathlib import Path
from typing import Self

from wcproject.store.attendance import Attendance
from wcproject.store.database import Database
from wcproject.store.documents import Documents
from wcproject.store.frontier import Frontier
from wcproject.store.jobs import Jobs
from wcproject.store.ledger import Ledger
from wcproject.store.migrations import upgrade
from wcproject.store.pages import Pages
from wcproject.store.sites import Templates, Turns
from wcproject.store.values import Job
from wcproject.store.workers import Worker


class Store:
    def __init__(self, database: Database) -> None:
        self.database = database
        self.jobs = Jobs(database)
        self.documents = Documents(database)
        self.pages = Pages(database)
        self.templates = Templates(database)
        self.turns = Turns(database)

    @classmethod
    def open(cls, target: str | Path, workspace: Path | None = None) -> Self:
        """Open a SQLite file or a database address, creating or upgrading its tables."""
        database = Database(target, workspace)
        upgrade(database)
        return cls(database)

    def attendance(self, job: Job, worker: Worker) -> Attendance:
        return Attendance(self.database, job, worker)

    def frontier(self, job: Job, worker: Worker) -> Frontier:
        return Frontier(self.database, job, worker)

    def ledger(self, job: Job) -> Ledger:
        return Ledger(self.database, job)

    def close(self) -> None:
        self.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
