"""Ask for a document's comments as a channel's `[comments]` table says, and read the answers."""

import re
from collections.abc import Awaitable, Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from selectolax.lexbor import LexborNode

from wcproject.channels import paths, placeholders
from wcproject.channels.api_errors import shortened, stated_error
from wcproject.channels.parsing import parse_data
from wcproject.channels.refusals import add_api_message
from wcproject.channels.requests import Requests, post_link
from wcproject.channels.schema import CommentRequest
from wcproject.comments.entries import Entry, Section, merged
from wcproject.comments.pieces import joined, pieces_of, plain_text
from wcproject.comments.reading import MOST_PAGES, answer_section
from wcproject.comments.wordings import is_placeholder
from wcproject.errors import FetchError
from wcproject.pages.links import Link
from wcproject.pages.page import Page
from wcproject.pages.urls import site_of
from wcproject.pagetypes.classify import check_page
from wcproject.reasons import Reason

Fetch = Callable[[Link], Awaitable[Page]]
"""Returns the answer whatever its status."""


@dataclass
class RequestedComments:
    """The comments of one document. What was read before a FetchError stays in `section`."""

    table: CommentRequest
    requests: Requests
    fetch: Fetch
    address: str
    section: Section = field(default_factory=Section)
    answers: list[Page] = field(default_factory=list)
    """Without the keys that they may echo."""

    async def read(self) -> None:
        match = re.search(self.table.post, self.address)
        if match is None and "post" in self.table.placeholders:
            raise FetchError(Reason("comments_post_unmatched", pattern=self.table.post))
        post = (match[1] if match.groups() else match[0]) if match else ""
        await self._read_list(self.table.url, {"post": post or "", "url": self.address}, "")

    async def _read_list(self, pattern: str, values: dict[str, Any], parent: str) -> None:
        """Read the pages of the comments, or of the replies to the comment `parent`."""
        table, used = self.table, placeholders.names_in(pattern + self.table.body)
        values = values | {"page": table.first_page, "offset": 0, "cursor": ""}
        link, asked = self._link(pattern, values), set()
        while link.key not in asked:
            asked.add(link.key)
            if (page := await self._answer(link)) is None:
                return
            root = parse_data(page)
            root = page.tree.root if root is None else root
            before = self.section.seen
            rows = await self._take(page, root, values, parent)
            onward = paths.first_text(root, table.next)
            if table.next and not onward:
                return
            if not table.next and (self.section.seen == before or not used & {"page", "offset"}):
                return
            values |= {"page": values["page"] + 1, "offset": values["offset"] + rows}
            link = self._link(pattern, values | {"cursor": onward})
            if onward and not used & {"cursor", "page", "offset"}:
                link = self._next_address(page, onward)

    def _next_address(self, page: Page, href: str) -> Link:
        url = page.resolve(href)
        if url is None or site_of(url) != site_of(page.url):  # The keys stay with their host.
            raise FetchError(Reason("comments_unreadable"))
        return Link(url)

    async def _take(self, page: Page, root: Any, values: dict[str, Any], parent: str) -> int:
        """Add a page's comments with their replies. Return how many rows it had."""
        table = self.table
        if not parent and self.section.stated is None:
            self.section.stated = paths.count(root, table.total)
        if not table.results:
            found = answer_section(page)
            self.section = merged([self.section, found])
            return found.seen
        rows = paths.select(root, table.results)
        is_first = len(self.answers) == 1 and self.section.stated != 0
        if not rows and is_first and isinstance(root, dict) and not _has(root, table.results):
            raise FetchError(Reason("comments_unreadable"))
        known = {each.identity for each in self.section.entries}
        for row in rows:
            entry = self._entry(row, parent)
            if entry.identity in known:
                continue
            self.section.entries.append(entry)
            replies = paths.select(row, table.replies) if table.replies and not parent else []
            stated = paths.count(row, table.reply_count) or 0
            if table.replies_url and not parent and stated > len(replies):
                await self._read_list(table.replies_url, values | {"comment": entry.key}, entry.key)
            else:
                self.section.entries += (self._entry(each, entry.key, 1) for each in replies)
        if rows and not any(each.text or each.author for each in self.section.entries):
            raise FetchError(Reason("comments_unreadable"))
        return len(rows)

    def _entry(self, row: Any, parent: str, level: int = 0) -> Entry:
        table = self.table
        text = "\n".join(_texts(row, table.text))
        return Entry(
            "" if is_placeholder(text) else text,
            next(_texts(row, table.author), ""),
            (paths.first_text(row, table.published),),
            paths.first_text(row, table.id),
            paths.first_text(row, table.parent) or parent,
            level=level or bool(parent),
        )

    def _link(self, pattern: str, values: Mapping[str, Any]) -> Link:
        in_address, body = placeholders.in_address("utf-8"), self.table.body
        url = placeholders.fill(pattern, values, in_address)
        if not body or pattern != self.table.url:
            return Link(url)
        escape = placeholders.in_json if placeholders.is_json(body) else in_address
        return post_link(url, placeholders.fill(body, values, escape), body)

    async def _answer(self, link: Link) -> Page | None:
        """Return None if the site says that the post takes no comments."""
        if len(self.answers) >= MOST_PAGES:
            raise FetchError(Reason("comments_too_many_pages", count=MOST_PAGES))
        referer = {} if self.requests.channel.api else {"Referer": self.address}
        headers = {**link.headers, **referer, **self.table.headers}
        sent = self.requests.for_comments(replace(link, headers=headers))
        page = self.requests.concealed(await self.fetch(sent))
        data = parse_data(page)
        words = shortened(stated_error(data))
        is_error = bool(words) or not 200 <= page.status < 300
        if is_error and self.table.closed and self.table.closed in page.text:
            return None
        try:
            check_page(page, link)
        except FetchError as error:
            add_api_message(error, self.requests.conceal)
            raise
        if words:
            raise FetchError(
                Reason("api_message", cause=Reason("comments_unreadable"), words=words)
            )
        self.answers.append(page)
        return page


def _has(data: dict[str, Any], path: str) -> bool:
    """Whether an answer without rows at least has the start of the way to them."""
    return any(each.strip(" $.").partition(".")[0] in data for each in path.split("|"))


def _texts(row: Any, path: str) -> Iterator[str]:
    for value in paths.select(row, path) if path else ():
        is_markup = isinstance(value, LexborNode)
        if text := joined(pieces_of([value])) if is_markup else plain_text(paths.text_of(value)):
            yield text
