"""Recognise the parts of a page that are not its content: menus, footers, side boxes, comments."""

import re
from enum import StrEnum
from functools import lru_cache
from itertools import takewhile

from selectolax.lexbor import LexborNode

from wcproject.pages.dom import branch, lineage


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
    kind: re.compile(words)
    for kind, words in {
        Landmark.COMMENTS: "comment(?!ary)|reply|cmt",
        Landmark.NAVIGATION: "breadcrumb|paginat|paging|pager|prev(?!iew)|(?<!__)next"
        "|(?<![a-z])(nav|menu|[slgr]nb)",
        Landmark.FOOTER: "footer|(?<![a-z])foot(?![a-z])",
        Landmark.SIDE_BOX: f"{ADVERT_NAME.pattern}|sidebar|popular|ranking|most[-_]?(read|view)"
        "|trend|recommend|relat(?!ive)|recent|latest|suggest|editors?[-_]?pick|popup|modal"
        r"|(?<![a-z])(a?side|best|hot|most|rank|top\d+|pop|reco|today)(?![a-z])",
        Landmark.HEADER: "(?<![a-z])header(?![a-z])",
    }.items()
}
_ANY_WHOLE_NAME = re.compile(
    "(?:{})(?:[_-]?(?:wrap|area|box|bar))?".format(
        "|".join(f"(?P<{kind.name}>{words})" for kind, words in _WHOLE_NAMES.items())
    ),
    re.IGNORECASE,
)
_FILE_OR_ADDRESS = re.compile(r"\.[a-z]\w{2,3}\b|@")
_POST_NAME = re.compile(r"(?<!\S)(?:h-?entry|post|entry)(?!\S)")
_LINKED_TITLE = 25
_INNER_CAPITAL = re.compile(r"[A-Z](?<=[a-z].)")
_STATE_NAME = re.compile(
    r"(?<!\S)(has|no|is|tag|category|type|sort|order|layout)[-_]\S+|\S*(?<![a-z])with[-_]\S+"
    r"|\S*(content[-_]sidebar|side[-_]content)\S*"
)


def landmark_of(element: LexborNode) -> Landmark | None:
    """Return the kind that this very element declares by its tag, its role or a whole name."""
    if (tag := element.tag) == "body":
        return None
    get = element.attributes.get
    kind = _MARKUP.get(tag or "") or _MARKUP.get(get("role") or "")
    if kind is Landmark.HEADER and any(e.tag in ("article", "li", "tr") for e in lineage(element)):
        return None  # It heads a post, not the site.
    return kind or _by_whole_name(get("class"), get("id"))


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


def boxes_apart(element: LexborNode, headline: LexborNode | None) -> list[LexborNode]:
    """The elements around `element` that do not hold the headline, less the post's own footer."""
    own = branch(element, headline)
    if headline is not None and own and in_same_post(own[-1]):
        return [node for node in own if likely_landmark(node) is not Landmark.FOOTER]
    return own


def in_same_post(element: LexborNode) -> bool:
    """Whether `element` lies in a post, so that a footer there is the post's, not the site's."""
    return any(
        node.tag in ("article", "main") or _POST_NAME.search(node.attrs.sget("class"))
        for node in lineage(element.parent)
    )


def in_teaser(own: list[LexborNode]) -> bool:
    """Whether these elements are an entry in a list of other pages: a linked title and its date."""
    for node in own[:3]:
        if node.tag in ("li", "tr", "a", "article", "dl"):
            for link in node.css("a[href]:not([rel~=author], [rel~=tag])")[:4]:
                label = link.text(strip=True)[:200]
                letters = sum(1 if sign.isascii() else 3 for sign in label if sign.isalpha())
                if letters > _LINKED_TITLE and not _FILE_OR_ADDRESS.search(label):
                    return True
    return False


def descriptive_names(element: LexborNode) -> str:
    """Return the element's class, id and itemprop in lower case, without states (`has-sidebar`)."""
    get = element.attributes.get
    return _without_states(get("class"), get("id"), get("itemprop"))


@lru_cache(maxsize=4096)
def _without_states(*values: str | None) -> str:
    names = " ".join([value or "" for value in values])
    return _STATE_NAME.sub("", _INNER_CAPITAL.sub(r"-\g<0>", names).lower())


@lru_cache(maxsize=4096)
def _by_whole_name(classes: str | None, identifier: str | None) -> Landmark | None:
    names = f"{classes or ''} {identifier or ''}".split()
    found = {match.lastgroup for match in map(_ANY_WHOLE_NAME.fullmatch, names) if match}
    return next((kind for kind in _WHOLE_NAMES if kind.name in found), None) if found else None


@lru_cache(maxsize=4096)
def _by_part_of_name(names: str) -> Landmark | None:
    found = set(map(_by_part_of_one_name, names.split()))
    return next((kind for kind in _PARTS_OF_NAMES if kind in found), None)


@lru_cache(maxsize=8192)
def _by_part_of_one_name(name: str) -> Landmark | None:
    return next((kind for kind, words in _PARTS_OF_NAMES.items() if words.search(name)), None)
