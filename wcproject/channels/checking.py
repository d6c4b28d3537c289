"""Trying a channel: one result page and a few articles, with nothing stored."""

import asyncio
import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from wcproject.boilerplate.extractor import Extractor
from wcproject.boilerplate.frames import body_frame
from wcproject.channels.position import Position
from wcproject.channels.refusals import explain_refusal
from wcproject.channels.results import ResultPage
from wcproject.channels.schema import Channel
from wcproject.channels.search import Search
from wcproject.channels.search_spec import SearchSpec
from wcproject.client import Client
from wcproject.errors import FetchError, PageError
from wcproject.pages.dates import day_of
from wcproject.pages.keywords import matching
from wcproject.pages.links import Anchor, Link, plain_anchors
from wcproject.pages.page import Page
from wcproject.pagetypes.blocked import StatusError
from wcproject.scriptlinks.safety import RequestFilter
from wcproject.store.values import Document, Outcome, Result, Role, Task

_ARTICLES = 3
_MOST_HOPS = 4
_RECENT = dt.timedelta(days=6)


@dataclass(slots=True)
class Check:
    """What was found. The channel works if there is nothing in `problems`."""

    study: SearchSpec
    """What was searched for."""
    url: str = ""
    listing: ResultPage = field(default_factory=ResultPage)
    next_url: str = ""
    documents: list[Document] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    """What keeps the channel from working, each with the key that mends it."""
    advice: list[str] = field(default_factory=list)
    needs_browser: bool = False
    """Whether the page's links or rows may come from scripts, which only a crawl runs."""


def check_channel(channel: Channel, study: SearchSpec, client: Client) -> Check:
    """Not to be called from a running event loop."""
    if not study.keywords and "keyword" in channel.placeholders:
        study = replace(study, keywords=(channel.sample_keyword,))
    if not study.since and (channel.date_step or channel.variables):
        study = replace(study, since=(study.until or dt.date.today()) - _RECENT)
    return asyncio.run(_Trial(channel, study, client).run())


class _Trial:
    def __init__(self, channel: Channel, study: SearchSpec, client: Client) -> None:
        self._channel, self._study, self._client = channel, study, client
        self._search = Search(channel, study, self, pause=0)
        self._check = Check(study)
        for url in channel.named_urls:
            client.guard.name(url)

    def _fetch(self, link: Link) -> Page:
        return self._client.fetch(link, named=False)

    async def aside(self, task: Task, link: Link) -> Page:
        return self._fetch(link)

    async def opened(self, task: Task, page: Page) -> tuple[Page, Sequence[Anchor]]:
        scripted = page.tree.css_first("a[href^='javascript:' i], [onclick], script")
        self._check.needs_browser = scripted is not None and self._channel.scripts
        return page, plain_anchors(page)

    def give_up(self, channel: str, cause: str) -> None:
        self._check.problems.append(cause)

    async def run(self) -> Check:
        check = self._check
        try:
            found = await self._first_results()
        except FetchError as error:
            cure = "; check the key 'search_url'" if "HTTP 4" in str(error) else ""
            refusal = explain_refusal(self._channel, error)
            check.problems = [refusal or f"the result page could not be fetched: {error}{cure}"]
            return check
        pages = [task for task in found if task.role == Role.PAGE]
        lists = ((task.link.url, Position.of(task)) for task in found if task.role == Role.LIST)
        check.next_url = next((url for url, at in lists if at.number > 1 and not at.in_doubt), "")
        found_nothing = not pages and not check.listing.says_none and not self._channel.results
        check.needs_browser &= found_nothing or self._channel.render == "on"
        if check.needs_browser:
            check.advice.append("the page may need its scripts, which only a crawl runs")
        if pages:
            self._read_articles(pages)
            self._advise()
        elif not check.problems:
            check.advice.append("there are no hits; try other --keywords, --since or --until")
            if not all(map(str.isascii, self._study.keywords)):
                check.advice.append("if a browser shows hits, check the key 'query_encoding'")
        return check

    async def _first_results(self) -> list[Task]:
        """Follow a lookup, another charset or a sitemap index to the first list of results."""
        task, found = next(self._search.seeds()), list[Task]()
        for _ in range(_MOST_HOPS):
            self._check.url = task.link.url
            link = self._search.outgoing(task)
            assert isinstance(link, Link)
            try:
                page = self._fetch(link)
            except StatusError as error:  # It may stand for zero hits, or for no robots.txt.
                result = self._search.missed(Result(task), error)
                if result.outcome != Outcome.READ:
                    raise
            else:
                result = await self._search.read(replace(task, attempts=_MOST_HOPS), page)
            self._check.listing, found = self._search.latest, result.found
            if not found or any(each.role == Role.PAGE for each in found):
                break
            task = found[-1]
        return found

    def _read_articles(self, tasks: list[Task]) -> None:
        check, extractor, faults = self._check, Extractor(self._channel), []
        ready = [(task, self._search.outgoing(task)) for task in tasks]
        ready = [(task, each) for task, each in ready if isinstance(each, Link) or each.document]
        if not ready:
            check.advice.append("every result on this page is dated outside the period")
        for task, link in ready[:_ARTICLES]:
            try:
                document = self._document(task, link, extractor)
            except (FetchError, PageError) as error:
                faults.append(f"{task.link.url}: {error}; the key 'rewrite' can mend addresses")
                continue
            check.documents.append(document)
            if not document.text:
                key = (
                    "'fields.text'" if isinstance(link, Result) else "'content_tp_list' or 'render'"
                )
                faults.append(f"{document.url}: no body text was found; see the key {key}")
        working = any(document.text for document in check.documents)
        (check.advice if working else check.problems).extend(faults)

    def _document(self, task: Task, link: Link | Result, extractor: Extractor) -> Document:
        if isinstance(link, Result):
            return link.document or Document()
        page = self._fetch(link)
        url = page.url
        judge = RequestFilter(self._channel.allow, self._channel.deny)
        if page.is_text and (frame := body_frame(page)) and not judge.request(Link(frame)):
            page = self._fetch(Link(frame, headers={"Referer": url}))
        article = extractor.extract(page)
        published = article.published or task.data.get("published", "")
        title = article.title or task.data.get("title", "")
        return Document(url=url, title=title, published=published, text=article.text)

    def _advise(self) -> None:
        check, channel, study = self._check, self._channel, self._study
        documents, total = check.documents, check.listing.total or 0
        days = [day for each in documents if (day := day_of(each.published, channel.zone))]
        texts = " ".join(f"{each.title} {each.text}" for each in documents)
        if check.listing.unsure:
            check.advice.append("another list on the page may be the results; 'results' pins them")
        if not check.next_url and total > len(check.listing.hits):
            check.advice.append("no next page was found; put {page} in 'search_url', or see 'next'")
        if documents and not any(each.published for each in documents):
            check.advice.append(
                "no dates were found; 'fields.published' can take them from the list"
            )
        outside = [study.excludes(str(day), "", channel.zone) for day in days]
        if outside and all(outside) and channel.step:
            check.advice.append("the dates are outside the period; check those in 'search_url'")
        if documents and "keyword" in channel.placeholders and not matching(study.keywords, texts):
            check.advice.append(
                "the keyword is in none of these texts; check 'results' and 'query_encoding'"
            )
