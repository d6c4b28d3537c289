"""Keep comments out of the text. Of a forum's thread, only the first message is text."""

from collections.abc import Sequence

from selectolax.lexbor import LexborNode

from wcproject.boilerplate.decisions import Selection, Why
from wcproject.boilerplate.regions import Fit
from wcproject.comments.finding import Shape, Shown
from wcproject.comments.outline import Outline
from wcproject.comments.reading import Discussion
from wcproject.comments.signs import may_be_thread
from wcproject.comments.wordings import is_label
from wcproject.pages.dom import beside, lineage
from wcproject.pages.metadata.element_paths import element_at
from wcproject.pages.page import Page

_CHOSEN_BY_USER = (Why.PINNED, Why.KEPT_BY_USER)


def discussion_beside(
    page: Page, selection: Selection, shapes: Sequence[Shape], headline: LexborNode | None = None
) -> Discussion | None:
    kept = (selection.blocks[at] for at in selection.kept())
    body = [(block.element.node, len(block.text)) for block in kept]
    discussion = Discussion.of(page, body, shapes, headline)
    if headline and discussion and discussion.found.opening:
        return Discussion.of(page, body, shapes)  # The true opening's stamp may be further up.
    return discussion


def learnt_headline(page: Page, fit: Fit) -> LexborNode | None:
    """Return the headline at its learnt place, if it has text and stands above the whole body.

    It spares the search the text above it. That gains nothing if the facts are sought there too.
    A thread's headline will not do: its first message may have a writer and a stamp above that.
    """
    profile = fit.layout.profile
    headline = None if profile.facts is None else element_at(page, profile.title)
    if headline is None or not headline.text(strip=True) or may_be_thread([headline]):
        return None
    below = {node.mem_id for node in beside(headline, "next")}
    return headline if any(node.mem_id in below for node in lineage(fit.parts[0].root)) else None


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
