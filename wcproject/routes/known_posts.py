"""Posts that the site's own lists show, against which a search or a sitemap is checked."""

import datetime as dt
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress

from wcproject.errors import FetchError, PageError
from wcproject.pages.links import Link, plain_anchors
from wcproject.pages.page import Page
from wcproject.pagetypes.archives import is_archive_address
from wcproject.pagetypes.reached_as import ReachedAs
from wcproject.routes.start import Start
from wcproject.scriptlinks.clickables import page_shape
from wcproject.scriptlinks.safety import RequestFilter
from wcproject.sitecrawl.follower import Follower
from wcproject.sitecrawl.list_page import PostRow
from wcproject.sitecrawl.page_links import PageLinks
from wcproject.store.values import Role, Task

_MOST_OPENED = 4
_MOST_JUMPS = 3


def day_of_row(row: PostRow) -> dt.date | None:
    return row.written.latest if row.written and not row.written.is_open else None


def _usual(rows: Sequence[PostRow]) -> list[PostRow]:
    """Boards often leave notices and replies out of their search."""
    return [row for row in rows if not (row.fields.pinned or row.is_reply)]


def _days(rows: Sequence[PostRow]) -> list[dt.date]:
    return list(filter(None, map(day_of_row, rows)))


class KnownPosts:
    """Reads a few list pages, by plain links only, and each once for all routes."""

    def __init__(
        self,
        start: Start,
        since: dt.date | None,
        fetch: Callable[[Link], Awaitable[Page]],
        safety: RequestFilter,
    ) -> None:
        self._start, self._since, self._fetch, self._safety = start, since, fetch, safety
        self._read: dict[str, Start | None] = {}

    async def samples(self) -> list[list[PostRow]]:
        """Return rows of each list: those of its first page, and of one as old as is wanted."""
        lists = [self._start] if self._start.rows else []
        if not self._start.is_board:
            for link in self._links(self._start)[1][:_MOST_OPENED]:
                if other := await self.list_at(link):
                    lists.append(other)
        pages = [_usual(each.rows) for each in lists]
        pages += [await self._older_rows(each) for each in lists]
        return list(filter(None, pages))

    async def list_at(self, link: Link) -> Start | None:
        """Return the page at `link`, if it can be read and lists posts."""
        if link.key not in self._read:
            self._read[link.key] = None
            with suppress(FetchError, PageError):
                if not self._safety.request(link) and (page := await self._fetch(link)).is_text:
                    shape = page_shape(page)
                    if shape.is_board or shape.is_feed or shape.is_index:
                        self._read[link.key] = Start(link.url, shape, self._start.zone)
        return self._read[link.key]

    def _links(self, listed: Start) -> tuple[PageLinks, list[Link]]:
        """Return a list's pager, and the links that a walk would follow and that are no rows."""
        own = Link(listed.page.url)
        task = Task(own, Role.LIST, data={"as": ReachedAs.START})
        follower = Follower(task, listed.shape, self._start.scope, as_list=True)
        anchors = [
            each
            for each in plain_anchors(listed.page)
            if not self._safety.request(each.link, listed.shape.index.item(each.node))
        ]
        others = {
            each.link.key: each.link
            for each in follower.tasks(anchors)
            if ReachedAs.of(each) in (ReachedAs.UNKNOWN, ReachedAs.MENU)
            and not is_archive_address(each.link.url)
        }
        return PageLinks(follower.page_links, own), list(others.values())

    async def _older_rows(self, first: Start) -> list[PostRow]:
        """Return the rows of a later page, as near to the period's first day as a few jumps get."""
        pager, since = self._links(first)[0], self._since
        days, best = _days(_usual(first.rows)), list[PostRow]()
        if pager.next is None or (since and days and min(days) < since):
            return best
        newest, reached, too_far = max(days, default=None), pager.number, 0
        for _ in range(_MOST_JUMPS):
            number = max(pager.offered, pager.number + 1)
            if since and newest and days:
                number = reached * (newest - since).days // max((newest - min(days)).days, 1)
                number = max(number, reached + 1)
            if too_far and number >= too_far:
                number = (reached + too_far) // 2
            if number <= reached or (best and not pager.numbering):
                break
            link = pager.numbering.link(pager.next, number) if pager.numbering else pager.next
            rows = _usual(page.rows) if (page := await self.list_at(link)) else []
            recent = [row for row in rows if not (since and (day_of_row(row) or since) < since)]
            if not recent:
                too_far = number
                continue
            best, days, reached = recent, _days(recent), number
            if len(recent) < len(rows):
                break
        return best
