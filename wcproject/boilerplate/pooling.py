"""Pool the model's scores by tag path over the pages of a layout."""

from collections import defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import replace

from wcproject.boilerplate import cues
from wcproject.boilerplate.blocks import Element
from wcproject.boilerplate.board_labels import is_board_label
from wcproject.boilerplate.copies import stories
from wcproject.boilerplate.regions import (
    NEVER_WRITERS,
    SUSPECT,
    is_in_plain_table,
    is_plain,
    kind_of,
)
from wcproject.boilerplate.scored_page import ScoredPage
from wcproject.boilerplate.template import Region

_Key = tuple[str, str]
"""A path from the region's root, and a kind of block."""
_TRUSTED = 0.7
_MANY_ARTICLES = 5


def pooled(
    region: Region, members: Sequence[ScoredPage], recurring: Container[str], is_body: bool
) -> Region:
    """Return `region` with the mean chance of each tag path and kind of block in it."""
    votes: dict[_Key, list[tuple[float, float]]] = defaultdict(list)
    found = {s: s.elements_of(region.narrow(s.page.tree.css(region.selector))) for s in members}
    rare = _rare_paths(found)
    for scored, roots in found.items():
        chances, sizes = scored.chance.tolist(), scored.features.size.tolist()
        # The site has vouched for the container, however little the model thought of this post.
        top = max((max(chances[root.start : root.end]) for root in roots), default=0)
        scale = top if is_body else 1
        if is_body and scale > 0.05:
            for root in roots:
                _keep_structure(scored, root, chances, scale, recurring)
                _keep_own_markup(scored, root, chances, scale, rare)
        on_page, around = defaultdict(list), roots[0].cues if roots else 0
        for at, key in _keyed(scored, roots if scale > 0.05 else []):
            block = scored.blocks[at]
            if block.text in recurring and is_plain(key[0]):
                continue  # Frequency deals with it, and writers use the same markup.
            weight = sizes[at] ** 0.5 * (0.05 if block.text in recurring else 1)
            # Comments and teasers read much like the body, so there a middling chance says little.
            own = block.element.cues & ~around
            if own & cues.RELATED:
                own &= _cues_within(scored, at, None) | ~cues.RELATED
            power = 8 if own & cues.COMMENT else 3 if own & cues.RELATED else 1
            on_page[key].append(((chances[at] / scale) ** power, weight))
        for key, rated in on_page.items():
            chance, weight = _mean(rated)
            votes[key].append((chance, scored.weight * scale * weight**0.5))
    paths: dict[str, dict[str, float]] = defaultdict(dict)
    for key, rated in sorted(votes.items()):
        paths[key[0]][key[1]] = round(_mean(rated)[0], 2)
    return replace(region, paths=dict(paths))


def _rare_paths(roots: Mapping[ScoredPage, list[Element]]) -> set[str]:
    """The paths that only one article of many has. They are its writer's, not the site's."""
    having = defaultdict(set)
    for scored, own in roots.items():
        for _, (path, _) in _keyed(scored, own):
            having[path].add(scored.story)
    is_many = stories(list(roots)) >= _MANY_ARTICLES
    return {path for path in having if is_many and len(having[path]) == 1}


def _keep_own_markup(
    scored: ScoredPage, root: Element, chances: list[float], top: float, rare: Container[str]
) -> None:
    """Count a post's boxes as body where its writer designed it: most of it is in rare markup."""
    sizes = scored.features.size
    own = [at for at, (path, _) in _keyed(scored, [root]) if path in rare]
    if 2 * sizes[own].sum() > sizes[root.start : root.end].sum():
        for at in own:
            block = scored.blocks[at]
            if block.linked < 0.5 and not _cues_within(scored, at, root) & NEVER_WRITERS:
                chances[at] = max(chances[at], _TRUSTED * top)


def _keep_structure(
    scored: ScoredPage, root: Element, chances: list[float], top: float, recurring: Container[str]
) -> None:
    """Count the body's definitions, code, tables, lists and subheadings as body.

    On one page, a long run of them looks much like a run of comments.
    """
    sure = [at for at in range(root.start, root.end) if chances[at] > 0.7 * top]
    for at in range(root.end - 1, sure[0], -1) if sure else ():
        block = scored.blocks[at]
        own = _cues_within(scored, at, root)
        if block.linked > 0.7 or own & SUSPECT or is_board_label(scored.blocks, at):
            continue
        heads_text = at + 1 < root.end and chances[at + 1] > 0.5 * top
        if own & cues.HEADING or block.text in recurring:
            is_trusted = heads_text and own & cues.STRUCTURE
        else:
            is_listed = own & cues.CELL or (own & cues.ITEM and block.linked < 0.5)
            is_trusted = own & (cues.TERM | cues.CODE) or (is_listed and at < sure[-1])
            is_trusted = is_trusted or is_in_plain_table(block, root)
        if is_trusted:
            chances[at] = max(chances[at], _TRUSTED * top)


def _cues_within(scored: ScoredPage, at: int, root: Element | None) -> int:
    """The cues of a block below `root`. A card with no link in it is no teaser of another page."""
    found = 0
    element: Element | None = scored.blocks[at].element
    while element and element is not root:
        own = element.own_cues
        if own & cues.RELATED and not element.node.css_first("a") and not element.cues & cues.LINK:
            own &= ~cues.RELATED
        found |= own
        element = element.parent
    return found


def _keyed(scored: ScoredPage, roots: Sequence[Element]) -> Iterator[tuple[int, _Key]]:
    for root in roots:
        for at in range(root.start, root.end):
            block = scored.blocks[at]
            yield at, (block.element.path[len(root.path) :], kind_of(block))


def _mean(weighted: list[tuple[float, float]]) -> tuple[float, float]:
    total = sum(weight for _, weight in weighted)
    return sum(value * weight for value, weight in weighted) / total, total
