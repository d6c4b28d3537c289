"""Read all of a post's comments: those of its page, and of the further pages kept with it."""

import datetime as dt
import json
import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import astuple, dataclass, replace
from functools import cached_property
from typing import Any

from selectolax.lexbor import LexborNode

from wcproject.comments import paging
from wcproject.comments.embedded import data_section, embedded_section
from wcproject.comments.entries import Entry, Section, merged, to_comments
from wcproject.comments.finding import Body, Found, Shape, find
from wcproject.comments.outline import Outline
from wcproject.comments.signs import may_be_thread, mentions_comments
from wcproject.errors import PageError
from wcproject.pages.calendar import Calendar, order_on
from wcproject.pages.page import Page
from wcproject.store.values import Comment

FURTHER = "comments"
"""The key in `Page.further` of the pages that continue the comments."""
REQUESTED = "requested comments"
"""The key of the answers to a channel's `[comments]` request, which only the channel can read."""
MOST_PAGES = 1000
"""Of one post's comments."""
_OPENS_JSON = re.compile(r"\s*(?:[\w$.]{1,80}\(\s*)?(?=[{\[])")
"""With or without the call that JSONP puts around it."""


@dataclass
class Discussion:
    """A page's own comments, from which those of its further pages are read."""

    page: Page
    found: Found

    @classmethod
    def of(
        cls,
        page: Page,
        body: Body,
        shapes: Iterable[Shape] = (),
        headline: LexborNode | None = None,
    ) -> "Discussion | None":
        """Return None at once for a page that shows no sign of comments."""
        shapes = tuple(shapes)
        ends = [node for node, _ in (*body[:1], *body[1:][-1:])]
        if not (shapes or mentions_comments(page) or may_be_thread(ends)):
            return None
        found = find(Outline(page, headline), body, shapes)
        found.shapes += shapes
        return cls(page, found)

    @cached_property
    def own(self) -> Section:
        """The text needs only `found`, so the page's scripts are read when this is asked for."""
        return _with_embedded(self.page, self.found)

    def read_further(self, page: Page) -> tuple[Section, Found | None]:
        """Return the comments on a further page: whole, a fragment of markup, or JSON."""
        opening = self.found.opening
        return _read_later(page, self.found.shapes, opening.entry if opening else None)

    @property
    def has_more(self) -> bool:
        """Whether the page counts or offers comments that it does not hold."""
        if self.own.is_short:
            return True
        return any(
            not paging.is_scripted(node) or self.own.stated is None
            for node in paging.controls(self.found)
        )

    def whole(self) -> Section:
        pages = paging.in_order(self.page, self.page.further.get(FURTHER, []))
        whole = merged([self.own if p is self.page else self.read_further(p)[0] for p in pages])
        return replace(whole, stated=whole.stated if self.own.stated is None else self.own.stated)


def learn_shapes(bodies: Iterable[tuple[Page, LexborNode | None]]) -> tuple[Shape, ...]:
    """Return how the pages that have several comments below their body mark them up."""
    counts: Counter[Shape] = Counter()
    for page, body in bodies:
        discussion = Discussion.of(page, [(body, len(body.text(strip=True)))] if body else [])
        if discussion and not discussion.found.opening:
            counts.update(discussion.found.shapes)
    ranked = sorted(counts, key=lambda each: (counts[each], astuple(each)))
    return tuple({each.stamp: each for each in ranked}.values())


def answer_section(page: Page) -> Section:
    """Return the comments in an answer that was asked for nothing else."""
    return _read_later(page, (), None)[0]


def _read_later(
    page: Page, shapes: Iterable[Shape], opening: Entry | None
) -> tuple[Section, Found | None]:
    if (data := _json_of(page)) is not None:
        if (section := data_section(data)).entries:
            return section, None
        page = Page.from_html(max(_strings(data), key=len, default=""), page.url)
    try:
        found = find(Outline(page), (), shapes, later=True)
    except PageError:
        return Section(), None
    if opening:  # Some forums repeat it on every page.
        said = opening.author, opening.text
        found.shown = [e for e in found.shown if (e.entry.author, e.entry.text) != said]
    return _with_embedded(page, found), found


def dated_comments(section: Section, page: Page, zone: dt.tzinfo, posted: str) -> list[Comment]:
    """Return the comments, with their times read as the page's language and fetching suggest."""
    if not section.entries:
        return []
    sample = "".join(entry.text[:100] for entry in section.entries[:10])
    calendar = Calendar(zone, page.fetched_at, order_on(page, sample), frozenset())
    return to_comments(section.entries, calendar, posted)


def _with_embedded(page: Page, found: Found) -> Section:
    """The comments in the markup, unless the page's JSON has more."""
    shown = found.section()
    if shown.entries and not shown.is_short:
        return shown
    embedded = embedded_section(page)
    if found.opening:
        embedded.entries = [e for e in embedded.entries if e.text != found.opening.entry.text]
    if len(embedded.entries) <= len(shown.entries):
        return shown
    return replace(embedded, stated=shown.stated or embedded.stated)


def _json_of(page: Page) -> Any:
    if start := _OPENS_JSON.match(page.text):
        with suppress(ValueError, RecursionError):
            return json.JSONDecoder(strict=False).raw_decode(page.text, start.end())[0]
    return None


def _strings(data: Any) -> list[str]:
    """The texts near the top of an answer, one of which may be the comments' markup."""
    values = list(data.values()) if isinstance(data, dict) else []
    values += (inner for each in list(values) if isinstance(each, dict) for inner in each.values())
    return [each for each in values if isinstance(each, str)]
