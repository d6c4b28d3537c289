"""Try a site's routes from the cheapest on, and choose the first that passes its trial."""

from collections.abc import AsyncIterator, Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from wcproject.channels.page_reader import ListFetcher
from wcproject.channels.placeholders import literal
from wcproject.channels.schema import Channel
from wcproject.channels.search_spec import SearchSpec
from wcproject.errors import FetchError, InputError, PageError
from wcproject.pages.links import Link
from wcproject.pages.urls import site_of, without_session
from wcproject.pagetypes.blocked import StatusError
from wcproject.reasons import Reason
from wcproject.routes.choice import Choice
from wcproject.routes.forms import SearchForm, search_forms
from wcproject.routes.known_posts import KnownPosts
from wcproject.routes.listing_trial import ListingTrial
from wcproject.routes.opensearch import description_url, opensearch_routes
from wcproject.routes.post_search import words_of
from wcproject.routes.probe import Probe
from wcproject.routes.programs import template_routes
from wcproject.routes.route import Kind, Route, UnfitError, is_on_site
from wcproject.routes.search_trial import SearchTrial
from wcproject.routes.start import Start
from wcproject.routes.trial_posts import TrialPosts
from wcproject.scriptlinks.safety import RequestFilter

_MOST_FORMS = 4
_MOST_FEEDS = 2
_FEEDS = 'link[rel~=alternate i][href]:is([type*="rss+xml" i], [type*="atom+xml" i])'
_FOR_OTHER_POSTS = ("route_too_wide", "route_too_narrow")
_OF_ONE_WAY = ("route_dates_not_taken", "route_first_page_only", "route_found_nothing")
"""Faults of one way to send a form, which another way may not have."""


@dataclass
class RouteFinder:
    start: Start
    spec: SearchSpec
    """Without keywords, words of the start page's titles are tried."""
    fetcher_for: Callable[[Channel], ListFetcher]
    adapted: Callable[[Channel], Channel]
    """Gives a channel the job's code and options."""
    posts: TrialPosts
    only: Kind | None = None
    safety: RequestFilter = field(default_factory=RequestFilter)
    _faults: dict[Reason, Reason] = field(default_factory=dict)
    """Why each route was passed over, by its name."""

    async def choose(self) -> Choice:
        """Return the cheapest fit route, and at last the lists, whatever `only` is."""
        dropped = set()
        async for route in self._candidates():
            if self.only not in (None, route.kind) or route.name in dropped:
                continue
            try:
                route, why = await self._tried(route)
            except (UnfitError, FetchError, PageError) as error:
                if not self._is_absent(route, error):
                    self._faults[route.name] = error.reason
                if not isinstance(error, StatusError) and error.reason.code not in _OF_ONE_WAY:
                    dropped.add(route.name)
                continue
            self._faults.pop(route.name, None)
            return self._choice(route, why)
        url = without_session(self.start.page.url)
        lists = Route(Kind.LISTS, url, {"search_url": literal(url)} if self._is_one_list else {})
        why = Reason("route_asked_for" if self.only == Kind.LISTS else "route_last")
        return self._choice(lists, why)

    @cached_property
    def _known(self) -> KnownPosts:
        keys = {"search_url": literal(self.start.page.url)}
        channel = self.adapted(Route(Kind.LISTS, self.start.page.url, keys).channel)
        fetch = Probe(channel, self.fetcher_for(channel)).fetch
        return KnownPosts(self.start, self.spec.since, fetch, self.safety)

    @property
    def _is_one_list(self) -> bool:
        return self.start.shape.is_board or self.start.shape.is_feed

    def _choice(self, route: Route, why: Reason) -> Choice:
        others = (
            Reason("about", subject=name, cause=fault)
            for name, fault in self._faults.items()
            if not (route.searches and fault.code in _FOR_OTHER_POSTS)
        )
        url = without_session(self.start.page.url)
        return Choice(route, why, tuple(others), url, self.start.within, self.start.is_widened)

    @staticmethod
    def _is_absent(route: Route, error: Exception) -> bool:
        return route.kind == Kind.SITEMAP and isinstance(error, StatusError) and error.status == 404

    async def _candidates(self) -> AsyncIterator[Route]:
        templates = list(template_routes(self.start))
        searches = [*self._form_routes(), *(each for each in templates if each.searches)]
        # A search that takes the period lists far fewer results than one that does not.
        for route in sorted(searches, key=lambda each: not _takes_period(each)):
            yield route
        if not self.start.is_board:
            if self.only in (None, Kind.OPENSEARCH):
                for route in await self._described_searches():
                    yield route
            for route in (each for each in templates if not each.searches):
                yield route
            for path in ("/robots.txt", "/sitemap.xml"):
                url = self.start.origin + path
                yield Route(Kind.SITEMAP, self.start.origin, {"search_url": url})
        page = self.start.page
        named = (page.resolve(each.attrs.sget("href")) for each in page.tree.css(_FEEDS))
        feeds = [url for url in named if url and self._covers(Link(url))]
        for url in map(without_session, feeds[:_MOST_FEEDS]):
            yield Route(Kind.FEED, url, {"search_url": literal(url)})

    def _covers(self, link: Link) -> bool:
        start = self.start
        return start.is_of_the_board(link) if start.is_board else not start.is_narrower(link)

    def _form_routes(self) -> Iterator[Route]:
        forms = search_forms(self.start.page)
        forms.sort(key=lambda form: not self._covers(form.as_it_stands))
        for form in forms[:_MOST_FORMS]:
            name = Route(Kind.FORM, form.action.partition("?")[0]).name
            if fault := self._fault_of(form):
                self._faults.setdefault(name, fault)
                continue
            is_board = self.start.is_board
            if not (routes := list(form.routes(self.start.fields if is_board else {}))):
                self._faults[name] = Reason("route_recent_only")
            yield from routes
            if is_board and (scripted := form.sent_to_its_page()):
                yield from scripted.routes(self.start.fields)

    def _fault_of(self, form: SearchForm) -> Reason | None:
        if not is_on_site(form.action, self.start.page.url):
            return Reason("route_other_site", site=site_of(form.action))
        if not self._covers(form.as_it_stands):
            return Reason("route_too_wide" if self.start.is_board else "route_too_narrow")
        return Reason("route_titles_only") if form.has_only_titles else None

    async def _described_searches(self) -> list[Route]:
        url = description_url(self.start.page)
        if not (url and is_on_site(url, self.start.page.url)):
            return []
        description = Route(Kind.OPENSEARCH, url, {"search_url": literal(url)})
        try:
            page = await self._probe(description).fetch(Link(url))
        except (UnfitError, FetchError) as error:
            self._faults[description.name] = error.reason
            return []
        return opensearch_routes(page)

    async def _tried(self, route: Route) -> tuple[Route, Reason]:
        """Return the route as it is to be run, and why it is fit."""
        if not route.searches:
            probe = self._probe(route)
            listing = ListingTrial(route, probe, self.start, self.spec, self._known)
            if route.is_known_whole:
                await listing.check_open()
                return route, Reason("route_lists_all")
            return route, Reason("route_reaches_back", day=await listing.run())
        # What the site does with several words is not known, so it is sent one.
        route = route.with_keys(understands=[])
        probe = self._probe(route)
        channel = probe.channel
        trial = SearchTrial(route, probe, self.start, self.spec, self._known, self.posts)
        if self.spec.keywords:
            try:
                words = list(self.spec.site_queries(channel))
            except InputError as error:  # Only exclusions, which the lists can still be read for.
                raise UnfitError(error.reason) from None
            route = await trial.run(words)
        elif route.offers_text or route.is_known_whole:
            return await trial.run_without_words(), Reason("route_not_tried")
        else:
            titles = (item.label for item in self.start.shape.titles)
            words = [word for title in titles for word in words_of(title)[:1]]
            route = await trial.run(words)
        return route, Reason("route_searches", period="yes" if channel.step else "no")

    def _probe(self, route: Route) -> Probe:
        """Return the route's probe, unless a page has put something in it that may not be sent."""
        try:
            channel = route.channel
        except InputError:
            raise UnfitError(Reason("route_unreadable")) from None
        if channel.variables:  # Or a page could have one of the user's keys sent to it.
            raise UnfitError(Reason("route_unreadable"))
        if not is_on_site(channel.search_url, self.start.page.url):
            raise UnfitError(Reason("route_other_site", site=site_of(channel.search_url)))
        method = "POST" if channel.search_body else "GET"
        request = Link(channel.search_url, method, channel.search_body.encode())
        if refusal := self.safety.request(request):
            raise UnfitError(refusal.reason)
        channel = self.adapted(channel)
        return Probe(channel, self.fetcher_for(channel))


def _takes_period(route: Route) -> bool:
    patterns = f"{route.keys['search_url']} {route.keys.get('search_body', '')}"
    return "{since" in patterns or "{after" in patterns
