"""Recognise a `<meta>` refresh and the address of a home page."""

import re
from urllib.parse import urlsplit

from wcproject.pages.page import Page

_MAY_REFRESH = re.compile(rb"""http-equiv\s*=\s*["']?refresh""", re.IGNORECASE)
_REFRESH = re.compile(
    r"""\s*(\d{1,6})[\d.]*\s*[;,]\s*(?:url\s*=\s*)?["']?([^"']+)""", re.IGNORECASE
)
_HOME = re.compile(r"/?((index|main|home|default)(\.\w+)?/?)?", re.IGNORECASE)
_LONGEST_PAUSE = 10


def refresh_target(page: Page) -> str | None:
    """Return the target of a prompt `<meta>` refresh. A slow one only reloads a news page."""
    if not _MAY_REFRESH.search(page.body, 0, 4096) or not page.is_text:
        return None
    for meta in page.tree.css("meta[http-equiv=refresh i]:not(noscript *)"):
        order = _REFRESH.match(meta.attrs.sget("content"))
        if order and int(order[1]) <= _LONGEST_PAUSE:
            target = page.resolve(order[2])
            return target if target != page.url else None
    return None


def is_home(url: str) -> bool:
    """Return whether `url` is a site's home page, such as `/`, `/index.do` or `/main/`."""
    parts = urlsplit(url)
    return not parts.query and bool(_HOME.fullmatch(parts.path))
