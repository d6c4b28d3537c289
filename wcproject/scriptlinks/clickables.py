"""Index a page's clickable elements, plain or scripted, once for each page."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any
from weakref import WeakKeyDictionary

from wcproject.lists import labels, pager
from wcproject.lists.addresses import ListAddress
from wcproject.lists.items import LinkIndex, LinkItem
from wcproject.pages.links import Anchor, Link, plain_anchors
from wcproject.pages.page import Page
from wcproject.pagetypes.shape import PageShape
from wcproject.reasons import Reason
from wcproject.scriptlinks.attempts import Attempt
from wcproject.scriptlinks.candidates import Candidate, find_candidates
from wcproject.scriptlinks.sources import LOADS, MOVES, WAITING_ROOM, Sources, is_tracker

_EMBEDDED = re.compile(r"youtu|vimeo|maps?\.|/maps|/embed|player|facebook|twitter|instagram|/ads?/")
_FOUND: WeakKeyDictionary[Page, "Clickables"] = WeakKeyDictionary()


class Clickables:
    """Get one by `of`, so that all who read a page share it."""

    def __init__(self, page: Page) -> None:
        self.sources = Sources.of(page)
        self._has_waiting_room = WAITING_ROOM in page.text
        found = find_candidates(page, self.sources)
        scripted = {candidate.node.mem_id for candidate in found}
        self.plain = [each for each in plain_anchors(page) if each.node.mem_id not in scripted]
        address = ListAddress(Link(page.url))
        self.index = LinkIndex(address, self.plain, [each.node for each in found])
        self.candidates = list(filter(self._is_promising, found))
        self.idle_links = [each for each in found if each.href and each not in self.candidates]
        """Links whose handlers can do nothing that matters, so that their addresses stand."""
        self.attempts: dict[Candidate, Attempt] = {}
        """What came of the candidates that were tried so far."""
        self.missing: dict[str, Reason] = {}
        """Why each script or data file that the page asked for did not come."""
        self.misbuilt: list[Candidate] = []
        """Links for which a spot check found a recipe wrong."""
        self.is_expanded = False
        """Whether the browser has been asked for all further rows of the page's list."""
        self.source: Page | None = None
        """For a rendered page, the page as the server sent it."""

    @classmethod
    def of(cls, page: Page) -> "Clickables":
        if page not in _FOUND:
            _FOUND[page] = cls(page)
        return _FOUND[page]

    def item(self, candidate: Candidate) -> LinkItem:
        return self.index.item(candidate.node)

    def items(self) -> list[LinkItem]:
        nodes = (*(each.node for each in self.plain), *(each.node for each in self.candidates))
        return list(map(self.index.item, nodes))

    def is_inert(self, candidate: Candidate) -> bool:
        """Whether it is a pager's current page, or a disabled arrow among plain links."""
        item, node = self.item(candidate), candidate.node
        if not (candidate.guessed and item.is_pager):
            return False
        states = f"{node.attrs.sget('class')} {(node.parent or node).attrs.sget('class')}".split()
        if pager.page_number(item.label) is not None:
            return not {"active", "current"}.isdisjoint(states)
        return "disabled" in states and any(self.index.item(e.node).is_pager for e in self.plain)

    def _is_promising(self, candidate: Candidate) -> bool:
        item, code = self.item(candidate), candidate.code
        if item.turns:
            return True
        if candidate.href and self._has_its_own_address(item):
            return False
        if labels.says_idle(item.label) and not item.among_titles:
            return False
        if candidate.guessed:
            if item.in_landmark:
                return False
            return bool(
                item.dated
                or item.among_titles
                or labels.says_view(item.label)
                or labels.control_act(item.label)
            ) or (item.is_title and item.row.tag in ("tr", "li"))
        if not code or MOVES.search(code) or LOADS.search(code):
            return True
        return self.sources.may(MOVES, LOADS) or (item.is_title and item.dated)

    def _has_its_own_address(self, item: LinkItem) -> bool:
        """Whether each title of a list has a whole address, and no two the same."""
        if self._has_waiting_room or not item.among_titles:
            return False
        hrefs = [peer.node.attrs.get("href") or "?" for peer in item.peers[:20]]
        return len(set(hrefs)) > len(hrefs) / 2 and not any(h.startswith("?") for h in hrefs)

    def signature(self, candidate: Candidate) -> str:
        """Equal for one link in two snapshots of a page that is growing or being paged."""
        item = self.item(candidate)
        marks = [
            (n, v) for n, v in candidate.node.attributes.items() if n not in ("class", "style")
        ]
        row = item.row_text if item.row.tag in ("tr", "li") or item.dated else ""
        return f"{candidate.code}\n{marks}\n{item.label}\n{row}"


def page_shape(page: Page) -> PageShape:
    """Return the measures that tell whether `page` is a list or a post."""
    found = Clickables.of(page)
    return PageShape(page, found.index, list(map(found.item, found.candidates)))


def frames_of(page: Page) -> list[Anchor]:
    """Return the page's frames, but for trackers, adverts and embedded maps or videos."""
    return [
        each
        for each in Clickables.of(page).plain
        if each.node.tag in ("frame", "iframe")
        and not (is_tracker(each.link.url) or _EMBEDDED.search(each.link.url))
    ]


def places_of(candidates: Sequence[Candidate], page: Page) -> list[dict[str, Any]]:
    """Return a locator for each element, to find it in a document that scripts have changed."""
    wanted: defaultdict[str, set[int]] = defaultdict(set)
    for candidate in candidates:
        wanted[candidate.node.tag or ""].add(candidate.node.mem_id)
    places = {}
    for tag, ids in wanted.items():
        seen: Counter[tuple[str, ...]] = Counter()
        for node in page.tree.tags(tag):
            marks = ["".join((node.attrs.get(name) or "").split()) for name in ("onclick", "href")]
            like, exact = tuple(marks), (*marks, "".join(node.text().split()))
            if node.mem_id in ids:
                order = {"nth": seen[exact], "nthLike": seen[like]}
                places[node.mem_id] = {"tag": tag, "marks": marks, "text": exact[-1], **order}
            seen.update((like, exact))
    return [places[candidate.node.mem_id] for candidate in candidates]
