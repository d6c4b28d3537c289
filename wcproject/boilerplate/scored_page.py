"""A page's blocks with their body scores."""

from collections.abc import Container, Sequence
from functools import cached_property

import numpy as np
from selectolax.lexbor import LexborNode

from wcproject.boilerplate.blocks import Element, PageBlocks, split_blocks
from wcproject.boilerplate.board_labels import is_board_label
from wcproject.boilerplate.cues import COMMENT, LEAD, STRUCTURE
from wcproject.boilerplate.declared_text import DeclaredText
from wcproject.boilerplate.features import BlockFeatures, Numbers
from wcproject.boilerplate.model import Model
from wcproject.boilerplate.outline import later_articles, leads, steps
from wcproject.boilerplate.overviews import OverviewFeatures, may_be_overview, page_summary
from wcproject.boilerplate.short_posts import post_lines
from wcproject.pages.metadata.declared import read_declared
from wcproject.pages.page import Page

LONG_STORY = 800
"""In characters of likely body text."""
_LIKELY, _SURE = 0.2, 0.9
"""Where little text is likely and none is sure, a post is looked for by its place."""
_IN_PLACE, _ELSEWHERE = 0.9, 0.02
_BESIDE_BODY = 0.7
_OVERVIEW = 0.5


class ScoredPage:
    """A page with its blocks and their body scores."""

    def __init__(self, page: Page, found: PageBlocks, model: Model) -> None:
        self.page = page
        self.blocks = found.blocks
        self.elements = found.elements
        self.texts = [block.text for block in found.blocks]
        self.declared = DeclaredText.of(page)
        self.features = BlockFeatures(found, self.declared)
        self.first_pass = model.first.chances(self.features.table)
        self.weight = 1.0
        """Copies of one article share one vote."""
        self.story = 0
        """The same number for all copies of one article."""
        self.is_textless = False
        """Whether it is a post with no text between its headline and its end."""
        self._model = model

    @classmethod
    def of(cls, page: Page, model: Model, *, fold: bool = False) -> "ScoredPage | None":
        body = page.tree.body
        found = split_blocks(body, fold=fold) if body else None
        return cls(page, found, model) if found and found.blocks else None

    def predict(self, recurring: Container[str] = ()) -> None:
        """Score the blocks by the model, given the texts that are known to be boilerplate."""
        known = np.array([text in recurring for text in self.texts])
        # A subheading or a table's cell can recur and still be body.
        for at in (known & (self.first_pass > 0.5)).nonzero()[0].tolist():
            known[at] = not self.blocks[at].element.cues & STRUCTURE
        for at in (self.first_pass > 0.02).nonzero()[0].tolist():
            if is_board_label(self.blocks, at):
                known[at] = True
        if (headline := self.features.headline) is not None:
            later = later_articles(self.blocks, self.elements, headline)
            known[later.start : later.stop] = True
        chance = self._model.second_pass(self.features, self.first_pass, known)
        chance = self._past_summary(chance, known)
        best, likely = chance.max(), self.features.size @ (chance > _LIKELY)
        is_unsure = best < _SURE and likely < LONG_STORY
        lines = post_lines(self.page, self.blocks, known.tolist()) if is_unsure else None
        self.is_textless = lines == []
        if lines:
            chance *= _ELSEWHERE
            chance[lines] = _IN_PLACE
        elif not self.is_textless:
            self._raise_outlying_parts(chance, known)
        self.set_chances(chance, known)

    def predict_overview(self, recurring: Container[str]) -> bool:
        """Score the blocks as those of an overview, if the page is one."""
        if not may_be_overview(self.texts, self.features):
            return False
        kinds = read_declared(self.page).kinds
        summary = page_summary(self.features, kinds, self.first_pass)
        if self._model.is_overview.chances(summary)[0] < _OVERVIEW:
            return False
        features = OverviewFeatures(self.blocks, self.elements, self.features, kinds)
        chance = self._model.overview.chances(features.table(self.first_pass))
        known = np.array([text in recurring for text in self.texts])
        self.set_chances(np.where(known, chance * _ELSEWHERE, chance), known)
        return True

    def _past_summary(self, chance: Numbers, known: np.ndarray) -> Numbers:
        """Score again without a lone summary, which outshines a notice of short lines below it."""
        best, size = int(chance.argmax()), self.features.size
        if not self.blocks[best].element.cues & LEAD or (chance > chance[best] / 2).sum() > 1:
            return chance
        without = known.copy()
        without[best] = True
        other = self._model.second_pass(self.features, self.first_pass, without)
        body = [
            at for at in (other > max(_LIKELY, other.max() / 3)).nonzero()[0].tolist() if at > best
        ]
        if size[body].sum() < 4 * size[best] or any(
            self.blocks[at].element.cues & COMMENT for at in body
        ):
            return chance
        other[best] = other.max()
        return other

    def _raise_outlying_parts(self, chance: Numbers, known: np.ndarray) -> None:
        """Favour a lead and a recipe's steps, which stand apart and are too short for prose."""
        sure = chance > _BESIDE_BODY * chance.max()
        first, headline = int(sure.argmax()), self.features.headline
        body = self.blocks[first].element
        places = steps(self.blocks, body.parent or body)
        if headline is not None:
            places += leads(self.blocks, headline, first)
        places = [at for at in places if not (known[at] or sure[at])]
        chance[places] = _BESIDE_BODY * chance.max()

    def set_chances(self, chance: Numbers, recurring: np.ndarray) -> None:
        self.chance = chance
        size = self.features.size
        self._mass: list[float] = [0, *(chance * size).cumsum().tolist()]
        # Recurring text costs a container little, since frequency removes it again.
        self._size: list[float] = [0, *np.where(recurring, size / 4, size).cumsum().tolist()]
        self.total = self._mass[-1] + 1e-9

    def mass(self, elements: Sequence[Element]) -> tuple[float, float]:
        """The expected amount of body text in `elements`, and all of their text."""
        mass = size = 0.0
        for each in elements:
            mass += self._mass[each.end] - self._mass[each.start]
            size += self._size[each.end] - self._size[each.start]
        return mass, size

    def fit(self, elements: Sequence[Element]) -> float:
        """The expected F1 of taking `elements` as the body."""
        mass, size = self.mass(elements)
        return 2 * mass / (size + self.total)

    def holders(self, places: Sequence[int]) -> list[Element]:
        """The elements around the largest of the blocks at `places`."""
        element: Element | None = self.blocks[max(places, key=self.features.size.item)].element
        found = []
        while element:
            found.append(element)
            element = element.parent
        return found

    @cached_property
    def short_post(self) -> list[str]:
        """The texts in the post's place, however little the model makes of them."""
        lines = post_lines(self.page, self.blocks, [False] * len(self.blocks))
        return [self.texts[at] for at in lines or ()]

    @cached_property
    def _by_node(self) -> dict[int, Element]:
        return {element.node.mem_id: element for element in self.elements}

    def elements_of(self, nodes: Sequence[LexborNode]) -> list[Element]:
        return [element for node in nodes if (element := self._by_node.get(node.mem_id))]
