"""Find the publication date among the dates that a page shows."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, islice
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from wcproject.pages.calendar import Calendar
from wcproject.pages.datelines import Role, role_of
from wcproject.pages.dom import VisibleText, branch, lineage, names_of
from wcproject.pages.landmarks import (
    Landmark,
    boxes_apart,
    in_teaser,
    is_aside,
    landmark_of,
    likely_landmark,
)
from wcproject.pages.metadata.headline import Headline

_BEFORE, _BESIDE, _AFTER, _AFTER_BODY = 8, 8, 45, 15
"""Distances from the headline or the body, in pieces of text."""
_LONGEST_LINE = 160
_MAX_MARKED = 60
_STAMPED = (
    "time[datetime], [itemprop~=datePublished], abbr[title], [data-date-time], [ts],"
    " [class*=date][title], [class*=date] > [title], [itemprop~=dateCreated],"
    " [property*='dc:date'], [property*='dc:created'], [property$=datePublished]"
)
_DATE_NAME = re.compile(r"(?<!up)date|time|publish|posted|byline|author|meta|info|regd|datum|fecha")
_PUBLISHED_NAME = re.compile(r"publish|(?:entry|post).date")
_CHANGE_NAME = re.compile(r"updat|modif")
_PUBLISHED_LABEL = re.compile(
    r"(?:등록|작성|게시|입력)일?[자시]? ?(?::|\d|$)|发布|"
    r"(?i:(?:this \w+ was )?(?:(?:originally|first) )?publish|posted|post time"
    r"|veröffentlich|erstellt|geschrieben|datum|stand:|publi[éc])"
)
_IMPRINT = re.compile(r"등록 ?번호|발행인|편집인|사업자|청소년 ?보호|제호")
_YEAR = re.compile(r"(?:19|20)\d\d|\d\.\d\d\.\d\d")
_OF_OTHERS = frozenset((Landmark.COMMENTS, Landmark.SIDE_BOX, Landmark.NAVIGATION, Landmark.HEADER))
_STAMP_WEIGHT = 1.0
_ENOUGH = 2.0


class Credit(NamedTuple):
    """A date or an author, the element that shows it, and how sure that is."""

    value: str
    element: LexborNode
    score: float


class _Mention(NamedTuple):
    piece: int
    element: LexborNode
    value: str
    role: Role
    weight: float
    """What its form adds to its score."""


def shown_dates(
    visible: VisibleText, headline: Headline | None, calendar: Calendar
) -> list[Credit]:
    """The dates that may well be the page's publication date, the likeliest first."""
    span = headline.span if headline else None
    found = []
    for mention in (*_stamps(visible, calendar), *_written(visible, span, calendar)):
        if mention.role in ("published", "") and calendar.is_plausible(mention.value):
            score = _score(visible, mention, headline)
            if span and mention.piece < span.start and calendar.is_today(mention.value):
                score -= 2  # Most likely the page's header.
            if score >= _ENOUGH:
                found.append(Credit(mention.value, mention.element, score))
    return sorted(found, key=lambda credit: -credit.score)


def lone_date(visible: VisibleText, calendar: Calendar, month: str) -> str:
    """A date far from headline and body, if it is the page's only one or in its address's month."""
    found = []
    dated = (at for at, text in enumerate(visible.texts) if len(text) < 80 and _YEAR.search(text))
    for at in islice(dated, _MAX_MARKED):
        text, around = visible.texts[at], list(lineage(visible.holders[at]))
        for date in calendar.dates(text)[:1]:
            before = " ".join([*visible.texts[max(0, at - 2) : at], text[: date.start]])
            role = date.role or role_of(before)
            is_own = role in ("published", "") and calendar.is_plausible(date.value)
            if not is_own or calendar.is_today(date.value):
                continue
            kinds = {*map(landmark_of, around), *map(likely_landmark, around[:4])}
            if kinds & _OF_OTHERS or in_teaser(around):
                continue
            if month and date.value.startswith(month):
                return date.value
            names = " ".join(map(names_of, around[:2]))
            is_marked = role or visible.holders[at].tag == "time" or _DATE_NAME.search(names)
            is_changed = not role and _CHANGE_NAME.search(names)
            found.append(date.value if is_marked and not is_changed else "")
    return found[0] if not month and len({value[:10] for value in found}) == 1 else ""


def _stamps(visible: VisibleText, calendar: Calendar) -> Iterator[_Mention]:
    """The dates given in attributes."""
    elements = visible.select(_STAMPED)[:_MAX_MARKED]
    weight = _STAMP_WEIGHT + (len(elements) == 1)  # A list of posts or comments has several.
    for element in elements:
        if value := calendar.stamp(element):
            piece = visible.start(element)
            before = "".join(visible.texts[max(0, piece - 1) : piece])
            inside = re.split(r"\d", element.text(), maxsplit=1)[0]
            is_period = "~" in (before, *visible.texts[piece + 1 : piece + 2])
            role = "other" if is_period else role_of(inside) or role_of(before)
            yield _Mention(piece, element, value, role, weight)


def _written(
    visible: VisibleText, headline: range | None, calendar: Calendar
) -> Iterator[_Mention]:
    """The dates in the text. Pieces are joined, as markup often parts a label from its date."""
    read: list[range] = []
    for window in _windows(visible, headline):
        if any(window.start in each and window.stop <= each.stop for each in read):
            continue
        read.append(window)
        texts = visible.texts[window.start : window.stop]
        lines = [text if len(text) <= _LONGEST_LINE else "..." for text in texts]
        starts = [0, *accumulate(len(line) + 1 for line in lines)]
        taken = None
        for date in calendar.dates(" ".join(lines)):
            piece = window.start + bisect_right(starts, date.start) - 1
            if piece == taken and not date.role:
                continue  # A line's second date is that of a change, in words that we do not know.
            taken = piece if date.role in ("published", "") else None
            text = visible.texts[piece]
            weight = 0.7 * ("T" in date.value) - 2.5 * _is_prose(text, date.end - date.start)
            if headline is None or piece not in headline:
                yield _Mention(piece, visible.holders[piece], date.value, date.role, weight)


def _windows(visible: VisibleText, headline: range | None) -> Iterator[range]:
    """The stretches worth reading: around the headline, at the body's ends and after labels."""
    if headline is not None:
        yield range(max(0, headline.start - _BEFORE), headline.start)
        yield range(headline.stop, headline.stop + _AFTER)
    if (body := visible.body) is not None:
        yield range(max(0, body.start - _BEFORE), body.start + 3)
        yield range(max(0, body.stop - 3), body.stop + _AFTER_BODY)
    labels = (at for at, text in enumerate(visible.texts) if _PUBLISHED_LABEL.match(text))
    for piece in islice(labels, _MAX_MARKED):
        yield range(piece, piece + 3)


def _is_prose(text: str, date_length: int) -> bool:
    rest = len(text) - date_length
    return rest > 70 or (rest > 6 and text.endswith(("다.", "다", "。", "까지")))


def _score(visible: VisibleText, mention: _Mention, headline: Headline | None) -> float:
    piece, element = mention.piece, mention.element
    own = boxes_apart(element, headline.element if headline else None)
    names = " ".join(map(names_of, own[:2]))
    labelled = bool(mention.role or _PUBLISHED_NAME.search(names_of(element)))
    if not labelled and _CHANGE_NAME.search(names):
        # In hAtom, which blog themes follow, a post's only date is classed "updated".
        is_hatom = "updated" in names.split() and not any(map(is_aside, own))
        is_by_headline = headline and -3 <= piece - headline.span.stop < _BESIDE
        return _ENOUGH if is_hatom and (is_by_headline or _near_body(visible, piece) > 0) else 0.0
    # A Korean newspaper's imprint gives the day on which the paper itself was registered.
    if _IMPRINT.search(" ".join(visible.texts[max(0, piece - 2) : piece + 3])):
        return 0.0
    named = bool(_DATE_NAME.search(names))
    score = mention.weight + 2.5 * labelled + named
    span = headline.span if headline else range(0)
    distance = max(span.start - piece, piece - span.stop) if span else _AFTER
    if distance > 3 and in_teaser(own):
        return 0.0
    if any(map(is_aside, own if headline else own[:4])):
        in_comment = Landmark.COMMENTS in map(likely_landmark, own[:3])
        if in_comment and headline and 0 <= piece - span.stop <= 3:
            return _ENOUGH  # Some forums mark up a thread's first message as a comment too.
        is_below = visible.body is not None and piece >= visible.body.stop
        in_comment |= is_below and Landmark.COMMENTS in map(likely_landmark, own)
        if in_comment or distance > (_AFTER - 1 if mention.role else _BESIDE):
            return 0.0
        score -= 1
    if headline is None:
        return score + _near_body(visible, piece)
    if piece < span.start:
        # Just above the headline there may also be the page's header, with today's date.
        steps = len(branch(headline.element, element))
        close = distance <= _BEFORE and steps <= 4 and steps < len(list(lineage(headline.element)))
        return score + (2.6 - 0.25 * distance if close else -1)
    body = visible.body
    in_body = body is not None and span.stop <= body.start < piece - 2 < body.stop - 5
    marked = named or mention.weight >= _STAMP_WEIGHT
    if distance < _AFTER and (distance <= _BESIDE or marked or not in_body):
        return score + 3.2 - 0.07 * max(0, distance)
    return score + _near_body(visible, piece)


def _near_body(visible: VisibleText, piece: int) -> float:
    body = visible.body
    if body is None:
        return -0.5 * piece / (len(visible.texts) + 1)
    if -_BEFORE <= piece - body.start <= 2:
        return 1.0 - 0.05 * abs(piece - body.start)
    if -3 <= piece - body.stop < _AFTER_BODY:
        return 0.5 - 0.05 * abs(piece - body.stop)
    return -1.0
