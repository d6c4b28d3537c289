"""Search and page a job's documents with a full-text index.

Each job has a SQLite full-text index in a file of its own, whichever database the store is. It is
made from the store by those who search, never by the crawl, and can be deleted at any time.
"""

import datetime as dt
import sqlite3
import threading
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from wcproject.errors import StoreError
from wcproject.pages.query_parser import parse_query
from wcproject.pages.urls import digest
from wcproject.store.store import Store
from wcproject.store.tokens import EVERY, characters, expression, tokens
from wcproject.store.values import Document, Job

VERSION = 3
"""Part of the file's name: an index of any other version is dropped and made again."""

_BATCH = 500
_CHECKED_AT_ONCE = 50
_SERIAL_BITS = 40
_FIELDS = (
    "title",
    "text",
    "author",
    "outlet",
    "published",
    "channel",
    "duplicate_of",
    "attachments",
    "comments",
)
# A key is the day of publication followed by a serial number. The index is thus in order of date,
# and a period is a range of keys. A changed document gets a new key; its old words match no entry.
_SCHEMA = """
PRAGMA journal_mode = WAL;
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS entries (
    key INTEGER PRIMARY KEY, document INTEGER UNIQUE, channel TEXT, duplicate INTEGER, digest TEXT
);
CREATE INDEX IF NOT EXISTS entries_of_channel ON entries (channel, key);
CREATE VIRTUAL TABLE IF NOT EXISTS words
    USING fts5(title, text, names, marks, content='', columnsize=0, tokenize=ascii);
CREATE TABLE IF NOT EXISTS progress AS SELECT -1 AS revision, 0 AS last, 0 AS written, 0 AS size;
COMMIT;
"""
_CREATING = threading.Lock()


@dataclass(frozen=True, slots=True)
class Search:
    text: str = ""
    channel: str = ""
    since: dt.date | None = None
    until: dt.date | None = None
    duplicates: bool = True


class Hit(NamedTuple):
    key: int
    """Its place in the order, to ask for the hits before or after it."""
    document: int


class Progress(NamedTuple):
    revision: int = -1
    """The job's revision when all of it was last read."""
    last: int = 0
    """The highest id of a document that has been read."""
    written: int = 0
    size: int = 0


class SearchIndex:
    def __init__(self, store: Store, job: Job, folder: Path) -> None:
        self._store = store
        self._job = job
        self._path = folder / _file_name(job)

    @contextmanager
    def _connect(self) -> Iterator[sqlite3.Connection]:
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self._path, timeout=60, isolation_level=None)) as index:
                with _CREATING:  # SQLite does not wait for the lock that a change to WAL takes.
                    if not index.execute("SELECT 1 FROM sqlite_master").fetchone():
                        index.executescript(_SCHEMA)
                yield index
        except (OSError, sqlite3.OperationalError) as error:
            raise StoreError(
                "cannot use the search index {path}: {error}", path=self._path, error=error
            ) from None
        except sqlite3.DatabaseError:
            _remove(self._path.parent.glob(f"{self._path.name}*"))
            raise DamagedError("the search index was damaged, and will be made again") from None

    def progress(self) -> Progress:
        with suppress(DamagedError), self._connect() as index:
            return _progress(index)
        return Progress()

    def is_current(self) -> bool:
        progress = self.progress()
        later = self._store.documents.of_job(self._job, fields=(), after=progress.last)
        return progress.revision == self._job.revision and next(later, None) is None

    def update(self, stop: threading.Event | None = None) -> None:
        """Take in new and changed documents. What was done before `stop` or a kill stays done."""
        day_of = self._store.jobs.day_reader(self._job)
        progress = self.progress()
        with self._connect() as index:
            index.execute("PRAGMA synchronous = NORMAL")
            if progress.written > 2 * progress.size:  # More old words than living ones.
                index.executescript(
                    "BEGIN IMMEDIATE; INSERT INTO words(words) VALUES ('delete-all');"
                    "DELETE FROM entries;"
                    "UPDATE progress SET revision = -1, last = 0, written = 0, size = 0; COMMIT;"
                )
                progress = Progress()
            after = progress.last if progress.revision == self._job.revision else 0
            known = index.execute("SELECT document FROM entries WHERE document > ?", [after])
            gone = {document for (document,) in known}
            documents = self._store.documents.of_job(self._job, fields=_FIELDS, after=after)
            while batch := list(islice(documents, _BATCH)):
                if stop and stop.is_set():
                    return
                _write(index, batch, map(day_of, batch))
                gone.difference_update(each.id for each in batch)
            index.execute("BEGIN IMMEDIATE")
            lost = index.executemany("DELETE FROM entries WHERE document = ?", zip(gone)).rowcount
            values = [self._job.revision, max(lost, 0)]
            index.execute("UPDATE progress SET revision = ?, size = size - ?", values)
            index.execute("COMMIT")

    def find(self, search: Search, limit: int, *, below: int = 0, above: int = 0) -> list[Hit]:
        """The hits next to the key `below` or `above`: newest first, undated ones last."""
        query, values = _query(search, below, above)
        with self._connect() as index:
            order = "ASC" if above else "DESC"
            hits = map(Hit._make, index.execute(f"{query} ORDER BY 1 {order}", values))
            return sorted(islice(self._matching(search, hits), limit), reverse=True)

    def count(self, search: Search, most: int = -1) -> int:
        """The number of hits. Without `most`, the cost grows with that number."""
        query, values = _query(search, 0, 0)
        with self._connect() as index:
            if not _is_exact(search):
                hits = self._matching(search, map(Hit._make, index.execute(query, values)))
                return sum(1 for _ in islice(hits, most if most >= 0 else None))
            counted = index.execute(f"SELECT count(*) FROM ({query} LIMIT ?)", [*values, most])
            return int(counted.fetchone()[0])

    def _matching(self, search: Search, hits: Iterator[Hit]) -> Iterator[Hit]:
        """Where tokens cannot decide, as for a phrase or `C++`, the documents themselves do."""
        if _is_exact(search):
            yield from hits
        query = parse_query(search.text)
        while batch := list(islice(hits, _CHECKED_AT_ONCE)):
            documents = self._store.documents.get(self._job, [hit.document for hit in batch])
            matched = {each.id for each in documents if query.matches(*_texts(each))}
            yield from (hit for hit in batch if hit.document in matched)


class DamagedError(StoreError):
    """The index could not be read, and has been deleted."""


def sweep(folder: Path, jobs: Iterable[Job]) -> None:
    """Delete every index but those of `jobs`."""
    kept = tuple(map(_file_name, jobs))
    _remove(path for path in folder.glob("*.index*") if not path.name.startswith(kept))


def _remove(paths: Iterable[Path]) -> None:
    for path in list(paths):
        with suppress(OSError):  # Windows keeps an open file; the next sweep takes it.
            path.unlink()


def _file_name(job: Job) -> str:
    return f"{job.key}-v{VERSION}.index"


def _progress(index: sqlite3.Connection) -> Progress:
    return Progress(*index.execute("SELECT * FROM progress").fetchone())


def _channel_token(channel: str) -> str:
    return EVERY + digest(channel.encode())[:12]


def _texts(document: Document) -> tuple[str, ...]:
    """What is searched, by column of the index."""
    return document.title, document.text_and_comments, f"{document.author} {document.outlet}"


def _is_exact(search: Search) -> bool:
    return expression(parse_query(search.text).root).is_exact


def _write(
    index: sqlite3.Connection, batch: list[Document], days: Iterable[dt.date | None]
) -> None:
    index.execute("BEGIN IMMEDIATE")
    _, last, written, size = _progress(index)
    known = index.execute(
        "SELECT document, digest, duplicate FROM entries WHERE document BETWEEN ? AND ?",
        [batch[0].id, batch[-1].id],
    )
    before = {document: (mark, bool(duplicate)) for document, mark, duplicate in known}
    entries, words = [], []
    for each, day in zip(batch, days, strict=True):
        texts = _texts(each)
        mark = digest(each.published.encode(), *map(str.encode, texts))
        duplicate = each.duplicate_of is not None
        old_mark, was_duplicate = before.get(each.id, ("", False))
        if mark != old_mark:
            written, size = written + 1, size + (each.id not in before)
            key = (day.toordinal() if day else 0) << _SERIAL_BITS | written
            marks = [EVERY, _channel_token(each.channel), *characters(" ".join(texts))]
            entries.append((key, each.id, each.channel, duplicate, mark))
            words.append((key, *(" ".join(tokens(text)) for text in texts), " ".join(marks)))
        elif duplicate != was_duplicate:
            index.execute("UPDATE entries SET duplicate=? WHERE document=?", [duplicate, each.id])
    index.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?, ?, ?, ?)", entries)
    # FTS5 writes a new segment whenever a key is lower than the one before.
    index.executemany(
        "INSERT INTO words (rowid, title, text, names, marks) VALUES (?, ?, ?, ?, ?)", sorted(words)
    )
    moved = [max(last, batch[-1].id), written, size]
    index.execute("UPDATE progress SET last = ?, written = ?, size = ?", moved)
    index.execute("COMMIT")


def _query(search: Search, below: int, above: int) -> tuple[str, list[object]]:
    first = search.since.toordinal() if search.since else int(search.until is not None)
    low = max(first << _SERIAL_BITS, above + 1)
    high = ((search.until or dt.date.max).toordinal() + 1 << _SERIAL_BITS) - 1
    values: list[object] = [low, min(high, below - 1) if below else high]
    if parsed := parse_query(search.text):
        scope = [f'"{_channel_token(search.channel)}"'] if search.channel else []
        values.append(" AND ".join([expression(parsed.root).text, *scope]))
        query = (
            "SELECT words.rowid, document FROM words CROSS JOIN entries ON key = words.rowid"
            " WHERE words.rowid BETWEEN ? AND ? AND words MATCH ?"
        )
    else:
        query = "SELECT key, document FROM entries WHERE key BETWEEN ? AND ?"
        if search.channel:
            query += " AND channel = ?"
            values.append(search.channel)
    return query + ("" if search.duplicates else " AND NOT duplicate"), values
