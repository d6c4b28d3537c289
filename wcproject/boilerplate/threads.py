"""Keep comments out of the text. Of a forum's thread, only the first message is text."""

import re
from collections.abc import Iterable

from selectolax.lexbor import LexborNode

from wcproject.boilerplate.blocks import Block, Element
from wcproject.boilerplate.decisions import Selection, Why
from wcproject.boilerplate.regions import SUBSTANTIAL, Fit
from wcproject.comments.finding import Shape, Shown
from wcproject.comments.names import Role, roles_of
from wcproject.comments.outline import Outline
from wcproject.comments.reading import Discussion
from wcproject.comments.signs import may_be_thread
from wcproject.comments.stamps import may_be_stamp, may_show_date
from wcproject.comments.wordings import is_label, may_be_label
from wcproject.pages.dom import beside, lineage
from wcproject.pages.metadata.declared import read_declared
from wcproject.pages.metadata.element_paths import element_at
from wcproject.pages.page import Page

_CHOSEN_BY_USER = (Why.PINNED, Why.KEPT_BY_USER)
_HEADING_ABOVE, _STAMP_ABOVE, _STAMP_BELOW = 60, 12, 4
"""How far from a comment's text its list's heading and its own stamp may be, in blocks."""
_LONGEST_STAMP_LINE = 200
_BOX = re.compile(r">(?:div|li|table|dl|article|section)")


def discussion_beside(
    page: Page, selection: Selection, shapes: Iterable[Shape], headline: LexborNode | None = None
) -> Discussion | None:
    kept = (selection.blocks[at] for at in selection.kept())
    body = [(block.element.node, len(block.text)) for block in kept]
    return Discussion.of(page, body, shapes, headline)


def learnt_headline(page: Page, fit: Fit) -> LexborNode | None:
    """Return the headline at its learnt place, if it has text and stands above the whole body."""
    headline = element_at(page, fit.layout.profile.title)
    if headline is None or not headline.text(strip=True):
        return None
    below = {node.mem_id for node in beside(headline, "next")}
    return headline if any(node.mem_id in below for node in lineage(fit.parts[0].root)) else None


def may_lose_text(page: Page, fit: Fit, selection: Selection) -> bool:
    """Return whether `drop_comments` may have work in a layout's regions.

    A comment there is named so, follows a heading, or has a stamp in a box of its own.
    """
    blocks, kept = selection.blocks, selection.kept()
    if not kept:
        return False
    # What stands apart after the post may be a comment's text, without its stamp.
    if fit.parts[-1].root.mem_id != fit.container.mem_id:
        return True
    is_short = len(kept) <= 2
    if is_short and _may_be_headline(page, blocks[kept[0]]):
        return True
    last = blocks[kept[-1]].element
    below = blocks[0 if is_short else kept[0] + 1 : kept[-1] + _STAMP_BELOW]
    return (
        any(_is_label(block.text) for block in blocks[: kept[-1] + 1])
        or any(_BOX.search(block.element.path) and may_be_stamp(block.text) for block in below)
        or _any_named(blocks[at] for at in kept)
        or may_be_thread([last.node], last.depth)
    )


def _is_label(text: str) -> bool:
    return may_be_label(text) and is_label(text)


def may_be_comments(selection: Selection) -> bool:
    """Return whether what the single-page model chose may hold comments, or be a thread's.

    A comment lies in an element named for comments, or has a stamp that lies in one or follows
    their heading, or is one of several like messages.
    """
    blocks, kept = selection.blocks, selection.kept()
    if len(kept) <= 2 or sum(len(blocks[at].text) for at in kept) < SUBSTANTIAL:
        return True
    first, last = kept[0], kept[-1]
    near = range(max(first - _STAMP_ABOVE, 0), min(last + _STAMP_BELOW, len(blocks)))
    stamps = [
        at
        for at in near
        if len(blocks[at].text) < _LONGEST_STAMP_LINE and may_show_date(blocks[at].text)
    ]
    above = range(max(first - _HEADING_ABOVE, 0), min(stamps[-1], last) if stamps else 0)
    lines = (blocks[at].text for at in (*above, last))
    return (
        _any_named(blocks[at] for at in (*kept, *stamps) if at <= last)
        or any(map(_is_label, lines))
        or may_be_thread(blocks[at].element.node for at in (first, last))
    )


def _any_named(blocks: Iterable[Block]) -> bool:
    """Whether one of the blocks lies in an element that is named for comments."""
    seen: set[Element] = set()
    for block in blocks:
        element = block.element
        while element.parent and element not in seen:
            if roles_of(element.node) & Role.COMMENT:
                return True
            seen.add(element)
            element = element.parent
    return False


def _may_be_headline(page: Page, block: Block) -> bool:
    if any(node.tag == "h1" for node in lineage(block.element.node)):
        return True
    return any(block.text in title for title in read_declared(page, head_only=True).titles)


def _comment_blocks(selection: Selection) -> list[int]:
    """Return the places of the blocks that lie in a comment."""
    shown = selection.discussion.found.shown if selection.discussion else ()
    known = {node.mem_id: True for each in shown for node in each.record.nodes}
    if not known:
        return []

    def is_inside(at: int) -> bool:
        path = []
        for node in lineage(selection.blocks[at].element.node):
            if node.mem_id in known:
                break
            path.append(node.mem_id)
        else:
            known.update(dict.fromkeys(path, False))
            return False
        known.update(dict.fromkeys(path, known[node.mem_id]))
        return known[node.mem_id]

    return list(filter(is_inside, range(len(selection.blocks))))


def outweighing_texts(selection: Selection) -> frozenset[str]:
    """Return the comments' texts if they, rather than the post above them, were taken for body."""
    if selection.discussion is None or selection.discussion.found.opening:
        return frozenset()
    inside = set(_comment_blocks(selection))
    balance = sum(
        len(selection.blocks[at].text) * (1 if at in inside else -1) for at in selection.kept()
    )
    return frozenset(selection.blocks[at].text for at in inside if balance > 0)


def drop_comments(selection: Selection, *, fitted: bool) -> None:
    whys, discussion = selection.whys, selection.discussion
    for at in _comment_blocks(selection):
        if whys[at].kept and whys[at] not in _CHOSEN_BY_USER:
            whys[at] = Why.REPLY
    if discussion and discussion.found.shown:
        _drop_headings(selection, discussion.found.outline)
        if discussion.found.opening and not fitted:
            _keep_opening(selection, discussion.found.opening)


def _drop_headings(selection: Selection, outline: Outline) -> None:
    """Drop the comments' heading, and the headline of a post that has at most a byline more."""
    blocks, whys = selection.blocks, selection.whys
    for at in selection.kept()[-1:]:
        if is_label(blocks[at].text) and whys[at] not in _CHOSEN_BY_USER:
            whys[at] = Why.REPLY
    if len(kept := selection.kept()) in (1, 2) and whys[kept[0]] not in _CHOSEN_BY_USER:
        block = blocks[kept[0]]
        is_above = block.element.node.mem_id in outline.around_post
        if is_above and block.text == outline.texts[outline.headline]:
            whys[kept[0]] = Why.HEADLINE


def _keep_opening(selection: Selection, opening: Shown) -> None:
    """A short question looks less like a body than its answers do, so its place decides."""
    holders = {each.mem_id for node in opening.text_nodes for each in lineage(node)}
    holders -= {node.mem_id for node in opening.record.mark.lineage}
    holders |= {node.mem_id for node in opening.text_nodes}
    own = [at for at, block in enumerate(selection.blocks) if block.element.node.mem_id in holders]
    if not own:
        return
    for at, why in enumerate(selection.whys):
        if why in (Why.LIKELY, Why.UNLIKELY, Why.AMID_BODY):
            selection.whys[at] = Why.LIKELY if own[0] <= at <= own[-1] else Why.UNLIKELY
    selection.container = opening.record.nodes[0]
