"""Split a page into text blocks: the lines that a browser would show, with their tag paths."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace

from selectolax.lexbor import LexborNode

from wcproject.boilerplate.cues import (
    CAPTION,
    COMMENT,
    HIDDEN,
    KNOWN_BY_ID,
    LINK,
    SHARE,
    describe,
    name_cues,
)

_INLINE, _BOX, _BREAK, _CODE, _SKIPPED, _PICTURE = range(6)
_KINDS = {
    tag: kind
    for kind, tags in {
        _BOX: "address article aside blockquote body caption center dd details dialog dir div dl dt"
        " fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup legend li main"
        " menu nav noscript ol p section summary table tbody td tfoot th thead tr ul",
        _BREAK: "br hr",
        _CODE: "pre xmp",
        _SKIPPED: "-comment annotation annotation-xml datalist head link meta noembed noframes rp"
        " rt script source style template title wbr",
        _PICTURE: "audio button canvas embed iframe img input object select svg textarea video",
    }.items()
    for tag in tags.split()
}
_OWN_LINE = CAPTION | SHARE
_INVISIBLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_ZERO_WIDTH = dict.fromkeys(map(ord, "\u200b\ufeff\xad"))
_PERMALINKS = frozenset("¶#§🔗")
_GUTTERS = re.compile(r"gutter|line-?n(?:o|um)|\bln?t?\b")
_CUE_ATTRIBUTES = frozenset(("style", "hidden", "itemprop", "role"))
_DEEPEST_STEP = 120
_LISTS = frozenset(("ul", "ol", "nav"))
_FEWEST_LINKS = 4
_MOST_UNLINKED = 10
"""In characters. Any more could be a short post, inside a menu that nobody closed."""
_DEEPEST_LIST = 4
"""Looking into a list reads all that it holds, so lists within lists are tried only this deep."""


@dataclass(slots=True, eq=False)
class Element:
    node: LexborNode
    parent: "Element | None"
    path: str
    """The steps from the root of the walk, which has none."""
    depth: int
    own_cues: int
    cues: int
    """Its own and its ancestors', up to the root of the walk."""
    start: int
    end: int = 0
    """It holds the blocks from `start` up to `end`."""


@dataclass(slots=True, eq=False)
class Block:
    text: str
    element: Element
    """The deepest element that holds all of the text."""
    linked: float
    """The share of the text that is in links."""
    pictures: int
    """The number of pictures and controls since the block before."""
    folded: int = 0
    """If it stands for a whole list of links, their number. `unfolded` gives its lines."""


@dataclass(frozen=True, slots=True)
class PageBlocks:
    blocks: list[Block]
    elements: list[Element]
    """In document order, without those that hold no block of their own."""


def tag_path(node: LexborNode | None) -> str:
    """The steps from `html` down to `node`."""
    steps = []
    while node is not None and node.is_element_node and node.tag != "html":
        steps.append(describe(node.tag or "", node.attributes.get("class"), node.id)[0])
        node = node.parent
    return "html" + "".join(reversed(steps))


def split_blocks(
    root: LexborNode, boxes: Collection[int] = (), *, fold: bool = False
) -> PageBlocks:
    """Cut the text under `root` into blocks. `boxes` are `mem_id`s to treat as block-level.

    With `fold`, a list of links is one block, which spares most of the work on a page's menus.
    """
    return _walk(Element(root, None, "", 0, 0, 0, 0), boxes, fold)


def unfolded(block: Block) -> list[Block]:
    return _walk(replace(block.element, start=0, end=0, parent=None), (), fold=False).blocks


def _walk(top: Element, boxes: Collection[int], fold: bool) -> PageBlocks:  # noqa: C901
    """Split the text under `top`. It is one function because it is most of extraction's cost."""
    blocks: list[Block] = []
    current = owner = top
    elements = [current]
    pieces: list[str] = []
    linked = pictures = 0
    has_boxes = bool(boxes)
    stack: list[tuple[LexborNode | None, bool]] = []

    def end_line() -> None:
        nonlocal linked, pictures
        text = "".join(pieces).strip()
        if "  " in text or not text.isprintable():  # Most lines need no tidying.
            if "\u200b" in text or "\ufeff" in text or "\xad" in text:
                text = text.translate(_ZERO_WIDTH)
            text = " ".join(text.split())
        if text:
            blocks.append(Block(text, owner, linked and min(linked / len(text), 1), pictures))
            pictures = 0
            holder: Element | None = owner  # An inline one may have closed before the line did.
            while holder and holder.end:
                holder.end = len(blocks) + 1
                holder = holder.parent
        pieces.clear()
        linked = 0

    node = top.node.first_child
    while True:
        if node is None:
            if not stack:
                break
            node, is_box = stack.pop()
            if is_box and pieces:
                end_line()
            current.end = len(blocks) + 1  # Off by one until the end, so that 0 means open.
            current = current.parent or current
            continue
        text = node.text_content
        if text is not None:
            if text.isspace():
                if pieces:
                    pieces.append(" ")
            else:
                if not pieces:
                    owner = current
                elif owner is not current:
                    owner = common_ancestor(owner, current)
                if current.cues & LINK:
                    if text in _PERMALINKS:
                        text = ""
                    linked += len(text.strip())
                pieces.append(text)
            node = node.next
            continue
        tag = node.tag or "-comment"
        kind = _KINDS.get(tag, _INLINE)
        if kind >= _SKIPPED or (child := node.first_child) is None:
            if kind == _PICTURE:
                pictures += 1
                if pieces:
                    pieces.append(" ")
            elif pieces and _INLINE < kind < _SKIPPED:
                end_line()
            node = node.next
            continue
        attributes = node.attributes
        identifier = attributes.get("id") if tag in KNOWN_BY_ID else None
        step, own = describe(tag, attributes.get("class"), identifier)
        if tag == "a":
            if "href" in attributes or "onclick" in attributes:
                own |= LINK
                if pieces and (before := node.prev) is not None and before.tag == "a":
                    pieces.append(" ")
            if own & COMMENT and node.text(strip=True).isdigit():
                node = node.next  # A count of comments, which would be glued to the next word.
                continue
        elif attributes and not _CUE_ATTRIBUTES.isdisjoint(attributes):
            own |= _attribute_cues(attributes)
        if kind:
            is_box = True
        elif pieces and own & HIDDEN:
            node = node.next  # A tooltip or a screen reader's label in the middle of a line.
            continue
        else:
            is_box = (own & _OWN_LINE > 0 and tag != "a") or (has_boxes and node.mem_id in boxes)
        if is_box and pieces:
            end_line()
        depth = current.depth + 1
        path = current.path + step if depth < _DEEPEST_STEP else current.path
        current = Element(node, current, path, depth, own, own | current.cues, len(blocks))
        elements.append(current)
        stack.append((node.next, is_box))
        if kind == _CODE:
            if code := _code(node):
                blocks.append(Block(code, current, 0, pictures))
            child = None
        elif fold and tag in _LISTS and (folded := _folded(current, pictures)):
            blocks.append(folded)
            child, pictures = None, 0
        node = child
    if pieces:
        end_line()
    current.end = len(blocks) + 1
    holders = [each for each in elements if each.end > each.start + 1 or each is top]
    for element in holders:
        element.end -= 1
    return PageBlocks(blocks, holders)


def _folded(element: Element, pictures: int) -> Block | None:
    """The one block for a list that is nearly all links."""
    lists = sum(element.path.count(f">{tag}") for tag in _LISTS)
    if lists > _DEEPEST_LIST or element.depth >= _DEEPEST_STEP:
        return None
    links = element.node.css("a[href]")
    if len(links) < _FEWEST_LINKS:
        return None
    text = element.node.text(strip=True)
    unlinked = len(text) - sum([len(link.text(strip=True)) for link in links])
    if not text or unlinked > min(_MOST_UNLINKED, 0.15 * len(text)):
        return None
    return Block(text, element, 1, pictures, len(links))


def is_in_plain_view(node: LexborNode) -> bool:
    """Whether `node` is surely a page's own text: not hidden, skipped or linked."""
    above: LexborNode | None = node
    while above is not None and (tag := above.tag or "-comment") != "body":
        attributes = above.attributes
        own = describe(tag, attributes.get("class"), above.id)[1] | _attribute_cues(attributes)
        if own & HIDDEN or tag == "a" or _KINDS.get(tag, _INLINE) > _BOX:
            return False
        above = above.parent
    return True


def common_ancestor(first: Element, second: Element) -> Element:
    while first is not second:
        if first.depth < second.depth:
            first, second = second, first
        first = first.parent or second
    return first


def _attribute_cues(attributes: dict[str, str | None]) -> int:
    found = 0
    style = attributes.get("style")
    if "hidden" in attributes or (style and _INVISIBLE.search(style)):
        found = HIDDEN
    if meaning := attributes.get("itemprop") or attributes.get("role"):
        found |= name_cues(meaning)
    return found


def _code(node: LexborNode) -> str:
    """Return preformatted text as one block, with its line breaks and indentation."""
    if node.css_first("br, div, script, style, button, [class*=linen], .ln, .lnt") is None:
        text = node.text()
    else:
        text = "".join(_code_pieces(node))
    lines = [line.rstrip() for line in text.splitlines() if line.strip()]
    if len(lines) > 1 and all(line.strip() == str(n) for n, line in enumerate(lines, 1)):
        return ""  # The line numbers beside a listing.
    return "\n".join(lines)


def _code_pieces(root: LexborNode) -> list[str]:
    pieces = []
    pending: list[LexborNode | str] = [root]
    while pending:
        node = pending.pop()
        text = node if isinstance(node, str) else node.text_content
        if text is not None:
            pieces.append(text)
        elif not isinstance(node, str):
            kind = _KINDS.get(node.tag or "-comment", _INLINE)
            is_gutter = node is not root and _GUTTERS.search(node.attributes.get("class") or "")
            if kind < _SKIPPED and not (is_gutter and node.text().strip().isdigit()):
                edge = "\n" if kind else ""
                pending += [edge, *reversed(list(node.iter(include_text=True))), edge]
    return pieces
