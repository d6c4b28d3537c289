"""Store each watch's last state, its alerts and its unsent alerts in SQLite."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from wcproject.errors import WcError, check_version
from wcproject.workspace import Workspace
from wcproject.wrappers.watching.alerts import Alert, parse_alert

VERSION = 1
_SCHEMA = (
    "CREATE TABLE watches (name TEXT PRIMARY KEY, checked_at TEXT NOT NULL, state TEXT NOT NULL)",
    "CREATE TABLE alerts (number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE,"
    " watch TEXT NOT NULL, body TEXT NOT NULL)",
    "CREATE INDEX alerts_of_watch ON alerts (watch, number)",
    "CREATE TABLE unsent (alert TEXT NOT NULL, outlet TEXT NOT NULL, PRIMARY KEY (alert, outlet))",
    "CREATE TABLE ledger AS SELECT hex(randomblob(16)) AS id",
    f"PRAGMA user_version = {VERSION}",
)


class WatchState:
    """One watch's stored state, during a transaction."""

    def __init__(self, database: sqlite3.Connection, name: str) -> None:
        self._database, self._name = database, name
        row = database.execute("SELECT state FROM watches WHERE name = ?", (name,)).fetchone()
        self.state: dict[str, Any] = json.loads(row[0]) if row else {}

    def write(self, state: dict[str, Any], at: str) -> None:
        values = (self._name, at, json.dumps(state))
        self._database.execute("INSERT OR REPLACE INTO watches VALUES (?, ?, ?)", values)

    def queue(self, alert: Alert, notifiers: Iterable[str]) -> None:
        values = (alert.id, self._name, alert.to_json())
        self._database.execute("INSERT INTO alerts (id, watch, body) VALUES (?, ?, ?)", values)
        self._database.executemany(
            "INSERT INTO unsent VALUES (?, ?)", [(alert.id, o) for o in notifiers]
        )


@dataclass(frozen=True)
class WatchHistory:
    """A SQLite file, so that a check's state and its alert are committed together."""

    path: Path

    @classmethod
    def of(cls, workspace: Workspace) -> "WatchHistory":
        return cls(workspace.home / "watches.sqlite")

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path, timeout=60, isolation_level=None)) as database:
                database.execute("BEGIN IMMEDIATE")
                version = database.execute("PRAGMA user_version").fetchone()[0]
                check_version(version, VERSION, self.path)
                for statement in () if version else _SCHEMA:
                    database.execute(statement)
                yield database
                database.execute("COMMIT")
        except (sqlite3.Error, OSError) as error:
            raise WcError("cannot use {path}: {error}", path=self.path, error=error) from None

    def _rows(self, query: str, *values: object) -> list[Any]:
        with self._transaction() as database:
            return database.execute(query, values).fetchall()

    @contextmanager
    def entry(self, name: str) -> Iterator[WatchState]:
        """Lock and yield a watch's state, so that concurrent checks report a change once."""
        with self._transaction() as database:
            yield WatchState(database, name)

    def id(self) -> str:
        """Return this database's unique id, which stays the same if the file is moved."""
        return str(self._rows("SELECT id FROM ledger")[0][0])

    def watches(self) -> dict[str, str]:
        """The name of each watch, and when it last ran."""
        return dict(self._rows("SELECT name, checked_at FROM watches ORDER BY name"))

    def alerts(self, name: str | None = None, limit: int = 100) -> list[Alert]:
        """The latest alerts of one watch or of all, newest first."""
        query = (
            "SELECT body FROM alerts WHERE watch = coalesce(?, watch) ORDER BY number DESC LIMIT ?"
        )
        return [parse_alert(body) for (body,) in self._rows(query, name, limit)]

    def unsent(self, name: str, notifier: str) -> list[Alert]:
        """Return the alerts that this notifier has yet to send, oldest first."""
        query = (
            "SELECT body FROM unsent JOIN alerts ON id = alert"
            " WHERE watch = ? AND outlet = ? ORDER BY number"
        )
        return [parse_alert(body) for (body,) in self._rows(query, name, notifier)]

    def mark_sent(self, alert: Alert, notifier: str) -> None:
        self._rows("DELETE FROM unsent WHERE alert = ? AND outlet = ?", alert.id, notifier)

    def forget(self, name: str) -> None:
        with self._transaction() as database:
            for statement in (
                "DELETE FROM unsent WHERE alert IN (SELECT id FROM alerts WHERE watch = ?)",
                "DELETE FROM alerts WHERE watch = ?",
                "DELETE FROM watches WHERE name = ?",
            ):
                database.execute(statement, (name,))
