"""Refuse an answer that is still arriving at the time limit, as a live stream is."""

import time
from typing import Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DownloadTimeoutError

from wcproject.crawling.run import Run
from wcproject.errors import RefusedError
from wcproject.reasons import Reason

_LAST_BYTES_AT = "_last_bytes_at"


class EndlessAnswerMiddleware:
    """An answer that has stalled is left as a timeout, which is tried again."""

    def __init__(self, crawler: Crawler) -> None:
        Run.of(crawler)  # A plain spider keeps Scrapy's own timeouts.
        self._timeout = crawler.settings.getfloat("DOWNLOAD_TIMEOUT")
        crawler.signals.connect(self._received, signals.bytes_received)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def _received(self, request: Request) -> None:
        request.meta[_LAST_BYTES_AT] = time.monotonic()

    def process_exception(self, request: Request, exception: Exception) -> None:
        last = request.meta.pop(_LAST_BYTES_AT, None)
        is_arriving = last is not None and time.monotonic() - last < self._timeout / 2
        if is_arriving and isinstance(exception, DownloadTimeoutError):
            raise RefusedError(Reason("never_ended"))
