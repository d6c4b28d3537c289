"""Find the CSS selectors that pick the body out of many pages of a site."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from selectolax.lexbor import LexborNode

from wcproject.boilerplate import cues
from wcproject.boilerplate.blocks import Element
from wcproject.boilerplate.copies import stories
from wcproject.boilerplate.regions import is_plain
from wcproject.boilerplate.scored_page import ScoredPage
from wcproject.boilerplate.template import Region

_PLAIN_NAME = re.compile(r"-?[A-Za-z_][\w-]*", re.ASCII)
_PLAIN_TAG = re.compile(r"[a-z][a-z0-9-]*")
_LONGEST_CHAIN = 8
_WRITING = cues.STRONG | cues.ITALIC | cues.ITEM
_CANDIDATES = 80
_LEAST_EXTRA = 0.3
_SHORTEST_LEAD = 70
"""Anything shorter above the body is more often a date or a credit, and needs better evidence."""
_PIECEMEAL = 0.93
"""Picking out several pieces risks losing what stands between them on later pages."""
_GOOD = 0.85
"""A container is worth having where it does this well, relative to the page's own best."""


def _names(node: LexborNode) -> list[str]:
    """The ways in which CSS can name an element, the most telling first."""
    attributes = node.attributes
    names = [("#", attributes.get("id") or "")]
    names += [(".", name) for name in (attributes.get("class") or "").split()[:4]]
    found = [f"{sign}{name}" for sign, name in names if _PLAIN_NAME.fullmatch(name)]
    # In a table without names, the body is the cell as wide as the table.
    found += [
        f'[{key}="{value}"]'
        for key in ("itemprop", "colspan")
        if (value := attributes.get(key) or "").isalnum()
    ]
    return [_tag(node) + name for name in found]


def _tag(node: LexborNode) -> str:
    return node.tag if node.tag and _PLAIN_TAG.fullmatch(node.tag) else "*"


def _can_hold_body(element: Element) -> bool:
    """Whether an element can be a body's container. One paragraph cannot: other posts have two."""
    if element.cues & (cues.PARAGRAPH | cues.HEADING | cues.LINK) or element.own_cues & _WRITING:
        return element.end - element.start > 3 and not is_plain(element.path.rpartition(">")[2])
    return True


def _position(node: LexborNode) -> str:
    siblings = node.parent.iter() if node.parent else [node]
    place = [each.mem_id for each in siblings if each.tag == node.tag].index(node.mem_id)
    return f":nth-of-type({place + 1})"


@dataclass(frozen=True, slots=True)
class _Proposal:
    region: Region
    specific: int
    """Between selectors that do equally well, the higher wins."""

    def worth(self, gain: float) -> float:
        return gain * (1 + self.specific / 200)


class RegionFinder:
    def __init__(self, scored_pages: Sequence[ScoredPage]) -> None:
        self._scored_pages = scored_pages
        self._matches: dict[tuple[str, ScoredPage], list[LexborNode]] = {}
        self._pages_with: dict[str, set[ScoredPage]] = {}
        self._ranked = {
            scored: sorted(
                filter(_can_hold_body, scored.elements), key=lambda e: (-scored.fit([e]), -e.depth)
            )[:4]
            for scored in scored_pages
        }

    def _select(self, selector: str, scored: ScoredPage) -> list[LexborNode]:
        if (selector, scored) not in self._matches:
            self._matches[selector, scored] = scored.page.tree.css(selector)
        return self._matches[selector, scored]

    def _elements(self, region: Region, scored: ScoredPage) -> list[Element]:
        return scored.elements_of(region.narrow(self._select(region.selector, scored)))

    def _having(self, name: str) -> set[ScoredPage]:
        if name not in self._pages_with:
            self._pages_with[name] = {s for s in self._scored_pages if s.page.tree.css_first(name)}
        return self._pages_with[name]

    def _common_name(self, node: LexborNode, pages: set[ScoredPage]) -> str:
        """The name that most of `pages` have. One that varies by post or section is left out."""
        shares = {name: len(self._having(name) & pages) / len(pages) for name in _names(node)}
        best = max(shares, key=shares.__getitem__, default="")
        return best if best and shares[best] > 0.7 and node.tag != "body" else _tag(node)

    def _proposals(self, element: Element) -> Iterator[_Proposal]:
        chain = [element]
        while chain[-1].parent and len(chain) < _LONGEST_CHAIN:
            chain.append(chain[-1].parent)
        leaves = [name for name in _names(element.node) if len(self._having(name)) > 1]
        for leaf in leaves or [_tag(element.node)]:
            pages = self._having(leaf) if leaves else self._pages_with_same_ancestor(chain)
            steps: list[str] = []
            placed: list[str] = []
            named = 0
            for link in chain:
                step = self._common_name(link.node, pages) if steps else leaf
                is_named = step != _tag(link.node) or step in ("article", "main")
                steps.insert(0, step)
                placed.insert(0, step if is_named else step + _position(link.node))
                named += is_named
                if is_named or link is chain[-1]:
                    specific = {0: 2, 1: 4, 2: 6}.get(named, 3)
                    yield _Proposal(Region(" > ".join(steps)), specific)
                    yield _Proposal(Region(" > ".join(steps), first_only=True), specific - 4)
                    if placed != steps:
                        yield _Proposal(Region(" > ".join(placed)), specific - 5)
                if named == 3:
                    break

    def _pages_with_same_ancestor(self, chain: list[Element]) -> set[ScoredPage]:
        """The pages that share the nearest name above a nameless element."""
        found = (self._having(name) for link in chain for name in _names(link.node))
        return next((pages for pages in found if len(pages) > 1), set(self._scored_pages))

    def _commonest(self, seeds: dict[ScoredPage, list[Element]], least: int) -> list[_Proposal]:
        """The selectors that the most pages propose for their `seeds`, and at least `least`."""
        votes: Counter[tuple[str, bool, int]] = Counter()
        for elements in seeds.values():
            proposals = (each for element in elements for each in self._proposals(element))
            votes.update({(p.region.selector, p.region.first_only, p.specific) for p in proposals})
        seconded = (key for key in votes if votes[key] >= least)
        keys = sorted(seconded, key=lambda key: (-votes[key], key))[:_CANDIDATES]
        return [_Proposal(Region(css, first_only), rank) for css, first_only, rank in keys]

    def _agreement(self, region: Region, scored: ScoredPage) -> float | None:
        """Score `region` on a page, relative to the best element there. None if it is absent."""
        if not (elements := self._elements(region, scored)):
            return None
        best = scored.fit(self._ranked[scored][:1]) + 1e-9
        return min(scored.fit(elements) / best, 1) * (_PIECEMEAL if len(elements) > 1 else 1)

    def _is_hopeless(self, proposal: _Proposal, pages: list[ScoredPage], to_beat: float) -> bool:
        """Whether it does so badly on some of `pages` that the others need not be tried."""
        most = sum(scored.weight for scored in pages) * (1 - _GOOD) + 1e-9
        for scored in pages:
            rate = self._agreement(proposal.region, scored) or 0
            most -= scored.weight * (1 - max(rate, _GOOD))
            if proposal.worth(most) < to_beat:
                return True
        return False

    def bodies(self, least: int) -> list[Region]:
        """One region for each layout that `least` articles share, in the order to try them."""
        regions: list[Region] = []
        unplaced, outvoted = list(self._scored_pages), list[ScoredPage]()
        while stories(open_ := unplaced + outvoted) >= least:
            options, to_beat = [], 0.0
            for proposal in self._commonest({s: self._ranked[s] for s in open_}, min(2, least)):
                if self._is_hopeless(proposal, open_, to_beat):
                    continue
                found = {s: self._agreement(proposal.region, s) for s in self._scored_pages}
                rates = {s: rate for s, rate in found.items() if rate is not None}
                # A region that goes ahead of the others must not take pages that they suit.
                for ahead in (False, True):
                    reach = {s: r for s, r in rates.items() if ahead or s in unplaced}
                    gain = sum(
                        s.weight * (max(rate, 2 * _GOOD - 1) - _GOOD if s in open_ else _GOOD - 1.5)
                        for s, rate in reach.items()
                    )
                    support = stories([s for s in open_ if reach.get(s, 0) > 0.7])
                    if gain > 0 and support >= (max(least, 4) if ahead else least):
                        options.append((proposal.worth(gain), not ahead, proposal.region, reach))
                        to_beat = max(to_beat, proposal.worth(gain))
            if not options:
                break
            _, behind, region, reach = max(options, key=lambda option: option[:2])
            regions.insert(len(regions) if behind else 0, region)
            outvoted = [s for s in open_ if reach.get(s, s in unplaced) < _GOOD]
            unplaced = [s for s in unplaced if s not in reach]
        return regions

    def extras(self, body: Region, scored_pages: Sequence[ScoredPage]) -> list[Region]:
        """Regions outside `body` that are body too, such as a lead paragraph."""
        taken = {scored: self._elements(body, scored) for scored in scored_pages}
        regions: list[Region] = []
        while len(regions) < 3:
            seeds = {scored: self._blocks_outside(scored, taken[scored]) for scored in scored_pages}
            if stories([scored for scored in scored_pages if seeds[scored]]) < 2:
                break
            options = [
                (each.worth(self._surplus(each.region, taken)), each.region)
                for each in self._commonest(seeds, 2)
            ]
            worth, region = max(options, key=lambda option: option[0], default=(0, body))
            if worth <= 0.002 * len(scored_pages):
                break
            regions.append(region)
            for scored in scored_pages:
                taken[scored] = taken[scored] + self._elements(region, scored)
        return regions

    @staticmethod
    def _apart(element: Element, taken: list[Element]) -> bool:
        return all(element.end <= each.start or each.end <= element.start for each in taken)

    @staticmethod
    def _gain(scored: ScoredPage, elements: list[Element]) -> float:
        mass, size = scored.mass(elements)
        least = _LEAST_EXTRA if size > _SHORTEST_LEAD else 0.7
        return scored.weight * (mass - least * size) / (scored.total + size)

    def _blocks_outside(self, scored: ScoredPage, taken: list[Element]) -> list[Element]:
        likely = [scored.blocks[n].element for n in (scored.chance > _LEAST_EXTRA).nonzero()[0]]
        if taken and not taken[0].cues & cues.COMMENT:
            likely = [each for each in likely if not each.cues & cues.COMMENT]
        near = dict.fromkeys(e for each in likely for e in (each, each.parent) if e)
        gains = {e: self._gain(scored, [e]) for e in near if taken and self._apart(e, taken)}
        return sorted((e for e in gains if gains[e] > 0), key=lambda e: -gains[e])[:3]

    def _surplus(self, region: Region, taken: dict[ScoredPage, list[Element]]) -> float:
        gains = []
        for scored, held in taken.items():
            elements = self._elements(region, scored)
            if not all(self._apart(element, held) for element in elements):
                return 0
            gains.append(self._gain(scored, elements))
        return sum(gains) if sum(gain > 0 for gain in gains) > 1 else 0
