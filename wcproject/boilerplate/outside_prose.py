"""Find prose beside a layout's body, such as a lead, that few pages of a sample have.

Class names do not show it: a lead's box may be on every page, and empty on most.
"""

from collections import defaultdict
from collections.abc import Container, Mapping

from selectolax.lexbor import LexborNode

from wcproject.boilerplate.cues import describe
from wcproject.boilerplate.regions import NEVER_WRITERS
from wcproject.boilerplate.tags import INLINE, KINDS, SKIPPED
from wcproject.pages.dom import beside
from wcproject.pages.page import Page

_SHORTEST = 40
_DEEPEST = 10
_LEAST_SHARE = 0.025
"""Of the pages. Prose that fewer have would not earn a region."""
_ENOUGH_SCORED = 3


def pages_to_score(bodies: Mapping[Page, LexborNode], scored: Container[Page]) -> set[Page]:
    """Return the further pages that let each tag path with such prose be judged on a few."""
    having: dict[str, list[Page]] = defaultdict(list)
    seen: set[str] = set()
    for page, body in bodies.items():
        for path in _prose_paths(body, seen):
            having[path].append(page)
    wanted: set[Page] = set()
    for pages in having.values():
        if len(pages) >= max(2, _LEAST_SHARE * len(bodies)):
            scored_first = sorted(pages, key=lambda page: page not in scored)
            wanted.update(page for page in scored_first[:_ENOUGH_SCORED] if page not in scored)
    return wanted


def _prose_paths(body: LexborNode, seen: set[str]) -> set[str]:
    """Return the paths of long unlinked texts outside `body`, but for what other pages showed."""
    paths, texts = set(), set()
    stack = [(node, "", 0) for node in (*beside(body, "prev"), *beside(body, "next"))]
    while stack:
        node, path, depth = stack.pop()
        tag = node.tag or ""
        if not node.is_element_node or tag == "a" or KINDS.get(tag, INLINE) >= SKIPPED:
            continue
        step, cues = describe(tag, node.attributes.get("class"), node.id)
        if cues & NEVER_WRITERS or len(text := node.text(strip=True)) < _SHORTEST or text in seen:
            continue
        texts.add(text)
        if len(node.text(deep=False, strip=True)) >= _SHORTEST:
            paths.add(path + step)
        elif depth < _DEEPEST:
            stack += ((child, path + step, depth + 1) for child in node.iter())
    seen |= texts
    return paths
