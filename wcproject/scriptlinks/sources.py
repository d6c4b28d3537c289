"""Collect a page's scripts, and read what they may do without running them."""

import ipaddress
import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from wcproject.pages.page import Page

_TRACKER = re.compile(
    r"(^|\.)(google(-analytics|tagmanager|tagservices|syndication|adservices)\.com|doubleclick\.net"
    r"|facebook\.(net|com)|wcs\.naver\.(net|com)|criteo\.\w+|hotjar\.com|clarity\.ms|dable\.io"
    r"|taboola\.com|scorecardresearch\.com|acecounter\.com)$"
)
_LIBRARY = re.compile(
    r"jquery([.-][\d.]+|[.-]ui|[.-]migrate\S*)?(\.slim)?(\.min)?\.js"
    r"|bootstrap|swiper|slick|underscore|lodash|polyfill|modernizr",
    re.IGNORECASE,
)
_SECOND_LEVELS = {"ac", "co", "com", "edu", "es", "go", "gov", "hs", "ms", "ne", "net", "or", "org"}

WAITING_ROOM = "NetFunnel"
"""The program with which many Korean sites queue their visitors. Its links are not followed."""

LOADS = re.compile(r"\bfetch\s*\(|XMLHttpRequest|\.ajax\s*\(|\$\.(get|post)\w*\(|\.load\s*\(|axios")
SCROLLS = re.compile(r"""IntersectionObserver|["']scroll["']|\.scroll\s*\(|onscroll""")
WRITES = re.compile(r"innerHTML|document\.write|createElement|\.html\(|\.append|textContent\s*=")
MOVES = re.compile(r"location|submit|\bopen\b|href|\bsrc\b|click\s*\(|navigat|eval|print|confirm")
BINDS = re.compile(r"click|mousedown|mouseup", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Sources:
    inline: str
    files: tuple[str, ...]
    """The addresses of its script files, trackers left out."""

    @classmethod
    def of(cls, page: Page) -> "Sources":
        inline, files = [], []
        for script in page.tree.css("script"):
            kind = (script.attrs.get("type") or "javascript").lower()
            if "script" not in kind and kind != "module":
                continue
            if (address := script.attrs.get("src")) is None:
                inline.append(script.text())
            elif (url := page.resolve(address)) and not is_tracker(url):
                files.append(url)
        if page.tree.body is not None:
            inline.append(page.tree.body.attrs.get("onload") or "")
        return cls("\n".join(inline), tuple(files))

    def may(self, *acts: re.Pattern[str]) -> bool:
        """False only if the page's scripts surely do none of `acts`."""
        return bool(self.files) or any(act.search(self.inline) for act in acts)

    def own_files(self, url: str) -> list[str]:
        """The script files that were written for the site at `url`."""
        return [file for file in self.files if same_owner(file, url) and not _LIBRARY.search(file)]


def is_tracker(url: str) -> bool:
    return _TRACKER.search(urlsplit(url).hostname or "") is not None


def same_owner(one: str, other: str) -> bool:
    """Whether two addresses seem to have one owner, as www.a.go.kr and eminwon.a.go.kr do."""
    return _owner(one) == _owner(other)


def _owner(url: str) -> str:
    host = urlsplit(url).hostname or ""
    try:
        return str(ipaddress.ip_address(host))
    except ValueError:
        labels = host.split(".")
        return ".".join(labels[-3:] if _SECOND_LEVELS & set(labels[-2:-1]) else labels[-2:])
