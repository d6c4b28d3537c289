"""Resolve a page's plain and script links, withhold harmful ones, and note the rest."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from urllib.parse import unquote, urlsplit

from wcproject.lists import labels, pager
from wcproject.lists.items import LinkItem
from wcproject.pages.fields import fields_of, key_of, post_keys
from wcproject.pages.links import Anchor, Link
from wcproject.pages.page import Page
from wcproject.pages.urls import digest, site_of, without_session
from wcproject.reasons import NO_REASON, Reason
from wcproject.scriptlinks.attempts import Attempt
from wcproject.scriptlinks.candidates import Candidate
from wcproject.scriptlinks.chromium import BrowserError, NoBrowserError
from wcproject.scriptlinks.clickables import Clickables
from wcproject.scriptlinks.request_words import functions_in
from wcproject.scriptlinks.runner import Runner
from wcproject.scriptlinks.safety import Refusal, RequestFilter
from wcproject.scriptlinks.sources import WAITING_ROOM
from wcproject.store.values import Note

WITHHELD = "withheld"
NOT_FOLLOWED = "script_links_not_followed"
_LONGEST_QUOTE = 80
_LONGEST_NAME = 20
# Not a date reader: what it matches is hashed into stored request keys, so it must not change.
_DATE_IN_KEY = re.compile(
    r"(?<![\d.])(20|19)\d\d ?[-./년] ?[01]?\d ?[-./월] ?[0-3]?\d(\.? [0-2]\d:[0-5]\d)?(?!\.?\d)"
    r"|(?<![\d.])[012]\d[-./][01]\d[-./][0-3]\d(?!\.?\d)( [0-2]\d:[0-5]\d)?"
    r"|\d+ ?(분|시간|일) 전|\d+ (minute|hour|day)s? ago"
    r"|\b(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.? (\d\d?, )?\d{4}"
    r"|^([01]\d[-./][0-3]\d\.?( \d\d:\d\d)?|[0-2]\d:[0-5]\d(:\d\d)?)$",
    re.MULTILINE,
)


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
    safety: RequestFilter,
    wanted: Callable[[LinkItem], bool] = lambda item: True,
    *,
    only_rows: bool = False,
) -> Resolution:
    """The links of the `wanted` elements of `page`, which the request `own` brought.

    Without a `runner` no script is run, but what the markup gives away is still reported.
    With `only_rows` the caller follows nothing but rows and the pager, so a control that is
    withheld gets no note.
    """
    clickables = Clickables.of(page)
    reader = _Reader(page, own, safety, only_rows)
    todo = []
    for candidate in clickables.candidates:
        if not wanted(item := clickables.item(candidate)) or clickables.is_inert(candidate):
            continue
        if refusal := safety.before(item, candidate.code):
            reader.withhold(item, candidate.code, candidate.href, refusal)
        else:
            todo.append(candidate)
    if runner is not None and todo:
        try:
            await runner.run(page, todo, safety)
        except NoBrowserError as error:
            reader.resolution.trouble = error.reason
        except BrowserError as error:
            reader.gap(
                NOT_FOLLOWED, Reason("about", subject=without_session(page.url), cause=error)
            )
    for candidate in todo:
        reader.read(candidate, clickables.attempts.get(candidate) if runner else None)
    idle = [Anchor(each.href, each.node) for each in clickables.idle_links if each.href]
    for each in (*clickables.plain, *idle):
        if wanted(clickables.index.item(each.node)):
            reader.offer(each, each.node.attrs.get("onclick") or "")
    for candidate in clickables.misbuilt:
        name = _name(clickables.item(candidate), candidate.code, None)
        reader.gap(NOT_FOLLOWED, Reason("script_changed", name=name))
    return reader.finish()


class _Reader:
    def __init__(self, page: Page, own: Link, safety: RequestFilter, only_rows: bool) -> None:
        self._page, self._own, self._safety = page, own, safety
        self._only_rows = only_rows
        self._clickables = Clickables.of(page)
        self._doubted: dict[str, Note] = {}
        self._harmful: set[str] = set()
        self.resolution = Resolution()

    def gap(self, kind: str, text: Reason) -> None:
        self.resolution.notes.append(Note(kind, text, gap=True))

    def withhold(self, item: LinkItem, code: str, link: Link | None, refusal: Refusal) -> None:
        reason = Reason("about", subject=_name(item, code, link), cause=refusal.reason)
        note = Note(WITHHELD, reason, refusal.doubt)
        if link and refusal.doubt:
            self._doubted.setdefault(link.key, note)
            return
        is_needless = refusal.is_routine or (self._only_rows and not _may_be_listed(item))
        if not is_needless or note.gap:
            self.resolution.notes.append(note)
        if link:
            self._harmful.add(link.key)

    def offer(self, anchor: Anchor, code: str, background: bool = False) -> None:
        item = self._clickables.index.item(anchor.node)
        if refusal := self._safety.request(anchor.link, item, code, background):
            self.withhold(item, code, anchor.link, refusal)
        else:
            self.resolution.anchors.append(anchor)

    def read(self, candidate: Candidate, attempt: Attempt | None) -> None:
        item, code = self._clickables.item(candidate), candidate.code
        sent = attempt and attempt.request
        link = sent.link(self._page) if sent else None
        if link and candidate.href and site_of(link.url) != site_of(candidate.href.url):
            link = None  # A redirect that only counts the click.
        if attempt and (attempt.question or attempt.printed):
            reason = Reason("asks_confirmation") if attempt.question else Reason("prints")
            self.withhold(item, code, candidate.href, Refusal(reason))
        elif WAITING_ROOM in code or (attempt and WAITING_ROOM in attempt.error):
            self.gap("waiting_room", Reason("waiting_room", site=site_of(self._page.url)))
        elif sent and link:
            # The answer to a pager's background request is rows for this page, and no page itself.
            if not (attempt and attempt.stays and item.turns):
                self.offer(Anchor(link, candidate.node, by_script=True), code, sent.background)
        elif candidate.href and not (attempt and attempt.message):
            self.offer(Anchor(candidate.href, candidate.node), code)
        elif attempt is None:
            self.resolution.left += not candidate.guessed or item.is_title or item.is_pager
        elif cause := self._cause(candidate, attempt):
            self.gap(NOT_FOLLOWED, Reason("about", subject=_name(item, code, None), cause=cause))

    @cached_property
    def _has_dates(self) -> bool:
        return any(item.is_title and item.dated for item in self._clickables.items())

    def _cause(self, candidate: Candidate, attempt: Attempt) -> Reason | str:
        """Why a link that may have been a post or a page of the list gave no request."""
        item = self._clickables.item(candidate)
        if attempt.endless:
            return Reason("script_endless")
        undated_list = item.among_titles and not candidate.guessed and not self._has_dates
        is_post = item.is_title and (item.dated or undated_list)
        if item.in_landmark or not (is_post or item.is_pager):
            return ""
        if attempt.message and is_post:
            return Reason("script_alert", words=attempt.message[:_LONGEST_QUOTE])
        if attempt.error:
            error = attempt.error[:_LONGEST_QUOTE]
            for url, why in self._clickables.missing.items():
                lacking = Reason("about", subject=without_session(url), cause=why)
                return Reason("with_detail", subject=error, detail=lacking)
            return error
        is_sure_post = is_post and item.dated and not candidate.guessed
        return Reason("script_without_request") if is_sure_post else ""

    def finish(self) -> Resolution:
        done, item = self.resolution, self._clickables.index.item
        if self._harmful:  # An icon without a label may do the same as the button beside it.
            done.anchors = [
                each
                for each in done.anchors
                if each.link.key not in self._harmful or _is_title_or_pager(item(each.node))
            ]
        if self._doubted:
            accepted = {anchor.link.key for anchor in done.anchors}
            done.notes += (note for key, note in self._doubted.items() if key not in accepted)
        if self._clickables.candidates or self._clickables.idle_links:
            done.anchors = _in_order(done.anchors, self._page)
        done.anchors = self._named(done.anchors)
        done.notes = list(dict.fromkeys(done.notes))
        return done

    def _named(self, anchors: list[Anchor]) -> list[Anchor]:
        """Give each request with fields an identity that holds across pages and sessions."""
        item = self._clickables.index.item
        fielded = [each for each in anchors if each.link.body or "?" in each.link.url]
        posts = [each for each in fielded if not item(each.node).turns]
        titles = [(each.link, item(each.node).name) for each in posts if item(each.node).label]
        keys = post_keys(titles, self._own)

        def named(anchor: Anchor) -> Anchor:
            link = anchor.link
            if not (link.body or "?" in link.url):
                return anchor
            identity = keys.get(link.key) or (anchor.by_script and key_of(link, context=True))
            if b"__VIEWSTATE" in link.body:
                identity = self._postback_key(link, item(anchor.node))
            return replace(anchor, link=replace(link, identity=identity)) if identity else anchor

        return list(map(named, anchors))

    def _postback_key(self, link: Link, item: LinkItem) -> str:
        """Return a postback's identity: its control, such as the third row, and that row's page."""
        fields = dict(fields_of(link))
        if not item.is_pager:
            dates = [date[0] for date in _DATE_IN_KEY.finditer(item.row_text)]
            first_cell = item.row_text.partition("\n")[0]
            number = first_cell if first_cell.isdigit() else ""
            parts = [item.label, *dates, number or key_of(link)]
        elif re.search(r"\d", argument := fields.get("__EVENTARGUMENT", "")):
            parts = [fields.get("__EVENTTARGET", ""), argument]
        elif pager.page_number(item.label) is not None:
            parts = [item.label]
        else:
            parts = [item.label, *(i.label for i in self._clickables.items() if i.is_title)]
        return digest(Link(link.url).key.encode(), *(p.encode(errors="replace") for p in parts))


def _is_title_or_pager(item: LinkItem) -> bool:
    return item.is_title or item.is_pager


def _may_be_listed(item: LinkItem) -> bool:
    """Whether a link may be a row or turn the page, unlike a menu's or a button beside the list."""
    is_command = labels.control_act(item.label) and not item.among_titles
    return _is_title_or_pager(item) and not (item.in_landmark or is_command)


def _in_order(anchors: list[Anchor], page: Page) -> list[Anchor]:
    tags = ", ".join({anchor.node.tag or "a" for anchor in anchors}) or "a"
    order = {node.mem_id: at for at, node in enumerate(page.tree.css(tags))}
    return sorted(anchors, key=lambda anchor: order[anchor.node.mem_id])


def _name(item: LinkItem, code: str, link: Link | None) -> Reason | str:
    """Names a kind of element, so that a thousand rows make one line of the report."""
    label: Reason | str
    if item.is_pager:
        label = Reason("pager_links")
    elif (item.is_title and not labels.control_act(item.label)) or len(item.label) > _LONGEST_NAME:
        label = Reason("title_links")
    else:
        label = f"“{re.sub(r'[0-9]+', 'N', item.label)}”" if item.label else Reason("icon_link")
    detail = next(iter(functions_in(code)), last_step(link.url) if link else "")
    return Reason("with_detail", subject=label, detail=detail) if detail else label


def last_step(url: str) -> str:
    """The end of an address's path, without the numbers that differ from post to post."""
    path = urlsplit(without_session(url)).path
    steps = re.search(r"[^/]*/?(\d+/?)?$", path)
    return re.sub(r"\d+", "N", unquote(steps[0] if steps else path)).strip("/") or "/"
