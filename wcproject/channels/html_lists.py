"""Parse a result page in HTML."""

import datetime as dt
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from wcproject.channels import paths
from wcproject.channels.hits import ResultParser
from wcproject.channels.results import Hit, ResultPage
from wcproject.lists import counts, pager
from wcproject.lists.continuation import continuation
from wcproject.lists.items import LinkIndex
from wcproject.lists.result_list import Found, find_results
from wcproject.lists.row_days import Days, days_of
from wcproject.lists.row_fields import RowFields, read_fields
from wcproject.lists.row_links import RowLink, Target, row_links
from wcproject.lists.rows import Row, find_groups
from wcproject.pages.calendar import order_for
from wcproject.pages.dates import day_of, parse_published
from wcproject.pages.dom import lineage
from wcproject.pages.keywords import terms
from wcproject.pages.links import Anchor, Link
from wcproject.pages.query import fold
from wcproject.pages.urls import site_of
from wcproject.pagetypes.wordings import says_busy
from wcproject.reasons import NO_REASON, Reason

_LITTLE_TEXT = 40
_DATE_LENGTH = 20
_DATELINE_LENGTH = 60
_WORD = re.compile(r"[^\W\d_]+")
_THE_END = re.compile(
    r"마지막\s*(페이지|쪽|글|결과)(입니다|이에요|예요)|(목록|결과)의\s*끝|더\s*이상\s*(\S+\s+){0,3}없"
    r"|\bend\s+of\s+(the\s+)?(list|results)|reached\s+the\s+(end|last\s+page)|没有更多",
    re.IGNORECASE,
)


class _Rows(NamedTuple):
    """A page's results, and what it says of them."""

    found: Found
    guess: Found
    """What was found without the key `results`, where that named nothing."""
    text: str
    """The words around them."""
    total: int | None
    says_none: bool


def read_html(parser: ResultParser, anchors: Sequence[Anchor]) -> ResultPage:
    channel, address, root = parser.channel, parser.address, parser.page.tree.body
    if root is None:
        return ResultPage(fault=Reason("frameset"))
    index = LinkIndex(address, anchors)
    found, guess, text, total, none = _find_rows(parser, root, index)
    described = zip(found.rows, read_fields(found.rows), strict=True)
    hits = tuple(filter(None, (_hit(parser, row, fields) for row, fields in described)))
    if parser.number > 1 and not (hits or none):  # A page past the end may still show the total.
        none = bool(_THE_END.search(text) or (not channel.no_results and counts.says_none(text)))
    further = continuation(anchors, address)
    page_links = {
        control: link
        for control, link in index.pager_links().items()
        if not further or link.key != further.link.key
    }
    onward = pager.next_control(page_links, parser.number)
    next_link = page_links[onward] if onward else _head_next(parser)
    parsed = ResultPage(
        hits,
        total=total if total or not hits else None,
        says_none=none and not hits,
        next_link=_at_next_key(parser, root, anchors) if channel.next else next_link,
        cursor=paths.first_text(root, channel.next),
        last_offered=pager.last_offered(page_links, parser.number),
        is_next_numbered=bool(onward and pager.page_number(onward.label)),
        continuation=further.link if further else None,
        counts_from_zero=pager.counts_from_zero(page_links, address),
        words=frozenset(_WORD.findall(fold(text))),
        layout=found.layout,
        passed_over=found.passed_over,
        for_any_keyword=parser.hints.for_any_keyword and not found.is_marked,
        unsure=found.unsure,
        repeats=found.repeats,
    )
    if hits or none:
        return parsed
    fault = NO_REASON if further else _fault(parser, root, text, total, guess)
    return replace(
        parsed, fault=fault, says_none=bool(further), has_empty_list=_has_empty_list(root)
    )


def _find_rows(parser: ResultParser, root: LexborNode, index: LinkIndex) -> _Rows:
    """Choose the rows, and again if the total or the words "no results" speak against them."""
    channel, anchors = parser.channel, index.anchors
    found = _at_results_key(parser, root, anchors) if channel.results else None
    guess = find_results(index, parser.hints) if not (found and found.rows) else found
    text = _text_around(parser, root, found or guess)
    counter = paths.first_text(root, channel.total)
    if (total := counts.stated_total(counter or text)) is None:
        digits = "".join(filter(str.isdecimal, counter))
        total = int(digits[:12]) if digits else None
    if channel.no_results:
        none = "".join(fold(channel.no_results).split()) in "".join(fold(text).split())
        if none and total == 0:  # Some sites then list their newest posts in the results' place.
            found = guess = Found()
    else:
        none = total == 0 or (not total and counts.says_none(text))
    if none and guess is not found:
        guess = find_results(index, replace(parser.hints, says_none=True))
    elif total and not found and parser.number == 1 and not 0 < len(guess.rows) <= total:
        guess = find_results(index, replace(parser.hints, total=total))
    if parser.hints.for_any_keyword and not guess.is_marked and _has_empty_list(root):
        guess = Found()
    found = found or guess
    if total is None:
        total = counts.marked_total([row.node for row in found.rows])
        if total == 0 and parser.hints.for_any_keyword and not found.is_marked:
            found, none = Found(), True  # The rows are the notices that every search shows.
    return _Rows(found, guess, text, total, none)


def _text_around(parser: ResultParser, root: LexborNode, found: Found) -> str:
    """Return the page's text outside its results, without a keyword such as "no results"."""
    rows = [row for row in found.rows if found.rows[1:] or not row.links or row.is_item]
    skipped = {node.mem_id for row in rows for node in (row.node, *row.tail)}
    text = counts.surrounding_text(root, skipped)
    keyword = parser.address.keyword
    telling = counts.says_none(keyword) or says_busy(keyword) or any(map(str.isdigit, keyword))
    return text.replace(keyword, "") if telling and not keyword.isdigit() else text


def _at_results_key(parser: ResultParser, root: LexborNode, anchors: Sequence[Anchor]) -> Found:
    """Return the rows at the key `results`, which may name links, their parts, rows or a box."""
    channel, address = parser.channel, parser.address
    nodes = [node for node in paths.select(root, channel.results) if isinstance(node, LexborNode)]
    inside: dict[int, list[Anchor]] = {node.mem_id: [] for node in nodes}
    own = {anchor.node.mem_id: anchor for anchor in anchors}
    for anchor in anchors:
        owner = next(
            (n.mem_id for n in lineage(anchor.node, body=True) if n.mem_id in inside), None
        )
        if owner is not None:
            inside[owner].append(anchor)
    rows = []
    for node in nodes:
        if around := next((own[n.mem_id] for n in lineage(node) if n.mem_id in own), None):
            link = RowLink.of(around.node, around.link, Target.of(around.link, address))
            rows.append(Row(node, [link]))
            continue
        links = row_links(inside[node.mem_id], address)
        if channel.fields.link or channel.fields.text:
            rows.append(Row(node, links))
        elif links:
            whole = Row(node, links)
            holding = (b for b in find_groups(links) if any(whole.main in r.links for r in b.rows))
            listed = next(holding).rows
            rows += listed if len(listed) > 1 and node.tag not in ("li", "tr") else [whole]
    return Found(rows)


def _hit(parser: ResultParser, row: Row, shown: RowFields) -> Hit | None:
    fields = parser.channel.fields
    link = row.main.link if row.links and not fields.link else None
    if link and not fields.model_fields_set:
        hit: Hit | None = parser.hit(link)
    else:
        hit = parser.described(row.node, fields, link)
    if hit is None:
        return None
    hit = replace(
        hit,
        label=hit.label or (row.main.label if row.links else ""),
        number=shown.number,
        pinned=shown.pinned,
        days=_days(parser, shown),
        is_reply=shown.is_reply,
        facts=shown.facts,
    )
    if hit.text is None:
        # A portal's row for another site's article names the outlet where a board names the writer.
        writer = shown.writer if site_of(hit.link.url) == site_of(parser.page.url) else ""
        hit = replace(hit, title=hit.title or shown.title, author=hit.author or writer)
    if hit.shown_day:
        return hit
    zone = parser.channel.zone
    written = parse_published(shown.stamp or shown.date, zone, parser.page.fetched_at)
    if day := day_of(written, zone):
        return replace(hit, shown_day=day)
    return replace(hit, shown_day=_shown_day(parser, row), is_day_doubted=True)


def _days(parser: ResultParser, shown: RowFields) -> Days | None:
    date = shown.stamp or shown.date
    now, order = parser.page.fetched_at or dt.datetime.now(dt.UTC), order_for("", shown.title)
    days = days_of(date or shown.changed, parser.channel.zone, now, order)
    return days if date or not days else days.or_earlier()


def _shown_day(parser: ResultParser, row: Row) -> dt.date | None:
    """A date that stands by itself in the row. One in a headline or a snippet is another's."""
    zone, headline = parser.channel.zone, row.main.label if row.links else ""
    texts = (
        each
        for node in (row.node, *row.tail)
        for each in (node.traverse(include_text=True) if node.is_element_node else (node,))
        if each.is_text_node
    )
    for node in islice(texts, 200):
        piece = (node.text_content or "").strip()
        if not 0 < len(piece) <= _DATELINE_LENGTH or piece in headline or not node.parent:
            continue
        alone = len(piece) <= _DATE_LENGTH or len(node.parent.text().strip()) <= _DATELINE_LENGTH
        if alone and (day := day_of(parse_published(piece, zone, parser.page.fetched_at), zone)):
            return day
    return None


def _at_next_key(parser: ResultParser, root: LexborNode, anchors: Sequence[Anchor]) -> Link | None:
    for value in paths.select(root, parser.channel.next):
        if not isinstance(value, LexborNode):
            url = parser.page.resolve(value) if value else None
            return Link(url) if url else None
        for anchor in anchors:
            if any(node.mem_id == value.mem_id for node in lineage(anchor.node, body=True)):
                return anchor.link
    return None


def _head_next(parser: ResultParser) -> Link | None:
    declared = pager.declared_next(parser.page)
    return declared.link if declared else None


def _is_empty(node: LexborNode) -> bool:
    return not node.text().strip() and node.css_first("img, input, iframe") is None


def _has_empty_list(root: LexborNode) -> bool:
    boxes = root.css("ul, ol, tbody, [class*=result], [id*=result], [class*=list]")
    return any(map(_is_empty, boxes)) or any(not t.css_first("td") for t in root.css("table"))


def _fault(
    parser: ResultParser, root: LexborNode, text: str, total: int | None, guess: Found
) -> Reason:
    """Return why a page without results, which does not say so, cannot count as zero hits."""
    channel = parser.channel
    if says_busy(text):
        return Reason("site_busy")
    if channel.results and guess.rows:
        return Reason("results_key_unmatched", path=channel.results)
    if parser.number > 1:
        return NO_REASON
    if total:
        return Reason("hits_without_links")
    if channel.no_results:
        return Reason("no_results_words_absent")
    words, said = terms(parser.address.keyword), fold(text)
    if words and said.count(words[0]) > 3:
        return Reason("results_not_links")
    scripted = parser.page.tree.css_first("script") is not None
    places = root.css("div[id], ul[id], div[class*=result], ul[class*=result]")
    is_bare = len(text) < _LITTLE_TEXT and root.css_first("a[href]") is None
    if scripted and (is_bare or any(not place.text().strip() for place in places)):
        return Reason("needs_rendering")
    typed = " ".join(fold(node.attrs.sget("value")) for node in root.css("input[value]"))
    is_known = parser.hints.layout and root.css_first("a[href]") is not None
    is_hollow = not scripted and any(map(_is_empty, root.css("div, section, main")))
    if is_known or is_hollow or _has_empty_list(root) or (words and words[0] in f"{said} {typed}"):
        return NO_REASON
    return Reason("no_results_found")
