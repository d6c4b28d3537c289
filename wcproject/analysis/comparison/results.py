"""Compare groups of documents: frequencies side by side, changes of rank, and keyness."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from wcproject.analysis.comparison.groups import Groups, group_labels
from wcproject.analysis.comparison.keyness import Keyness, keyness, ranks
from wcproject.analysis.corpus import Corpus, Integers
from wcproject.analysis.figures import charts
from wcproject.analysis.figures.ranks import rank_lines
from wcproject.analysis.report.blocks import Figure, Number, Section, Table
from wcproject.analysis.style import Style
from wcproject.analysis.supplement import Supplement
from wcproject.errors import InputError
from wcproject.files.workbook import Sheet

FEWEST_USES = 5
MOST_TERMS = 10_000
SIGNIFICANT = 0.05
_KEY_ROWS = 24
_PER = 10_000
_SHOWN_GROUPS, _SHOWN_TERMS, _KEY_TERMS = 8, 15, 10
_KINDS = {"period": "period", "source": "job or file"}


class _Counts(NamedTuple):
    nouns: int
    documents: int
    frequencies: Integers
    spread: Integers
    """The documents that hold each term."""


class _Contrast(NamedTuple):
    """A group, and the compared documents that are not in it."""

    own: _Counts
    other: _Counts
    ranks: Integers
    by_use: Keyness
    by_document: Keyness

    def key_terms(self) -> list[int]:
        """The terms that the group uses significantly more, and in more than one document."""
        is_key = (self.by_use.adjusted_p < SIGNIFICANT) & (self.own.spread > 1)
        order = np.argsort(-self.by_use.log_likelihood, kind="stable")
        return [term for term in order.tolist() if is_key[term] and self.is_higher(term)]

    def is_higher(self, term: int) -> bool:
        own, other = int(self.own.frequencies[term]), int(self.other.frequencies[term])
        return own * self.other.nouns > other * self.own.nouns


class Comparison(Supplement):
    def __init__(self, corpus: Corpus, groups: Groups) -> None:
        self.groups = groups
        *counted, whole = _count(corpus, np.vstack([groups.members, groups.compared]))
        commonest = np.argsort(-whole.frequencies, kind="stable")[:MOST_TERMS]
        kept = commonest[whole.frequencies[commonest] >= FEWEST_USES]
        if not len(kept):
            raise InputError("cannot compare: no term is used {fewest} times", fewest=FEWEST_USES)
        self.terms = [corpus.terms[term] for term in kept]
        self.contrasts = [_contrast(own, whole, kept) for own in counted]

    def tables(self, style: Style) -> Iterator[Sheet]:
        names, say = self._names(style), style.say
        sizes = [
            (n, c.own.documents, c.own.nouns) for n, c in zip(names, self.contrasts, strict=True)
        ]
        yield "comparison_groups", style.headings("group", "documents", "nouns"), sizes
        measures = style.headings("frequency", "per_10000", "rank", "rank_change")
        headings = [f"{name} {each}" for name in names for each in measures]
        del headings[3]  # The first group has none before it.
        yield (
            "comparison",
            [say("term"), *headings],
            map(self._side_by_side, range(len(self.terms))),
        )
        headings = style.headings(
            "group", "term", "use", "frequency", "other_frequency", "per_10000", "other_per_10000",
            "log_likelihood", "p", "adjusted_p", "log_ratio", "documents", "other_documents",
            "document_log_likelihood", "document_adjusted_p",
        )  # fmt: skip
        yield "keyness", headings, self._keyness_rows(style)

    def _side_by_side(self, term: int) -> list[object]:
        row: list[object] = [self.terms[term]]
        before = None
        for each in self.contrasts:
            rank = int(each.ranks[term])
            row += [int(each.own.frequencies[term]), _rate(each.own, term), rank or None]
            if before is not None:
                row.append(before - rank if before and rank else None)
            before = rank
        return row

    def _keyness_rows(self, style: Style) -> Iterator[Sequence[object]]:
        lower, higher, same = style.headings("lower", "higher", "same")
        for name, each in zip(self._names(style), self.contrasts, strict=True):
            own, other, by_use, by_document = each.own, each.other, each.by_use, each.by_document
            if not (own.nouns and other.nouns):
                continue
            signs = np.sign(own.frequencies * other.nouns - other.frequencies * own.nouns)
            for term in np.argsort(-signs * by_use.log_likelihood, kind="stable").tolist():
                yield (
                    name,
                    self.terms[term],
                    (same, higher, lower)[signs[term]],
                    *(int(side.frequencies[term]) for side in (own, other)),
                    *(_rate(side, term) for side in (own, other)),
                    *(float(f"{column[term]:.6g}") for column in by_use),
                    *(int(side.spread[term]) for side in (own, other)),
                    *(float(f"{column[term]:.6g}") for column in by_document[::2]),
                )

    def sections(self, style: Style) -> Iterator[Section]:
        say, names = style.say, self._names(style)
        named = list(zip(names, self.contrasts, strict=True))
        keys = {name: each.key_terms()[:_KEY_TERMS] for name, each in named}
        overview = [
            (
                name,
                c.own.documents,
                c.own.nouns,
                ", ".join(self.terms[t] for t in keys[name]) or "–",
            )
            for name, c in named
        ]
        shown = named[:_SHOWN_GROUPS]
        bars = {
            name: [(self.terms[term], float(c.by_use.log_likelihood[term])) for term in keys[name]]
            for name, c in shown
            if keys[name]
        }
        tops = {name: self._top_terms(each) for name, each in shown}
        title, ranks_title = say("Key terms of each group"), say("Changes of rank")
        blocks: list[Figure | Table | str] = [
            " ".join(self._coverage(style)),
            Table(
                say("The groups, and the terms that each uses more than the other documents do."),
                style.headings("Group", "Documents", "Nouns", "Key terms"),
                overview,
            ),
            say("The rest shows the first {n} groups. The files have all of them.", n=len(shown))
            if named[len(shown) :]
            else "",
            Figure(
                "keyness",
                charts.bar_panels(title, bars, style, columns=2 if len(bars) in (1, 2, 4) else 3),
                say(
                    "Key terms by log-likelihood (G²). Each is significant at an adjusted p below "
                    ".05, and is in more than one of the group’s documents."
                ),
            ),
            "" if bars else say("No term differs significantly between the groups."),
            Figure(
                "ranks",
                rank_lines(ranks_title, tops, style),
                say(
                    "The commonest terms of each group. A line joins a term’s places, and a term "
                    "that the list before lacks is bold."
                ),
            ),
            Table(
                say("Uses per 10,000 nouns of the commonest terms, with their rank."),
                [say("Term"), *(name for name, _ in shown)],
                [
                    (word, *(_rate_and_rank(each, term) for _, each in shown))
                    for term, word in enumerate(self.terms[:_SHOWN_TERMS])
                ],
            ),
            Table(
                say(
                    "The strongest key terms. A log ratio of 1 is twice the rate in the other "
                    "documents, and 2 is four times."
                ),
                style.headings(
                    "Group", "Term", "Uses", "Elsewhere", "G²", "Adjusted p", "Log ratio"
                ),
                [
                    self._key_row(name, each, term)
                    for name, each in shown
                    for term in keys[name][: _KEY_ROWS // len(shown)]
                ],
            ),
        ]
        yield Section(say("Comparison by {kind}", kind=self._kind(style)), blocks)

    def _top_terms(self, each: _Contrast) -> list[tuple[int, str]]:
        order = np.argsort(-each.own.frequencies, kind="stable")[:_SHOWN_TERMS].tolist()
        return [(int(each.ranks[term]), self.terms[term]) for term in order if each.ranks[term]]

    def _key_row(self, name: str, each: _Contrast, term: int) -> Sequence[str | int]:
        g2, _, p, ratio = (column[term] for column in each.by_use)
        numbers = f"{g2:,.1f}", "< .001" if p < 0.001 else f"{p:.3f}"[1:], f"{ratio:.2f}"
        uses = (int(side.frequencies[term]) for side in (each.own, each.other))
        return name, self.terms[term], *uses, *map(Number, numbers)

    def _coverage(self, style: Style) -> Iterator[str]:
        say, groups = style.say, self.groups
        if shared := int((groups.members.sum(axis=0) > 1).sum()):
            yield say("Documents in more than one group count in each ({n}).", n=shared)
        if outside := int((~groups.compared).sum()):
            yield say("Documents in no group were not compared ({n}).", n=outside)
        if groups.unlisted:
            yield say(
                "Smaller groups ({n}) count only among the other documents.", n=groups.unlisted
            )

    def methods(self, style: Style) -> Iterator[str]:
        named = zip(self._names(style), self.contrasts, strict=True)
        yield style.say(
            "The documents were compared by {kind}: {groups}.",
            kind=self._kind(style),
            groups=", ".join(f"{name} (n = {each.own.documents:,})" for name, each in named),
        )
        yield from self._coverage(style)
        yield style.say(
            "For the {terms} commonest terms, each used at least {fewest} times, each group was "
            "tested against the other documents with the log-likelihood ratio G² (Dunning, 1993), "
            "with p adjusted within the group for the false discovery rate (Benjamini & Hochberg, "
            "1995), and the log ratio as the effect size (Hardie, 2014).",
            terms=len(self.terms),
            fewest=FEWEST_USES,
        )

    def summary(self) -> Iterator[str]:
        for name, each in zip(self._names(Style()), self.contrasts, strict=True):
            terms = ", ".join(self.terms[term] for term in each.key_terms()[:8])
            yield f"Key terms of {name} ({each.own.documents:,}): {terms or 'none'}"

    def references(self) -> tuple[str, ...]:
        return (
            "Benjamini, Y., & Hochberg, Y. (1995). Controlling the false discovery rate: A "
            "practical and powerful approach to multiple testing. Journal of the Royal Statistical "
            "Society: Series B, 57(1), 289–300.",
            "Dunning, T. (1993). Accurate methods for the statistics of surprise and coincidence. "
            "Computational Linguistics, 19(1), 61–74.",
            "Hardie, A. (2014). Log Ratio: An informal introduction. ESRC Centre for Corpus "
            "Approaches to Social Science, Lancaster University.",
        )

    def _names(self, style: Style) -> list[str]:
        return group_labels(self.groups, style.say("The others"))

    def _kind(self, style: Style) -> str:
        return style.say(_KINDS.get(self.groups.kind, self.groups.kind))


def _count(corpus: Corpus, members: np.ndarray) -> list[_Counts]:
    size, belongs, start = len(corpus.terms), sparse.csc_array(members, dtype=np.int64), 0
    frequencies, spread = np.zeros((2, len(members), size), np.int64)
    for counts in corpus.counts(corpus.documents, size):
        own = belongs[:, start : (start := start + counts.shape[0])].tocsr()
        frequencies += own @ counts
        spread += own @ counts.sign()
    sizes = frequencies.sum(axis=1).tolist(), members.sum(axis=1).tolist()
    return list(map(_Counts, *sizes, frequencies, spread))


def _contrast(group: _Counts, whole: _Counts, kept: Integers) -> _Contrast:
    own = _Counts(group.nouns, group.documents, group.frequencies[kept], group.spread[kept])
    other = _Counts(
        whole.nouns - own.nouns,
        whole.documents - own.documents,
        whole.frequencies[kept] - own.frequencies,
        whole.spread[kept] - own.spread,
    )
    by_use = keyness(own.frequencies, own.nouns, other.frequencies, other.nouns)
    by_document = keyness(own.spread, own.documents, other.spread, other.documents)
    return _Contrast(own, other, ranks(group.frequencies)[kept], by_use, by_document)


def _rate(counts: _Counts, term: int) -> float | None:
    return round(_PER * int(counts.frequencies[term]) / counts.nouns, 3) if counts.nouns else None


def _rate_and_rank(each: _Contrast, term: int) -> Number:
    rank = each.ranks[term]
    return Number(f"{_rate(each.own, term):,.1f} ({rank:,})" if rank else "–")
