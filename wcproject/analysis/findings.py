"""Run every measure on a corpus, and hold the results as an `Analysis`."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from scipy import sparse

from wcproject.analysis.chosen_supplements import ChosenSupplements
from wcproject.analysis.cooccurrence import count_cooccurrences, document_terms
from wcproject.analysis.corpus import Corpus
from wcproject.analysis.entry import Entry
from wcproject.analysis.frequencies import Ngram, Term, count_ngrams, count_terms
from wcproject.analysis.lexicon import Lexicon
from wcproject.analysis.method import Method
from wcproject.analysis.network import Network, build_network
from wcproject.analysis.nodes import choose_terms
from wcproject.analysis.snapshot import JobSnapshot
from wcproject.analysis.supplement import Supplement
from wcproject.analysis.trend import Group, Trend, count_channels, count_periods
from wcproject.errors import WcError
from wcproject.store.filters import NO_FILTERS, Filters
from wcproject.store.selection import Flow


@dataclass(frozen=True, slots=True)
class Analysis:
    name: str
    method: Method
    lexicon: Lexicon
    documents: int
    duplicates: int
    """Left out of `documents`, unless the method keeps them."""
    nouns: int
    terms: list[Term]
    """Every term, commonest first."""
    ngrams: dict[int, list[Ngram]]
    """The commonest n-grams, by n."""
    trend: Trend
    channels: tuple[Group, ...]
    network: Network
    ids: list[int | str]
    """Of the documents that were counted, in order."""
    document_terms: sparse.csr_array = field(compare=False)
    """A row for each of them, with the frequency of each term of the network."""
    two_mode: dict[str, list[int]]
    """How often each of the method's `two_mode` terms co-occurs with each term of the network."""
    absent: tuple[str, ...]
    """The words that the method lists and no document has."""
    supplements: tuple[Supplement, ...] = ()
    inputs: Mapping[str, str | list[str]] = field(default_factory=dict)
    """For the recipe: the options of `analyze` that name the documents, by their `dest`."""
    jobs: Mapping[str, JobSnapshot] = field(default_factory=dict)
    nouns_column: str = ""
    """The heading of the column that held the nouns, if no analyser made them."""
    filters: Filters = NO_FILTERS
    flow: Flow = field(default_factory=Flow)
    """How the documents that were found became those that were analysed."""


def analyze(name: str, entries: Iterable[Entry], method: Method, lexicon: Lexicon) -> Analysis:
    """Analyse `entries` in one pass. They have been through `lexicon` already."""
    asked_for = ChosenSupplements(method)
    corpus = Corpus.of(asked_for.reading(entries), keep_duplicates=method.duplicates)
    if not corpus.terms:
        lack = "nouns in its documents" if corpus.days else "documents"
        raise WcError("nothing to analyse: {name} has no {lack}", name=name, lack=lack)
    chosen = choose_terms(corpus, method, lexicon)
    counts, two_mode = document_terms(corpus, chosen.nodes), {}
    if chosen.two_mode:
        rows = count_cooccurrences(corpus, chosen.two_mode, chosen.nodes, method).together.tolist()
        two_mode = {corpus.terms[at]: row for at, row in zip(chosen.two_mode, rows, strict=True)}
    trend = count_periods(corpus, counts, method.interval)
    supplements = list(asked_for.results(corpus, trend))
    return Analysis(
        name=name,
        method=method,
        lexicon=lexicon,
        documents=len(corpus.days),
        duplicates=corpus.duplicates,
        nouns=len(corpus.tokens),
        terms=count_terms(corpus),
        ngrams={n: count_ngrams(corpus, n) for n in range(2, method.ngrams + 1)},
        trend=trend,
        channels=count_channels(corpus, counts),
        network=build_network(corpus, chosen, method),
        ids=[entry.id or number for number, entry in enumerate(corpus.entries, 1)],
        document_terms=counts,
        two_mode=two_mode,
        absent=chosen.absent,
        supplements=tuple(supplements),
    )
