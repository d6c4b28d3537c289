"""Read the line in which a wiki tells when a page was last edited, and by whom."""

import re

from selectolax.lexbor import LexborNode

from wcproject.pages.datelines import has_date
from wcproject.pages.dom import text_of, visible_text
from wcproject.pages.page import Page

_EDITED = re.compile(
    r"last (?:modified|edited|changed?|updated)|(?:마지막(?:으로)?|최[근종]) (?:수정|편집|바뀜)"
    r"|最終更新|最后(?:更改|编辑|修改)|zuletzt|dernière modification|última modificaci",
    re.IGNORECASE,
)
_BY = re.compile(r"\d\W* (?:by|저자|작성자|편집자|von|de|por):? (\S.{0,39})$", re.IGNORECASE)
_LONGEST_LINE = 250


def last_edit_line(page: Page) -> LexborNode | None:
    """Return the line's element, if the page says that it is a wiki's, which has no other date."""
    head = page.tree.head
    if not (head and head.css_first("meta[name=generator i][content*=wiki i]")):
        return None
    visible = visible_text(page)
    for text, holder in zip(reversed(visible.texts), reversed(visible.holders), strict=True):
        if _EDITED.search(text) and len(line := text_of(holder)) < _LONGEST_LINE and has_date(line):
            return holder
    return None


def editor_in(line: LexborNode) -> str:
    match = _BY.search(text_of(line))
    return match[1] if match else ""
