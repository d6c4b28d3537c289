"""Read and classify saved pages and text files, without the network."""

import asyncio
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from pathlib import Path
from urllib.parse import unquote, urlsplit

from wcproject.boilerplate.extractor import Extractor
from wcproject.boilerplate.frames import frame_source, saved_frame
from wcproject.classification.features import Outlink, PageFeatures, page_features
from wcproject.classification.hybrid import Classification, Step, classify
from wcproject.classification.model import Model
from wcproject.errors import InputError, PageError, WcError
from wcproject.files.text import read_text
from wcproject.pages.page import Page
from wcproject.pages.saved import PAGE_ENDINGS, load_page
from wcproject.pages.urls import request_key, resolve, site_of

TEXT_ENDINGS = (".txt", ".text", ".md")
ENDINGS = (*PAGE_ENDINGS, *TEXT_ENDINGS)

_DISK = "saved.invalid"
"""A placeholder host for saved pages, so that their relative links resolve."""
_SAVED_FROM = re.compile(r"<!--\s*saved from url=\(\d+\)(\S+)")
_MARKUP = re.compile(r"\s*<(!doctype|html|head|body)\b", re.IGNORECASE)
_MAX_LOOKUPS = 50


def read_file(path: Path, extractor: Extractor) -> PageFeatures:
    """Return a file's features. Raises InputError if it is neither a page nor text."""
    if path.name.lower().endswith(TEXT_ENDINGS):
        text = read_text(path)
        if "\0" in text:
            raise InputError(f"{path} is not text; save it as UTF-8 text or as HTML")
        if not _MARKUP.match(text):
            return PageFeatures(text)
    page = _load(path)
    if not page.is_text:
        raise InputError(f"{path} is not a web page; save it as HTML or as UTF-8 text")
    try:
        # A browser saves the frame that holds the body beside the page.
        frame = (source := frame_source(page)) and saved_frame(path, source)
        body = _load(frame) if frame else page
        article = extractor.extract(body)
        features = page_features(body, article.title, article.text)
    except PageError as error:
        raise InputError(f"{path}: {error}") from None
    site = site_of(_origin(page))
    links = (replace(link, site=site) if link.site == _DISK else link for link in features.links)
    return replace(features, site=site, links=tuple(links))


def _load(path: Path) -> Page:
    return load_page(path, f"http://{_DISK}{urlsplit(path.absolute().as_uri()).path}")


def _origin(page: Page) -> str:
    """Return the URL that a page says it was saved from, or an empty string."""
    noted = _SAVED_FROM.search(page.text[:2_000])
    nodes = page.tree.css("link[rel=canonical], meta[property='og:url'], base[href]")
    claims = [node.attrs.sget("href") or node.attrs.sget("content") for node in nodes]
    addresses = (resolve("", claim) for claim in ([noted[1]] if noted else []) + claims)
    return next(filter(None, addresses), "")


@dataclass(frozen=True, slots=True)
class Classified:
    path: Path
    result: Classification
    title: str = ""
    fault: str = ""
    """Why the file could not be read."""


class SavedPages:
    """Files to classify. Text is borrowed from those linked pages that were saved too."""

    def __init__(self, files: Sequence[Path]) -> None:
        self._files = files
        self._read = lru_cache(maxsize=64)(partial(read_file, extractor=Extractor()))

    def classified(self, model: Model) -> Iterator[Classified]:
        with asyncio.Runner() as runner:
            for path in self._files:
                try:
                    features = self._read(path)
                except InputError as error:
                    yield Classified(path, Classification(Step.UNCLASSIFIED), fault=str(error))
                    continue
                fetch_linked = partial(self._read_linked, path)
                result = runner.run(classify(model, features, fetch_linked, _MAX_LOOKUPS))
                yield Classified(path, result, features.title)

    async def _read_linked(self, source: Path, link: Outlink) -> PageFeatures | None:
        try:
            path = self._locate(source, link)
            return self._read(path) if path and path != source else None
        except (WcError, OSError, ValueError):
            return None

    def _locate(self, source: Path, link: Outlink) -> Path | None:
        parts = urlsplit(link.link.url)
        if parts.netloc != _DISK:
            return self._by_origin.get(link.link.key)
        name = unquote(parts.path).lstrip("/")
        # A link that starts with a slash starts from the site's root, which is some folder above.
        places = (
            folder / f"{name}{ending}"
            for folder in source.absolute().parents
            for ending in ("", ".html", "/index.html", ".gz")
        )
        pages = (p for p in places if p.name.lower().removesuffix(".gz").endswith(ENDINGS))
        return next((path for path in pages if path.is_file()), None)

    @cached_property
    def _by_origin(self) -> dict[str, Path]:
        found = {}
        for path in self._files:
            with suppress(WcError):  # `classified` reports the error in that file's row.
                if origin := _origin(load_page(path)):
                    found[request_key(origin)] = path
        return found
