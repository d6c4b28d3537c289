"""Read a request's fields, and tell those that name a post from tokens, paging and sorting."""

import json
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from urllib.parse import quote_plus, unquote_plus, urlsplit

from wcproject.pages.links import Link
from wcproject.pages.urls import lasting_fields, place_of, request_key

TOKEN = re.compile(
    r"(?!.*(page|next|cursor|continu)).*([cx]srf|token|nonce|signature|form_?key).*", re.IGNORECASE
)
"""The name of a field, header or meta tag that must match the session."""
_PAGE_NUMBER = re.compile(
    r"_?((cur|curr|current|now|this|go|list|[cnpvs])_?)?(page|pg)_?(no|num|number|index|idx)?",
    re.IGNORECASE,
)
_PAGING = re.compile(
    rf"{_PAGE_NUMBER.pattern}"
    r"|(page|list|record)_?(unit|size|count|rows|cnt)\w*|\w*per_?page|rows?|r(ow)?_?num|offset|cp"
    r"|first_?index|last_?index|start_?(page|row|num|no)",
    re.IGNORECASE,
)
_SEARCH = re.compile(
    r"(search|srch|sch)_?(cnd|condition|wrd|word|keyword|key|type|text|txt|field|value|term|string"
    r"|gubun|option)|key_?(word|field)|sfl|stx|sst|sod|sop|spt|sort\w*|order(_?by)?",
    re.IGNORECASE,
)
_COUNTER = re.compile(r"(?<=[?&])(?:p|paged|pageid|start|skip)=\d+(?![^&#])")
"""Fields that page a list on some sites, and name a post on others."""
_NUMBERED_PATH = re.compile(r"/\d+(\.\w+|/)?\?")
_PART = re.compile(r'name="([^"]*)"\r\n\r\n(.*?)\r\n--', re.DOTALL)
_DIGIT = re.compile(r"\d")


def fields_of(link: Link) -> list[tuple[str, str]]:
    """The fields of the query and the body. Bytes beyond ASCII are read as Latin-1."""
    query, body = urlsplit(link.url).query, link.body.decode("latin-1")
    inner: list[tuple[str, str]] = []
    if body.startswith("--"):
        inner = _PART.findall(body)
    elif body.startswith(("{", "[")):
        inner = _json_fields(body)
    elif body:
        query = f"{query}&{body}"
    return [*map(_field, filter(None, query.split("&"))), *inner]


def _field(part: str) -> tuple[str, str]:
    name, _, value = part.partition("=")
    if "%" in part or "+" in part:
        return unquote_plus(name, "latin-1"), unquote_plus(value, "latin-1")
    return name, value


def _json_fields(body: str) -> list[tuple[str, str]]:
    try:
        data = json.loads(body)
    except (ValueError, RecursionError):
        data = None
    if not isinstance(data, dict):
        return [("", body)]
    return [(name, str(value)) for name, value in data.items()]


def text_from(raw: bytes) -> str:
    """The bytes of an address or a header, which may be UTF-8 or CP949 whatever is declared."""
    try:
        return unicodedata.normalize("NFC", raw.decode())
    except UnicodeDecodeError:
        return raw.decode("cp949", "replace")


def is_context(name: str, value: str) -> bool:
    """Whether a field tells which page or order of a list the visitor came from."""
    return bool(_SEARCH.fullmatch(name) or (value.isdigit() and _PAGING.fullmatch(name)))


def is_page_number(name: str) -> bool:
    """Whether a field of this name holds the number of a list's page."""
    return bool(_PAGE_NUMBER.fullmatch(name))


def naming_fields(link: Link, context: bool = False) -> list[tuple[str, str]]:
    """The fields that say what is asked for. With `context`, the page of the list does too."""
    return [
        (name, value)
        for name, value in fields_of(link)
        if value and _outlasts_session(name) and (context or not is_context(name, value))
    ]


@lru_cache(maxsize=1024)
def _outlasts_session(name: str) -> bool:
    return not TOKEN.fullmatch(name) and bool(lasting_fields(f"{_escaped(name)}="))


def _escaped(text: str) -> str:
    return quote_plus(text, encoding="latin-1", errors="backslashreplace")


def address_of(link: Link, context: bool = False) -> str:
    """The request as a plain address with only its naming fields."""
    query = "&".join(f"{_escaped(n)}={_escaped(v)}" for n, v in naming_fields(link, context))
    return f"{link.url.partition('?')[0]}?{query}"


def key_of(link: Link, context: bool = False) -> str:
    return request_key(address_of(link, context))


def shape_of(link: Link) -> str:
    """Equal for requests that differ only in their numbers, as the posts of a board do."""
    steps = place_of(link.url).decode("latin-1").split("/")
    path = [steps[0], *("#" if _DIGIT.search(step) else step for step in steps[1:])]
    pairs = (f"{n}={'#' if _DIGIT.search(v) else v}" for n, v in naming_fields(link))
    return f"{'/'.join(path)}?{'&'.join(sorted(pairs))}"


def _without_counters(links: Sequence[Link], own: Link) -> Iterator[Link]:
    """Yield each link without a field such as `p=2`, where that only tells the list's page."""
    sharing = defaultdict(set)
    for link in links:
        for field in _COUNTER.findall(link.url):
            sharing[field, shape_of(link)].add(link.key)
    for link in links:
        url = link.url
        for field in _COUNTER.findall(url):
            is_echo = field in _COUNTER.findall(own.url) and not field.startswith("p=")
            is_shared = len(sharing[field, shape_of(link)]) > 1
            if is_echo or is_shared or field.endswith("=0") or _NUMBERED_PATH.search(url):
                url = re.sub(rf"(?<=[?&]){field}(?!\d)", "", url)
        yield replace(link, url=url)


def post_keys(labelled: Sequence[tuple[Link, str]], own: Link) -> dict[str, str]:
    """By a link's key, the key without its list context, wherever that still names one post.

    A pinned post is then one request, although each page of the list adds its own number to it.
    `own` is the request of the page that the links are on.
    """
    groups: defaultdict[str, dict[str, str]] = defaultdict(dict)
    bare_links = _without_counters([link for link, _ in labelled], own)
    for (link, label), bare in zip(labelled, bare_links, strict=True):
        if link.body or "?" in link.url:
            values = [urlsplit(link.url).path, *(value for _, value in naming_fields(bare))]
            if any(map(_DIGIT.search, values)):
                groups[key_of(bare)].setdefault(link.key, label)
    groups.pop(key_of(own), None)
    return {
        full: short
        for short, members in groups.items()
        if len(set(members.values())) == 1
        for full in members
    }
