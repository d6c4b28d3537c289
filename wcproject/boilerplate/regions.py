"""Apply a learnt layout: read only its regions, and keep blocks by their tag paths."""

import re
from dataclasses import dataclass

from selectolax.lexbor import LexborNode

from wcproject.boilerplate import cues
from wcproject.boilerplate.blocks import Block, Element, split_blocks
from wcproject.boilerplate.decisions import Selection, Why
from wcproject.boilerplate.template import Layout, Region, Template, lies_within
from wcproject.pages.page import Page

SUSPECT = (
    cues.CAPTION | cues.COMMENT | cues.SHARE | cues.RELATED | cues.ADVERT | cues.MENU | cues.ASIDE
    | cues.FOOTER | cues.HIDDEN | cues.AUTHOR | cues.NOTICE | cues.FORM
)  # fmt: skip
NEVER_WRITERS = SUSPECT & ~(cues.RELATED | cues.NOTICE | cues.ASIDE)
"""A writer who designs a post may call its boxes cards, notes or asides, but none of these."""
_NAMED_BOXES = re.compile(
    r"(?:>\w+)*?>(?:div|section|article|table)[.#][^>]+(?:>\w+)*?>(?:div|dl|ul|td|h\d)[.#][^>]+"
)
SUBSTANTIAL = 200
"""Characters of text that outweigh an empty container elsewhere on the page."""
LONGEST_ASIDE = 600
"""No caption or teaser is longer. What is, is body behind an end tag that someone forgot."""
_ADDRESS = ("http://", "https://", "www.")
"""An address written out is the writer's text, even when it is also a link."""
_SHORT = 50
_LEAST_NAMED = 0.4
_LEAST_PROSE = 0.28
_LEAST_PLAIN = 0.2
"""Markup without names is the writer's rather than the site's, so it has the benefit of doubt."""


@dataclass(frozen=True, slots=True)
class Part:
    """One element that a region selected, with its blocks."""

    region: Region
    root: LexborNode
    blocks: list[Block]


def kind_of(block: Block) -> str:
    text = block.text
    if block.linked > 0.7 and not text.startswith(_ADDRESS):
        return "link"
    if len(text) < _SHORT and len(text.encode()) < 1.4 * _SHORT:
        return "short"
    return "long" if len(text) < LONGEST_ASIDE else "very long"


@dataclass(frozen=True, slots=True)
class Fit:
    """A page's layout, and its regions on that page in document order."""

    layout: Layout
    parts: list[Part]
    container: LexborNode

    def select(self) -> Selection:
        blocks = [block for part in self.parts for block in part.blocks]
        whys = [_by_path(block, part.region) for part in self.parts for block in part.blocks]
        if Why.SIDE_BOX in whys:
            _keep_designed_post(blocks, whys)
        return Selection(blocks, whys, self.container)


def _keep_designed_post(blocks: list[Block], whys: list[Why]) -> None:
    """Keep unknown boxes that are most of the body and have few links: they are the post."""
    boxed = [
        at
        for at, block in enumerate(blocks)
        if whys[at] is Why.SIDE_BOX
        if not block.element.cues & NEVER_WRITERS or _is_only_unseen(block.element)
    ]
    size = sum(len(blocks[at].text) for at in boxed)
    linked = sum(len(blocks[at].text) * blocks[at].linked for at in boxed)
    kept = sum(len(block.text) for block, why in zip(blocks, whys, strict=True) if why.kept)
    if size > max(kept, SUBSTANTIAL) and linked < 0.05 * size:
        for at in boxed:
            whys[at] = Why.IN_BODY


def _is_only_unseen(element: Element) -> bool:
    return element.cues & (SUSPECT | cues.UNSEEN) == cues.HIDDEN | cues.UNSEEN


def fit_of(page: Page, template: Template | None) -> Fit | None:
    """The first layout whose container is on `page` and holds what it held when learnt."""
    for layout in template.layouts if template else ():
        roots = layout.containers(page.tree)
        parts = [Part(layout.regions[0], root, split_blocks(root).blocks) for root in roots]
        if all(map(_is_empty, parts)) or any(map(holds_other_layout, parts)):
            continue
        if len(layout.regions) > 1:
            parts = _with_extras(page, layout, parts)
        return Fit(layout, parts, roots[0])
    return None


def layout_if_empty(page: Page, template: Template) -> Layout | None:
    """The layout whose container is empty on `page`: a post without text, or a redesign."""
    for layout in template.layouts:
        roots = layout.containers(page.tree)
        if roots and not any(split_blocks(root).blocks for root in roots):
            return layout
    return None


def _is_empty(part: Part) -> bool:
    return not part.blocks and not part.root.css_first("img, video, iframe, embed, object")


def holds_other_layout(part: Part) -> bool:
    """Whether a whole unknown layout lies inside the container, as a board does in `#contents`."""
    known = part.region.paths
    strange = [block for block in part.blocks if block.element.path not in known]
    if len(strange) < 0.8 * len(part.blocks):
        return False
    boxes = {found[0] for block in strange if (found := _NAMED_BOXES.match(block.element.path))}
    return sum(not any(path.startswith(box) for path in known) for box in boxes) >= 3


def _with_extras(page: Page, layout: Layout, parts: list[Part]) -> list[Part]:
    by_id = {part.root.mem_id: part for part in parts}
    for region in layout.regions[1:]:
        for root in region.narrow(page.tree.css(region.selector)):
            by_id.setdefault(root.mem_id, Part(region, root, split_blocks(root).blocks))
    if len(by_id) == len(parts):
        return parts
    ids = set(by_id)
    return [
        by_id.pop(node.mem_id)
        for node in page.tree.css(", ".join(region.selector for region in layout.regions))
        if node.mem_id in by_id and not lies_within(node, ids)
    ]


def is_plain(path: str) -> bool:
    return "." not in path and "#" not in path


def is_in_plain_table(block: Block, root: Element) -> bool:
    """Whether `block` is a cell of a grid that a writer put in `root`, with no site's markup."""
    cell: Element | None = block.element
    if block.linked or not block.element.cues & cues.CELL:
        return False
    while cell and cell is not root and not cell.own_cues & cues.CELL:
        cell = cell.parent
    if cell is root or not (cell and (row := cell.parent) and (rows := row.parent)):
        return False
    has_fellows = cell.end - cell.start < row.end - row.start or row.node.css_first("td + td")
    is_grid = bool(has_fellows) and row.end - row.start < rows.end - rows.start
    return is_grid and rows.depth > root.depth and is_plain(rows.path[len(root.path) :])


def is_body_path(path: str, kind: str, chance: float) -> bool:
    if kind != "link" and is_plain(path):
        return chance >= _LEAST_PLAIN
    return chance >= (_LEAST_NAMED if kind in ("link", "short") else _LEAST_PROSE)


def _by_path(block: Block, region: Region) -> Why:
    path, kind = block.element.path, kind_of(block)
    kinds = region.paths.get(path)
    if kind == "very long" and block.element.cues & SUSPECT == cues.CAPTION:
        return Why.IN_BODY
    if block.text.startswith(_ADDRESS) and is_plain(path):
        return Why.IN_BODY
    if kinds and kind in kinds:
        return Why.BODY_PATH if is_body_path(path, kind, kinds[kind]) else Why.OTHER_PATH
    # A site's own related links would have been in the sample. These are the writer's.
    if kind == "link" and not is_plain(path):
        return Why.LINKS
    element: Element | None = block.element
    while element and element.depth:
        kinds = region.paths.get(element.path, {})
        chance = max((kinds[each] for each in kinds if each != "link"), default=-1)
        if chance >= _LEAST_NAMED:
            break
        if element.own_cues & SUSPECT & ~(cues.HIDDEN if element.cues & cues.FOLDING else 0):
            return Why.SIDE_BOX
        if chance >= 0 and not is_plain(element.path):
            return Why.OTHER_PATH
        element = element.parent
    return Why.IN_BODY
