"""Group the pages of a sample that copy one article, so that each story counts once."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from wcproject.boilerplate.scored_page import LONG_STORY, ScoredPage

_SHORT_STORY = 200
"""In characters of likely body text."""


def group_copies(scored_pages: Sequence[ScoredPage]) -> None:
    """Give one `story` to pages that carry the same article, fetched twice or reprinted."""
    holders = defaultdict(list)
    for number, scored in enumerate(scored_pages):
        scored.story = number
        for text in set(scored.texts):
            holders[text].append(number)
    for scored in scored_pages:
        shared: dict[int, float] = defaultdict(float)
        masses = (scored.first_pass**2 * scored.features.size).tolist()
        for text, mass in zip(scored.texts, masses, strict=True):
            if mass > 1:
                for other in holders[text]:
                    shared[other] += mass
        copies = [scored_pages[n] for n, mass in shared.items() if mass > 0.6 * sum(masses)]
        # What nearly every page shares is as a rule small print beside short posts, not a story.
        is_everywhere = len(copies) > (0.9 if sum(masses) > LONG_STORY else 0.7) * len(scored_pages)
        if is_everywhere or sum(masses) < _SHORT_STORY:
            copies = [each for each in copies if _same_article(scored, each)]
        stories = {each.story for each in copies} | {scored.story}
        for each in scored_pages:
            if each.story in stories:
                each.story = min(stories)
    sizes = Counter(scored.story for scored in scored_pages)
    for scored in scored_pages:
        scored.weight = 1 / sizes[scored.story]


def _same_article(one: ScoredPage, other: ScoredPage) -> bool:
    """Whether two pages differ in nothing that could be a post of its own."""
    if one is other:
        return True
    theirs = set(other.texts)
    own = sum(
        chance * size
        for text, chance, size in zip(one.texts, one.first_pass, one.features.size, strict=True)
        if text not in theirs
    )
    whole = one.first_pass @ one.features.size
    is_retitled = whole > LONG_STORY and own < 0.04 * whole
    is_alike = own < 1 or (own < 20 and one.declared.names == other.declared.names)
    return bool(is_retitled or (is_alike and one.short_post == other.short_post))


def count_texts(scored_pages: Sequence[ScoredPage]) -> Counter[str]:
    """Count in how many different articles each text occurs."""
    by_story = defaultdict(set)
    for scored in scored_pages:
        by_story[scored.story].update(scored.texts)
    return Counter(text for texts in by_story.values() for text in texts)


def stories(scored_pages: Sequence[ScoredPage]) -> int:
    return len({scored.story for scored in scored_pages})
