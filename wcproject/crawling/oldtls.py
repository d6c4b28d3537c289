"""The download handler for the option `tls`, for servers with outdated encryption."""

from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
from scrapy.crawler import Crawler

from wcproject.crawling.compat import allow_weak_ciphers


class OldTlsHandler(HTTP11DownloadHandler):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        allow_weak_ciphers(self)
