"""Recognise the first lines of an article whose rest needs a subscription or a login.

A "wall" is the paywall or login wall: the box or sentence that stands in place of the rest.
"""

import re
from itertools import islice

from selectolax.lexbor import LexborNode

from wcproject.pages.dom import contains, lineage, text_of
from wcproject.pages.landmarks import descriptive_names
from wcproject.pagetypes.notices import MOST_TEXT, offers_way_in
from wcproject.pagetypes.own_text import ARTICLE, Line, OwnText, size_of
from wcproject.pagetypes.wordings import kinds_of, says, sentences

_NOT_FREE = re.compile(
    r"""isAccessibleForFree\\?["']\s*(:|content=)\s*\\?["']?[Ff]alse"""
    r"""|content_tier["']\s+content=["']locked"""
)
_WALL = re.compile(
    r"(pay|reg|login|subscri\w{3,5}|content).?(wall|gate)|(subscribers?|members?|premium).?only"
    r"|(article|content|premium).?lock|locked.?(content|article)|upgrade.?cta"
)
_WALLS = ", ".join(
    f"[{name}*={part} i]"
    for name in ("class", "id")
    for part in ("wall", "gate", "only", "locked", "-lock", "_lock", "upgrade")
)
_HINT = re.compile(
    r"구독|유료|로그인|회원|결제|이용권|가입|멤버십|프리미엄|ubscri|read|ember|limit|unlock"
    r"|the full|会員|続き|全文|付费|[Aa]bon|eiterlesen|uscr[ií]|assin|подпис"
)
"""A wall's sentence holds one of these, which are far cheaper to look for than its wordings."""
_CLOSED = frozenset(("paywall", "members_only", "login_required", "read_on"))
_PART = re.compile(r"to (continue|keep|read|unlock)|읽[을으]|보실|열람")
_POP_UP = re.compile(r"modal|pop-?up|newsletter")
_CUT_OFF = re.compile(r"(\.\.\.|…|⋯)\W{0,3}$")
_PARAGRAPH = 80


def _may_be_teaser(own: OwnText) -> bool:
    """Return whether anything on the page speaks of a wall, before its lines are worked out."""
    body, source = own.page.tree.body, own.page.text
    if ("AccessibleForFree" in source or "content_tier" in source) and _NOT_FREE.search(source):
        return True
    pieces = body.text(separator="\0").split("\0") if body else ()
    short = (each for each in pieces if len(each) < MOST_TEXT and _HINT.search(each))
    return any(_is_closing(each) for each in short)


def _is_closing(piece: str) -> bool:
    """Return whether a piece of text is a wall's sentence, or the part of one after a link."""
    return bool(_PART.search(piece)) or any(
        not _CLOSED.isdisjoint(kinds_of(each)) for each in sentences(piece)
    )


def is_teaser(own: OwnText) -> bool:
    """Return whether some text is followed by a wall, and by little else.

    Sites that count free visits send the whole text along with their wall, so a long one is kept.
    """
    boxes = [box for box in _named_walls(own) if box.tag not in ("html", "body")]
    if not (boxes or _may_be_teaser(own)):
        return False
    offers = [box for box in boxes if _is_offer(box)]
    prose = [
        line
        for line in own.lines
        if size_of(line.text) >= _PARAGRAPH and not (line.is_control or line.is_heading)
        if not any(contains(box, line.node) for box in offers)
    ]
    size = sum(size_of(line.text) for line in prose)
    if not prose or size > ARTICLE:
        return False
    is_cut = _CUT_OFF.search(prose[-1].text) is not None
    for at, line in enumerate(own.lines):
        if _is_wall(line, is_cut=is_cut):
            before = sum(size_of(each.text) for each in own.lines[:at] if each in prose)
            after = sum(size_of(each.text) for each in own.lines[at + 1 :] if each in prose)
            if is_cut or (before and after < MOST_TEXT / 2):
                return True
    if _NOT_FREE.search(own.page.text):
        is_withheld = bool(boxes) and not any(text_of(box) for box in boxes)
        return is_cut or bool(offers) or is_withheld or size < MOST_TEXT / 2
    return bool(offers) and is_cut


def shows_wall(own: OwnText) -> bool:
    """Return whether the page has any sign that its text is not for every visitor."""
    if _NOT_FREE.search(own.page.text) or _named_walls(own):
        return True
    lines = [line for line in own.lines if not line.is_heading]
    return any(_is_wall(line, is_cut=True) for line in lines) or any(
        size_of(line.text) >= _PARAGRAPH and _CUT_OFF.search(line.text) and not line.is_control
        for line in lines
    )


def _named_walls(own: OwnText) -> list[LexborNode]:
    named = (box for box in own.page.tree.css(_WALLS) if _WALL.search(descriptive_names(box)))
    return list(filter(own.is_own, named))


def _is_offer(box: LexborNode) -> bool:
    """Return whether a box named as a wall is one. Sites also name the paid text itself so."""
    return box.css_first("a, button") is not None and size_of(text_of(box)) < MOST_TEXT / 2


def _is_wall(line: Line, *, is_cut: bool) -> bool:
    if not _HINT.search(line.text):
        return False
    if not is_cut and any(_POP_UP.search(descriptive_names(e)) for e in lineage(line.node)):
        return False  # It asks for an e-mail address, over a text that is whole.
    for sentence in sentences(line.text):
        kinds = kinds_of(sentence)
        if not _CLOSED.isdisjoint(kinds):
            is_named = any(
                _WALL.search(descriptive_names(e)) for e in islice(lineage(line.node), 3)
            )
            is_direct = "read_on" in kinds or says("this_post", sentence)
            if is_named or is_cut:
                if is_direct or "paywall" in kinds:
                    return True
            elif is_direct and (offers_way_in(line.node) or size_of(line.text) < 3 * _PARAGRAPH):
                return True
    return False
