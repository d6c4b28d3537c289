"""Choose which of a page's lists holds the results, with no selector.

No one sign is enough: a "most read" box may have the keyword in its headlines, and a result may
have it only in its body. So each list is scored on its rows and on where it stands.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from statistics import fmean

from wcproject.lists.context import is_advert, is_headed_otherwise, placement_of, sections_of
from wcproject.lists.items import LinkIndex
from wcproject.lists.main_list import MainList
from wcproject.lists.row_fields import read_fields
from wcproject.lists.rows import Row, RowGroup
from wcproject.pages.datelines import has_date
from wcproject.pages.keywords import terms
from wcproject.pages.query import fold

_SNIPPET_LENGTH = 25
_SAMPLED_ROWS = 30
_ENOUGH = 2.0
_CLEAR_LEAD = 1.5


@dataclass(frozen=True, slots=True)
class Hints:
    """Evidence from outside the page's lists."""

    keyword: str = ""
    says_none: bool = False
    total: int | None = None
    """The number of hits that the page claims."""
    layout: str = ""
    """Where the results were on an earlier page."""
    passed_over: Collection[str] = ()
    """The layouts and the contents of that page's other lists."""
    constant: Collection[str] | None = None
    """The keys of the links on a page that was fetched for comparison."""
    for_any_keyword: bool = False
    """Whether a search for a made-up word showed all of this page's links too."""


@dataclass(frozen=True, slots=True)
class Found:
    """A page's results. `layout` and `passed_over` are the `Hints` for the next page."""

    rows: Sequence[Row] = ()
    layout: str = ""
    passed_over: tuple[str, ...] = ()
    unsure: bool = False
    """Whether a comparison with another page could change the choice."""
    repeats: int = 0
    """How many rows were left out for leading to the post of another."""
    is_marked: bool = False
    """Whether the keyword or the markup says that these are results."""


@dataclass(frozen=True, slots=True, eq=False)
class _Scored:
    group: RowGroup
    score: float
    placement: int
    matching: float
    """The share of rows that have the keyword."""
    described: float
    """The share of rows that have a date or a snippet."""
    is_constant: bool

    @property
    def shape(self) -> str:
        return self.group.rows[-1].main.shape

    @property
    def looks_like_results(self) -> bool:
        return self.matching >= 0.5 and self.described >= 0.5


def find_results(index: LinkIndex, hints: Hints) -> Found:
    words, main = terms(hints.keyword), index.main_list
    if not words and _is_the_board(main, hints):
        return _whole_board(main, index)
    groups = [part.fitted(hints.layout) for g in index.groups for part in sections_of(g)]
    holding = Counter(ancestor for group in groups for ancestor in group.ancestors)
    wrappers = {node for node, count in holding.items() if count == len(groups) > 2}
    gone = Counter(link.key for link in index.links) - Counter(hints.constant or ())
    scored = [_score(group, hints, wrappers, gone, main) for group in groups]
    plausible = [each for each in scored if _is_plausible(each, hints)]
    eligible = [each for each in plausible if not hints.says_none or _outweighs_none(each, hints)]
    if not eligible:
        if hints.says_none:
            return Found(unsure=any(each.matching or each.described for each in plausible))
        return Found(unsure=any(each.placement >= 0 for each in scored))
    chosen = _choose(eligible)
    best = chosen[0]
    taken = [
        (row, each) for each in scored if each in chosen for row in _results(each.group, words)
    ]
    rows = {row.main.key: row for row, _ in taken}
    alike = [row.main.key for row, each in taken if each.group.layout == best.group.layout]
    others = [
        each
        for each in scored
        if each not in chosen and not all(row.main.key in rows for row in each.group.rows)
    ]
    layouts = {each.group.layout for each in others} - {each.group.layout for each in chosen}
    contents = {each.group.contents for each in others}
    # The pinned notices are all that a page past the last one shows.
    if notices := [row for row in best.group.rows if row.main.key not in rows]:
        contents.add(RowGroup(notices).contents)
    is_marked = best.matching >= 0.5 or best.placement > 0 or not words
    has_changed = hints.constant is not None and not best.is_constant
    has_rival = any(
        each.shape == best.shape or (each in eligible and each.score > best.score - _CLEAR_LEAD)
        for each in others
        if each.placement >= 0 and not each.group.is_inside(best.group)
    )
    return Found(
        list(rows.values()),
        best.group.layout,
        (*sorted(layouts), *sorted(contents)),
        unsure=len(chosen) > 1 or ((has_rival or not is_marked) and not has_changed),
        repeats=len(alike) - len(set(alike)),
        is_marked=is_marked,
    )


def _is_the_board(main: MainList, hints: Hints) -> bool:
    """Whether the markup settles which list is meant, and no earlier page says otherwise."""
    if not main.is_sure or (hints.says_none and not main.is_framed):
        return False
    best = main.groups[0]
    return best.layout == hints.layout or {best.layout, best.contents}.isdisjoint(hints.passed_over)


def _whole_board(main: MainList, index: LinkIndex) -> Found:
    rows = {row.main.key: row for row in main.rows}
    others = [g for g in index.groups if not any(row.main.key in rows for row in g.rows)]
    layouts = {group.layout for group in others} - {group.layout for group in main.groups}
    passed_over = (*sorted(layouts), *sorted({group.contents for group in others}))
    # A notice may stand at the top and in its own place too.
    keys = [
        r.main.key for r, fields in zip(main.rows, main.fields, strict=True) if not fields.pinned
    ]
    layout, repeats = main.groups[0].layout, len(keys) - len(set(keys))
    return Found(list(rows.values()), layout, passed_over, repeats=repeats, is_marked=True)


def _score(
    group: RowGroup, hints: Hints, wrappers: Collection[int], gone: Collection[str], main: MainList
) -> _Scored:
    """Score a list as the results. `gone` are the keys that the compared page links to less."""
    rows, words = group.rows[:_SAMPLED_ROWS], terms(hints.keyword)
    matching = fmean(any(word in fold(row.text) for word in words) for row in rows)
    dated = fmean(has_date(row.lines) for row in rows)
    snippets = fmean(map(_has_snippet, rows))
    linked_twice = fmean(sum(link.key == row.main.key for link in row.links) > 1 for row in rows)
    placement = placement_of(group, words, wrappers)
    is_board = main.is_framed and main.holds(rows[0].main.node)
    if is_board:  # A board may be called "공지사항" or "베스트", as side boxes are.
        placement = max(placement, 0)
    keys = [row.main.key for row in rows]
    # A result may stand in a box as well, and stay there.
    is_constant = all(key in (hints.constant or ()) for key in keys) and any(
        key not in gone for key in keys
    )
    score = (
        fmean(row.main.weight for row in rows)
        + 2.5 * matching
        + 1.2 * dated
        + 1.2 * snippets
        + 0.5 * linked_twice
        + 1.0 * is_board
        + min(len(rows), 10) / 10
        + {1: 1.5, 0: 0.0, -1: -4.0}[placement]
        + 3.0 * (group.layout == hints.layout)
        + 3.0 * _is_as_claimed(group, hints)
    )
    return _Scored(group, score, placement, matching, max(dated, snippets), is_constant)


def _is_as_claimed(group: RowGroup, hints: Hints) -> bool:
    if len(group.rows) != hints.total or group.rows[0].main.target.is_away:
        return False
    is_list = len(group.rows) > 1 or group.rows[0].is_item or group.rows[0].main.target.has_id
    return is_list and fmean(row.main.weight for row in group.rows) >= 0.4


def _has_snippet(row: Row) -> bool:
    """Whether the row has words beyond its headline that are not the labels of other links."""
    main = row.main
    if len({link.label for link in row.links if link.key == main.key and link.label}) > 1:
        return len(main.label) >= _SNIPPET_LENGTH or len(row.text) > 2 * _SNIPPET_LENGTH
    headline = main.node.css_first("h2,h3,h4,div,p,strong,span") or main.node
    elsewhere = sum(len(link.label) for link in row.links if link.key != main.key)
    spare = len(row.text) - min(len(headline.text().strip()) or 60, len(main.label)) - elsewhere
    return spare >= _SNIPPET_LENGTH and not row.node.css_first("select,textarea,input[type=text]")


def _is_plausible(scored: _Scored, hints: Hints) -> bool:
    group = scored.group
    mains = [row.main for row in group.rows]
    weight = max(link.weight for link in mains)
    if len(mains) == 1 and _names_the_search(group.rows[0], hints.keyword):
        return False
    # The last result of all may stand alone, in markup that looks like another list's.
    may_be_last = len(mains) == 1 and mains[0].weight >= 1.2 and not mains[0].target.is_away
    if group.layout in hints.passed_over and not (scored.looks_like_results or may_be_last):
        return False
    if group.contents in hints.passed_over:
        return False
    if scored.placement < 0:  # A class name may mislead; a heading does not.
        misnamed = scored.looks_like_results and not is_headed_otherwise(
            group, terms(hints.keyword)
        )
        return misnamed and not hints.says_none
    if group.layout == hints.layout or _is_as_claimed(group, hints):
        return True
    if hints.constant is not None and not scored.is_constant and weight > 0:
        return True
    if scored.matching or scored.described:
        return scored.score >= _ENOUGH and (len(mains) > 1 or scored.matching > 0 or weight >= 0.8)
    if scored.placement:
        return weight >= 0.6 or len(mains) > 1
    # Bare links, with nothing to say that they are results: they must at least not be a menu.
    least = min(link.weight for link in mains)
    if 2 * len({link.shape for link in mains}) <= len(mains):
        return least > 0 and fmean(link.weight for link in mains) >= 0.55
    if mains[0].target.is_away:
        return least >= 1.3 and len(mains) > 2
    return least >= 0.9 and (len(mains) > 1 or group.rows[0].is_item)


def _outweighs_none(scored: _Scored, hints: Hints) -> bool:
    """Whether a list counts despite the words "no results", which may be hidden or unrelated."""
    group = scored.group
    if hints.constant is not None:
        return not scored.is_constant and bool(scored.matching or scored.described)
    is_list = len(group.rows) > 1 or group.rows[0].is_item
    return is_list and (
        group.layout == hints.layout or (scored.looks_like_results and scored.placement > 0)
    )


def _names_the_search(row: Row, keyword: str) -> bool:
    """Whether the link only echoes the keyword, as in "create the page KEYWORD"."""
    return not row.is_item and fold(row.main.label).strip("\"'‘’“”") == fold(keyword)


def _choose(eligible: list[_Scored]) -> list[_Scored]:
    """The best list, then those that belong with it."""
    # Advertisements change too, and do not displace a list that has the keyword.
    shapes = {each.shape for each in eligible if each.matching >= 0.5}
    likely = (each for each in eligible if each.matching or not shapes or each.shape in shapes)
    changing = [each for each in likely if not each.is_constant]
    ranked = sorted(changing or eligible, key=lambda each: -each.score)
    best = ranked[0]
    # The related links beneath a row make a list of their own; the rows around it are the results.
    outer = (each for each in ranked[1:] if best.group.is_inside(each.group))
    chosen = [next((e for e in outer if e.group.rows[1:] and e.score > best.score - 2), best)]
    for each in ranked:
        apart = not any(each is other or each.group.is_inside(other.group) for other in chosen)
        if apart and _belongs_with(each, chosen[0]):
            chosen.append(each)
    return chosen


def _belongs_with(other: _Scored, best: _Scored) -> bool:
    """Whether `other` continues `best`: results may be grouped, or the first set apart."""
    if other.placement < min(best.placement, 0):
        return False
    as_good = other.described >= best.described - 0.5 and other.matching >= best.matching - 0.7
    if other.group.layout == best.group.layout:
        return as_good and (other.described > 0 or other.matching > 0 or other.placement > 0)
    shapes = {row.main.shape for row in best.group.rows}
    same_shape = all(row.main.shape in shapes for row in other.group.rows)
    marked = other.placement > 0 and other.matching >= 0.5
    if not (same_shape or (marked and len(other.group.rows) > 1)):
        return False
    return other.described >= 0.5 and (marked or other.matching >= 0.8) and as_good


def _results(group: RowGroup, words: Sequence[str]) -> list[Row]:
    """The rows without advertisements, pinned notices and stray links."""
    shapes = Counter(row.main.shape for row in group.rows)
    rows = [row for row in group.rows if shapes[row.main.shape] > 1 or row.main.weight >= 0.5]
    rows = [row for row in rows if not is_advert(row, words)] or rows or group.rows
    if not words:
        return rows
    return [
        row
        for row, fields in zip(rows, read_fields(rows), strict=True)
        if not fields.pinned or any(word in fold(row.text) for word in words)
    ]
