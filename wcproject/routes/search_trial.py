"""Try a site's search before a job relies on it.

A search is cheap because it leaves posts out, so each way in which it could leave out a wanted
one is tested with posts that are known to exist.
"""

import datetime as dt
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress

from wcproject.channels.page_reader import NO_SUCH_WORD
from wcproject.channels.position import USUAL_PAGE_SIZES
from wcproject.channels.results import Hit, ResultPage
from wcproject.channels.search_spec import SearchSpec
from wcproject.pages.dates import day_of
from wcproject.pages.fields import fields_of, text_from
from wcproject.pages.links import plain_anchors
from wcproject.pages.page import Page
from wcproject.pages.urls import place_of
from wcproject.pagetypes.blocked import StatusError
from wcproject.reasons import Reason
from wcproject.routes.known_posts import KnownPosts, day_of_row
from wcproject.routes.matching_trial import MatchingTrial
from wcproject.routes.post_search import claims_more, finds, goes_on, is_same_post, words_of
from wcproject.routes.probe import ANY_TIME, Probe
from wcproject.routes.route import Route, UnfitError
from wcproject.routes.start import Start
from wcproject.routes.trial_posts import TrialPosts
from wcproject.sitecrawl.list_page import PostRow

_MORE = re.compile(r"더\s*보기|전체\s*보기|\b(more|(see|view|show) all)\b", re.IGNORECASE)
_PHRASE = re.compile(r"[^\W_]+(?: [^\W_]+)+(?![\w…]|\.\.)")
_COMMON = {False: ("니다", "있"), True: ("the", "that")}
"""Words that most posts have, by whether the keyword is in ASCII."""
_TRIES = 2
_MOST_KEYWORDS = 5
_DAY = dt.timedelta(days=1)


def _kind_of_answer(word: str, page: Page, results: ResultPage) -> tuple[str, bool, bool]:
    """Return where the answer stands, without the word, and whether it has or denies results."""
    steps = text_from(place_of(page.url)).casefold().split("/")
    place = "/".join("" if step == word.casefold() else step for step in steps)
    return place, bool(results.hits), results.says_none


def _listed(row: PostRow) -> Hit:
    return Hit(row.link, row.link.key, row.fields.title)


class SearchTrial:
    """`run` raises UnfitError or FetchError."""

    def __init__(
        self,
        route: Route,
        probe: Probe,
        start: Start,
        spec: SearchSpec,
        known: KnownPosts,
        posts: TrialPosts,
    ) -> None:
        self._route, self._probe, self._start, self._spec = route, probe, start, spec
        self._channel, self._known, self._posts = probe.channel, known, posts
        self._word, self._span = "", ANY_TIME
        self._takes_phrases = False

    async def run(self, words: Sequence[str]) -> Route:
        """Return the route, with any key that the trial has shown it to need."""
        hits = await self._first_hits(words)
        route = await self._against_a_made_up_word(hits)
        if 2 * sum(map(self._start.is_own, hits)) < len(hits):
            raise UnfitError(Reason("route_results_elsewhere"))
        variants = self._channel.variants or ("",)
        for variant in variants:
            await self._check_paging(
                variant, *await self._probe.page(self._word, self._span, variant)
            )
        await self._check_listed_titles(hits)
        if route.is_known_whole:
            return route
        found = await self._of_each(words if self._spec.keywords else [self._word])
        matching = MatchingTrial(
            self._probe, self._posts, self._spec, self._span, self._word, found
        )
        if self._channel.step:
            await self._check_dates(hits[0])
        await matching.run(offers_text=route.offers_text)
        await self._check_reach(matching)
        return await self._with_cap(route, found)

    async def run_without_words(self) -> Route:
        """Check only that the search is open, and that it finds nothing for a made-up word."""
        for _, results in await self._probe.first_pages(NO_SUCH_WORD, ANY_TIME):
            if results.hits or results.fault:
                raise UnfitError(results.fault or Reason("route_keyword_ignored"))
        return self._route

    async def _first_hits(self, words: Sequence[str]) -> list[Hit]:
        period, fault = (self._spec.since, self._spec.until), Reason("route_found_nothing")
        for span in dict.fromkeys((period, ANY_TIME) if self._channel.step else (period,)):
            for word in words[:_MOST_KEYWORDS]:
                if hits := await self._probe.hits(word, span):
                    self._word, self._span = word, span
                    return hits
                for _, results in await self._probe.first_pages(word, span):
                    fault = Reason("route_unreadable") if results.fault else fault
        raise UnfitError(fault)

    async def _against_a_made_up_word(self, hits: Sequence[Hit]) -> Route:
        try:
            anyway = {hit.key for hit in await self._probe.hits(NO_SUCH_WORD, self._span)}
        except StatusError as error:
            if error.status != 404:
                raise
            return self._route.with_keys(no_results_status=404)
        if 2 * sum(hit.key in anyway for hit in hits) > len(hits):
            raise UnfitError(Reason("route_keyword_ignored"))
        return self._route

    async def _check_paging(self, variant: str, page: Page, first: ResultPage) -> None:
        if not self._channel.is_counted:
            has_way_on = first.next_link or first.continuation or first.cursor
            if not has_way_on and (goes_on(first) or self._offers_more(page)):
                raise UnfitError(Reason("route_first_page_only"))
            return
        is_promised = claims_more(first) or (first.last_offered or 0) > 1
        is_silent = first.total is None and first.last_offered is None
        if is_promised or (is_silent and len(first.hits) in USUAL_PAGE_SIZES):
            with suppress(StatusError):
                _, second = await self._probe.page(self._word, self._span, variant, first)
                known = {hit.key for hit in first.hits}
                is_repeat = second.hits and all(hit.key in known for hit in second.hits)
                if is_repeat and not first.counts_from_zero:
                    raise UnfitError(Reason("route_first_page_only"))

    def _offers_more(self, page: Page) -> bool:
        """Whether it shows a few results of each section, with a link to the rest of them."""
        return any(
            _MORE.search(anchor.label)
            and len(anchor.label) < 30
            and any(
                text_from(value.encode("latin-1")) == self._word
                for _, value in fields_of(anchor.link)
            )
            for anchor in plain_anchors(page)
        )

    async def _check_listed_titles(self, hits: Sequence[Hit]) -> None:
        """Results that fit on one page must have the start page's posts with the word."""
        pages = await self._probe.first_pages(self._word, self._span)
        if self._channel.step or any(goes_on(results) for _, results in pages):
            return
        for row in self._start.rows:
            title = row.fields.title
            if self._word in title and not any(is_same_post(h, row.link, title) for h in hits):
                raise UnfitError(Reason("route_misses_post", title=title))

    async def _of_each(self, words: Sequence[str]) -> dict[str, list[Hit]]:
        """Return each word's first results. A search may open a lone result, or refuse a word."""
        found, usual = {}, set()
        for word in (self._word, NO_SUCH_WORD):
            with suppress(StatusError):
                pages = await self._probe.first_pages(word, self._span)
                usual |= {_kind_of_answer(word, *each) for each in pages}
        for word in words:
            with suppress(StatusError):
                pages = await self._probe.first_pages(word, self._span)
                found[word] = [hit for _, results in pages for hit in results.hits]
                doubted = (each for each in pages if not each[1].says_none)
                if not usual.issuperset(_kind_of_answer(word, *each) for each in doubted):
                    raise UnfitError(Reason("route_no_list_for", word=word))
        return found

    async def _check_dates(self, hit: Hit) -> None:
        """A search for the one day of a result must find it, or the dates are not understood."""
        post = None if hit.published else await self._posts.get(hit)
        day = day_of(hit.published or (post.published if post else ""), self._channel.zone)
        if not (day := day or hit.shown_day):
            raise UnfitError(Reason("route_dates_not_taken"))
        of_the_day = await self._probe.hits(self._word, (day, day))
        days = [each.shown_day for each in of_the_day if each.shown_day and not each.pinned]
        is_ignored = 2 * sum(abs((each - day).days) > 1 for each in days) > len(days)
        if is_ignored or await finds(self._probe, self._word, (day, day), hit) is False:
            raise UnfitError(Reason("route_dates_not_taken"))

    async def _check_reach(self, matching: MatchingTrial) -> None:
        """The search must find posts from each list, and posts as old as the period."""
        for rows in await self._known.samples():
            tried = [row for row in reversed(rows) if words_of(row.fields.title)][:_TRIES]
            answers = []
            for row in tried:
                answers.append(await self._finds_row(row))
                if answers[-1]:
                    break
            if True in answers or False not in answers:
                continue
            missed = tried[answers.index(False)]
            # A forum's start page lists its boards, which no search finds.
            if not self._start.is_board and await self._known.list_at(missed.link):
                continue
            if await matching.is_miss_telling():
                raise UnfitError(Reason("route_misses_post", title=missed.fields.title))
            return

    async def _finds_row(self, row: PostRow) -> bool | None:
        """Search for a row's title, which is rare, and then for one word, which any site takes."""
        span, title = ANY_TIME, row.fields.title
        if self._channel.step and (day := day_of_row(row)):
            span = day - _DAY, day + _DAY
        phrase = max(_PHRASE.findall(title), key=len, default="")
        by_phrase = await finds(self._probe, phrase, span, _listed(row)) if phrase else None
        if by_phrase:
            self._takes_phrases = True
            return True
        by_word = await finds(self._probe, words_of(title)[0], span, _listed(row))
        return by_phrase if by_word is None and self._takes_phrases else by_word

    async def _with_cap(self, route: Route, found: Mapping[str, Sequence[Hit]]) -> Route:
        """Two searches that claim as many results, in full pages, have both met a cap."""
        for word, hits in found.items():
            for _, results in await self._probe.first_pages(word, self._span):
                total = results.total or 0
                if not 0 < (size := len(results.hits)) < total or (total % size and total % 10):
                    continue
                if not await self._claims_as_many(word, hits, total):
                    continue
                if not self._channel.step:
                    raise UnfitError(Reason("route_capped", count=total))
                return route.with_keys(result_cap=total)
        return route

    async def _claims_as_many(self, word: str, hits: Sequence[Hit], total: int) -> bool:
        """Whether a search with other results stops at `total` too, and no wider one passes it."""
        keys, totals = {hit.key for hit in hits}, []
        for other in _COMMON[word.isascii()]:
            with suppress(StatusError):
                pages = await self._probe.first_pages(other, self._span)
                for _, results in pages:
                    if (results.total or 0) > total:
                        return False
                    if not keys.issuperset(hit.key for hit in results.hits):
                        totals.append(results.total)
        return total in totals
