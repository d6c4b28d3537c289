"""Compare a link's address with that of the list that shows it."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from string import punctuation
from urllib.parse import quote, unquote, unquote_plus, urlsplit

from wcproject.pages.fields import fields_of, naming_fields
from wcproject.pages.links import Link
from wcproject.pages.urls import place_of, site_of

_SEARCH_PLACE = re.compile(r"search|find|검색", re.IGNORECASE)
_NAMES_A_PAGE = frozenset(("id", "slug", "title", "pagename"))
_TRACKING = re.compile(
    r"ref|referr?er|from|src|source|via|rank|pos|position|r?click\w*|highlight|hl|trk|track\w*"
    r"|(cur(rent)?|now)?_?page_?(no|num|index)?|s?pg|sid_?search|search_?(id|word|keyword)",
    re.IGNORECASE,
)
_COUNTER = re.compile(
    r"[?&;](page(?:d|_?(?:no|num|index))?|start|offset|skip|p)=(\d{1,9})(?![^&#])"
    r"|/(page)/(\d{1,9})/?(?![^?#])",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class ListAddress:
    """The request that brought a list page."""

    link: Link
    keyword: str = ""
    varying: frozenset[str] = frozenset()
    """The fields that change from one request of the channel to the next."""
    encoding: str = "utf-8"

    @cached_property
    def place(self) -> bytes:
        return place_of(self.link.url)

    @cached_property
    def fields(self) -> dict[str, str]:
        return dict(fields_of(self.link))

    @cached_property
    def spellings(self) -> set[str]:
        """The keyword as `fields_of` would give it."""
        codecs = ("utf-8", self.encoding) if self.keyword else ()
        return {self.keyword.encode(codec, "replace").decode("latin-1") for codec in codecs}

    @cached_property
    def keyword_fields(self) -> set[str]:
        return {name for name, value in self.fields.items() if value in self.spellings}

    @cached_property
    def _keyword_folder(self) -> bytes:
        """Where the keyword is part of the path, all that comes before it."""
        for spelling in self.spellings:
            folder, found, _ = self.place.partition(b"/" + spelling.encode("latin-1"))
            if found and b"/" in folder:
                return folder + b"/"
        return b""

    def is_search(self, link: Link) -> bool:
        """Whether `link` asks this search again: for another page, order, period or keyword."""
        place = place_of(link.url)
        if self._keyword_folder and place.startswith(self._keyword_folder):
            return True
        if place != self.place:
            return False
        fields = dict(fields_of(link))
        if any(fields.get(name, "") not in ("", self.fields[name]) for name in self.keyword_fields):
            return True
        # A board shows its list and its posts at one address; a post has a field of its own.
        changed = {
            name for name, value in fields.items() if value and self.fields.get(name) != value
        }
        return not link.identity and changed <= self.varying

    def is_reordered(self, link: Link) -> bool:
        """Whether `link` asks for this list, and adds nothing but an order, a page or a size."""
        if link.identity or place_of(link.url) != self.place:
            return False
        return all(self.fields.get(name) == value for name, value in naming_fields(link))

    def advance(self, link: Link) -> int:
        """By how much `link` raises this list's page or offset. 0 if it asks for anything else."""
        if not (asked := _COUNTER.search(link.url)):
            return 0
        own = _COUNTER.search(self.link.url)
        step = int(asked[2] or asked[4]) - (int(own[2] or own[4]) if own else 0)
        if step <= 0 or (asked[1] == "p" and step > (1 if own else 2)):  # `p` may name a post.
            return 0
        return step if _without_counter(link) == _without_counter(self.link) else 0

    def keeps_keyword(self, link: Link) -> bool:
        """Whether `link` leaves the keyword as it is."""
        fields = dict(fields_of(link))
        return all(fields.get(name) in (None, *self.spellings) for name in self.keyword_fields)

    def is_variant(self, link: Link) -> bool:
        """Whether `link` carries the keyword on and adds no id: a tab, a filter, a permalink."""
        fields = dict(fields_of(link)) if link.body or "?" in link.url else {}
        if self.spellings.isdisjoint(fields.values()) or link.identity:
            return False
        if self.keyword_fields.isdisjoint(fields) and not _NAMES_A_PAGE.isdisjoint(fields):
            return False  # A result that is to be shown with the keyword highlighted.
        own = [
            v for name, v in fields.items() if name not in self.fields and v not in self.spellings
        ]
        place = place_of(link.url)
        is_near = place.startswith(self.place) or _SEARCH_PLACE.search(
            place.decode(errors="replace")
        )
        return bool(is_near) and not any(map(str.isdigit, "".join(own)))

    def identity(self, link: Link) -> Link:
        """`link` without the fields that only echo this search or track the click."""
        if link.body or "?" not in link.url:
            return link
        path, _, query = link.url.partition("?")
        kept, counters = list[str](), list[str]()
        for field in query.split("&"):
            name, _, value = field.partition("=")
            value = unquote_plus(value, "latin-1")
            echoed = name in self.varying and self.fields.get(name) == value
            if not value or (value in self.spellings and (echoed or kept or has_id(path))):
                continue
            if not (echoed or _TRACKING.fullmatch(name)):
                kept.append(field)
            elif value.isdecimal():
                counters.append(field)
        # In `view?p=2`, the number is the post's although the search has a field of that name.
        if not has_id(f"{path}?{'&'.join(kept)}"):
            kept += counters
        return replace(link, url=f"{path}?{'&'.join(kept)}") if kept or has_id(path) else link


def _without_counter(link: Link) -> tuple[bytes, set[tuple[str, str]]]:
    url = _COUNTER.sub(lambda match: match[0][0], quote(link.url, safe=punctuation), count=1)
    return place_of(url).rstrip(b"/"), set(naming_fields(Link(url)))


def names_a_page(link: Link) -> bool:
    """Whether the address counts pages or rows in so many words."""
    return _COUNTER.search(link.url) is not None


def has_id(url: str) -> bool:
    """Whether an address seems to name one article, by a number or a slug."""
    rest = url.split("/", 3)[3:]
    return bool(rest and re.search(r"\d|\w[-_]\w+[-_]\w", unquote(rest[0])))


def without_ids(link: Link) -> str:
    """The address with its ids taken out, which the results of one list tend to share."""
    *folders, leaf = unquote(urlsplit(link.url).path).rstrip("/").split("/")
    names = sorted(name for name, _ in fields_of(link))
    if not names and (folders[1:] or has_id(link.url)):
        leaf = "*"
    return site_of(link.url) + re.sub(r"\d+", "0", "/".join((*folders, leaf, *names)))
