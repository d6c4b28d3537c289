"""Keep what the analyser found in each document, for when the job's new words are known."""

import marshal
import sqlite3
from contextlib import suppress

from wcproject.analysis.lexicon import Lexicon
from wcproject.analysis.nouns import Readings

_MOST_PAGES = 65_536
"""Of 4 KB each. They hold the lines of some 50,000 articles."""


class LineMemory:
    """It lives in a temporary file. What does not fit there is simply analysed again."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self._file = sqlite3.connect("", isolation_level=None, check_same_thread=False)
        self._file.executescript(
            f"PRAGMA max_page_count = {_MOST_PAGES};"
            "CREATE TABLE documents (address INTEGER PRIMARY KEY, readings BLOB)"
        )

    def keep(self, url: str, readings: Readings) -> None:
        with suppress(sqlite3.DatabaseError):
            row = hash(url), marshal.dumps(readings)
            self._file.execute("REPLACE INTO documents VALUES (?, ?)", row)

    def of(self, url: str) -> Readings:
        query = "SELECT readings FROM documents WHERE address = ?"
        try:
            row = self._file.execute(query, [hash(url)]).fetchone()
        except sqlite3.DatabaseError:  # On a full disk, reading may fail too.
            return {}
        return marshal.loads(row[0]) if row else {}

    def close(self) -> None:
        self._file.close()
