"""Drop captions, copyright lines and bylines that stand within the body."""

import datetime as dt
import re
from dataclasses import replace

from wcproject.boilerplate import cues, reporters
from wcproject.boilerplate.blocks import Block
from wcproject.boilerplate.board_labels import is_board_label
from wcproject.boilerplate.decisions import Selection, Why
from wcproject.boilerplate.insertions import (
    is_caption,
    is_label,
    is_promotion,
    is_unseen,
    suggested_links,
    teaser_around,
)
from wcproject.pages.datelines import find_dates
from wcproject.pages.metadata import Metadata
from wcproject.pages.metadata.merge import UNLISTED

_COPYRIGHT = re.compile(
    r"^[\W_]{0,3}(?:copyrights?|저작권자?)?\s?(?:[©ⓒ]|\(c\) ?\d{4})|^\W{0,3}copyright \d{4}"
    r"|all rights reserved|무단 ?(?:전재|복제).{0,30}금[지합]|재배포 ?금지"
    r"|版[权權]所有|(?:不得|禁止|请勿|請勿)[转轉][载載]",
    re.IGNORECASE,
)
_IN_COPYRIGHT = ("©", "ⓒ", "(c)", "right", "무단", "재배포", "所有", "载", "載")
"""Each wording has one of these, which are far quicker to look for."""
_LONGEST_NOTICE = 160
_POINTER = re.compile(
    r"[▶☞►→]|(?:[^\W\d]{1,12} ){0,2}[^\W\d]{1,12} ?[:：] ?(?!//|http|www)\S+ \S+ \S+ "
)
_YEAR = re.compile(r"(?:19|20)\d\d")
_UPDATED = re.compile(
    r"(?:last )?(?:updated|modified)\W{1,2}(?:at |on )?\w{0,9} ?\d", re.IGNORECASE
)
_SIGNING = re.compile(r"(?:\W|by|on|at|posted|written|wrote|작성[자일]?|글쓴이|님이?)*+", re.I)
_QUOTATION = re.compile(r"[“\"「][^”\"」]{40}")
_GUESSED = (Why.BODY_PATH, Why.IN_BODY, Why.LIKELY, Why.AMID_BODY)
_SET_APART = cues.ITALIC | cues.STRONG | cues.ASIDE
_EDGE = 4
_PROBE = 24
_LABEL = 40
_DATELINE = 70


def trim(selection: Selection, found: Metadata = UNLISTED, *, is_learnt: bool = False) -> str:
    """Drop what is no part of the article, and return the names in its byline.

    A poster who is not in the byline has quoted the article, credits and all.
    """
    blocks, whys = selection.blocks, selection.whys
    kept = [at for at in selection.kept() if whys[at] is not Why.KEPT_BY_USER]
    kept = _without_board_labels(selection, kept)
    kept = _without_unseen(selection, kept)
    edges, poster = {*kept[:2], *kept[-_EDGE:]}, found.poster
    ends = [blocks[at].text for at in {*edges, *kept[:_EDGE]}] if poster else []
    if _is_quoted(ends, poster):
        _keep_closing_notice(selection, kept[-1])
        return ""
    may_quote = is_learnt and bool(poster) and not any(map(reporters.JOB.search, ends))
    dropped: dict[int, Why] = {}
    for at in kept:
        block = blocks[at]
        if links := suggested_links(blocks, at):
            dropped |= {each: Why.POINTER for each in links if whys[each] in _GUESSED}
            if len(block.text) <= _LABEL and whys[at] in _GUESSED:
                dropped[at] = Why.HEADS_LINKS
        elif teaser := teaser_around(blocks, at):
            dropped |= {each: Why.POINTER for each in teaser if whys[each] in _GUESSED}
        elif (at in edges or block.pictures) and _is_copyright(block):
            if not (may_quote and _is_pasted_notice(selection, at, found)):
                dropped[at] = Why.COPYRIGHT
        elif (
            block.linked > 0.4 and not block.element.cues & cues.ITEM and _POINTER.match(block.text)
        ):
            dropped[at] = Why.POINTER
        elif whys[at] is not Why.PINNED and (why := _insertion(selection, at, at in edges)):
            dropped[at] = why
    if may_quote and kept and _is_pasted_notice(selection, kept[-1] + 1, found):
        _keep_closing_notice(selection, kept[-1])
    # A photo essay is all captions, and a short post may well be about copyright.
    if sum(len(blocks[at].text) for at in dropped) < 0.6 * sum(len(blocks[at].text) for at in kept):
        for at, why in dropped.items():
            whys[at] = why
        kept = [at for at in kept if at not in dropped]
    _drop_repeats(selection, kept)
    kept = [at for at in kept if whys[at].kept]
    return _take_byline(selection, kept) if kept else ""


def _insertion(selection: Selection, at: int, is_edge: bool) -> Why | None:
    block = selection.blocks[at]
    if is_caption(block):
        return Why.CAPTION
    # Amid the text, a writer's own paragraph may speak of a newsletter.
    is_set_apart = is_edge or block.linked or block.element.cues & _SET_APART
    if is_label(block) or (is_set_apart and is_promotion(block)):
        return Why.PROMOTION
    return Why.HEADS_LINKS if _heads_links(selection, at) else None


def _without_unseen(selection: Selection, kept: list[int]) -> list[int]:
    """Drop hidden text, unless it is much of the body: then a script is sure to show it."""
    blocks, whys = selection.blocks, selection.whys
    unseen = {at for at in kept if whys[at] is not Why.PINNED and is_unseen(blocks[at])}
    if not unseen:
        return kept
    if 2 * sum(len(blocks[at].text) for at in unseen) > sum(len(blocks[at].text) for at in kept):
        return kept
    for at in unseen:
        whys[at] = Why.UNSEEN
    return [at for at in kept if at not in unseen]


def _is_pasted_notice(selection: Selection, at: int, found: Metadata) -> bool:
    """Whether a copyright line came with an article that a member pasted into a post.

    It is in the markup of the line before it, and names neither the site nor the member.
    """
    if not 0 < at < len(selection.blocks) or not found.outlet:
        return False
    before, block = selection.blocks[at - 1 : at + 1]
    if block.element.path != before.element.path or block.pictures:
        return False
    text = block.text.casefold().replace(" ", "")
    own = f"{found.outlet} {found.poster}".casefold().split()
    return not any(name in text for name in own if len(name) > 1)


def _is_quoted(texts: list[str], poster: str) -> bool:
    signed = [
        text for text in texts if reporters.JOB.search(text) and reporters.REPORTER.search(text)
    ]
    return bool(signed) and not any(name in text for text in signed for name in poster.split(", "))


def _keep_closing_notice(selection: Selection, last: int) -> None:
    """Keep a quoted article's copyright line, which recurs where one paper is often quoted."""
    for block in selection.blocks[last + 1 : last + 2]:
        is_alike = block.element.path == selection.blocks[last].element.path
        if is_alike and selection.whys[last + 1] is Why.RECURS and _is_copyright(block):
            selection.whys[last + 1] = Why.HABITUAL


def _without_board_labels(selection: Selection, kept: list[int]) -> list[int]:
    """Drop board labels before and after the post. Within it, such words are the writer's."""
    for end in (0, -1):
        while kept and is_board_label(selection.blocks, kept[end]):
            if selection.whys[kept[end]] is Why.PINNED:
                break
            selection.whys[kept.pop(end)] = Why.BOARD_LABEL
    return kept


def _drop_repeats(selection: Selection, kept: list[int]) -> None:
    """Drop a teaser or pull quote: a passage set apart that the paragraphs after it also have."""
    blocks = selection.blocks
    if len(kept) < 2:
        return
    texts = [blocks[at].text for at in kept]
    for place, at in enumerate(kept[:2]):
        text, element = texts[place], blocks[at].element
        if len(text) < 2 * _PROBE or element.cues & cues.STRUCTURE:
            continue
        rest = " ".join(texts[place + 1 :])
        is_paragraph = any(blocks[each].element.path == element.path for each in kept[place + 1 :])
        if (is_paragraph or _QUOTATION.search(text)) and text.strip('.… "“”') not in rest:
            continue  # It may share a long quotation with a later one, and still say more.
        probes = [text[start : start + _PROBE] for start in range(0, len(text) - _PROBE, _PROBE)]
        if len(rest) > len(text) and _mostly_in(rest, probes):
            selection.whys[at] = Why.REPEAT


def _mostly_in(text: str, probes: list[str]) -> bool:
    """Whether `text` has most of the passage. Stops early, as each miss reads all of `text`."""
    possible = len(probes)
    for probe in probes:
        possible -= probe not in text
        if possible <= 0.6 * len(probes):
            return False
    return True


def _heads_links(selection: Selection, at: int) -> bool:
    """Whether a block is the heading of links that are left out, as "Related stories" is."""
    block, after = selection.blocks[at], at + 1
    if after == len(selection.blocks) or selection.whys[after].kept or len(block.text) > _LABEL:
        return False
    is_heading = block.element.cues & cues.HEADING or block.text.endswith((":", "："))
    following = selection.blocks[after]
    return bool(is_heading and following.linked > 0.5 and not following.pictures)


def _is_copyright(block: Block) -> bool:
    if len(block.text) > _LONGEST_NOTICE or block.element.cues & cues.CODE:
        return False
    is_likely = any(map(block.text.lower().__contains__, _IN_COPYRIGHT))
    return is_likely and _COPYRIGHT.search(block.text) is not None


def _take_byline(selection: Selection, kept: list[int]) -> str:
    blocks, whys = selection.blocks, selection.whys
    names = ""
    for at in dict.fromkeys(kept[:_EDGE] + kept[-_EDGE:]):
        text = blocks[at].text
        if byline := reporters.byline_in(text, is_first=at in kept[:3], is_last=at in kept[-2:]):
            if byline.rest:
                blocks[at] = replace(blocks[at], text=byline.rest)
            elif len(kept) > 1:
                whys[at] = Why.BYLINE
            names = names or byline.names
        elif len(kept) > 1 and reporters.is_further_credit(text, after_byline=bool(names)):
            whys[at] = Why.BYLINE
    return names


def drop_headline_and_date(selection: Selection, found: Metadata) -> None:
    """Drop the headline and the dateline, where they open the text."""
    blocks, whys, kept = selection.blocks, selection.whys, selection.kept()
    for at in kept[:3]:
        if whys[at] not in (Why.KEPT_BY_USER, Why.PINNED) and _is_signature(blocks[at].text, found):
            whys[at] = Why.BYLINE
    kept = selection.kept()
    title = "".join(found.title.split())
    for at in kept[:3] if len(kept) > 1 else ():
        if whys[at] is Why.KEPT_BY_USER:
            continue
        if "".join(blocks[at].text.split()) == title:
            whys[at], title = Why.HEADLINE, ""
        elif at != kept[-1] and whys[at] is not Why.PINNED:
            following = blocks[kept[kept.index(at) + 1]]
            if _is_dateline(blocks[at], following, found.published):
                whys[at] = Why.DATELINE


def _is_signature(text: str, found: Metadata) -> bool:
    """Whether a line has only the author and the time: "By: kim on May 3, 2021, 8:07 a.m."."""
    if not found.author or found.author not in text or len(text) > 2 * _DATELINE:
        return False
    for date in find_dates(text, dt.UTC):
        if date.value[:10] == found.published[:10]:
            rest = f"{text[: date.start]} {text[date.end :]}".replace(found.author, " ")
            return _SIGNING.fullmatch(rest) is not None
    return False


def _is_dateline(block: Block, following: Block, published: str) -> bool:
    """Whether a short line tells when the page was published or changed, not of an event."""
    text = block.text
    if len(text) > _DATELINE or not _YEAR.search(text) or text.endswith((".", "。", "다")):
        return False
    is_writers = block.element.cues & (cues.HEADING | cues.STRONG) or "년" in text
    is_set_apart = block.element.path != following.element.path and not is_writers
    is_change = _UPDATED.match(text)
    return any(
        is_change
        or (len(published) > 10 and date.value[:16] == published[:16] and not is_writers)
        or (
            date.value[:10] == published[:10]
            and (date.role == "published" or (is_set_apart and not date.role))
        )
        for date in find_dates(text, dt.UTC)
    )
