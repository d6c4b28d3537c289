"""Extract a batch of one site's pages, learning each layout as it turns up."""

from collections.abc import Callable, Iterable, Mapping
from typing import TypeVar

from wcproject.boilerplate.extractor import Article, Extractor
from wcproject.boilerplate.learning import LEAST_PAGES, fingerprint, learn
from wcproject.boilerplate.regions import Fit
from wcproject.boilerplate.template import Template
from wcproject.errors import PageError
from wcproject.pages.metadata.merge import UNLISTED, Metadata
from wcproject.pages.page import Page

Key = TypeVar("Key")

BATCH = 200
"""As many pages as may be in memory at once."""
SAMPLE = 24
_FRUITLESS_ROUNDS = 2


def extract_site(
    pages: Iterable[tuple[Key, Page]],
    extractor: Extractor,
    known: Template | None = None,
    listed: Mapping[Key, Metadata] | None = None,
    is_settled: Callable[[Key, Page, Fit], bool] | None = None,
) -> tuple[dict[Key, Article], Template]:
    """Return each page's article, and `known` with the layouts learnt, in any page order.

    A page gives no article if `is_settled` says that its fit would change nothing.
    """
    template = known or Template()
    rows = listed or {}
    articles: dict[Key, Article] = {}

    def settle(candidates: Iterable[tuple[Key, Page]]) -> dict[Key, Page]:
        unfit = {}
        for key, page in candidates:
            if not (fit := _fit(page, extractor, template)):
                unfit[key] = page
            elif not (is_settled and is_settled(key, page, fit)):
                articles[key] = read(page, extractor, template, rows.get(key, UNLISTED))
        return unfit

    waiting = settle(pages)
    asked: set[tuple[int, int]] = set()
    fruitless = 0
    while fruitless < _FRUITLESS_ROUNDS and (sample := _next_sample(waiting, asked)):
        learnt = learn(sample, template)
        if learnt == template:
            fruitless += 1
        else:
            template = learnt
            waiting = settle((key, waiting.pop(key)) for key in list(waiting))
    for key in list(waiting):
        articles[key] = read(waiting.pop(key), extractor, template, rows.get(key, UNLISTED))
    return articles, template


def read(
    page: Page, extractor: Extractor, template: Template | None, listed: Metadata = UNLISTED
) -> Article:
    """Extract one page. One past the size or nesting limits gives an Article with a `fault`."""
    try:
        return extractor.extract(page, template, listed)
    except PageError as error:
        return Article(fault=str(error))


def _fit(page: Page, extractor: Extractor, template: Template) -> Fit | None:
    try:
        return extractor.fit(page, template)
    except PageError:
        return None


def _next_sample(waiting: Mapping[Key, Page], asked: set[tuple[int, int]]) -> list[Page]:
    """Pages that have not been learnt from, filled up with ones that were too few at the time."""
    distinct = {fingerprint(page): page for page in waiting.values()}
    keys = sorted(distinct, key=lambda key: (key in asked, key))[:SAMPLE]
    if len(keys) < LEAST_PAGES or asked.issuperset(keys):
        return []
    asked.update(keys)
    return [distinct[key] for key in keys]
