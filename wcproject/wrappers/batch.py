"""Apply one wrapper to many pages, and warn about missing fields."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from wcproject.console import counted, progress, say
from wcproject.errors import WcError
from wcproject.wrappers.records import Record
from wcproject.wrappers.sources import Opener, expand_sources
from wcproject.wrappers.wrapper import Wrapper

_PAGES_NAMED = 20


def apply_to_all(wrapper: Wrapper, named: Sequence[str], open_page: Opener) -> Iterator[Record]:
    """Yield every record. Raises WcError if there is none, so that no output file is emptied."""
    sources = expand_sources(named)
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
