"""Convert a Link to Scrapy's Request, and Scrapy's Response to a Page."""

import datetime as dt
from typing import Any

from scrapy import Request
from scrapy.http import Response

from wcproject.pages.links import Link
from wcproject.pages.page import Page

WITHHELD = "redirect_withheld"
"""The key in a request's meta for the reason why its redirect was not followed."""
REUSED = "reused_page"
"""The key for the page that was taken from the store in place of an answer."""
_UNKEPT_HEADERS = (b"Set-Cookie", b"Content-Length", b"Content-Encoding", b"Transfer-Encoding")


def request_of(link: Link, meta: dict[str, Any], **options: Any) -> Request:
    return Request(
        link.url,
        method=link.method,
        body=link.body,
        headers=link.headers or None,
        meta={"link": link, **meta},
        **options,
    )


def channel_of(request: Request) -> str:
    """The channel that a request is sent for, or "" if it serves them all, as robots.txt does."""
    task = request.meta.get("task")
    return str(task.channel if task else request.meta.get("channel", ""))


def page_of(response: Response, url: str) -> Page:
    """Scrapy's own decoding is never used: it believes a wrong header."""
    headers = {
        name.decode("latin-1").lower(): values[-1].decode("latin-1")
        for name, values in dict.items(response.headers)
        if values and name not in _UNKEPT_HEADERS
    }
    now = dt.datetime.now(dt.UTC).replace(microsecond=0)
    return Page(url, response.body, headers.get("content-type", ""), now, response.status, headers)
