"""Keep API keys out of logs, reports and the store."""

import logging
from typing import TypeVar
from urllib.parse import quote, quote_plus

from wcproject.reasons import Reason

_MASK = "***"

Words = TypeVar("Words", str, Reason)


class Secrets(logging.Filter):
    def __init__(self) -> None:
        super().__init__()
        self._spellings: set[str] = set()

    def __bool__(self) -> bool:
        return bool(self._spellings)

    def add(self, *values: str) -> None:
        for value in filter(None, values):
            self._spellings |= {value, quote(value), quote(value, safe=""), quote_plus(value)}

    def scrub(self, text: Words) -> Words:
        for spelling in sorted(self._spellings, key=len, reverse=True):
            text = text.replace(spelling, _MASK)
        return text

    def filter(self, record: logging.LogRecord) -> bool:
        if self._spellings:
            record.msg, record.args = self.scrub(record.getMessage()), None
            if record.exc_info:
                record.exc_text = self.scrub(logging.Formatter().formatException(record.exc_info))
                record.exc_info = None
        return True
