"""Learn a site's template from its pages, with no labels.

The single-page model rates the blocks of a few pages. Texts that recur are ruled out, the ratings
elect a container for each layout, and within it they are pooled by tag path. The other pages are
checked against that draft, and any that does not bear it out is rated too.
"""

import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from wcproject.boilerplate.containers import RegionFinder
from wcproject.boilerplate.copies import stories
from wcproject.boilerplate.layout_pages import LayoutPages
from wcproject.boilerplate.outside_prose import pages_to_score
from wcproject.boilerplate.regions import SUBSTANTIAL, Fit, fit_of, layout_if_empty
from wcproject.boilerplate.sample import Sample
from wcproject.boilerplate.scored_page import ScoredPage
from wcproject.boilerplate.template import Layout, Template, wrappers_of
from wcproject.errors import PageError
from wcproject.pages.page import Page

LEAST_PAGES = 3
"""Different articles that must share a layout for it to be learnt."""
_MOST_PAGES = 100


def learn(pages: Iterable[Page], previous: Template | None = None) -> Template:
    """Return `previous` with the layouts of those `pages` that it does not fit, in any order."""
    known = previous or Template()
    new = (page for page in pages if page.is_text and _is_new(page, known))
    sample = Sample(in_fixed_order(new))
    while stories(sample.scored) >= LEAST_PAGES:
        sample.predict(known.recurring)
        with_text = [
            each
            for each in sample.scored
            if not each.is_textless
            if each.total > SUBSTANTIAL or not layout_if_empty(each.page, known)
        ]
        groups = list(elect(with_text, LEAST_PAGES))
        if strays := [each for each in sample.routine if not any(g.admit(each) for g in groups)]:
            sample.score(strays)
        elif unjudged := _with_unjudged_prose(sample, groups):
            sample.read([page for page in sample.unread if page in unjudged])
            sample.score([each for each in sample.routine if each.page in unjudged])
        elif any(group.is_close_call for group in groups) and sample.can_widen:
            sample.widen()
        elif strange := _place_unread(sample, groups):
            sample.read(strange)
        else:
            return with_layouts(known, groups)
    return known


def _with_unjudged_prose(sample: Sample, groups: Sequence[LayoutPages]) -> set[Page]:
    """The pages with prose outside their body, of a kind that too few scored pages have."""
    found: set[Page] = set()
    for group in groups:
        scored = [each.page for each in group.scored]
        pages = [*scored, *(each.page for each in group.routine), *sample.unread]
        bodies = {page: roots[0] for page in pages if (roots := group.containers(page))}
        found |= pages_to_score(bodies, scored)
    return found


def _place_unread(sample: Sample, groups: Sequence[LayoutPages]) -> list[Page]:
    """Count the texts in the regions of unread pages. Return those that need a closer look."""
    pages, drafts = sample.unread, Template(tuple(group.draft for group in groups))
    fits = {page: fit for page in pages if (fit := fit_of(page, drafts)) and _is_familiar(fit)}
    for page, fit in fits.items():
        texts = {block.text for part in fit.parts for block in part.blocks}
        next(group for group in groups if group.draft is fit.layout).unread[page] = texts
    counts = Counter(text for group in groups for texts in group.unread.values() for text in texts)

    def is_own_article(fit: Fit) -> bool:
        selection = fit.select()
        texts = {selection.blocks[at].text for at in selection.kept()} - drafts.recurring
        own = {text for text in texts if counts[text] == 1 and text not in sample.pages_with}
        return sum(map(len, own)) > sum(map(len, texts - own))

    return [page for page in pages if not (page in fits and is_own_article(fits[page]))]


def _is_familiar(fit: Fit) -> bool:
    """Whether most of the text in the regions is at tag paths that were scored."""
    balance = sum(
        len(block.text) * (1 if block.element.path in part.region.paths else -1)
        for part in fit.parts
        for block in part.blocks
    )
    return balance >= 0


def _is_new(page: Page, known: Template) -> bool:
    try:
        return page.tree.body is not None and not fit_of(page, known)
    except PageError:
        return False


def fingerprint(page: Page) -> tuple[int, int]:
    return zlib.crc32(page.body), len(page.body)


def in_fixed_order(pages: Iterable[Page]) -> list[Page]:
    """A bounded sample, without exact copies, that depends only on the pages' content."""
    sample: dict[tuple[int, int], Page] = {}
    for page in pages:
        sample[fingerprint(page)] = page
        if len(sample) > _MOST_PAGES:
            del sample[max(sample)]
    return [sample[key] for key in sorted(sample)]


def elect(scored_pages: Sequence[ScoredPage], least: int) -> Iterator[LayoutPages]:
    """Find the layouts that `least` of the pages share."""
    finder = RegionFinder(scored_pages)
    for body in finder.bodies(least):
        roots = {each: each.page.tree.css_first(body.selector) for each in scored_pages}
        wrapped = {each: wrappers_of(root) for each, root in roots.items() if root}
        for wrappers, members in _alike(wrapped, least):
            scored_pages = [each for each in scored_pages if each not in members]
            yield LayoutPages((body, *finder.extras(body, members)), wrappers, members)


def with_layouts(known: Template, groups: Iterable[LayoutPages]) -> Template:
    layouts = list(known.layouts)
    for group in groups:
        _add(layouts, group.layout())
    return replace(known, layouts=tuple(layouts))


def _alike(
    wrapped: dict[ScoredPage, frozenset[str]], least: int
) -> Iterator[tuple[frozenset[str], list[ScoredPage]]]:
    """Groups of pages whose containers have mostly the same wrappers, with those wrappers."""
    while wrapped:
        groups = (
            [
                each
                for each, steps in wrapped.items()
                if Layout((), wrappers=own).is_wrapped_in(steps)
            ]
            for own in wrapped.values()
        )
        members = max(groups, key=len)
        if stories(members) < least:
            return
        counts = Counter(step for each in members for step in wrapped[each])
        yield frozenset(step for step in counts if counts[step] > 0.7 * len(members)), members
        wrapped = {each: steps for each, steps in wrapped.items() if each not in members}


def _add(layouts: list[Layout], new: Layout) -> None:
    """Add a layout, or merge it into a known one with the same container."""
    for at, old in enumerate(layouts):
        if old.selector == new.selector and old.is_wrapped_in(new.wrappers):
            body = replace(old.regions[0], paths={**new.regions[0].paths, **old.regions[0].paths})
            layouts[at] = replace(
                old, regions=(body, *old.regions[1:]), pages=old.pages + new.pages
            )
            return
    layouts.append(new)
