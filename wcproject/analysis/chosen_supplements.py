"""Run the supplements that a method asks for: comparison, topics and dictionaries."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from wcproject.analysis.comparison.groups import Grouper
from wcproject.analysis.comparison.results import Comparison
from wcproject.analysis.corpus import Corpus
from wcproject.analysis.dictionary.counts import DictionaryCounts
from wcproject.analysis.dictionary.reading import read_dictionary
from wcproject.analysis.dictionary.results import DictionaryResults
from wcproject.analysis.entry import Entry
from wcproject.analysis.lda.model import fit_topics
from wcproject.analysis.lda.results import Topics
from wcproject.analysis.method import Method
from wcproject.analysis.supplement import Supplement
from wcproject.analysis.trend import Trend

_OPENING = 60


class ChosenSupplements:
    def __init__(self, method: Method) -> None:
        self._method = method
        read = [read_dictionary(Path(path)) for path in method.dictionary]
        self._counts = DictionaryCounts(read, negation=method.negation) if read else None
        self._grouper = Grouper(method.compare, method.compare_queries)

    def reading(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        """Yield the entries, taking what is needed from their texts, which are not kept."""
        for entry in entries:
            if self._method.duplicates or not entry.is_duplicate:
                self._grouper.add(entry.text)
                if self._counts:
                    self._counts.add(entry.counted_text)
            if not entry.title and (self._counts or self._method.lda):  # Their tables list titles.
                entry = entry._replace(title=" ".join(entry.counted_text[:_OPENING].split()))
            yield entry

    def results(self, corpus: Corpus, trend: Trend) -> Iterator[Supplement]:
        method = self._method
        if groups := self._grouper.groups(corpus.entries):
            yield Comparison(corpus, groups)
        if method.topic_counts:
            model = fit_topics(
                corpus,
                method.topic_counts,
                seed=method.seed,
                iterations=method.lda_iterations,
                sample=method.lda_sample,
            )
            yield Topics(model, corpus.entries, trend, method, method.lda_names)
        if self._counts:
            yield DictionaryResults(self._counts, corpus.entries, trend, groups)
