"""Show how stored jobs use a word."""

from collections.abc import Iterator, Sequence

from wcproject.analysis.concordance import Concordance, ConcordanceLine
from wcproject.analysis.document_parts import USUAL_PARTS, parse_parts
from wcproject.analysis.method import Method
from wcproject.analysis.nouns import NounExtractor
from wcproject.analysis.sources import in_turn, with_new_words
from wcproject.jobs.analysis import JobSource
from wcproject.jobs.counted import Counted
from wcproject.jobs.selected import checked_filters
from wcproject.store.filters import NO_FILTERS, Filters
from wcproject.store.selection import Flow
from wcproject.store.store import Store
from wcproject.store.values import Job


class Uses:
    """The uses of a word, or of a query's words, in the documents that an analysis counts."""

    def __init__(
        self,
        store: Store,
        job: Job,
        typed: str,
        parts: Sequence[str] = USUAL_PARTS,
        *,
        duplicates: bool = False,
        filters: Filters = NO_FILTERS,
        also: Sequence[Job] = (),
    ) -> None:
        self._method = Method(parts=parse_parts(parts), duplicates=duplicates)
        self._filters = checked_filters(store, [job, *also], filters)
        self._sources = [JobSource(store, each) for each in (job, *also)]
        self._lexicon = with_new_words(self._sources[0].kept.lexicon, self._sources)
        self._extractor = NounExtractor(self._lexicon)
        self._concordance = Concordance(typed, self._extractor)

    def lines(self) -> Iterator[ConcordanceLine]:
        """Yield each use. It reads lazily, so take what you need."""
        for name, counted, _ in self._counts():
            for line in self._concordance.lines(counted.document, counted.text):
                yield line._replace(source=name)

    def total(self) -> int:
        return sum(count for _, _, count in self._counts())

    def _counts(self) -> Iterator[tuple[str, Counted, int]]:
        for source, intake in in_turn(self._sources, self._filters, Flow()):
            for counted in source.counted(self._method, self._lexicon, intake):
                if self._method.duplicates or not counted.is_duplicate:
                    nouns = counted.stored_nouns or self._extractor.nouns(counted.text)
                    if count := self._concordance.count(nouns):
                        yield source.name, counted, count
