"""What a start address asks for, one board or a whole site, and the posts that it shows of that."""

import datetime as dt
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import urlsplit

from wcproject.channels.results import Hit
from wcproject.pages.fields import fields_of, naming_fields
from wcproject.pages.links import Link, plain_anchors
from wcproject.pages.page import Page
from wcproject.pages.urls import site_of
from wcproject.pagetypes.redirects import is_home
from wcproject.pagetypes.shape import PageShape
from wcproject.routes.route import is_on_site
from wcproject.sitecrawl.board_scope import BoardScope, board_names, place_text
from wcproject.sitecrawl.list_page import ListPage, PostRow


def _place(url: str) -> str:
    return place_text(url).rstrip("/")


@dataclass(eq=False)
class Start:
    typed_url: str
    shape: PageShape
    zone: dt.tzinfo

    @property
    def page(self) -> Page:
        return self.shape.page

    @cached_property
    def scope(self) -> BoardScope:
        return BoardScope.starting_at(self.shape)

    @cached_property
    def fields(self) -> dict[str, str]:
        """Those of the address that say which list it is."""
        return dict(naming_fields(Link(self.page.url)))

    @cached_property
    def rows(self) -> list[PostRow]:
        """The site's own posts that the page lists. A route must be able to reach them."""
        if not self.shape.index.main_list.is_sure:
            return []
        rows = ListPage(self.shape, plain_anchors(self.page), {}, self.zone).rows
        return [row for row in rows if site_of(row.link.url) == site_of(self.page.url)]

    @cached_property
    def is_board(self) -> bool:
        """Whether one list is meant, so that a search of the whole site would give too much."""
        if is_home(self.typed_url) or is_home(self.page.url):
            return False
        if self.scope.board or self.scope.names or (self.fields and self.rows):
            return True
        return not all(self.scope.holds(row.link) for row in self.rows)

    @cached_property
    def within(self) -> str:
        """The site, with the start of the path if a folder is meant. Empty for a board."""
        is_whole = is_home(self.typed_url) or self.scope.folder.count("/") == 1
        return "" if self.is_board else site_of(self.page.url) if is_whole else self.scope.folder

    @property
    def is_widened(self) -> bool:
        """Whether the address is that of an inner page, for which its folder or site is taken."""
        if self.is_board or is_home(self.typed_url) or is_home(self.page.url):
            return False
        return bool(self.fields) or _place(self.page.url) != self.within.rstrip("/")

    def is_at(self, url: str) -> bool:
        return _place(url) == _place(self.page.url)

    def is_of_the_board(self, link: Link) -> bool:
        """Whether a search or a feed keeps to the start page's list."""
        sent, own = dict(fields_of(link)), _place(self.page.url)
        if names := self.scope.names:
            return set(names.values()) <= set(sent.values())
        folder, _, leaf = own.rpartition("/")
        is_beside = "/" in folder and "." in leaf and _place(link.url).rpartition("/")[0] == folder
        if self.fields:
            kept = [sent.get(name) == value for name, value in self.fields.items()]
            return all(kept) or (any(kept) and self.is_at(link.url))
        is_under = f"{_place(link.url)}/".startswith(f"{own}/")
        return is_under or is_beside or leaf in sent.values()

    def is_narrower(self, link: Link) -> bool:
        """Whether a search names one board although the whole site is meant."""
        return not self.is_board and bool(board_names(link))

    def is_own(self, hit: Hit) -> bool:
        return is_on_site(hit.link.url, self.page.url) and not self.scope.rules_out(hit.link)

    @property
    def origin(self) -> str:
        parts = urlsplit(self.page.url)
        return f"{parts.scheme}://{parts.netloc}"
