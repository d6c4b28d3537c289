"""Try a sitemap or a feed. It must reach back before the period, and hold the newest posts."""

import datetime as dt
from collections import Counter
from collections.abc import Sequence

from wcproject.channels.results import Hit
from wcproject.channels.search_spec import SearchSpec
from wcproject.lists.addresses import without_ids
from wcproject.lists.period import Period
from wcproject.pages.dates import day_of
from wcproject.pages.fields import key_of
from wcproject.pages.links import Link
from wcproject.reasons import Reason
from wcproject.routes.known_posts import KnownPosts
from wcproject.routes.post_search import is_same_address
from wcproject.routes.probe import ANY_TIME, Probe
from wcproject.routes.route import Kind, Route, UnfitError
from wcproject.routes.start import Start
from wcproject.sitecrawl.list_page import PostRow

_MOST_FILES = 8
_GRACE = dt.timedelta(days=2)  # A row is taken to be outside a period only from its second day on.


class ListingTrial:
    """`run` raises UnfitError or FetchError."""

    def __init__(
        self, route: Route, probe: Probe, start: Start, spec: SearchSpec, known: KnownPosts
    ) -> None:
        self._known = known
        self._route, self._probe, self._start, self._spec = route, probe, start, spec

    async def run(self) -> dt.date:
        """Return the earliest day that it was seen to reach."""
        if (since := self._spec.since) is None:
            raise UnfitError(Reason("route_needs_since"))
        hits, is_all = await self._entries()
        posts = self._posts(hits)
        days = [day for day in map(self._day, posts) if day]
        if 2 * len(days) <= len(posts):
            raise UnfitError(Reason("route_undated"))
        # One old entry may be a pinned post, or a page that is no post.
        oldest = max(days[-2:]) if self._route.kind == Kind.FEED else sorted(days)[:2][-1]
        if oldest >= since:
            raise UnfitError(Reason("route_too_short", day=oldest))
        self._check_rows({hit.link.key for hit in hits}, max(days), is_all=is_all)
        if is_all:
            await self._check_other_lists(hits)
        return oldest

    async def check_open(self) -> None:
        """A program's own list of all its posts need only be readable."""
        if not await self._probe.hits("", ANY_TIME):
            raise UnfitError(Reason("route_unreadable"))

    async def _entries(self) -> tuple[list[Hit], bool]:
        """Return the entries of some files, newest and oldest, and whether those were all."""
        first = Link(self._probe.channel.search_url)
        waiting, read, entries = [Hit(first, first.key)], set[str](), list[Hit]()
        while waiting and len(read) < _MOST_FILES:
            waiting.sort(key=lambda hit: hit.changed)
            link = waiting.pop(0 if len(read) % 2 else -1).link
            if link.key in read:
                continue
            read.add(link.key)
            listing = await self._probe.listing(link)
            if listing.kind not in ("sitemap", "feed") or listing.fault:
                raise UnfitError(Reason("route_unreadable"))
            waiting += (hit for hit in listing.hits if hit.is_list)
            entries += (hit for hit in listing.hits if not hit.is_list)
        if not entries:
            raise UnfitError(Reason("route_found_nothing"))
        return entries, not waiting

    def _posts(self, hits: Sequence[Hit]) -> list[Hit]:
        """Return the entries with addresses like those of posts. A site's other pages are old."""
        shapes = {without_ids(row.link) for row in self._start.rows}
        shapes = shapes or {Counter(without_ids(hit.link) for hit in hits).most_common(1)[0][0]}
        posts = [hit for hit in hits if without_ids(hit.link) in shapes]
        if not posts:
            raise UnfitError(Reason("route_misses_post", title=self._start.rows[0].fields.title))
        return posts

    def _day(self, hit: Hit) -> dt.date | None:
        return day_of(hit.published or hit.changed, self._probe.channel.zone)

    def _check_rows(self, keys: set[str], newest: dt.date, *, is_all: bool) -> None:
        """Raise UnfitError if it lacks posts that the start page lists, but for the very newest."""
        rows, until = self._start.rows, self._spec.until
        period = Period(self._spec.since, until and max(until, newest - _GRACE))
        lacking = [row for row in rows if row.link.key not in keys]
        wanted = [row for row in lacking if not period.excludes(row.written)]
        if (wanted and is_all) or (rows and len(lacking) == len(rows)):
            raise UnfitError(Reason("route_misses_post", title=(wanted or lacking)[0].fields.title))

    async def _check_other_lists(self, hits: Sequence[Hit]) -> None:
        """Raise UnfitError if it has none of the period's posts on some page of a list."""
        period = Period(self._spec.since, self._spec.until)
        keys = {key_of(hit.link) for hit in hits}
        for rows in await self._known.samples():
            wanted = [row for row in rows if row.written and not period.excludes(row.written)]
            if wanted and not any(_is_among(row, keys, hits) for row in wanted):
                raise UnfitError(Reason("route_misses_post", title=wanted[0].fields.title))


def _is_among(row: PostRow, keys: set[str], hits: Sequence[Hit]) -> bool:
    """A row's address may carry its list along."""
    return key_of(row.link) in keys or any(is_same_address(row.link, hit.link) for hit in hits)
