"""The keywords and period of a search."""

import datetime as dt
from collections.abc import Iterator
from dataclasses import dataclass

from wcproject.channels.schema import Channel
from wcproject.channels.windows import Window
from wcproject.errors import InputError
from wcproject.pages.dates import day_of, days_of
from wcproject.pages.query_parser import negative_numbers
from wcproject.pages.site_queries import SiteQuery, site_queries
from wcproject.reasons import Reason
from wcproject.store.values import Note

EARLIEST = dt.date(1990, 1, 1)
"""The first day of a search when its address needs a date and none was given."""


@dataclass(frozen=True, slots=True)
class SearchSpec:
    keywords: tuple[str, ...] = ()
    since: dt.date | None = None
    until: dt.date | None = None

    def window(self, channel: Channel) -> Window:
        """Return the period to search, up to today. Raise InputError if `channel` needs more."""
        today = dt.datetime.now(channel.zone).date()
        if "keyword" in channel.placeholders and not self.keywords:
            raise InputError(
                "{code} needs keywords, as in -a keywords=백신,vaccine", code=channel.site_code
            )
        if self.since is None and channel.needs_since:
            raise InputError(
                "{code} needs a first day, as in -a since=2021-03-01", code=channel.site_code
            )
        if self.since and self.since > today:
            raise InputError("since ({since}) is in the future", since=self.since)
        until = min(self.until or today, today)
        return Window.of_days(self.since or min(EARLIEST, until), until)

    def site_queries(self, channel: Channel) -> dict[str, list[SiteQuery]]:
        """Return what `channel` is sent, and for which keywords. Raise InputError if it cannot."""
        by_sent: dict[str, list[SiteQuery]] = {}
        for keyword in self.keywords if "keyword" in channel.placeholders else ():
            for each in site_queries(keyword, channel.understands):
                by_sent.setdefault(each.sent, []).append(each)
        return by_sent

    def remarks(self) -> Iterator[Note]:
        """Yield a note on each word that may have been read otherwise than it was meant."""
        for keyword in self.keywords:
            for word in negative_numbers(keyword):
                yield Note("query", Reason("query_negative_number", number=word[1:]))

    def excludes(self, published: str, changed: str, zone: dt.tzinfo) -> bool:
        """Return whether the dates in a list put a result outside the period."""
        if days := days_of(published, zone):
            first, last = days
            return last < (self.since or last) or first > (self.until or first)
        # A day's grace: a bare `lastmod` is often the day in UTC.
        day = day_of(changed, zone)
        grace = dt.timedelta(days=len(changed) == len("2021-03-01"))
        return bool(day and self.since and day < self.since - grace)
