"""Extract a page's features for classification: its text, its size, and its links in context."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from selectolax.lexbor import LexborNode

from wcproject.pages.landmarks import in_landmark
from wcproject.pages.links import Anchor, Link, plain_anchors
from wcproject.pages.page import Page
from wcproject.pages.urls import site_of

_MOST_LINKS = 2_000
_LABEL_LENGTH = 120
_NEAR_LENGTH = 100
_FILE = re.compile(
    r"[^?]*\.(jpe?g|png|gif|webp|svg|ico|bmp|mp[34]|avi|mov|wmv|zip|gz|rar|7z|exe|dmg|apk|pdf"
    r"|hwpx?|docx?|xlsx?|pptx?|css|js|rss)(\?|$)",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Outlink:
    link: Link
    site: str
    label: str = ""
    near: str = ""
    """The text just before and after the link."""
    marginal: bool = False
    """Whether it is in a menu, a footer or a sidebar."""
    pictured: bool = False

    @property
    def is_file(self) -> bool:
        return bool(_FILE.match(self.link.url))


@dataclass(frozen=True, slots=True)
class PageFeatures:
    text: str
    title: str = ""
    site: str = ""
    size: int = 0
    """The bytes of HTML. It is 0 for plain text, and for a page with no image and no link."""
    links: tuple[Outlink, ...] = ()

    @property
    def content(self) -> str:
        return f"{self.title}\n{self.text}"


@dataclass(frozen=True, slots=True)
class Example:
    topic: str
    features: PageFeatures
    outward: bool = False
    """Whether it was reached by a link from the user's URLs. Only its hosts are learnt."""


def page_features(
    page: Page, title: str, text: str, anchors: Iterable[Anchor] | None = None
) -> PageFeatures:
    """Return the features of a page with this title and text. `anchors` default to plain links."""
    landmark_cache: dict[int, bool] = {}
    links: dict[str, Outlink] = {}
    for anchor in plain_anchors(page) if anchors is None else anchors:
        link = Outlink(
            anchor.link,
            site_of(anchor.link.url),
            anchor.label[:_LABEL_LENGTH],
            _near(anchor.node),
            marginal=in_landmark(anchor.node, landmark_cache),
            pictured=anchor.node.css_first("img") is not None,
        )
        key = anchor.link.key
        # A teaser links to its page several times: keep the most descriptive link.
        if key not in links or _fullness(link) > _fullness(links[key]):
            links[key] = link
    if page.url:
        links.pop(Link(page.url).key, None)
    bare = not links and page.tree.css_first("img, picture, video, embed, object") is None
    kept = sorted(links.values(), key=lambda link: link.marginal)[:_MOST_LINKS]
    return PageFeatures(text, title, site_of(page.url), 0 if bare else len(page.body), tuple(kept))


def _fullness(link: Outlink) -> tuple[bool, int]:
    return not link.marginal, len(link.label)


def _near(node: LexborNode) -> str:
    for _ in range(2):  # A link that fills its heading or cell is described beside that.
        before, after = _beside(node, "prev"), _beside(node, "next")
        if before or after or node.parent is None:
            break
        node = node.parent
    return f"{before[-_NEAR_LENGTH:]} {after[:_NEAR_LENGTH]}".strip()


def _beside(node: LexborNode, side: str) -> str:
    """The nearest text on one side, unless it belongs to another link."""
    for _ in range(3):
        node = getattr(node, side)
        if node is None or node.tag in ("a", "script", "style"):
            break
        if node.is_element_node and node.css_first("a, script, style") is not None:
            break
        if text := " ".join((node.text() or "").split()):
            return text
    return ""
