"""Detect crawler traps, such as endless calendars, in a focused crawl."""

import calendar
import datetime as dt
import re
from collections import Counter, deque
from urllib.parse import urlsplit

from wcproject.classification.terms import words
from wcproject.pages.urls import site_of

_MAX_SEGMENTS = 16
_MAX_PATTERNS = 500
_COMPARED = 4
_FEWEST_TRIPLES = 5
_SAMPLE = 64
_SAME = 0.7
_DIGITS = re.compile(r"\d+")
_YEAR = re.compile(
    r"[?&](?:year|yyyy)=(\d{4})\b|[/=](2[01]\d\d)[-/](?:0[1-9]|1[0-2])(?:[-/]\d\d)?/?(?:&|$)",
    re.IGNORECASE,
)
_YEARS_AHEAD = 2
_MONTHS = frozenset(words(" ".join((*calendar.month_name, *calendar.month_abbr))))


def url_pattern(url: str) -> str:
    """Return `url` without its ids and query values, to group the URLs of one page type."""
    parts = urlsplit(url)
    segments = ["*" if _DIGITS.search(each) else each for each in parts.path.split("/")]
    fields = sorted({pair.partition("=")[0] for pair in parts.query.split("&")})
    return f"{site_of(url)}{'/'.join(segments)}?{'&'.join(fields)}"[:200]


def differ_only_in_numbers(parent: str, url: str) -> bool:
    """Whether two addresses differ only in their numbers, as "next month" does."""
    return _DIGITS.sub("0", parent) == _DIGITS.sub("0", url)


def is_paging_label(label: str, earlier: str) -> bool:
    """Whether a link's label is a date, a number, or in the words of the `earlier` link.

    Numbered articles differ only in a number too, but each link to one has words of its own.
    """
    return set(words(label)) <= _MONTHS.union(words(earlier))


def is_trap(url: str, today: dt.date) -> bool:
    """Whether the URL alone shows a trap: a looping path, or a month far in the future."""
    segments = [each for each in urlsplit(url).path.split("/") if each]
    named = Counter(each for each in segments if not each.isdigit())
    if len(segments) > _MAX_SEGMENTS or max(named.values(), default=0) > 2:
        return True
    year = _YEAR.search(url)
    return bool(year and int(year[1] or year[2]) > today.year + _YEARS_AHEAD)


class RepeatDetector:
    """Detects URLs of one pattern that keep returning the same text."""

    def __init__(self) -> None:
        self._latest: dict[str, deque[frozenset[int]]] = {}

    def repeats(self, url: str, text: str) -> bool:
        """Record a page, and return whether it repeats a recent one of its URL pattern."""
        found = words(text)
        # Triples, since the pages of a narrow topic may well share all their single words.
        triples = sorted(set(map(hash, zip(found, found[1:], found[2:], strict=False))))
        if len(triples) < _FEWEST_TRIPLES:
            return False
        shape, sample = url_pattern(url), frozenset(triples[:_SAMPLE])
        latest = self._latest[shape] = self._latest.pop(shape, deque(maxlen=_COMPARED))
        if len(self._latest) > _MAX_PATTERNS:
            del self._latest[next(iter(self._latest))]
        same = any(len(sample & old) >= _SAME * len(sample | old) for old in latest)
        latest.append(sample)
        return same
