"""Fetch the comments that a post's own page does not hold, and report those that stay missing."""

from collections import Counter, deque
from dataclasses import replace
from functools import cache, partial

from wcproject.channels.comment_requests import RequestedComments
from wcproject.channels.requests import Requests, read_secrets
from wcproject.channels.schema import Channel
from wcproject.comments import paging
from wcproject.comments.entries import Section, merged
from wcproject.comments.reading import FURTHER, MOST_PAGES, REQUESTED, Discussion, dated_comments
from wcproject.crawling.run import Run
from wcproject.errors import FetchError, PageError, RefusedError
from wcproject.jobs.documents import comment_gap
from wcproject.pages.fields import shape_of
from wcproject.pages.links import Link
from wcproject.pages.page import Page
from wcproject.pages.urls import request_key, site_of, without_session
from wcproject.pagetypes.classify import check_not_blank, check_not_notice
from wcproject.reasons import NO_REASON, Reason
from wcproject.scriptlinks.safety import RequestFilter
from wcproject.store.values import Document, Result, Task

_FRUITLESS = 3


class CommentFetcher:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._fruitless: Counter[str] = Counter()
        """By the shape of an address, the renderings that brought no comments."""
        self._fruitful: set[str] = set()
        self._requests = cache(self._requests_of)

    def _requests_of(self, code: str) -> Requests | None:
        channel = self._run.options[code]
        if isinstance(channel, Channel) and channel.comments:
            return Requests(channel, read_secrets(channel))
        return None

    async def complete(self, result: Result, document: Document) -> None:
        task, page = result.task, result.page
        options = self._run.options[task.channel]
        if not options.read_comments:
            return
        if requests := self._requests(task.channel):
            section, cause, page = await self._ask(result, document, requests)
        elif page and result.has_more_comments:
            templates = self._run.templates
            template = templates.get(site_of(page.url))
            if not (discussion := templates.extractors[task.channel].discussion(page, template)):
                return
            cause = await self._follow(task, discussion)
            section = discussion.whole()
        else:
            return
        if page:
            document.comments = dated_comments(section, page, options.zone, document.published)
        result.notes += comment_gap(task, section.seen, section.stated, cause)

    async def _ask(
        self, result: Result, document: Document, requests: Requests
    ) -> tuple[Section, Reason, Page | None]:
        """Return the comments, why there may be more, and an answer to read their times by."""
        assert requests.channel.comments
        fetch = partial(
            self._run.fetcher.fetch, channel=result.task.channel, any_status=True, is_list=True
        )
        asked = RequestedComments(requests.channel.comments, requests, fetch, document.url)
        cause = NO_REASON
        try:
            await asked.read()
        except (FetchError, PageError) as error:
            cause = error.reason
        if result.page and asked.answers:
            result.page.further[REQUESTED] = asked.answers
        return asked.section, cause, next(iter(asked.answers), None)

    async def _follow(self, task: Task, discussion: Discussion) -> Reason:
        """Add to the page those that continue its comments. Return why one could not be had."""
        further = _FurtherPages(discussion)
        cause = await self._follow_links(task, further)
        is_counted = discussion.own.stated is not None
        is_scripted = paging.next_control(discussion.found, 1) is not None
        if not cause and (further.section.is_short or (is_scripted and not is_counted)):
            cause = await self._press(task, further)
        if further.pages:
            discussion.page.further[FURTHER] = further.pages
        return cause

    async def _press(self, task: Task, further: "_FurtherPages") -> Reason:
        """Let a browser load the comments, unless it has found none on several such pages."""
        kind, before = shape_of(task.link), further.section.seen
        if not further.is_pressing and self._fruitless[kind] >= _FRUITLESS:
            return NO_REASON
        cause = await self._run.fetcher.press(task, further.discussion.page, further.take_view)
        if further.section.seen > before:
            self._fruitful.add(kind)
        self._fruitless[kind] = 0 if kind in self._fruitful else self._fruitless[kind] + 1
        if further.is_pressing:
            return cause or Reason("comments_behind_script")
        return cause if further.section.stated is None else NO_REASON

    async def _follow_links(self, task: Task, further: "_FurtherPages") -> Reason:
        post, options = further.discussion.page, self._run.options[task.channel]
        safety, cause = RequestFilter(options.allow, options.deny), NO_REASON
        waiting = deque(paging.page_links(further.discussion.found, post.url))
        is_first = 1 not in map(paging.number_of, waiting)
        asked = {request_key(post.url)}
        while waiting:
            link = Link(waiting.popleft(), headers={"Referer": without_session(post.url)})
            if link.key in asked or (is_first and paging.number_of(link.url) == 1):
                continue
            if len(asked) > MOST_PAGES:
                return Reason("comments_too_many_pages", count=MOST_PAGES)
            asked.add(link.key)
            try:
                if refusal := safety.request(link):
                    raise RefusedError(refusal.reason)
                page = await self._run.fetcher.fetch(link, task.channel)
                waiting += further.take(replace(page, url=link.url), task)
            except FetchError as error:
                cause = cause or error.reason
        return cause


class _FurtherPages:
    """The further pages of one post that have brought new comments."""

    def __init__(self, discussion: Discussion) -> None:
        self.discussion = discussion
        self.section = merged([discussion.own])
        self.pages: list[Page] = []
        self.is_pressing = paging.next_control(discussion.found, 1) is not None
        """Whether a control that works by script has yet to be pressed."""
        self._views: list[set[tuple[str, ...]]] = []
        self._number = 1
        self._is_growing = False
        """Whether the last control was a "more", which may stay although it has done its work."""

    def _add(self, page: Page, section: Section) -> bool:
        before, self.section = self.section.seen, merged([self.section, section])
        if self.section.seen > before:
            self.pages.append(replace(page))  # A copy, without its parsed tree.
        return self.section.seen > before

    def take(self, page: Page, task: Task) -> list[str]:
        """Keep a page that has new comments, and return the pages that it leads on to.

        Raise FetchError if a notice, or nothing at all, stands in the place of its comments.
        """
        section, found = self.discussion.read_further(page)
        if not section.seen:
            check_not_blank(page)
            check_not_notice(page, task)
        if not self._add(page, section) or found is None:
            return []
        return list(paging.page_links(found, self.discussion.page.url))

    def take_view(self, view: Page) -> str:
        """Keep what the browser shows, and return the selector of what to press next, if any."""
        section, found = self.discussion.read_further(view)
        shown = {entry.identity for entry in section.entries}
        is_stuck = self._is_growing and shown in self._views
        is_last_kept = bool(self._views and self.pages) and self.pages[-1].url == view.url
        is_new = self._add(replace(view, further={}), section)
        if is_new and is_last_kept and self._views[-1] <= shown:
            del self.pages[-2]  # A list that grows is kept once, at its longest.
        self._views.append(shown)
        control = paging.next_control(found, self._number) if found and not is_stuck else None
        self.is_pressing = control is not None
        if control is None:
            return ""
        self._is_growing = not paging.number_on(control)
        self._number = max(self._number, paging.number_on(control) + 1)
        return paging.selector_of(control)
