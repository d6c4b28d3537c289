"""Recognise the parts of a page that are not its content: menus, footers, side boxes, comments."""

import re
from enum import StrEnum
from functools import lru_cache
from itertools import takewhile

from selectolax.lexbor import LexborNode

from wcproject.pages.dom import lineage


class Landmark(StrEnum):
    NAVIGATION = "navigation"
    HEADER = "header"
    FOOTER = "footer"
    SIDE_BOX = "side box"
    COMMENTS = "comments"


TAGS = frozenset(("nav", "header", "footer", "aside", "dialog"))
ADVERT_NAME = re.compile(r"banner|advert|sponsor|promo(?!ted)|(?<![a-z\d])ads?\d{0,3}(?![a-z\d])")
_MARKUP = {
    **dict.fromkeys(("nav", "navigation", "menu"), Landmark.NAVIGATION),
    **dict.fromkeys(("header", "banner"), Landmark.HEADER),
    **dict.fromkeys(("footer", "contentinfo"), Landmark.FOOTER),
    **dict.fromkeys(("aside", "complementary", "dialog"), Landmark.SIDE_BOX),
}
"""By tag or ARIA role."""
_WHOLE_NAMES = {
    Landmark.NAVIGATION: "[gslt]nb|nav(bar|igation)?|breadcrumbs?"
    "|(top|left|side|sub|main|all|quick)?[_-]?menu",
    Landmark.FOOTER: "footer|ft",
    Landmark.SIDE_BOX: "side-?bar|banner",
    Landmark.HEADER: "header|hd",
}
_PARTS_OF_NAMES = {
    Landmark.COMMENTS: "comment(?!ary)|reply|cmt",
    Landmark.NAVIGATION: "breadcrumb|paginat|paging|pager|prev(?!iew)|(?<!__)next"
    "|(?<![a-z])(nav|menu|[slgr]nb)",
    Landmark.FOOTER: "footer|(?<![a-z])foot(?![a-z])",
    Landmark.SIDE_BOX: f"{ADVERT_NAME.pattern}|sidebar|popular|ranking|most[-_]?(read|view)|trend"
    "|recommend|relat(?!ive)|recent|latest|suggest|editors?[-_]?pick|popup|modal"
    r"|(?<![a-z])(a?side|best|hot|most|rank|top\d+|pop|reco|today)(?![a-z])",
    Landmark.HEADER: "(?<![a-z])header(?![a-z])",
}
_STATE_NAME = re.compile(
    r"(?<!\S)(has|no|is|tag|category|type|sort|order|layout)[-_]\S+|\S*(?<![a-z])with[-_]\S+"
    r"|\S*(content[-_]sidebar|side[-_]content)\S*"
)


def landmark_of(element: LexborNode) -> Landmark | None:
    """Return the kind that this very element declares by its tag, its role or a whole name."""
    if element.tag == "body":
        return None
    attrs = element.attrs
    kind = _MARKUP.get(element.tag or "") or _MARKUP.get(attrs.sget("role"))
    if kind is Landmark.HEADER and any(e.tag in ("article", "li", "tr") for e in lineage(element)):
        return None  # It heads a post, not the site.
    return kind or _by_whole_name(f"{attrs.sget('class')} {attrs.sget('id')}")


def likely_landmark(element: LexborNode) -> Landmark | None:
    """Return the kind that the element declares, or that a part of its name suggests.

    A name such as `recent-posts` may also be the content's, so weigh this against other evidence.
    """
    return landmark_of(element) or _by_part_of_name(descriptive_names(element))


def is_aside(element: LexborNode) -> bool:
    """Return whether the element is likely a landmark other than a header, where titles stand."""
    return likely_landmark(element) not in (None, Landmark.HEADER)


def in_landmark(node: LexborNode, known: dict[int, bool]) -> bool:
    """Return whether `node` is in a declared landmark. `known` caches the answers for one page."""
    path = list(takewhile(lambda step: step.mem_id not in known, lineage(node)))
    outer = path[-1].parent if path else node
    inside = outer is not None and known.get(outer.mem_id, False)
    for step in reversed(path):
        inside = known[step.mem_id] = inside or landmark_of(step) is not None
    return inside


def descriptive_names(element: LexborNode) -> str:
    """Return the element's class, id and itemprop in lower case, without states (`has-sidebar`)."""
    attrs = element.attrs
    return _without_states(f"{attrs.sget('class')} {attrs.sget('id')} {attrs.sget('itemprop')}")


@lru_cache(maxsize=4096)
def _without_states(names: str) -> str:
    return _STATE_NAME.sub("", re.sub(r"(?<=[a-z])(?=[A-Z])", "-", names).lower())


@lru_cache(maxsize=4096)
def _by_whole_name(names: str) -> Landmark | None:
    for kind, words in _WHOLE_NAMES.items():
        if re.search(rf"(^|\s)({words})([_-]?(wrap|area|box|bar))?(\s|$)", names, re.IGNORECASE):
            return kind
    return None


@lru_cache(maxsize=4096)
def _by_part_of_name(names: str) -> Landmark | None:
    return next((kind for kind, words in _PARTS_OF_NAMES.items() if re.search(words, names)), None)
