"""Apply one wrapper to many pages, and warn about missing fields."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from wcproject.console import counted, progress
from wcproject.errors import InputError, WcError
from wcproject.wrappers.records import Record
from wcproject.wrappers.sources import Opener, expand_sources
from wcproject.wrappers.wrapper import Wrapper

_PAGES_NAMED = 20


class Batch:
    def __init__(
        self,
        wrapper: Wrapper,
        sources: Sequence[str],
        open_page: Opener,
        warn: Callable[[str], None],
    ) -> None:
        if not sources:
            raise InputError("name the pages to read: files, folders or addresses")
        self._wrapper, self._open, self._warn = wrapper, open_page, warn
        self._sources = expand_sources(sources)
        self._faults = 0

    def records(self) -> Iterator[Record]:
        """Raises WcError at the end if no page had any, so that no file is replaced by nothing."""
        fitted, total = 0, 0
        absent: Counter[str] = Counter()
        for source in progress(self._sources, "Pages", len(self._sources)):
            try:
                extraction = self._wrapper.apply(self._open(source))
            except WcError as error:
                self._fault(source, str(error))
                continue
            fitted += extraction.fitted
            if extraction.missing:
                names = ", ".join(extraction.missing)
                self._fault(
                    source, f"{'' if extraction.fitted else 'no record; '}not found: {names}"
                )
            for record in extraction.records:
                total += 1
                absent.update(name for name, value in record.fields.items() if value is None)
                yield replace(record, source=source)
        if self._faults > _PAGES_NAMED:
            self._warn(f"warning: and so on, for {self._faults - _PAGES_NAMED:,} more pages")
        for name, count in absent.items():
            self._warn(f"warning: {name} is missing from {count:,} of {counted(total, 'record')}")
        if not fitted:
            raise WcError("no page gave a record")

    def _fault(self, source: str, cause: str) -> None:
        self._faults += 1
        if self._faults <= _PAGES_NAMED:
            self._warn(f"warning: {source}: {cause}")
