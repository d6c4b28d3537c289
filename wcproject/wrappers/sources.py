"""Open pages given by URL or file path, and read files of examples."""

from collections.abc import Callable, Iterable
from pathlib import Path

from wcproject.client import Client, Settings
from wcproject.errors import InputError, PageError
from wcproject.pages.links import Link
from wcproject.pages.page import Page
from wcproject.pages.saved import expand, load_page
from wcproject.pages.urls import typed_url
from wcproject.wrappers.learnt.learning import Example
from wcproject.wrappers.recordfiles import read_records

Opener = Callable[[str], Page]


def is_address(source: str) -> bool:
    return "://" in source[:12]


def expand_sources(sources: Iterable[str]) -> list[str]:
    """Addresses and files as they are, and for a folder the pages in it."""
    found: list[str] = []
    for source in sources:
        found += [typed_url(source)] if is_address(source) else map(str, expand([Path(source)]))
    return found


def opener(settings: Settings) -> Opener:
    client = Client.from_settings(settings)

    def open_page(source: str) -> Page:
        fetched = is_address(source)
        page = client.fetch(Link(typed_url(source))) if fetched else load_page(Path(source))
        if not page.is_text:
            raise PageError("not a web page")
        return page

    return open_page


def read_examples(path: Path, open_page: Opener) -> list[Example]:
    """Read examples. A relative `source` is tried beside the file, then in the current folder."""
    pages: dict[str, Page] = {}
    examples = []
    for line, record in read_records(path):
        source = record.source
        if not is_address(source):
            named = [Path(each).expanduser() for each in (source, source.replace("\\", "/"))]
            places = [folder / each for each in named for folder in (path.parent, Path())]
            source = str(next(filter(Path.exists, places), places[0]))
        try:
            if source not in pages:
                pages[source] = open_page(source)
        except InputError as error:
            raise InputError(f"{path}, line {line}: {error}") from None
        except PageError as error:
            raise PageError(f"{path}, line {line}: {record.source}: {error}") from None
        examples.append(
            Example(pages[source], record.fields, f"{path}, line {line} ({record.source})")
        )
    if not examples:
        raise InputError(f"{path} holds no examples")
    return examples
