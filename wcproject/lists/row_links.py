"""Pick the links that could be a row's own, and weigh how much each looks like a headline."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from urllib.parse import urlsplit

from selectolax.lexbor import LexborNode

from wcproject.lists import labels, pager
from wcproject.lists.addresses import ListAddress, has_id, without_ids
from wcproject.pages.dom import lineage
from wcproject.pages.links import Anchor, Link, label_of
from wcproject.pages.urls import place_of, site_of

_ABOUT_A_RESULT = re.compile(
    r"/(tags?|authors?|reporters?|journalists?|writers?|categor(y|ies)|profiles?|users?|members?"
    r"|memberlist|login|share|sharer|comments?|sections?|cate|menu|list)"
    r"(\.\w+)?(/[^/]*/?)?(\?|$)"
    r"|[?&](tag|author|cat)=[^&]*$"
    # A newspaper's topic is a section, and a forum's is a post.
    r"|^(?!.*forum).*/topics?(\.\w+)?(/[^/\d]*/?)?(\?|$)",
    re.IGNORECASE,
)
_SIDE_CLASS = re.compile(
    r"author|writer|byline|reporter|(?<![a-z])(tags?|cat|cate|category|press|source|nick"
    r"|(?<!topic.)(?<!thread.)(?<!post.)(?<!forum.)name)(?![a-z])|comment|reply|share|download",
    re.IGNORECASE,
)
_LAST_POST = re.compile(r"last[-_]?(post|reply|subject)(?!s)", re.IGNORECASE)
_SIDE_LABEL = re.compile(
    r"\S{1,6}(일보|신문| ?기자)|#\S+|공유(하기)?|댓글.{0,6}|share|comments?.{0,6}", re.I
)
_BY = re.compile(r"(\bby|작성자|글쓴이)[\s:]*$", re.IGNORECASE)
_FILE = re.compile(
    r"\.(hwpx?|pdf|docx?|xlsx?|pptx?|zip)(?![\w.])|down_?load|file_?down|다운로드", re.IGNORECASE
)
_TITLE_CLASS = re.compile(r"tit|headline|heading|subj|sbj|bookmark", re.IGNORECASE)
_ORDER = re.compile(
    r"(최신|최근|오래된|과거|인기|조회|추천|댓글|날짜|등록일?|정확도|관련도|제목|이름)수? ?순"
    r"|newest|oldest|relevance",
    re.IGNORECASE,
)
_PICTURE = re.compile(r"\.(jpe?g|png|gif|webp|svg|ico|css|js)$", re.IGNORECASE)
_HEADINGS = frozenset(("h1", "h2", "h3", "h4", "h5", "h6", "dt"))
_NOT_LINKS = ("frame", "iframe", "area")
_FULL_LABEL = 24
_TAB_LABEL = 12
_DETAIL_WEIGHT = 0.3
_CELL_HEIGHT = 3


@dataclass(frozen=True, slots=True)
class Target:
    """Where a link leads. A result's thumbnail, headline and snippet share one."""

    key: str
    shape: str
    has_id: bool
    is_away: bool
    """Whether it is on another site."""
    is_aside: bool
    """Whether it is the page of a tag, an author or a section."""

    @classmethod
    def of(cls, link: Link, address: ListAddress) -> "Target":
        identity = address.identity(link)
        return cls(
            identity.key,
            without_ids(identity),
            bool(identity.body) or has_id(identity.url),
            site_of(identity.url) != site_of(address.link.url),
            bool(_ABOUT_A_RESULT.search(identity.url)),
        )


@dataclass(frozen=True, slots=True, eq=False)
class RowLink:
    link: Link | None
    """None while only a script knows it."""
    node: LexborNode
    label: str
    target: Target
    weight: float
    """How much the link looks like a headline."""
    is_detail: bool = False
    """Whether it is a row's date or its last reply, and so begins no row of its own."""

    @classmethod
    def of(cls, node: LexborNode, link: Link | None, target: Target) -> "RowLink":
        label, parent = label_of(node), node.parent or node
        own, outer = (f"{n.attrs.sget('class')} {n.attrs.sget('rel')}" for n in (node, parent))
        weight = min(len(label), _FULL_LABEL) / _FULL_LABEL + 0.8 * target.has_id
        is_heading = not _HEADINGS.isdisjoint((parent.tag, (parent.parent or parent).tag))
        is_date = labels.is_date(label) and not _TITLE_CLASS.search(outer)
        if not is_heading and (is_date or _is_last_reply(node)):
            return cls(link, node, label, target, min(weight, _DETAIL_WEIGHT), is_detail=True)
        if label and (
            is_heading
            or _TITLE_CLASS.search(own + outer)
            or node.css_first("h1,h2,h3,h4,h5,h6,[class*=tit],[class*=headline]")
        ):
            weight += 0.7
        is_byline = node.prev is not None and _BY.search((node.prev.text_content or "")[-20:])
        if target.is_aside or is_byline or _SIDE_CLASS.search(own) or _SIDE_LABEL.fullmatch(label):
            weight -= 1.0
        elif _SIDE_CLASS.search(outer) and parent.tag not in ("li", "article"):
            weight -= 0.6
        elif _FILE.search(label[-20:]) and not _TITLE_CLASS.search(own + outer):
            weight -= 0.9
        return cls(link, node, label, target, weight)

    @property
    def key(self) -> str:
        return self.target.key

    @property
    def shape(self) -> str:
        return self.target.shape


def row_links(anchors: Iterable[Anchor], address: ListAddress) -> list[RowLink]:
    """Return the links that are not the pager's, a tab, a picture or another search."""
    found = []
    targets: dict[str, Target | None] = {}
    for anchor in anchors:
        link, label = anchor.link, anchor.label
        if (key := link.key) not in targets:
            targets[key] = Target.of(link, address) if _may_be_result(link, address) else None
        target = targets[key]
        if not target or anchor.node.tag in _NOT_LINKS or _is_control(link, label, address):
            continue
        if not _sorts(anchor.node, label):
            found.append(RowLink.of(anchor.node, link, target))
    return found


def scripted_row_links(nodes: Iterable[LexborNode]) -> Iterator[RowLink]:
    """Yield the same for elements without an address, whose markup stands in for one."""
    for node in nodes:
        if not (pager.says_page(label := label_of(node)) or _sorts(node, label)):
            code = " ".join(f"{n}={v}" for n, v in node.attributes.items() if n != "class")
            shape = re.sub(r"\d+", "0", code)
            target = Target(f"{code} {label}", shape, shape != code, is_away=False, is_aside=False)
            yield RowLink.of(node, None, target)


def _may_be_result(link: Link, address: ListAddress) -> bool:
    parts = urlsplit(link.url)
    is_home = parts.path in ("", "/") and not (parts.query or link.body)
    return not (is_home or _PICTURE.search(parts.path) or address.is_search(link))


def _is_last_reply(node: LexborNode) -> bool:
    cell = (each for each in islice(lineage(node), _CELL_HEIGHT) if each.tag != "article")
    names = " ".join(each.attrs.sget("class") for each in cell)
    return "=lastpost" in node.attrs.sget("href") or _LAST_POST.search(names) is not None


def _sorts(node: LexborNode, label: str) -> bool:
    """Whether the element heads a column, or names an order."""
    if len(label) >= _TAB_LABEL:
        return False
    cell = next((each for each in islice(lineage(node), 4) if each.tag in ("th", "td")), None)
    if cell is not None and cell.tag == "th" and cell.parent and not cell.parent.css_first("td"):
        return True
    return _ORDER.fullmatch(label) is not None


def _is_control(link: Link, label: str, address: ListAddress) -> bool:
    """Whether the link is a part of the pager, a tab or a filter."""
    words = re.sub(r"[\W_]+", "", label)
    if pager.says_more_rows(label):  # It may be the only link to a result.
        is_under_the_list = place_of(link.url).startswith(address.place)
        return is_under_the_list or not has_id(address.identity(link).url)
    if pager.says_page(label) or pager.says_other_post(label) or (label and not words):
        return True
    if len(words) >= _TAB_LABEL and "://" not in label:
        return False
    return address.is_variant(link) or address.is_reordered(link)
