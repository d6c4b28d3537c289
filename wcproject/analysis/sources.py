"""Make one corpus of one or more sources, jobs or tables, and analyse it."""

import datetime as dt
import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import TYPE_CHECKING, Protocol, TypeVar

from wcproject.analysis.discovery import NewWord
from wcproject.analysis.entry import Entry
from wcproject.analysis.lexicon import Lexicon
from wcproject.analysis.method import Method
from wcproject.analysis.nouns import NounExtractor
from wcproject.errors import WcError
from wcproject.pages.similarity import DuplicateIndex, sketch
from wcproject.store.filters import NO_FILTERS, Filters, outlet_of
from wcproject.store.selection import Flow, Selection, Verdict
from wcproject.store.values import Document

if TYPE_CHECKING:
    from wcproject.analysis.findings import Analysis


class Intake(Selection):
    """A selection that also knows the documents of earlier sources.

    A document with the address and title of one in an earlier source is a double, and is never
    counted. A text that only resembles an earlier one is a near-duplicate, as within a job.
    """

    def __init__(self, filters: Filters, flow: Flow, *, has_several: bool) -> None:
        super().__init__(filters)
        self.flow = flow
        self.has_several = has_several
        self._index = DuplicateIndex()
        self._short_texts: set[bytes] = set()
        self._earlier: dict[bytes, list[str]] = {}
        self._present: dict[bytes, list[str]] = {}
        self._excluded: dict[bytes, str] = {}

    def exclude_everywhere(self, document: Document, reason: str) -> None:
        """Leave out the doubles of a document that one of the jobs excludes."""
        self._excluded[_identity(document)] = reason

    def next_source(self) -> None:
        self._filtered.clear()
        self._earlier |= self._present
        self._present = {}

    def admit(self, document: Document, excluded_for: str | None = None) -> Verdict:
        """Judge a document, and leave it out if an earlier source had it."""
        key = _identity(document) if self.has_several else b""
        verdict = self.judge(document, self._excluded.get(key, excluded_for))
        if verdict == Verdict.LEFT_OUT:
            return verdict
        if (keywords := self._earlier.get(key)) is not None:
            # The first one's entry holds this list, so it gains the other job's keywords.
            keywords += [word for word in document.keywords if word not in keywords]
            self.flow.duplicates += 1
            return Verdict.LEFT_OUT
        if key:
            self._present.setdefault(key, document.keywords)
        return verdict

    def repeats(self, text: str, *, if_short: str = "") -> bool:
        """Whether `text` resembles an earlier one. Too short for that, `if_short` must recur."""
        if made := sketch(text):
            return self._index.add("", made) is not None
        is_known = (key := _digest(if_short)) in self._short_texts
        self._short_texts.add(key)
        return bool(if_short) and is_known


class Source(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def nouns_column(self) -> str:
        """The heading of the column that holds the nouns, if no analyser makes them."""

    def new_words(self, analyser: str) -> Iterable[NewWord]: ...

    def prepare(self, intake: Intake) -> None:
        """Tell `intake` what it must know before any source is read."""

    def entries(self, method: Method, lexicon: Lexicon, intake: Intake) -> Iterator[Entry]:
        """Yield an entry for each document that `intake` admits."""


_S = TypeVar("_S", bound=Source)


def in_turn(sources: Sequence[_S], filters: Filters, flow: Flow) -> Iterator[tuple[_S, Intake]]:
    """Yield each source with the intake that judges it. Read it before asking for the next."""
    intake = Intake(filters, flow, has_several=len(sources) > 1)
    for source in sources:
        source.prepare(intake)
    for source in sources:
        yield source, intake
        intake.next_source()
    intake.check_outlets()


def with_new_words(lexicon: Lexicon, sources: Sequence[Source]) -> Lexicon:
    new_words = {new.word: new for new in lexicon.new_words}
    for source in sources:
        for new in source.new_words(lexicon.analyser):
            new_words.setdefault(new.word, new)
    return replace(lexicon, new_words=tuple(new_words.values()))


def analyze_sources(
    sources: Sequence[Source], method: Method, lexicon: Lexicon, filters: Filters = NO_FILTERS
) -> "Analysis":
    """Analyse the sources as one corpus, with the word lists of `lexicon` and all new words."""
    lexicon, flow = with_new_words(lexicon, sources), Flow()
    name = " + ".join(source.name for source in sources)

    def entries() -> Iterator[Entry]:
        # The intake lives here, so that its index of every text is freed before the counting.
        for source, intake in in_turn(sources, filters, flow):
            for entry in source.entries(method, lexicon, intake):
                flow.duplicates += entry.is_duplicate and not method.duplicates
                yield entry
        if not flow.analysed and (flow.filtered or flow.excluded):
            raise WcError(
                "nothing to analyse: of the documents of {name}, {filtered:,} do not pass"
                " the filters and {excluded:,} are excluded",
                name=name,
                filtered=flow.filtered,
                excluded=flow.excluded.total(),
            )

    # Asking for one entry gives the workers their texts, to analyse while SciPy loads.
    rest = entries()
    first = list(islice(rest, 1))
    from wcproject.analysis.findings import analyze

    found = analyze(name, chain(first, rest), method, lexicon)
    columns = dict.fromkeys(filter(None, (source.nouns_column for source in sources)))
    return replace(found, nouns_column=", ".join(columns), filters=filters, flow=flow)


def entry_of(document: Document, nouns: Sequence[Sequence[str]], source: str) -> Entry:
    return Entry(
        nouns,
        dt.date.fromisoformat(document.date) if document.date else None,
        document.channel,
        id=document.id,
        title=document.title,
        url=document.url,
        outlet=outlet_of(document),
        keywords=document.keywords,
        text=document.searched_text,
        source=source,
    )


def completed(
    drafts: Iterable[tuple[Entry, str]], extractor: NounExtractor, method: Method
) -> Iterator[Entry]:
    """Give each entry the nouns of the text beside it. With no text, it keeps those it has."""
    texts = (((entry, bool(text)), text) for entry, text in drafts)
    for (entry, has_text), nouns in extractor.of_each(texts, by_sentence=method.unit == "sentence"):
        yield entry._replace(sentences=nouns) if has_text else entry


def _identity(document: Document) -> bytes:
    """Return what is the same for one article in two jobs or files, and for no other article.

    An address alone will not do: some boards show every post at one, and BigKinds has none for
    many articles. Nor will a BigKinds id, which Excel rounds.
    """
    address = document.url.partition("://")[2].removeprefix("www.").rstrip("/")
    title = "".join(document.title.split())
    parts = [address, title]
    if not (title and any(map(str.isdigit, address.partition("/")[2]))):
        parts += [document.date, document.outlet, document.text]
    return _digest("\0".join(parts))


def _digest(text: str) -> bytes:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=12).digest()
