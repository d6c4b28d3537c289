"""A page's links: plain and scripted, without the harmful ones, and with notes on the rest."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from urllib.parse import urlsplit

from wcproject.lists import labels
from wcproject.lists.items import DATE, LinkItem
from wcproject.pages.fields import fields_of, key_of, post_keys
from wcproject.pages.links import Anchor, Link
from wcproject.pages.page import Page
from wcproject.pages.urls import digest, site_of, without_session
from wcproject.reasons import NO_REASON, Reason
from wcproject.scriptlinks.attempts import Attempt
from wcproject.scriptlinks.candidates import Candidate
from wcproject.scriptlinks.chromium import BrowserError, NoBrowserError
from wcproject.scriptlinks.clickables import Clickables
from wcproject.scriptlinks.runner import Runner
from wcproject.scriptlinks.safety import Refusal, RequestFilter, functions_in
from wcproject.store.values import Note

WITHHELD = "withheld"
NOT_FOLLOWED = "script_links_not_followed"
_LONGEST_QUOTE = 80
_LONGEST_NAME = 20


@dataclass
class Resolution:
    anchors: list[Anchor] = field(default_factory=list)
    """In the order of the page."""
    notes: list[Note] = field(default_factory=list)
    left: int = 0
    """How many script links were not run, for want of a browser."""
    trouble: Reason = NO_REASON
    """Why there is no browser."""


async def resolve(
    page: Page,
    own: Link,
    runner: Runner | None,
    judge: RequestFilter,
    wanted: Callable[[LinkItem], bool] = lambda spot: True,
) -> Resolution:
    """The links of the `wanted` elements of `page`, which the request `own` brought.

    Without a `runner` no script is run, but what the markup gives away is still reported.
    """
    survey = Clickables.of(page)
    reader = _Reader(page, own, judge)
    todo = []
    for candidate in survey.candidates:
        if not wanted(spot := survey.spot(candidate)):
            continue
        if verdict := judge.before(spot, candidate.code):
            reader.withhold(spot, candidate.code, candidate.href, verdict)
        else:
            todo.append(candidate)
    if runner is not None and todo:
        try:
            await runner.run(page, todo, judge)
        except NoBrowserError as error:
            reader.resolution.trouble = error.reason
        except BrowserError as error:
            reader.gap(
                NOT_FOLLOWED, Reason("about", subject=without_session(page.url), cause=error)
            )
    for candidate in todo:
        reader.read(candidate, survey.attempts.get(candidate) if runner else None)
    for each in (*survey.plain, *(Anchor(c.href, c.node) for c in survey.idle_links if c.href)):
        if wanted(survey.layout.spot(each.node)):
            reader.offer(each, each.node.attrs.get("onclick") or "")
    for candidate in survey.misbuilt:
        name = _name(survey.spot(candidate), candidate.code, None)
        text = Reason("script_changed", name=name)
        reader.gap(NOT_FOLLOWED, text)
    return reader.finish()


class _Reader:
    def __init__(self, page: Page, own: Link, judge: RequestFilter) -> None:
        self._page, self._own, self._judge = page, own, judge
        self._survey = Clickables.of(page)
        self._doubted: dict[str, Note] = {}
        self._harmful: set[str] = set()
        self.resolution = Resolution()

    def gap(self, kind: str, text: Reason) -> None:
        self.resolution.notes.append(Note(kind, text, gap=True))

    def withhold(self, spot: LinkItem, code: str, link: Link | None, verdict: Refusal) -> None:
        reason = Reason("about", subject=_name(spot, code, link), cause=verdict.reason)
        note = Note(WITHHELD, reason, verdict.doubt)
        if link and verdict.doubt:
            self._doubted.setdefault(link.key, note)
            return
        self.resolution.notes.append(note)
        if link:
            self._harmful.add(link.key)

    def offer(self, anchor: Anchor, code: str, background: bool = False) -> None:
        spot = self._survey.layout.spot(anchor.node)
        if verdict := self._judge.request(anchor.link, spot, code, background):
            self.withhold(spot, code, anchor.link, verdict)
        else:
            self.resolution.anchors.append(anchor)

    def read(self, candidate: Candidate, attempt: Attempt | None) -> None:
        spot, code = self._survey.spot(candidate), candidate.code
        sent = attempt and attempt.request
        link = sent.link(self._page) if sent else None
        if link and candidate.href and site_of(link.url) != site_of(candidate.href.url):
            link = None  # A detour that counts the click.
        if attempt and (attempt.question or attempt.printed):
            reason = Reason("asks_confirmation") if attempt.question else Reason("prints")
            self.withhold(spot, code, candidate.href, Refusal(reason))
        elif "NetFunnel" in code or (attempt and "NetFunnel" in attempt.error):
            self.gap("waiting_room", Reason("waiting_room", site=site_of(self._page.url)))
        elif sent and link:
            # The answer to a pager's background request is rows for this page, and no page itself.
            if not (attempt and attempt.stays and spot.turns):
                self.offer(Anchor(link, candidate.node, by_script=True), code, sent.background)
        elif candidate.href and not (attempt and attempt.message):
            self.offer(Anchor(candidate.href, candidate.node), code)
        elif attempt is None:
            self.resolution.left += not candidate.guessed or spot.is_title or spot.is_pager
        elif cause := self._cause(candidate, attempt):
            self.gap(NOT_FOLLOWED, Reason("about", subject=_name(spot, code, None), cause=cause))

    @cached_property
    def _has_dates(self) -> bool:
        return any(spot.is_title and spot.dated for spot in self._survey.spots())

    def _cause(self, candidate: Candidate, attempt: Attempt) -> Reason | str:
        """Why a link that may have been a post or a page of the list gave no request."""
        spot = self._survey.spot(candidate)
        if attempt.endless:
            return Reason("script_endless")
        undated_list = spot.among_titles and not candidate.guessed and not self._has_dates
        is_post = spot.is_title and (spot.dated or undated_list)
        if spot.in_chrome or not (is_post or spot.is_pager):
            return ""
        if attempt.message and is_post:
            return Reason("script_alert", words=attempt.message[:_LONGEST_QUOTE])
        if attempt.error:
            error = attempt.error[:_LONGEST_QUOTE]
            for url, why in self._survey.missing.items():
                lacking = Reason("about", subject=without_session(url), cause=why)
                return Reason("with_detail", subject=error, detail=lacking)
            return error
        return (
            Reason("script_without_request")
            if is_post and spot.dated and not candidate.guessed
            else ""
        )

    def finish(self) -> Resolution:
        done, spot = self.resolution, self._survey.layout.spot
        if self._harmful:  # An icon without a label may do the same as the button beside it.
            done.anchors = [
                each
                for each in done.anchors
                if each.link.key not in self._harmful or _speaks_for_itself(spot(each.node))
            ]
        if self._doubted:
            accepted = {anchor.link.key for anchor in done.anchors}
            done.notes += (note for key, note in self._doubted.items() if key not in accepted)
        if self._survey.candidates or self._survey.idle_links:
            done.anchors = _in_order(done.anchors, self._page)
        done.anchors = self._named(done.anchors)
        done.notes = list(dict.fromkeys(done.notes))
        return done

    def _named(self, anchors: list[Anchor]) -> list[Anchor]:
        """Give each request with fields an identity that holds across pages and sessions."""
        spot = self._survey.layout.spot
        fielded = [each for each in anchors if each.link.body or "?" in each.link.url]
        posts = [each for each in fielded if not spot(each.node).turns]
        titles = [(each.link, spot(each.node).name) for each in posts if spot(each.node).label]
        keys = post_keys(titles, self._own)
        identities = {}
        for anchor in fielded:
            link = anchor.link
            identity = keys.get(link.key) or (anchor.by_script and key_of(link, context=True)) or ""
            if b"__VIEWSTATE" in link.body:
                identity = self._postback_key(link, spot(anchor.node))
            identities[id(anchor)] = identity
        return [
            replace(each, link=replace(each.link, identity=identities[id(each)]))
            if identities.get(id(each))
            else each
            for each in anchors
        ]

    def _postback_key(self, link: Link, spot: LinkItem) -> str:
        """A postback names a control, such as the third row. The view state says of which page."""
        fields = dict(fields_of(link))
        if not spot.is_pager:
            dates = [date[0] for date in DATE.finditer(spot.row_text)]
            first_cell = spot.row_text.partition("\n")[0]
            number = first_cell if first_cell.isdigit() else ""
            parts = [spot.label, *dates, number or key_of(link)]
        elif re.search(r"\d", argument := fields.get("__EVENTARGUMENT", "")):
            parts = [fields.get("__EVENTTARGET", ""), argument]
        elif labels.page_number(spot.label) is not None:
            parts = [spot.label]
        else:
            parts = [spot.label, *(each.label for each in self._survey.spots() if each.is_title)]
        return digest(Link(link.url).key.encode(), *(p.encode(errors="replace") for p in parts))


def _speaks_for_itself(spot: LinkItem) -> bool:
    return spot.is_title or spot.is_pager


def _in_order(anchors: list[Anchor], page: Page) -> list[Anchor]:
    tags = ", ".join({anchor.node.tag or "a" for anchor in anchors}) or "a"
    order = {node.mem_id: at for at, node in enumerate(page.tree.css(tags))}
    return sorted(anchors, key=lambda anchor: order[anchor.node.mem_id])


def _name(spot: LinkItem, code: str, link: Link | None) -> Reason | str:
    """Names a kind of element, so that a thousand rows make one line of the report."""
    label: Reason | str
    if spot.is_pager:
        label = Reason("pager_links")
    elif (spot.is_title and not labels.control_act(spot.label)) or len(spot.label) > _LONGEST_NAME:
        label = Reason("title_links")
    else:
        label = f"“{re.sub(r'[0-9]+', 'N', spot.label)}”" if spot.label else Reason("icon_link")
    detail = next(iter(functions_in(code)), last_step(link.url) if link else "")
    return Reason("with_detail", subject=label, detail=detail) if detail else label


def last_step(url: str) -> str:
    """The end of an address's path, without the numbers that differ from post to post."""
    path = urlsplit(without_session(url)).path
    steps = re.search(r"[^/]*/?(\d+/?)?$", path)
    return re.sub(r"\d+", "N", steps[0] if steps else path).strip("/") or "/"
