"""Telling a list that has become empty from a page that the wrapper no longer fits."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import TypedDict

from wcproject.wrappers.learnt.shapes import masked
from wcproject.wrappers.records import Fields, Record
from wcproject.wrappers.tree import Box, NodeTree

_REACH = 2
"""A `tbody` and its `table` may both go with the last row."""
_MOST_TEXTS = 300
_NOTICE_TEXTS = 3
_SHORT = 8
"""A value no longer than this may be part of another text by chance."""
_NONE = re.compile(r"없[습어음다]|존재하지 않|\b(no|nothing|empty)\b|暂无|ありません", re.I)
_FAULT = re.compile(
    r"수 ?없|권한|로그인|오류|점검|응답|error|access|permission|connect|respon|longer|such page",
    re.I,
)


class Surroundings(TypedDict):
    """Where a list stood on its page."""

    path: list[str]
    """The steps down to the element that held the rows."""
    texts: list[str]
    """What stood near the rows, such as headings, with every number as 9."""
    scripts: int


def surroundings_of(records: Sequence[Record], outline: NodeTree) -> Surroundings | None:
    """None unless the records are plainly the rows of a list."""
    blocks = [outline.at(number) for record in records for number in record.nodes]
    if not blocks:
        return None
    holder = next(box for box in blocks[0].lineage() if all(map(box.holds, blocks)))
    if not records[1:]:
        row = next((box for box in islice(holder.lineage(), 3) if box.tag in ("tr", "li")), None)
        if row is None or row.parent is None:
            return None
        holder = row.parent
    elif holder in blocks:  # Pieces of one text have no rows to lose.
        return None
    rows = {box for block in blocks for box in block.lineage() if box.parent is holder}
    inside = {leaf for row in rows for leaf in outline.leaves[row.start : row.end]}
    lineage = list(holder.lineage())
    near = (leaf for box in lineage[: _REACH + 1] for leaf in outline.leaves[box.start : box.end])
    texts = dict.fromkeys(masked(leaf.text) for leaf in near if leaf not in inside)
    path = [_step(box) for box in reversed(lineage)]
    return {"path": path, "texts": list(texts)[:_MOST_TEXTS], "scripts": _scripts(outline)}


def is_emptied(known: Surroundings, old: Iterable[Fields], outline: NodeTree) -> bool:
    """Whether the list's place is still there, and holds nothing new but a notice of no rows."""
    level, holder, gone = outline.roots, None, len(known["path"])
    for step in known["path"]:
        if (box := next((each for each in level if _step(each) == step), None)) is None:
            break
        level, holder, gone = box.children, box, gone - 1
    if holder is None or gone > _REACH or _is_shown(old, outline):
        return False
    texts = [leaf.text for leaf in outline.leaves[holder.start : holder.end]]
    new = [text for text in texts if masked(text) not in known["texts"]]
    # The parser makes a tbody only where there are rows.
    stands = not gone or (gone == 1 and holder.tag == "table")
    if not new:  # A list that a script now fills looks the same.
        return stands and _scripts(outline) <= known["scripts"]
    notice = " ".join(new)
    says_none = len(new) <= _NOTICE_TEXTS and _NONE.search(notice) and not _FAULT.search(notice)
    # An error page has a notice too, but not the list's heading.
    return bool(says_none) and (stands or len(texts) > len(new))


def _step(box: Box) -> str:
    names = [box.node.attrs.sget("id"), *box.classes[:1]] if box.depth > 1 else []
    return masked(" ".join(filter(None, names))) + f"<{box.tag}>{box.index}"


def _scripts(outline: NodeTree) -> int:
    return sum(box.tag == "script" for box in outline.boxes)


def _is_shown(records: Iterable[Fields], outline: NodeTree) -> bool:
    """Whether a record still stands somewhere, so that the list has only moved."""
    texts = {leaf.text for leaf in outline.leaves}
    whole = outline.text(0, len(outline.leaves))

    def stands(value: str) -> bool:
        return value in texts or (len(value) > _SHORT and value in whole)

    values = ([value for value in fields.values() if isinstance(value, str)] for fields in records)
    return any(2 * sum(map(stands, each)) > len(each) for each in values)
