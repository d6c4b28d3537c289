"""Open pages given by URL or file path, to learn a wrapper from them or to apply one."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from wcproject.client import Client, Settings
from wcproject.console import counted, progress, say
from wcproject.errors import InputError, PageError, WcError
from wcproject.pages.links import Link
from wcproject.pages.page import Page
from wcproject.pages.saved import expand, load_page
from wcproject.pages.urls import typed_url
from wcproject.wrappers.learnt.learning import Example
from wcproject.wrappers.recordfiles import read_records
from wcproject.wrappers.records import Record
from wcproject.wrappers.wrapper import Wrapper

Opener = Callable[[str], Page]
_PAGES_NAMED = 20


def is_address(source: str) -> bool:
    return "://" in source[:12]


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


def apply_to_all(wrapper: Wrapper, named: Sequence[str], open_page: Opener) -> Iterator[Record]:
    """Yield every record. Raises WcError if there is none, so that no output file is emptied."""
    sources: list[str] = []
    for each in named:
        sources += [typed_url(each)] if is_address(each) else map(str, expand([Path(each)]))
    fitted = total = faults = 0
    absent: Counter[str] = Counter()

    def warn(source: str, cause: str) -> None:
        nonlocal faults
        if (faults := faults + 1) <= _PAGES_NAMED:
            say(f"warning: {source}: {cause}")

    for source in progress(sources, "Pages", len(sources)):
        try:
            extraction = wrapper.apply(open_page(source))
        except WcError as error:
            warn(source, str(error))
            continue
        fitted += extraction.fitted
        if names := ", ".join(extraction.missing):
            warn(source, f"{'' if extraction.fitted else 'no record; '}not found: {names}")
        for record in extraction.records:
            total += 1
            absent.update(name for name, value in record.fields.items() if value is None)
            yield replace(record, source=source)
    if faults > _PAGES_NAMED:
        say(f"warning: and so on, for {faults - _PAGES_NAMED:,} more pages")
    for name, count in absent.items():
        say(f"warning: {name} is missing from {count:,} of {counted(total, 'record')}")
    if not fitted:
        raise WcError("no page gave a record")
