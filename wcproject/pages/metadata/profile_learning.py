"""Learn a layout's metadata profile from a sample of its pages, with no labels.

Each page is searched as if it stood alone, with what recurs across the sample ruled out. The
profile then keeps, for each field, the cheapest source that gives the same answers.
"""

import datetime as dt
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice

from selectolax.lexbor import LexborNode

from wcproject.pages.dom import lineage, text_of
from wcproject.pages.metadata.declared import read_declared
from wcproject.pages.metadata.element_paths import element_at, end_of, path_to
from wcproject.pages.metadata.facts import facts_in
from wcproject.pages.metadata.merge import MetadataReader
from wcproject.pages.metadata.profile import DECLARED, NOWHERE, THE_SITE, Profile
from wcproject.pages.metadata.titles import is_name, key_of, segments
from wcproject.pages.page import Page

Sample = tuple[Page, LexborNode | None]
"""A page, and the element that holds its main text if that is known."""

_FEWEST = 3
_ENOUGH, _MOST = 6, 12
"""The pages that are searched for a field if they all have it in one place, and otherwise."""
_RECURRING = 0.7
_AGREEING = 0.75
_PLACES_TRIED = 6
_LONGEST_FIELD = 300
_LONGEST_ROW = 80
_DECLARED_SCORE = 5.0
"""What a declared date is worth, on the scale of shown ones."""
_ZONE = dt.timezone(dt.timedelta(hours=9))
"""Only agreement between readings counts here, so any zone but UTC would do."""


def learn_profile(samples: Iterable[Sample]) -> Profile:
    """Return the profile of pages that share a layout; a blank one for under three pages."""
    distinct: dict[str | bytes, Sample] = {}
    for page, body in samples:
        if len(distinct) < _MOST:
            distinct.setdefault(body.text() if body else page.body, (page, body))
    if len(distinct) < _FEWEST:
        return Profile()
    samples = list(distinct.values())
    profile, readers = _without_recurring(samples[:_ENOUGH])
    more = cache(lambda: readers + _read(samples[_ENOUGH:], profile))

    def source_of(field: _Field) -> str:
        source = field.source(readers)
        return source if field.is_settled(source, readers) else field.source(more())

    published = source_of(_PUBLISHED)
    if not published and len(readers) == _ENOUGH and not any(map(_PUBLISHED.searched, more())):
        published = NOWHERE
    facts, is_alike = _fact_places(readers), len({frozenset(each.facts) for each in readers}) == 1
    learnt = replace(
        profile,
        title=source_of(_TITLE),
        published=published,
        author=source_of(_AUTHOR) or NOWHERE,
        facts=facts if facts and is_alike else _fact_places(more()),
    )
    return replace(learnt, head_only=all(_head_suffices(each, learnt) for each in samples))


def _head_suffices(sample: Sample, profile: Profile) -> bool:
    (whole,), (brief,) = (_read([sample], replace(profile, head_only=on)) for on in (False, True))
    if whole.declared == brief.declared:
        return True
    return whole.declared.dates[:1] == brief.declared.dates[:1] and whole.read() == brief.read()


def _read(samples: Sequence[Sample], profile: Profile) -> list[MetadataReader]:
    return [MetadataReader(page, _ZONE, body, profile) for page, body in samples]


def _without_recurring(samples: Sequence[Sample]) -> tuple[Profile, list[MetadataReader]]:
    """A profile of the titles and dates that recur, and readers that rule those out."""
    profile = _title_parts([page for page, _ in samples])
    readers = _read(samples, profile)
    if headings := _recurring([{key_of(reader.title())} for reader in readers]):
        profile = replace(profile, names=profile.names | headings)
        readers = _read(samples, profile)
    if false_dates := _false_dates(readers):
        profile = replace(profile, false_dates=false_dates)
        readers = _read(samples, profile)
    return profile, readers


def _recurring(values: Sequence[set[str]]) -> frozenset[str]:
    """The values that most of the pages have."""
    counts = Counter(value for each in values for value in each if value)
    least = max(_FEWEST, _RECURRING * len(values))
    return frozenset(value for value, count in counts.items() if count >= least)


def _title_parts(pages: Sequence[Page]) -> Profile:
    """A profile with the parts of declared titles that recur."""
    titles = [read_declared(page).titles for page in pages]
    parts = [{part for title in each for part in segments(title)} for each in titles]
    names = frozenset(map(key_of, _recurring(parts))) - {""}
    last_parts = _recurring([set(segments(each[-1])[-1:]) for each in titles if each])
    outlets = (part for part in last_parts if not is_name(key_of(part), frozenset()))
    return Profile(names=names, outlet=next(outlets, ""))


def _false_dates(readers: Sequence[MetadataReader]) -> frozenset[str]:
    """The recurring dates, if each page also has a good date of its own.

    Without that, the pages may really be of one day, as those of a short period are.
    """
    scores = [
        {reader.published_from(DECLARED): _DECLARED_SCORE}
        | {date.value: date.score for date in reversed(reader.dates)}
        for reader in readers
    ]
    recurring = _recurring([set(each) for each in scores])
    days = {date[:10] for date in recurring} | {""}
    own_days = set()
    for each in scores:
        least = max((each.get(date, 0.0) for date in recurring), default=0.0) - 1
        own = [
            date[:10] for date, score in each.items() if score >= least and date[:10] not in days
        ]
        if not own:
            return frozenset()
        own_days.update(own)
    return recurring if len(own_days) > 1 else frozenset()


def _places(elements: Iterable[LexborNode]) -> list[str]:
    """The commonest places of `elements` and of their parents, where those hold little else."""
    places = Counter(
        path_to(node)
        for element in elements
        for node in islice(lineage(element), 2)
        if len(text_of(node)) <= _LONGEST_FIELD
    )
    commonest = [place for place, _ in places.most_common(_PLACES_TRIED)]
    return commonest + list(filter(None, dict.fromkeys(map(end_of, commonest))))


def _fact_places(readers: Sequence[MetadataReader]) -> tuple[str, ...] | None:
    """The places that repeat the views, likes and categories which searching finds, if any do."""
    elements = (fact.element for reader in readers for fact in reader.facts.values())
    rows = Counter(path_to(_row_around(element)) for element in elements)
    commonest = [place for place, _ in rows.most_common(_PLACES_TRIED)]
    for places in (commonest, list(dict.fromkeys(end_of(place) or place for place in commonest))):
        right = 0
        for reader in readers:
            found = facts_in(filter(None, (element_at(reader.page, place) for place in places)))
            right += {fact[:2] for fact in found.values()} == {f[:2] for f in reader.facts.values()}
        if right >= _AGREEING * len(readers):
            return tuple(places)
    return None


def _row_around(element: LexborNode) -> LexborNode:
    """The line that `element` is in, where a count that only some posts show will be too."""
    around = islice(lineage(element.parent), 1)
    return next((node for node in around if len(text_of(node)) <= _LONGEST_ROW), element)


@dataclass(frozen=True, slots=True)
class _Field:
    searched: Callable[[MetadataReader], str]
    read_from: Callable[[MetadataReader, str], str]
    candidates: Callable[[Sequence[MetadataReader]], list[str]]
    """The sources to try. Among equals the first wins."""

    def source(self, readers: Sequence[MetadataReader]) -> str:
        """The source that best repeats what searching finds, or "" if none does so well enough."""
        answers = [(reader, answer) for reader in readers if (answer := self.searched(reader))]
        if len(answers) < 2:
            return ""
        best, most = "", 0
        for source in self.candidates(readers):
            found = [(self.read_from(reader, source), answer) for reader, answer in answers]
            right = sum(value == answer for value, answer in found)
            # Where a source gives nothing the page is searched, so only other answers count.
            if right > most and right >= _AGREEING * sum(bool(value) for value, _ in found):
                best, most = source, right
            if most == len(answers):
                break
        return best if most * 2 >= len(answers) else ""

    def is_settled(self, source: str, readers: Sequence[MetadataReader]) -> bool:
        """Whether `source` gives what searching finds on every page."""
        answers = list(map(self.searched, readers))
        given = [self.read_from(reader, source) for reader in readers]
        return all(answers) and given == answers


# Declared titles come last, as long ones are often cut short.
_TITLE = _Field(
    MetadataReader.title,
    MetadataReader.title_from,
    lambda readers: [*_places(r.headline.element for r in readers if r.headline), DECLARED],
)
_PUBLISHED = _Field(
    MetadataReader.published,
    MetadataReader.published_from,
    lambda readers: [DECLARED, *_places(date.element for r in readers for date in r.dates[:2])],
)
_AUTHOR = _Field(
    MetadataReader.author,
    MetadataReader.author_from,
    lambda readers: [DECLARED, *_places(r.byline.element for r in readers if r.byline), THE_SITE],
)
