"""Body text by tag path and text frequency. The names in `__all__` are public."""

from collections.abc import Iterable
from functools import cache

from wcproject.boilerplate.extractor import Article, Extractor
from wcproject.boilerplate.template import Template
from wcproject.errors import WcError
from wcproject.options import Options
from wcproject.pages.page import Page

__all__ = ["Article", "Template", "WcError", "extract", "learn"]


def extract(
    html: str | bytes, template: Template | None = None, *, url: str = "", comments: bool = False
) -> Article:
    """A page's text and metadata, by its site's `template` if that fits, or else by itself.

    Comments are kept out of the text. With `comments` they are also read, which takes longer.
    """
    return _extractor(comments).extract(_page(html, url), template)


def learn(pages: Iterable[str | bytes], known: Template | None = None) -> Template:
    """The template of the site that `pages` are from, with what was `known` of it."""
    from wcproject.boilerplate import learning  # Imports numpy.

    if isinstance(pages, str | bytes):
        raise TypeError("learn() takes several pages, not one")
    return learning.learn(map(_page, pages), known)


@cache
def _extractor(comments: bool) -> Extractor:
    return Extractor(Options(read_comments=comments))


def _page(html: str | bytes, url: str = "") -> Page:
    return Page.from_html(html, url) if isinstance(html, str) else Page(url, html)
