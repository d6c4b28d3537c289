"""Read the metadata that a page declares: its title element, meta tags and JSON-LD."""

import html
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any
from weakref import WeakKeyDictionary

from wcproject.pages.metadata.names import is_person
from wcproject.pages.numbers import parse_count
from wcproject.pages.page import Page

_TITLE_TAGS = ("og:title", "twitter:title", "title", "dc.title", "citation_title", "articletitle")
_AUTHOR_TAGS = (
    *("dable:author", "citation_author", "author", "article:author", "og:article:author"),
    *("og.article.author", "parsely-author", "sailthru.author", "byl", "dc.creator"),
    *("dcterms.creator", "dc:creator", "cxenseparse:author", "dc.author", "autor"),
)
_REPEATED_TAGS = frozenset(("author", "citation_author", "dc.creator", "dcterms.creator"))
_CARD_LABEL = re.compile(
    r"Written by|Verfasst von|Geschrieben von|Écrit par|Escrito por|Scritto da"
)
_DESCRIPTION_TAGS = ("description", "og:description", "twitter:description")
_OUTLET_TAGS = ("og:site_name", "dc.publisher", "sitename")
_PUBLISHED_TAG = re.compile(
    r"(?:.{0,20}[.:_-])?(?:(?:date|first|original|article)[_-]?)?"
    r"(?:pub(?:lish(?:ed)?|lication)?[_-]?(?:date|time|at)|published|issued|regdate)"
)
_LOOSE_DATE_TAGS = (
    *("date", "dc.date", "dcterms.date", "dcterms.created", "dc.date.created", "citation_date"),
    *("sailthru.date", "datecreated", "dc:date", "dc:created", "dc.created", "created", "ms.date"),
    *("creation_date", "creation-date", "date.created", "citation_online_date", "article.created"),
)
_ARTICLE_TYPE = re.compile(r"Article|Posting|Report|Review$|^Question|^Recipe")
_PAGE_TYPE = re.compile(r"Page|Blog|CreativeWork")
_MAX_ENTITIES = 200
_MAX_VALUE = 500

Entity = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Declared:
    """The declared values of each field, the most trusted first."""

    titles: tuple[str, ...] = ()
    news_title: str = ""
    """The title to share the page under, if it declares itself a news story."""
    descriptions: tuple[str, ...] = ()
    authors: tuple[str, ...] = ()
    outlets: tuple[str, ...] = ()
    dates: tuple[str, ...] = ()
    """Said to be dates of publication."""
    loose_dates: tuple[str, ...] = ()
    """Just "the date", which some sites fill with the time of the visit or of the last change."""
    language: str = ""
    signed: str = ""
    """The author that JSON-LD gives the article."""
    address: str = ""
    """`og:url`, which a saved file has too."""
    views: int | None = None
    likes: int | None = None
    category: str = ""
    kinds: str = ""
    """The types that JSON-LD and `og:type` give to the page and the things on it."""


_CACHE: WeakKeyDictionary[Page, dict[bool, Declared]] = WeakKeyDictionary()
"""The body model and the metadata reader both ask for the same page."""


def read_declared(page: Page, *, head_only: bool = False) -> Declared:
    """Return what `page` declares. `head_only` spares a walk over the whole tree."""
    known = _CACHE.setdefault(page, {})
    if head_only not in known:
        known[head_only] = _read(page, head_only=head_only)
    return known[head_only]


def _read(page: Page, *, head_only: bool) -> Declared:
    root, head = page.tree.root, page.tree.head
    if root is None or head is None:
        return Declared()
    tags: dict[str, str] = {}
    entities: list[Entity] = []
    repeated: dict[str, list[str]] = {}
    title = ""
    everywhere = (node for tag in ("meta", "title", "script") for node in page.tree.tags(tag))
    for node in head.iter() if head_only else everywhere:
        tag = node.tag
        if tag == "meta":
            fields = node.attributes
            name = fields.get("property") or fields.get("name")
            if not name and node.parent and node.parent.tag == "head":  # Elsewhere, a comment's.
                name = fields.get("itemprop")
            if name and (content := fields.get("content")):
                name = name.lower()
                tags.setdefault(name, content)
                if name in _REPEATED_TAGS:
                    repeated.setdefault(name, []).append(content)
        elif tag == "script" and "ld+json" in node.attrs.sget("type"):
            entities += _entities(node.text())
        elif tag == "title" and not title and node.parent and node.parent.tag != "svg":
            title = node.text()
    for name, people in repeated.items():
        tags[name] = _joined(people, is_inverted=name != "author")
    entities = entities[:_MAX_ENTITIES]
    articles = _of_type(entities, _ARTICLE_TYPE)
    if len({str(article.get("headline")) for article in articles}) > 2:
        articles = []  # A list of articles.
    article = articles[0] if articles else {}
    works = articles + _of_type(entities, _PAGE_TYPE)
    is_news = "News" in f"{article.get('@type')} {root.attrs.sget('itemtype')}"
    signed = _names(article.get("author"), entities)
    # Yoast's cards name the author under a label.
    carded = tags.get("twitter:data1") if _CARD_LABEL.match(tags.get("twitter:label1", "")) else ""
    return Declared(
        titles=_texts(article.get("headline"), *map(tags.get, _TITLE_TAGS), title),
        news_title="".join(_texts(tags.get("og:title"))) if is_news else "",
        descriptions=_texts(*map(tags.get, _DESCRIPTION_TAGS)),
        authors=_texts(signed, *map(tags.get, _AUTHOR_TAGS), carded),
        outlets=_texts(*map(tags.get, _OUTLET_TAGS), _names(article.get("publisher"), entities)),
        dates=_texts(
            *(work.get("datePublished") for work in works),
            *(tags[name] for name in tags if _is_published_tag(name)),
        ),
        loose_dates=_texts(article.get("dateCreated"), *map(tags.get, _LOOSE_DATE_TAGS)),
        language=_language(root.attrs.sget("lang") or root.attrs.sget("xml:lang"), tags),
        signed=signed,
        address=tags.get("og:url", ""),
        views=_interactions(article, ("ViewAction", "WatchAction", "ReadAction")),
        likes=_interactions(article, ("LikeAction",)),
        category=_names(article.get("articleSection") or tags.get("article:section"), []),
        kinds=" ".join([*(str(each.get("@type")) for each in entities), tags.get("og:type", "")]),
    )


@lru_cache(maxsize=1024)
def _is_published_tag(name: str) -> bool:
    return _PUBLISHED_TAG.fullmatch(name) is not None


def _language(stated: str, tags: dict[str, str]) -> str:
    other = tags.get("og:locale") or tags.get("language") or tags.get("dc.language") or ""
    return (stated or other.replace("_", "-")).lower()


def _joined(people: list[str], *, is_inverted: bool) -> str:
    """The names of a tag that is given once for each author. Catalogues write "Muster, Erika"."""
    if not is_inverted:
        return ", ".join(_texts(*people)) if all(map(is_person, people)) else people[0]
    parts = (name.split(", ") for name in _texts(*people))
    return ", ".join(
        " ".join(each[::-1]) if len(each) == 2 and " " not in each[0] else ", ".join(each)
        for each in parts
    )


def _interactions(article: Entity, actions: tuple[str, ...]) -> int | None:
    """The count that schema.org's `interactionStatistic` gives for one of `actions`."""
    for counter in _listed(article.get("interactionStatistic")):
        kind = counter.get("interactionType")
        if str(kind.get("@type") if isinstance(kind, dict) else kind).endswith(actions):
            return parse_count(str(counter.get("userInteractionCount")))
    return None


def _texts(*values: object) -> tuple[str, ...]:
    """The distinct texts among `values`. Many sites escape these twice."""
    texts = [
        " ".join(html.unescape(value[:_MAX_VALUE]).split())
        for value in values
        if value and isinstance(value, str)
    ]
    return tuple(filter(None, dict.fromkeys(texts)))


def _entities(source: str) -> Iterator[Entity]:
    """The top-level things of one JSON-LD block, which leaves out comments and related items."""
    start = re.search(r"\{|\[\s*\{", source)
    if start is None:
        return
    try:
        data, _ = json.JSONDecoder(strict=False).raw_decode(source, start.start())
    except (ValueError, RecursionError):
        return
    for entity in _listed(data):
        yield entity
        yield from _listed(entity.get("@graph"))
        if "Page" in str(entity.get("@type")):
            yield from _listed(entity.get("mainEntity"))[:1]


def _listed(value: object) -> list[Entity]:
    values = value if isinstance(value, list) else [value]
    return [each for each in values if isinstance(each, dict)]


def _of_type(entities: list[Entity], pattern: re.Pattern[str]) -> list[Entity]:
    return [entity for entity in entities if pattern.search(str(entity.get("@type")))]


def _names(value: object, entities: list[Entity]) -> str:
    """The names of the people or bodies in `value`, which may only refer to them by `@id`."""
    names = []
    for party in value[:_MAX_ENTITIES] if isinstance(value, list) else [value]:
        if isinstance(party, dict):
            known = (each for each in entities if each.get("@id", "") == party.get("@id"))
            party = party.get("name") or next(known, {}).get("name")
        names.append(party)
    return ", ".join(_texts(*names))
