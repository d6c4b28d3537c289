"""Merge a page's declared metadata with what it shows, field by field."""

import datetime as dt
import re
from dataclasses import dataclass, field
from functools import cached_property

from selectolax.lexbor import LexborNode

from wcproject.pages.calendar import Calendar, order_for
from wcproject.pages.dom import VisibleText, text_of, visible_text
from wcproject.pages.metadata.bylines import agency_of, author_at, marked_author, shown_author
from wcproject.pages.metadata.declared import read_declared
from wcproject.pages.metadata.element_paths import element_at
from wcproject.pages.metadata.facts import Fact, facts_in, shown_facts
from wcproject.pages.metadata.headline import Headline, find_headline, story_of
from wcproject.pages.metadata.last_edit import editor_in, last_edit_line
from wcproject.pages.metadata.names import AND, HANGUL, are_people, clean_author, is_person
from wcproject.pages.metadata.profile import DECLARED, NOWHERE, THE_SITE, Profile
from wcproject.pages.metadata.shown_date import Credit, lone_date, shown_dates
from wcproject.pages.metadata.titles import (
    bare_title,
    is_listed_as,
    is_name,
    is_rewording,
    key_of,
    longest_part,
    segments,
    site_names,
)
from wcproject.pages.page import Page

_DAY_IN_ADDRESS = re.compile(
    r"/((?:19|20)\d\d)/(\d\d?|[a-z]{3})/(\d\d?)/"
    r"|[/_-](20\d\d)-([01]\d)-([0-3]\d)[/_.-]|/(20\d\d)([01]\d)([0-3]\d)[/_-]"
)
_MONTH_IN_ADDRESS = re.compile(r"/((?:19|20)\d\d)/([01]\d)/")
_IN_SCRIPT = re.compile(
    r"""ubli(?:shed|shed_?[Aa]t|(?:sh|shed|cation)_?(?:[Dd]ate|[Tt]ime))"""
    r"""\\?(?:["']|&quot;) ?: ?\\?(?:["']|&quot;)"""
    r"(\d{4}-\d\d-\d\d[ T\d:.+Z-]{0,20})"
)
_NEAR = 2.8
_CREDITS = 10
"""How many pieces of text after the headline its credits may take."""
_LONGEST_TITLE = 300
_LONGEST_NAME = 35


@dataclass(frozen=True, slots=True)
class Metadata:
    """What a page, or its row in a list, says about it. A field is empty where it does not say."""

    title: str = ""
    author: str = ""
    outlet: str = ""
    published: str = ""
    """An ISO 8601 day, or a time with its offset."""
    poster: str = field(default="", compare=False)
    """The author, if the page shows that name beside the text rather than only declaring it."""
    views: int | None = None
    likes: int | None = None
    category: str = ""


UNLISTED = Metadata()


class MetadataReader:
    """The reader of one page. It searches the visible text only for fields the profile lacks."""

    def __init__(
        self,
        page: Page,
        zone: dt.tzinfo,
        body: LexborNode | None,
        profile: Profile,
        listed: Metadata = UNLISTED,
    ) -> None:
        self.page, self._body, self._profile, self._listed = page, body, profile, listed
        self.declared = read_declared(page, head_only=profile.head_only)
        # Some sites repeat the headline in the place of their name.
        self._outlets = [
            name
            for name in self.declared.outlets
            if len(name) < _LONGEST_NAME or name not in self.declared.titles
        ]
        self._site_names = site_names(page.url, self._outlets)
        self._names = self._site_names | profile.names
        self._all_titles = " ".join(self.declared.titles)
        self._is_korean = bool(HANGUL.search(self._all_titles))
        order = order_for(self.declared.language, self._all_titles)
        self.calendar = Calendar(zone, page.fetched_at, order, profile.false_dates)

    def read(self) -> Metadata:
        title, author = self.title(), self.author()
        poster = author if author and author != self.author_from(DECLARED) else ""
        declared, shown = self.declared, self.facts
        views, likes, category = map(shown.get, ("views", "likes", "category"))
        return Metadata(
            *(title, author, self.outlet(title), self.published(), poster),
            views=int(views.value) if views else declared.views,
            likes=int(likes.value) if likes else declared.likes,
            category=declared.category or (str(category.value) if category else ""),
        )

    def title(self) -> str:
        found, listed = self._title(), self._listed.title
        if not listed or is_listed_as(found, listed):
            return found
        # The row and the page's head agree, against a heading such as a member's rank.
        is_declared = any(listed in segments(title) for title in self.declared.titles)
        return listed if is_declared and key_of(found) not in key_of(self._all_titles) else found

    def _title(self) -> str:
        if title := self.title_from(self._profile.title):
            is_doubted = not is_listed_as(title, self._listed.title or title)
            shown = self.headline if is_doubted else None
            return shown.text if shown and is_listed_as(shown.text, self._listed.title) else title
        if self.headline is None:
            return longest_part(self.title_from(DECLARED))
        # Newsrooms reword the shown headline. A story is listed and cited under its shared title.
        shared = bare_title(self.declared.news_title, self._names)
        return shared if is_rewording(shared, self.headline.text) else self.headline.text

    def title_from(self, source: str) -> str:
        if source == DECLARED:
            titles = (bare_title(title, self._names) for title in self.declared.titles)
            return next(filter(None, titles), "")
        element = element_at(self.page, source)
        text = text_of(element) if element else ""
        return "" if len(text) > _LONGEST_TITLE or is_name(key_of(text), self._names) else text

    def published(self) -> str:
        found, day = self._published(), self._listed.published[:10]
        if not found and self._last_edit:
            return next((each.value for each in self.calendar.dates(text_of(self._last_edit))), "")
        # A comment's date is later than the row's. A row with the later date may give a reply's.
        if day and found[:10] > day and not self._stated:
            return next((each.value for each in self.dates if each.value[:10] == day), found)
        return found

    def _published(self) -> str:
        if published := self.published_from(self._profile.published):
            return published
        declared = self.published_from(DECLARED)
        if self._profile.published == NOWHERE:
            return declared or self._first_date(self.declared.loose_dates)
        shown = self.dates[0] if self.dates else None
        if declared and shown:
            return self._reconciled(declared, shown)
        return declared or (shown.value if shown else self._last_resort())

    def published_from(self, source: str) -> str:
        if source != DECLARED:
            element = element_at(self.page, source)
            return self.calendar.at(element) if element else ""
        found = self._stated
        if found.endswith("+00:00") and self._is_korean:
            return dt.datetime.fromisoformat(found).astimezone(self.calendar.zone).isoformat()
        return found

    def author(self) -> str:
        found, listed = self._author(), self._listed.author
        if not found and self._last_edit:
            return editor_in(self._last_edit)
        if not listed or key_of(listed) in key_of(found):
            return found
        # A head may declare the site's makers as the author of every page.
        is_shown = found == self.author_from(DECLARED) and listed in self._visible_text.texts
        return listed if is_shown or self._shows_by_headline(listed) else found

    def _shows_by_headline(self, text: str) -> bool:
        at = self.headline.span if self.headline else None
        return bool(at and text in self._visible_text.texts[at.stop : at.stop + _CREDITS])

    def _author(self) -> str:
        if place := self._profile.author:
            found = self.author_from(place) or self.author_from(DECLARED)
            # Many pages have none, so a miss is worth a search only if the name is marked up in
            # another way there, as a member's is among guests'.
            around = None if found else element_at(self.page, place.rpartition("/")[0])
            if not (around and around.text(strip=True)):
                return found
        declared, shown = self.author_from(DECLARED), self.byline.value if self.byline else ""
        if self.byline and shown and (not declared or _outranks(self.byline, declared)):
            return shown
        return declared or self._unsigned()

    def _unsigned(self) -> str:
        """The author of a page with no byline: one marked up elsewhere, an agency, or the site."""
        if self._is_korean:
            return ""
        credited = marked_author(self.page) or agency_of(self._visible_text)
        return credited or self._site_as_author()

    def _site_as_author(self) -> str:
        """A blog often bears its writer's name, and a firm may sign its own articles."""
        named = (clean_author(each) for each in self.declared.authors if " | " not in each)
        signed = self.declared.signed
        return next((name for name in named if name and (name == signed or is_person(name))), "")

    def author_from(self, source: str) -> str:
        if source == THE_SITE:
            return self.author_from(DECLARED) or self._site_as_author()
        if source == DECLARED:
            bylines = (text for text in self.declared.authors if " | " not in text)
            return next(filter(None, (clean_author(each, self._names) for each in bylines)), "")
        element = element_at(self.page, source)
        return author_at(element, self._site_names) if element else ""

    def outlet(self, title: str) -> str:
        if self._outlets:
            return self._outlets[0].partition(" | ")[0]
        for author in self.declared.authors:
            if " | " in author:  # Portals credit a reprinted story as "Outlet | Portal".
                return author.partition(" | ")[0]
        if self._profile.outlet:
            return self._profile.outlet
        last = (segments(self.declared.titles[-1]) if self.declared.titles else [])[-1:]
        named = last and key_of(last[0]) in self._site_names and last[0] not in title
        return last[0] if named else ""

    @cached_property
    def headline(self) -> Headline | None:
        return find_headline(self._visible_text, self._titles, self._names, self._listed.title)

    @cached_property
    def dates(self) -> list[Credit]:
        """The shown dates that may be the date of publication, the likeliest first."""
        return shown_dates(self._visible_text, self.headline, self.calendar)

    @cached_property
    def byline(self) -> Credit | None:
        if self.headline is None:
            return None
        return shown_author(self._visible_text, self.headline, self._site_names)

    @cached_property
    def facts(self) -> dict[str, Fact]:
        """The views, likes and category that the page shows."""
        if (places := self._profile.facts) is not None:
            boxes = [box for place in places if (box := element_at(self.page, place))]
            if boxes or not places:
                return facts_in(boxes)
        return shown_facts(self._visible_text, self.headline) if self.headline else {}

    @cached_property
    def _last_edit(self) -> LexborNode | None:
        return last_edit_line(self.page)

    @cached_property
    def _stated(self) -> str:
        return self._first_date(self.declared.dates)

    @cached_property
    def _visible_text(self) -> VisibleText:
        story = story_of(self.page, self._body, self._titles)
        is_part = story is not None and story.tag != "body"
        return (VisibleText(story) if is_part else visible_text(self.page)).with_body(self._body)

    @cached_property
    def _titles(self) -> list[str]:
        return [bare for title in self.declared.titles if (bare := bare_title(title, self._names))]

    def _first_date(self, texts: tuple[str, ...]) -> str:
        return next(filter(None, map(self.calendar.published, texts)), "")

    def _reconciled(self, declared: str, shown: Credit) -> str:
        """The declared date, unless the page shows a better one."""
        if self._stated != declared and shown.value[:16] == self._stated[:16]:
            return shown.value  # The site marks its local time as UTC.
        later = _days_after(declared, shown.value)
        if later == 0:
            return max(declared, shown.value, key=len)
        # Some sites declare the time of the last change as that of publication.
        return shown.value if later > 1 and shown.score >= _NEAR else declared

    def _last_resort(self) -> str:
        address = f"{self.page.url} {self.declared.address}"
        in_address = _DAY_IN_ADDRESS.search(address)
        days = ["-".join(filter(None, in_address.groups()))] if in_address else []
        # Scripts and broken JSON-LD count only where they name one date, and so not other pages'.
        scripted = set(_IN_SCRIPT.findall(self.page.text))
        stated = (*days, *(scripted if len(scripted) == 1 else ()), *self.declared.loose_dates)
        if (found := self._first_date(stated)) or self._is_korean:
            return found
        month = _MONTH_IN_ADDRESS.search(address)
        return lone_date(
            self._visible_text, self.calendar, "-".join(month.groups()) if month else ""
        )


def _outranks(byline: Credit, declared: str) -> bool:
    """Whether a shown byline is better than the declared author, who may be just the account."""
    shown, stated = key_of(byline.value), key_of(declared)
    if HANGUL.search(byline.value):
        return bool(byline.score)
    if stated in shown:
        # After a bare comma there may stand the writer's paper rather than a coauthor.
        line = text_of(byline.element.parent or byline.element)
        is_list = byline.element.tag == "a" or bool(re.search(rf" {AND} ", line))
        return (
            is_list and byline.value.count(", ") > declared.count(", ") and are_people(byline.value)
        )
    return bool(byline.score) and shown not in stated


def _days_after(date: str, other: str) -> int:
    return (dt.date.fromisoformat(date[:10]) - dt.date.fromisoformat(other[:10])).days
