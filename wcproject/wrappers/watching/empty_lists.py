"""Distinguish a list that has become empty from a page that the wrapper no longer fits."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NotRequired, TypedDict

from wcproject.lists.addresses import ListAddress
from wcproject.lists.counts import says_none, surrounding_text
from wcproject.lists.items import LinkIndex
from wcproject.pages.landmarks import in_landmark
from wcproject.pages.links import Link, plain_anchors
from wcproject.pagetypes.wordings import kinds_of, says, says_busy, sentences
from wcproject.wrappers.learnt.shapes import masked
from wcproject.wrappers.records import Fields, Record
from wcproject.wrappers.tree import Element, NodeTree, enclosing

_REACH = 2
"""How many elements around the rows may vanish with the last one: a `tbody` and its `table`."""
_MOST_TEXTS = 300
_NOTICE_TEXTS = 3
_SHORT = 8
"""A value no longer than this may be part of another text by chance."""
_ALSO_OF_EMPTY_LISTS = {"post_not_found", "read_on"}
"""The kinds of notice that a list without rows may show too."""


class Surroundings(TypedDict):
    """Where a list stood on its page."""

    path: list[str]
    """The steps down to the element that held the rows."""
    texts: list[str]
    """What stood near the rows, such as headings, with every number as 9."""
    scripts: int
    notices: NotRequired[list[str]]
    """What the page said even then that sounds like an error or a closed door."""


def surroundings_of(records: Sequence[Record], tree: NodeTree) -> Surroundings | None:
    """Describe where the list is on its page. None if the records are not clearly rows."""
    blocks = [tree.at(number) for record in records for number in record.nodes]
    if not blocks:
        return None
    holder = enclosing(blocks)
    if not records[1:]:
        row = next((elem for elem in islice(holder.lineage(), 3) if elem.tag in ("tr", "li")), None)
        if row is None or row.parent is None:
            return None
        holder = row.parent
    elif holder in blocks:  # Pieces of one text have no rows to lose.
        return None
    rows = {elem for block in blocks for elem in block.lineage() if elem.parent is holder}
    inside = {leaf for row in rows for leaf in tree.leaves[row.start : row.end]}
    lineage = list(holder.lineage())
    near = (leaf for elem in lineage[: _REACH + 1] for leaf in tree.leaves[elem.start : elem.end])
    texts = dict.fromkeys(masked(leaf.text) for leaf in near if leaf not in inside)
    path = [_step(elem) for elem in reversed(lineage)]
    return {
        "path": path,
        "texts": list(texts)[:_MOST_TEXTS],
        "scripts": _scripts(tree),
        "notices": _notices(tree),
    }


def looks_empty(tree: NodeTree) -> bool:
    """Whether a page that was never seen with rows shows a list without any."""
    page = tree.page
    if page.tree.body is None or _notices(tree):
        return False
    if LinkIndex(ListAddress(Link(page.url)), plain_anchors(page)).main_list.is_sure:
        return False
    lists = (elem for elem in tree.elements if elem.tag in ("ul", "ol", "table"))
    return says_none(surrounding_text(page.tree.body, ())) or any(
        not in_landmark(elem.node, {})
        and not any(each.tag in ("li", "td") for each in tree.descendants(elem))
        for elem in lists
    )


def is_emptied(known: Surroundings, old: Iterable[Fields], tree: NodeTree) -> bool:
    """Whether the list's place is still there, and holds nothing new but a notice of no rows."""
    level, holder, gone = tree.roots, None, len(known["path"])
    for step in known["path"]:
        if (elem := next((each for each in level if _step(each) == step), None)) is None:
            break
        level, holder, gone = elem.children, elem, gone - 1
    if holder is None or gone > _REACH or _is_shown(old, tree):
        return False
    if set(_notices(tree)) - {*known.get("notices", ()), *known["texts"]}:
        return False
    beside = _unlinked(tree, holder.parent or holder) if len(known["texts"]) < _MOST_TEXTS else []
    if any(says("failure", text) for text in beside if masked(text) not in known["texts"]):
        return False
    texts = [leaf.text for leaf in tree.leaves[holder.start : holder.end]]
    new = [text for text in texts if masked(text) not in known["texts"]]
    # The parser makes a tbody only where there are rows.
    stands = not gone or (gone == 1 and holder.tag == "table")
    if not new:  # A list that a script now fills looks the same.
        return stands and _scripts(tree) <= known["scripts"]
    notice = " ".join(new)
    is_none = says_none(notice) or says("nothing", notice)
    if not is_none or len(new) > _NOTICE_TEXTS or says("failure", notice):
        return False
    return stands or len(texts) > len(new)  # An error page lacks the list's heading.


def _unlinked(tree: NodeTree, elem: Element) -> list[str]:
    leaves = tree.leaves[elem.start : elem.end]
    return [leaf.text for leaf in leaves if all(each.tag != "a" for each in leaf.elem.lineage())]


def _notices(tree: NodeTree) -> list[str]:
    """The page's texts that tell of an error or a closed door, with every number as 9."""
    texts = _unlinked(tree, tree.roots[0]) if tree.roots else []
    return [masked(text) for text in texts if _is_notice(text)][:_MOST_TEXTS]


def _is_notice(text: str) -> bool:
    kinds = {kind for sentence in sentences(text) for kind in kinds_of(sentence)}
    return bool(kinds - _ALSO_OF_EMPTY_LISTS) or says_busy(text)


def _step(elem: Element) -> str:
    names = [elem.node.attrs.sget("id"), *elem.classes[:1]] if elem.depth > 1 else []
    return masked(" ".join(filter(None, names))) + f"<{elem.tag}>{elem.index}"


def _scripts(tree: NodeTree) -> int:
    return sum(elem.tag == "script" for elem in tree.elements)


def _is_shown(records: Iterable[Fields], tree: NodeTree) -> bool:
    """Whether a record still stands somewhere, so that the list has only moved."""
    texts = {leaf.text for leaf in tree.leaves}
    whole = tree.text(0, len(tree.leaves))

    def stands(value: str) -> bool:
        return value in texts or (len(value) > _SHORT and value in whole)

    values = ([value for value in fields.values() if isinstance(value, str)] for fields in records)
    return any(2 * sum(map(stands, each)) > len(each) for each in values)
