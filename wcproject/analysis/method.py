"""The parameters of an analysis."""

from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass
from pathlib import Path

from wcproject.analysis.comparison.grouping import parse_grouping
from wcproject.analysis.document_parts import USUAL_PARTS, parse_parts
from wcproject.analysis.lda.options import check_names, split_names, topic_counts
from wcproject.analysis.option_checks import check_choice, check_range
from wcproject.errors import InputError

UNITS = ("document", "sentence", "window")
INTERVALS = ("auto", "day", "week", "month", "year")
WEIGHTS = ("count", "cosine", "jaccard", "pmi")
THRESHOLDS = ("none", "mean", "share", "nearest", "backbone")
COLOURS = ("cluster", "community")
MOST_NODES = 300
SPARSER = {"weight": "cosine", "threshold": "nearest"}
"""The options to offer where nearly every pair of terms is tied."""

_RANGES = {
    "top": (2, MOST_NODES),
    "window": (2, 100),
    "min_weight": (1, 10**9),
    "depth": (1, 4),
    "ngrams": (2, 6),
    "share": (0.001, 1),
    "neighbours": (1, MOST_NODES),
    "alpha": (0.0001, 1),
    "smallest_split": (3, MOST_NODES),
    "seed": (0, 2**32 - 1),
    "lda_iterations": (50, 10_000),
    "lda_sample": (3000, 10**8),
}
_CHOICES = {
    "unit": UNITS,
    "interval": INTERVALS,
    "weight": WEIGHTS,
    "threshold": THRESHOLDS,
    "colour": COLOURS,
}


@dataclass(frozen=True, slots=True)
class Method:
    """One value may be given in place of a tuple, and a number in place of `lda`."""

    top: int = 50
    """How many of the commonest terms make up the network."""
    unit: str = "document"
    """What two terms must share in order to co-occur."""
    window: int = 5
    """The number of consecutive nouns in a window."""
    min_weight: int = 1
    """The fewest co-occurrences that make a tie."""
    depth: int = 2
    """How often CONCOR splits: at most 2 ** depth clusters."""
    ngrams: int = 3
    """The largest n of the n-grams to count."""
    interval: str = "auto"
    duplicates: bool = False
    """Whether duplicates are counted too."""
    parts: tuple[str, ...] = USUAL_PARTS
    """What is counted of each document."""
    weight: str = "count"
    threshold: str = "none"
    """Which pairs are kept as ties."""
    share: float = 0.1
    """The share of all pairs that the threshold `share` keeps."""
    neighbours: int = 3
    """How many of each term's strongest ties the threshold `nearest` keeps."""
    alpha: float = 0.05
    """The significance level of the threshold `backbone`."""
    nodes: tuple[str, ...] = ()
    """The terms of the network, in place of the commonest."""
    ego: str = ""
    """A term whose ego network is wanted."""
    two_mode: tuple[str, ...] = ()
    """Terms to count against those of the network, in a two-mode matrix."""
    smallest_split: int = 4
    """The fewest terms in a block that CONCOR splits."""
    colour: str = "cluster"
    """Whether the figures show the CONCOR clusters or the Louvain communities."""
    _: KW_ONLY
    lda: str = ""
    """The number of topics; or `auto`, `5-15` or `5,10,20`, to choose among."""
    seed: int = 1
    lda_iterations: int = 500
    lda_sample: int = 150_000
    """The most nouns that the Gibbs sampler sees."""
    lda_names: tuple[str, ...] = ()
    """The topics' names, from topic 1. An empty one leaves its topic unnamed."""
    dictionary: tuple[str, ...] = ()
    """The paths of dictionary files."""
    negation: bool = True
    """Whether a negated word's score is reversed."""
    compare: tuple[str, ...] = ()
    """What the documents are grouped by, such as `channel`; or days, or periods."""
    compare_queries: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        given = self.lda_names
        names = split_names(given) if isinstance(given, str) else given
        tidied = {
            "parts": parse_parts(self.parts),
            "nodes": _terms(self.nodes),
            "two_mode": _terms(self.two_mode),
            "lda": ",".join(_texts("" if self.lda is None else self.lda)).lower(),
            "lda_names": tuple(" ".join(name.split()) for name in names) if any(names) else (),
            "dictionary": tuple(str(Path(path).absolute()) for path in _texts(self.dictionary)),
            "compare": _texts(self.compare),
            "compare_queries": _texts(self.compare_queries),
        }
        for name, value in tidied.items():
            object.__setattr__(self, name, value)
        for name, (low, high) in _RANGES.items():
            check_range(name, getattr(self, name), low, high)
        for name, choices in _CHOICES.items():
            check_choice(name, getattr(self, name), choices)
        parse_grouping(self.compare, self.compare_queries)
        check_names(self.lda_names, max(self.topic_counts, default=0))

    @property
    def topic_counts(self) -> tuple[int, ...]:
        """The numbers of topics to choose among."""
        return topic_counts(self.lda)


def _terms(given: str | Iterable[str]) -> tuple[str, ...]:
    listed = given.split(",") if isinstance(given, str) else given
    words = tuple(filter(None, map(str.strip, listed)))
    if len(words) > MOST_NODES:
        raise InputError(
            "list at most {most} terms, not {count:,}", most=MOST_NODES, count=len(words)
        )
    return words


def _texts(given: object) -> tuple[str, ...]:
    several = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    return tuple(dict.fromkeys(filter(None, (str(each).strip() for each in several))))
