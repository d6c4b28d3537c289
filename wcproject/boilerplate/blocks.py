"""Split a page into text blocks: the lines that a browser would show, with their tag paths."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from selectolax.lexbor import LexborNode

from wcproject.boilerplate import inline
from wcproject.boilerplate.code import code_text
from wcproject.boilerplate.cues import (
    CAPTION,
    COMMENT,
    CUE_ATTRIBUTES,
    GUTTER,
    HIDDEN,
    INITIAL,
    KNOWN_BY_ID,
    LINK,
    PARAGRAPH,
    RAISED,
    SHARE,
    attribute_cues,
    describe,
)
from wcproject.boilerplate.tags import BOX, CODE, INLINE, KINDS, PICTURE, SKIPPED

_OWN_LINE = CAPTION | SHARE
_ZERO_WIDTH = dict.fromkeys(map(ord, "\u200b\ufeff\xad"))
_PERMALINKS = frozenset((*"¶#§🔗↩↑^", "↩\ufe0e", "↩\ufe0f"))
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
    initial = ""
    has_boxes, special = bool(boxes), inline.SPECIAL | _OWN_LINE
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
                    if initial:
                        text, initial = initial + text.lstrip(), ""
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
        kind = KINDS.get(tag, INLINE)
        if kind >= SKIPPED or (child := node.first_child) is None:
            is_in_line = tag in inline.WORDED and (pieces or current.cues & PARAGRAPH)
            if is_in_line and (words := inline.words_of(node, tag, pieces)):
                owner = common_ancestor(owner, current) if pieces else current
                pieces.append(words)
            elif kind == PICTURE:
                pictures += 1
                if pieces:
                    pieces.append(" ")
            elif pieces and INLINE < kind < SKIPPED:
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
                elif pieces and "#" in (attributes.get("href") or "")[:1]:
                    own |= RAISED  # Perhaps a footnote's number, which only a style raises.
            if own & COMMENT and node.text(strip=True).isdigit():
                node = node.next  # A count of comments, which would be glued to the next word.
                continue
        elif attributes and not CUE_ATTRIBUTES.isdisjoint(attributes):
            own |= attribute_cues(node, attributes)
        elif not pieces and not kind and (after := node.next) is not None and after.tag == "code":
            own |= GUTTER  # Perhaps the number of a line of code.
        is_box = kind > INLINE or (has_boxes and node.mem_id in boxes)
        if own & special:
            if kind and own & INITIAL and (initial := inline.initial_letter(node)):
                node = node.next
                continue
            read = inline.reading(node, own, current.cues, pieces, is_box=is_box)
            if read is not None:
                if read:
                    owner = common_ancestor(owner, current) if pieces else current
                    pieces.append(read)
                node = node.next
                continue
            if own & _OWN_LINE and not is_box and tag != "a":
                is_box = not inline.is_part_of_sentence(node, pieces, pictures)
        if is_box and pieces:
            end_line()
        depth = current.depth + 1
        path = current.path + step if depth < _DEEPEST_STEP else current.path
        current = Element(node, current, path, depth, own, own | current.cues, len(blocks))
        elements.append(current)
        stack.append((node.next, is_box))
        if kind == CODE:
            if code := code_text(node):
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
        own = describe(tag, attributes.get("class"), above.id)[1]
        own |= attribute_cues(above, attributes)
        if own & HIDDEN or tag == "a" or KINDS.get(tag, INLINE) > BOX:
            return False
        above = above.parent
    return True


def common_ancestor(first: Element, second: Element) -> Element:
    while first is not second:
        if first.depth < second.depth:
            first, second = second, first
        first = first.parent or second
    return first
