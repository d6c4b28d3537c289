"""`crawl site`: with keywords, search the site or board by the cheapest open route."""

import datetime as dt
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import AfterValidator

from spiders.channel import ChannelFetcher, search_for
from spiders.site import SiteArguments, SiteSpider
from wcproject.channels.key_checks import check_code
from wcproject.channels.parsing import parse_data
from wcproject.channels.schema import Channel
from wcproject.channels.search import Search
from wcproject.channels.search_spec import SearchSpec
from wcproject.console import say
from wcproject.crawling import arguments
from wcproject.crawling.run import ClosingError
from wcproject.errors import FetchError, InputError
from wcproject.lists.ahead import Ahead
from wcproject.pages.links import Link
from wcproject.pages.page import Page
from wcproject.pagetypes.list_or_post import is_list
from wcproject.pagetypes.reached_as import ReachedAs
from wcproject.reasons import Reason
from wcproject.routes.choice import STATE, Choice
from wcproject.routes.route import Kind
from wcproject.scriptlinks.clickables import frames_of, page_shape
from wcproject.scriptlinks.safety import RequestFilter
from wcproject.store.reusable import ReusablePages
from wcproject.store.values import Note, Outcome, Result, Role, Task

if TYPE_CHECKING:
    from wcproject.routes.trial_posts import TrialPosts


class SiteSearchArguments(SiteArguments):
    keywords: arguments.Keywords = ()
    """What to search for, with commas between. Without keywords, every post is collected."""
    route: Literal["auto", "form", "template", "opensearch", "sitemap", "feed", "lists"] = "auto"
    """The one kind of route to try before the lists."""
    save_as: Annotated[str, AfterValidator(lambda code: code and check_code(code))] = ""
    """The code of a channel file to save the route in."""

    def given(self) -> dict[str, Any]:
        """Saving the route makes no other job of it."""
        return {name: value for name, value in super().given().items() if name != "save_as"}


def _with_advice(result: Result) -> Result:
    """A channel's advice names keys of a file, and this job has none."""
    if any(note.gap for note in result.notes):
        result.notes.append(Note("route", Reason("route_try_lists")))
    return result


class SiteSearchSpider(SiteSpider):
    """The start page settles the route. A search's tasks then go to the channel code."""

    Arguments = SiteSearchArguments
    arguments: SiteSearchArguments

    def prepare(self) -> None:
        super().prepare()
        given = self.arguments
        self._spec = SearchSpec(given.keywords, given.since, given.until)
        self._chosen: Choice | None = None
        self._searches: dict[str, Search] = {}
        if given.keywords and given.since and given.since > dt.datetime.now(given.zone).date():
            raise InputError("since ({since}) is in the future", since=given.since)
        if not given.keywords and (given.save_as or given.route != "auto"):
            raise InputError("route and save_as need keywords, as in -a keywords=백신,vaccine")

    def seeds(self) -> Iterable[Task]:
        if self.arguments.keywords:
            # Sites differ in what else they search, such as comments, so the text always decides.
            self.run.keywords_to_match[self.name] = self.arguments.keywords
        return super().seeds()

    def outgoing(self, task: Task) -> Link | Result:
        if not self._is_searched(task):
            return super().outgoing(task)
        if task.role == Role.PAGE and self._choice and not self._choice.wants(task.link):
            return Result(task).end(Outcome.FILTERED, Reason("outside_the_address"))
        return self._search.outgoing(task) if self._search else task.link

    def ahead(self, task: Task) -> Ahead | None:
        if self._is_searched(task) and self._search:
            return self._search.ahead(task)
        return super().ahead(task)

    def missed(self, task: Task, error: FetchError) -> Result:
        result = super().missed(task, error)
        if task.role == Role.LIST and self._is_searched(task) and self._search:
            return _with_advice(self._search.missed(result, error))
        return result

    async def visit(self, task: Task, page: Page) -> Result:
        if self.arguments.keywords and ReachedAs.of(task) == ReachedAs.START and not task.depth:
            return await self._begin(task, page)
        if not self._is_searched(task):
            return await super().visit(task, page)
        if not self._search:  # An earlier run of the job, by another route, has left it.
            return Result(task, page)
        if task.role == Role.LIST:
            return _with_advice(await self._search.read(task, page))
        if self._choice and self._choice.route.kind == Kind.SITEMAP and page.is_text:
            return self._named_in_sitemap(task, page, self._search.article(task, page))
        return self._search.article(task, page)

    def _is_searched(self, task: Task) -> bool:
        """Whether a search made the task. Those of a walk say how they were reached, or where."""
        return bool(self.arguments.keywords) and {"as", "folder"}.isdisjoint(task.data)

    @cached_property
    def _stored(self) -> Choice | None:
        stored = self.run.state(STATE)
        return Choice.from_json(stored) if stored else None

    @property
    def _choice(self) -> Choice | None:
        """This run's route, or that of the run or the worker that read the start page."""
        return self._chosen or self._stored

    @property
    def _search(self) -> Search | None:
        if not self._choice or (route := self._choice.route).kind == Kind.LISTS:
            return None
        if (name := repr(route.keys)) not in self._searches:
            self._searches[name] = search_for(
                self.crawler, self._adapted(route.channel), self._spec
            )
        return self._searches[name]

    def _adapted(self, channel: Channel) -> Channel:
        return channel.overridden_by(self.arguments).model_copy(update={"site_code": self.name})

    @cached_property
    def _trial_posts(self) -> "TrialPosts":
        from wcproject.routes.trial_posts import TrialPosts

        async def fetch(link: Link) -> Page:
            page = await self.fetcher.fetch(link, self.name, is_post=True)
            return await self.fetcher.render(Task(link, channel=self.name), page)

        if not self.arguments.reuse:
            return TrialPosts(fetch)
        return TrialPosts(fetch, ReusablePages(self.run.store.database).state)

    async def _choose(self, page: Page) -> Choice:
        from wcproject.routes.finder import RouteFinder
        from wcproject.routes.start import Start

        given = self.arguments
        choice = await RouteFinder(
            Start(given.url, page_shape(page), given.zone),
            self._spec,
            lambda channel: ChannelFetcher(self.crawler, channel),
            self._adapted,
            self._trial_posts,
            None if given.route == "auto" else Kind(given.route),
            RequestFilter(given.allow, given.deny),
        ).choose()
        if self.run.is_closing:  # Requests that were never sent prove nothing against a route.
            raise ClosingError(Reason("interrupted"))
        return choice

    async def _begin(self, task: Task, page: Page) -> Result:
        if not page.is_text:
            return await super().visit(task, page)
        if self._chosen is None:
            say("Looking for the cheapest open route.")
            self._chosen = await self._choose(page)
            say(f"Route: {self._chosen.statement}")
        if search := self._search:
            result = Result(task, outcome=Outcome.READ, found=list(search.seeds()))
            result.notes += search.remarks()
        else:
            result = await super().visit(task, page)
            result.notes += self._spec.remarks()
        result.notes[:0] = self._chosen.notes
        result.state |= {STATE: self._chosen.to_json(), **self._trial_posts.state}
        if self.arguments.save_as:
            result.notes.append(self._chosen.save(self.arguments.save_as, self.run.workspace))
        return result

    def _named_in_sitemap(self, task: Task, page: Page, result: Result) -> Result:
        """A sitemap names lists and members' pages too, which a walk takes for no posts."""
        reached = replace(task, data={"as": ReachedAs.ENTRY})
        if is_list(reached, page_shape(page), framed=bool(frames_of(page))):
            return Result(task, outcome=Outcome.READ)
        judged = self._document(reached, page)
        return result if judged.outcome is None else result.end(judged.outcome, judged.reason)


class RouteSpider(SiteSearchSpider):
    """Finds the route, with or without keywords, and collects nothing."""

    async def visit(self, task: Task, page: Page) -> Result:
        result = Result(task, outcome=Outcome.READ)
        if page.is_text and parse_data(page) is None:  # A feed or an API is its own route.
            result.state[STATE] = (await self._choose(page)).to_json()
        return result
