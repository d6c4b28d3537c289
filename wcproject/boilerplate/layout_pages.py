"""Make a layout from the pages of a sample that share its regions."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from selectolax.lexbor import LexborNode

from wcproject.boilerplate.copies import stories
from wcproject.boilerplate.pooling import pooled
from wcproject.boilerplate.regions import is_body_path, is_plain
from wcproject.boilerplate.sample import SplitPage, count_articles, least_recurring
from wcproject.boilerplate.scored_page import ScoredPage
from wcproject.boilerplate.template import Layout, Region
from wcproject.comments.reading import learn_shapes
from wcproject.pages.metadata.profile_learning import learn_profile
from wcproject.pages.page import Page

_HABITUAL_SHARE = 0.65
_CLEAR = 0.6


@dataclass
class LayoutPages:
    regions: tuple[Region, ...]
    wrappers: frozenset[str]
    scored: list[ScoredPage]
    routine: list[SplitPage] = field(default_factory=list)
    unread: dict[Page, set[str]] = field(default_factory=dict)
    """With the texts in their regions, which are all that is known of them."""

    def containers(self, page: Page) -> list[LexborNode]:
        return Layout(self.regions, wrappers=self.wrappers).containers(page.tree)

    def admit(self, split: SplitPage) -> bool:
        """Take in a page that was not scored, if the regions hold its body."""
        tree, roots = split.page.tree, self.containers(split.page)
        extras = (
            root for each in self.regions[1:] for root in each.narrow(tree.css(each.selector))
        )
        if belongs := bool(roots) and split.is_body_within([*roots, *extras]):
            self.routine.append(split)
        return belongs

    @cached_property
    def draft(self) -> Layout:
        """What the scored and routine pages say of the text."""
        layout = _ranked(Layout(self.regions, wrappers=self.wrappers), self._counts, self._articles)
        recurring = {text for text, rank in layout.ranks.items() if rank > layout.boundary}
        body = self.regions[0]
        regions = (pooled(each, self.scored, recurring, each is body) for each in self.regions)
        return replace(layout, regions=tuple(regions))

    @property
    def is_close_call(self) -> bool:
        """Whether a few pages may mislead: on a region beside the body, or on a writer's lines."""
        body, *extras = self.draft.regions
        return any(map(_is_barely_body, extras)) or _barely_drops_writing(body)

    def layout(self) -> Layout:
        """The draft, with the unread pages' texts counted, and with metadata and comments."""
        articles = self._articles + len(self.unread)
        counts = Counter(text for texts in self.unread.values() for text in texts)
        least = least_recurring(self._articles)
        for text, count in self._counts.items():
            # What recurs outside the regions is taken to be as common on the unread pages.
            is_outside = count >= least and text not in counts
            counts[text] += count * articles // self._articles if is_outside else count
        split = [each.page for each in self.scored] + [each.page for each in self.routine]
        selector = self.regions[0].selector
        bodies = [(page, page.tree.css_first(selector)) for page in (*split, *self.unread)]
        # Comments in markup without class names show only by the room that they take.
        busiest = sorted(bodies[len(split) :], key=lambda each: _tags_outside(*each))[-1:]
        return replace(
            _ranked(self.draft, counts, articles),
            profile=learn_profile(bodies),
            comments=learn_shapes(bodies[: len(split)] + busiest),
        )

    @cached_property
    def _counts(self) -> Counter[str]:
        return count_articles(self.scored, self.routine)

    @property
    def _articles(self) -> int:
        return stories(self.scored) + len(self.routine)


def _is_barely_body(region: Region) -> bool:
    return all(chance < _CLEAR for kinds in region.paths.values() for chance in kinds.values())


def _barely_drops_writing(region: Region) -> bool:
    """Whether it drops some markup without names, which is the writer's, and not clearly so."""
    return any(
        is_plain(path)
        and not is_body_path(path, kind, chance)
        and is_body_path(path, kind, 2 * chance)
        for path, kinds in region.paths.items()
        for kind, chance in kinds.items()
    )


def _tags_outside(page: Page, body: LexborNode | None) -> int:
    return page.body.count(b"<") - ((body and body.html) or "").count("<")


def rank_texts(counts: Mapping[str, int]) -> dict[str, int]:
    """TAF ranks: the counts ranked densely, lowest first. Texts of rank 1 are left out."""
    rank_of = {count: rank for rank, count in enumerate(sorted({1, *counts.values()}), 1)}
    return {text: rank_of[counts[text]] for text in sorted(t for t in counts if counts[t] > 1)}


def _ranked(layout: Layout, counts: Mapping[str, int], articles: int) -> Layout:
    """`layout` with the ranks of texts that were counted in so many articles."""
    steps = {1, *counts.values()}
    boundary, habitual = (
        sum(count < least for count in steps) or 1
        for least in (least_recurring(articles), _HABITUAL_SHARE * articles)
    )
    ranks = rank_texts(counts)
    return replace(layout, ranks=ranks, boundary=boundary, habitual=habitual, pages=articles)
