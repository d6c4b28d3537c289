"""The pages of a round of learning, each looked at no more closely than it takes.

A page with no class names but those of the others is left unread. The rest are split into blocks,
and their texts are counted. The model scores only enough of those to see the common markup.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, field

from selectolax.lexbor import LexborNode

from wcproject.boilerplate.blocks import Block, PageBlocks, split_blocks
from wcproject.boilerplate.copies import count_texts, group_copies, stories
from wcproject.boilerplate.model import shipped_model
from wcproject.boilerplate.regions import kind_of
from wcproject.boilerplate.scored_page import ScoredPage
from wcproject.pages.page import Page

_FEWEST_SPLIT = 8
_FEWEST_SCORED = 4
_WIDE = 20
"""As many pages as are scored to decide a close call."""
_TYPICAL = 3
"""So many pages are scored as they come, before those with the least known markup."""
_LEAST_DOUBT = 0.02
"""A further page is scored if its markup holds this share of the sample's text in doubt."""
_DOUBT_LEFT = 0.3
"""What remains of the doubt about some markup, each time that it is scored."""
_RECURRING_SHARE = 0.15
_HELD = 0.85
"""The share of a routine page's body that its layout's regions must hold."""
_CLASS = re.compile(rb"""class=["']?([A-Za-z_-]+)""")

_Markup = tuple[str, str]
"""A tag path, and a kind of block."""


def least_recurring(articles: int) -> float:
    """In how many of so many articles a text must occur to be boilerplate."""
    return max(3, _RECURRING_SHARE * articles)


@dataclass(eq=False)
class SplitPage:
    page: Page
    found: PageBlocks
    texts: set[str]
    body: dict[int, int] = field(default_factory=dict)
    """By the place of a block: how much body text it holds, to judge by the scored pages."""

    def is_body_within(self, roots: Iterable[LexborNode]) -> bool:
        """Whether `roots` hold nearly all that should be body."""
        ids = {root.mem_id for root in roots}
        spans = [range(e.start, e.end) for e in self.found.elements if e.node.mem_id in ids]
        held = sum(self.body.get(at, 0) for span in spans for at in span)
        return held > _HELD * sum(self.body.values())


class Sample:
    def __init__(self, pages: Sequence[Page]) -> None:
        self.unread = list(pages)
        self.routine: list[SplitPage] = []
        """Split but not scored. Each is an article of its own, in markup that scored pages have."""
        self.scored: list[ScoredPage] = []
        self._split: list[SplitPage] = []
        self.pages_with: Counter[str] = Counter()
        """By text, the number of split pages that have it."""
        self.read(_with_new_names(pages))
        if stories(self.scored) < _FEWEST_SCORED:
            self.read(self.unread)

    def read(self, pages: Sequence[Page]) -> None:
        """Split some unread pages, and score those that call for it."""
        for page in pages:
            if (body := page.tree.body) and (found := split_blocks(body)).blocks:
                split = SplitPage(page, found, {block.text for block in found.blocks})
                self._split.append(split)
                self.routine.append(split)
                self.pages_with.update(split.texts)
        self.unread = [page for page in self.unread if page not in pages]
        self.score(self._most_telling())
        self.score(self._possible_copies())
        if stories(self.scored) < _FEWEST_SCORED:
            self.score(self.routine)

    def score(self, pages: Sequence[SplitPage]) -> None:
        if pages:
            self.scored += [ScoredPage(each.page, each.found, shipped_model()) for each in pages]
            self.routine = [each for each in self.routine if each not in pages]
            group_copies(self.scored)

    @property
    def can_widen(self) -> bool:
        return len(self.scored) < _WIDE and bool(self.routine or self.unread)

    def widen(self) -> None:
        """Score many pages, however familiar they look."""
        self.read(self.unread[: max(_WIDE - len(self._split), 0)])
        self.score(self.routine)

    def predict(self, recurring: frozenset[str]) -> None:
        """Give the scored pages their final scores, and the others those of the same tag paths."""
        counts = count_articles(self.scored, self.routine)
        least = least_recurring(stories(self.scored) + len(self.routine))
        recurring |= {text for text, count in counts.items() if count >= least}
        for scored in self.scored:
            scored.predict(recurring)
        rates = _rates(((each, each.chance.tolist()) for each in self.scored), recurring)
        for each in self.routine:
            each.body = {
                at: len(block.text)
                for at, block in enumerate(each.found.blocks)
                if rates.get(block.element.path, 0) > 0.5 and block.text not in recurring
            }

    def _most_telling(self) -> list[SplitPage]:
        """The pages that between them show the sample's markup, the commoner the more often."""
        least, counts = least_recurring(len(self._split)), self.pages_with
        shares = {
            each: _shares([block for block in each.found.blocks if counts[block.text] < least])
            for each in self._split
        }
        doubt: dict[_Markup, float] = defaultdict(float)
        for own in shares.values():
            for markup, share in own.items():
                doubt[markup] += share / len(shares)

        def settle(page: SplitPage) -> None:
            for markup in shares.pop(page):
                doubt[markup] *= _DOUBT_LEFT

        for each in self._split:
            if each not in self.routine:
                settle(each)
        while shares:
            doubts = {each: sum(map(doubt.__getitem__, own)) for each, own in shares.items()}
            scored, best = len(self._split) - len(shares), max(doubts, key=doubts.__getitem__)
            if scored >= _FEWEST_SCORED and doubts[best] < _LEAST_DOUBT:
                break
            settle(best if scored >= _TYPICAL else next(iter(shares)))
        return [each for each in self.routine if each not in shares]

    def _possible_copies(self) -> list[SplitPage]:
        """The pages of which much that reads like body is on other pages too."""
        rates = _rates((each, (each.first_pass**2).tolist()) for each in self.scored)

        def is_own_article(page: SplitPage) -> bool:
            balance = 0.0
            for block in page.found.blocks:
                mass = rates.get(block.element.path, 0) * len(block.text)
                balance += mass if self.pages_with[block.text] == 1 else -mass
            return balance > 0

        return [each for each in self.routine if not is_own_article(each)]


def _with_new_names(pages: Sequence[Page]) -> list[Page]:
    """The first pages, and each with a class name that under two of those before it have.

    A name that is repeated on its page, as those of comments are, counts as another.
    """
    chosen: list[Page] = []
    seen: Counter[tuple[bytes, bool]] = Counter()
    for page in pages:
        names = [(name, n > 1) for name, n in Counter(_CLASS.findall(page.body)).items()]
        if len(chosen) < _FEWEST_SPLIT or any(seen[name] < 2 for name in names):
            chosen.append(page)
            seen.update(names)
    return chosen


def count_articles(scored: Sequence[ScoredPage], routine: Iterable[SplitPage]) -> Counter[str]:
    """Count in how many different articles each text occurs."""
    counts = count_texts(scored)
    for each in routine:
        counts.update(each.texts)
    return counts


def _shares(blocks: Sequence[Block]) -> dict[_Markup, float]:
    """By tag path and kind of block: its text, as a share of all the text outside links."""
    whole = 1 + sum(len(block.text) * (1 - block.linked) for block in blocks)
    shares: dict[_Markup, float] = defaultdict(float)
    for block in blocks:
        shares[block.element.path, kind_of(block)] += len(block.text) / whole
    return shares


def _rates(
    scores: Iterable[tuple[ScoredPage, list[float]]], without: Container[str] = ()
) -> dict[str, float]:
    """The mean score of the text at each tag path."""
    mass: dict[str, float] = defaultdict(float)
    size: dict[str, float] = defaultdict(float)
    for scored, chances in scores:
        for block, chance in zip(scored.blocks, chances, strict=True):
            if block.text not in without:
                mass[block.element.path] += chance * len(block.text)
                size[block.element.path] += len(block.text)
    return {path: mass[path] / size[path] for path in size}
