"""Answers that lead somewhere else than the page that was asked for."""

import re
from urllib.parse import urlsplit

from wcproject.errors import FetchError
from wcproject.pages.page import Page

_MAY_REFRESH = re.compile(rb"""http-equiv\s*=\s*["']?refresh""", re.IGNORECASE)
_REFRESH = re.compile(
    r"""\s*(\d{1,6})[\d.]*\s*[;,]\s*(?:url\s*=\s*)?["']?([^"']+)""", re.IGNORECASE
)
_HOME = re.compile(r"/?((index|main|home|default)(\.\w+)?/?)?", re.IGNORECASE)
_LONGEST_PAUSE = 10


def refresh_target(page: Page) -> str | None:
    """Where a `<meta>` refresh sends the visitor at once. A slow one only reloads a news page."""
    if not _MAY_REFRESH.search(page.body, 0, 4096) or not page.is_text:
        return None
    for meta in page.tree.css("meta[http-equiv=refresh i]:not(noscript *)"):
        order = _REFRESH.match(meta.attrs.sget("content"))
        if order and int(order[1]) <= _LONGEST_PAUSE:
            target = page.resolve(order[2])
            return target if target != page.url else None
    return None


def check_destination(page: Page, asked_for: str) -> None:
    """Sites send a request for a removed post to their home page, which is not the post."""
    if page.url != asked_for and _is_home(page.url) and not _is_home(asked_for):
        raise FetchError("the site sent the request to its home page")


def _is_home(url: str) -> bool:
    parts = urlsplit(url)
    return not parts.query and bool(_HOME.fullmatch(parts.path))
