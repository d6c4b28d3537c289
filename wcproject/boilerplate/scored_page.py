"""One page, looked at whole: its blocks and how likely each is to be body."""

from collections import Counter, defaultdict
from collections.abc import Container, Sequence
from functools import cached_property

import numpy as np
from selectolax.lexbor import LexborNode

from wcproject.boilerplate.blocks import Element, PageBlocks, outline
from wcproject.boilerplate.board_labels import is_furniture
from wcproject.boilerplate.cues import STRUCTURE
from wcproject.boilerplate.features import Measures, Numbers
from wcproject.boilerplate.headline import Announced
from wcproject.boilerplate.model import Model
from wcproject.pages.page import Page

_SHORT_STORY, _LONG_STORY = 200, 800
"""In characters of likely body text."""


class ScoredPage:
    """A page that has text, as a witness of its site's layout."""

    def __init__(self, page: Page, found: PageBlocks, model: Model) -> None:
        self.page = page
        self.blocks = found.blocks
        self.elements = found.elements
        self.texts = [block.text for block in found.blocks]
        self.announced = Announced.of(page)
        self.measures = Measures(found, self.announced)
        self.first_opinion = model.first.chances(self.measures.table)
        self.weight = 1.0
        """Copies of one article share one vote."""
        self.story = 0
        """The same number for all copies of one article."""
        self._model = model

    @classmethod
    def of(cls, page: Page, model: Model, *, fold: bool = False) -> "ScoredPage | None":
        body = page.tree.body
        found = outline(body, fold=fold) if body else None
        return cls(page, found, model) if found and found.blocks else None

    def judge(self, recurring: Container[str] = ()) -> None:
        """Rate the blocks by the model, given the texts that are known to be boilerplate."""
        known = np.array([text in recurring for text in self.texts])
        # A subheading or a table's cell can recur and still be body.
        for at in (known & (self.first_opinion > 0.5)).nonzero()[0].tolist():
            known[at] = not self.blocks[at].element.cues & STRUCTURE
        for at in (self.first_opinion > 0.02).nonzero()[0].tolist():
            if is_furniture(self.blocks, at):
                known[at] = True
        self.believe(self._model.second_opinion(self.measures, self.first_opinion, known), known)

    def believe(self, chance: Numbers, recurring: np.ndarray) -> None:
        self.chance = chance
        size = self.measures.size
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
        element: Element | None = self.blocks[max(places, key=self.measures.size.item)].element
        found = []
        while element:
            found.append(element)
            element = element.parent
        return found

    @cached_property
    def _by_node(self) -> dict[int, Element]:
        return {element.node.mem_id: element for element in self.elements}

    def elements_of(self, nodes: Sequence[LexborNode]) -> list[Element]:
        return [element for node in nodes if (element := self._by_node.get(node.mem_id))]


def group_copies(surveys: Sequence[ScoredPage]) -> None:
    """Give one `story` to pages that carry the same article, fetched twice or reprinted."""
    holders = defaultdict(list)
    for number, survey in enumerate(surveys):
        survey.story = number
        for text in set(survey.texts):
            holders[text].append(number)
    for survey in surveys:
        shared: dict[int, float] = defaultdict(float)
        masses = (survey.first_opinion**2 * survey.measures.size).tolist()
        for text, mass in zip(survey.texts, masses, strict=True):
            if mass > 1:
                for other in holders[text]:
                    shared[other] += mass
        copies = [surveys[n] for n, mass in shared.items() if mass > 0.6 * sum(masses)]
        # What nearly every page shares is as a rule small print beside short posts, not a story.
        is_everywhere = len(copies) > (0.9 if sum(masses) > _LONG_STORY else 0.7) * len(surveys)
        if is_everywhere or sum(masses) < _SHORT_STORY:
            copies = [each for each in copies if _same_article(survey, each)]
        stories = {each.story for each in copies} | {survey.story}
        for each in surveys:
            if each.story in stories:
                each.story = min(stories)
    sizes = Counter(survey.story for survey in surveys)
    for survey in surveys:
        survey.weight = 1 / sizes[survey.story]


def _same_article(one: ScoredPage, other: ScoredPage) -> bool:
    """Whether two pages differ in nothing that could be a post of its own."""
    theirs = set(other.texts)
    own = sum(
        chance * size
        for text, chance, size in zip(one.texts, one.first_opinion, one.measures.size, strict=True)
        if text not in theirs
    )
    whole = one.first_opinion @ one.measures.size
    is_retitled = whole > _LONG_STORY and own < 0.04 * whole
    return bool(
        own < 1 or is_retitled or (own < 20 and one.announced.names == other.announced.names)
    )


def count_texts(surveys: Sequence[ScoredPage]) -> Counter[str]:
    """In how many different articles each text occurs."""
    by_story = defaultdict(set)
    for survey in surveys:
        by_story[survey.story].update(survey.texts)
    return Counter(text for texts in by_story.values() for text in texts)


def stories(surveys: Sequence[ScoredPage]) -> int:
    return len({survey.story for survey in surveys})
