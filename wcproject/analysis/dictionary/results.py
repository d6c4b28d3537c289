"""Show a dictionary's counts and scores by document, by period, by group and by word."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from wcproject.analysis.comparison.groups import Groups, group_labels
from wcproject.analysis.dictionary.counts import DictionaryCounts
from wcproject.analysis.dictionary.matching import Match
from wcproject.analysis.entry import Entry
from wcproject.analysis.figures import charts
from wcproject.analysis.report.blocks import Figure, Number, Section, Table
from wcproject.analysis.style import Style
from wcproject.analysis.supplement import Supplement
from wcproject.analysis.trend import Trend, period_members
from wcproject.files.workbook import Sheet

_SHOWN_WORDS, _SHOWN_CATEGORIES, _SHOWN_GROUPS, _SHOWN_CONFLICTS = 15, 24, 8, 10
_SCORE_TOTALS = (
    "positive", "negative", "mean_score",
    "positive_documents", "neutral_documents", "negative_documents",
)  # fmt: skip


class Totals(NamedTuple):
    documents: int
    words: int
    positive: int
    negative: int
    mean_score: float | None
    tones: list[int]
    """The documents whose score is above, at and below 0."""
    uses: list[int]
    """Of each category."""

    def rate(self, category: int) -> float | None:
        return round(1000 * self.uses[category] / self.words, 3) if self.words else None


@dataclass(frozen=True)
class DictionaryResults(Supplement):
    counted: DictionaryCounts
    entries: Sequence[Entry]
    trend: Trend
    groups: Groups | None = None

    def _totals(self, members: Any) -> list[Totals]:
        """`members` is a matrix with a row for each total, and a column a document."""
        scores = self.counted.scores
        tones = np.column_stack([scores > 0, scores == 0, scores < 0]).astype(np.int64)
        counts = self.counted.counts.astype(np.int64)
        columns = ((members @ each).tolist() for each in (counts, scores, tones))
        return [
            Totals(size, words, plus, minus, round(score / size, 6) if size else None, own, uses)
            for (words, plus, minus, *uses), score, own in zip(*columns, strict=True)
            for size in [sum(own)]
        ]

    def _by_period(self) -> dict[str, Totals]:
        members = period_members(self.trend, [entry.day for entry in self.entries])
        return dict(zip((p.name for p in self.trend.periods), self._totals(members), strict=True))

    def _by_group(self, style: Style) -> dict[str, Totals]:
        """All documents, and then each group that is compared."""
        names, members = [style.say("All documents")], np.ones((1, len(self.entries)), bool)
        if self.groups:
            names += group_labels(self.groups, style.say("The others"))
            members = np.vstack([members, self.groups.members])
        return dict(zip(names, self._totals(members), strict=True))

    def tables(self, style: Style) -> Iterator[Sheet]:
        counted, headings = self.counted, style.headings
        scored, categories = counted.is_scored, counted.categories
        documents = (
            (
                entry.id,
                str(entry.day or ""),
                entry.title,
                row[0],
                *[*row[1:3], score] * scored,
                *row[3:],
            )
            for entry, row, score in zip(
                self.entries,
                map(np.ndarray.tolist, counted.counts),
                counted.scores.tolist(),
                strict=True,
            )
        )
        about = headings(
            "id", "date", "title", "words", *("positive", "negative", "score") * scored
        )
        yield "dictionary_documents", [*about, *categories], documents
        rates = [f"{category} {style.say('per_1000')}" for category in categories]
        totals = [*headings("documents", "words", *_SCORE_TOTALS * scored), *categories, *rates]
        for name, first, rows in (
            ("dictionary_trend", self.trend.interval, self._by_period()),
            ("dictionary_groups", "group", self._by_group(style)),
        ):
            yield name, [style.say(first), *totals], [self._row(*each) for each in rows.items()]
        words = [
            (*word, self._uses(word), counted.uses[Match(word, True)], documents)
            for word, documents in counted.spread.items()
        ]
        words.sort(key=lambda row: (-row[3], row[0], row[1]))
        about = headings("word", "category", "score", "frequency", "negated", "documents")
        yield "dictionary_words", about, words

    def _uses(self, word: Any) -> int:
        return self.counted.uses[Match(word)] + self.counted.uses[Match(word, True)]

    def _row(self, name: str, totals: Totals) -> Sequence[object]:
        scores = [totals.positive, totals.negative, totals.mean_score, *totals.tones]
        rates = map(totals.rate, range(len(totals.uses)))
        return name, *totals[:2], *scores * self.counted.is_scored, *totals.uses, *rates

    def sections(self, style: Style) -> Iterator[Section]:
        if self.counted.categories:
            yield Section(style.say("Dictionary categories"), list(self._categories(style)))
        if self.counted.is_scored:
            yield Section(style.say("Sentiment"), list(self._sentiment(style)))

    def _categories(self, style: Style) -> Iterator[Figure | Table | str]:
        say, counted = style.say, self.counted
        groups, periods = self._by_group(style), self._by_period()
        whole, found = next(iter(groups.values())), counted.uses.most_common()
        rows = [
            (
                category,
                whole.uses[at],
                _rate(whole, at),
                int(np.count_nonzero(counted.counts[:, 3 + at])),
                ", ".join(
                    [f"{m.word.spelling} {n:,}" for m, n in found if m.word.category == category][
                        :6
                    ]
                )
                or "–",
            )
            for at, category in enumerate(counted.categories)
        ]
        yield Table(
            say("How often each category’s words occur."),
            style.headings("Category", "Uses", "Per 1,000 words", "Documents", "Commonest words"),
            rows,
        )
        shown = list(enumerate(counted.categories[:_SHOWN_CATEGORIES]))
        series = {name: [each.rate(at) for each in periods.values()] for at, name in shown}
        title, columns = say("Categories over time"), 2 if len(shown) in (1, 2, 4) else 3
        yield Figure(
            "dictionary_trend",
            charts.line_panels(title, list(periods), series, style, columns=columns),
            say("Each category’s uses per 1,000 words of a period."),
        )
        compared = list(groups.items())[1 : 1 + _SHOWN_GROUPS]
        yield Table(
            say("Each category’s uses per 1,000 words of a group."),
            [say("Category"), *(name for name, _ in compared)],
            [(name, *(_rate(each, at) for _, each in compared)) for at, name in shown if compared],
        )

    def _sentiment(self, style: Style) -> Iterator[Figure | Table | str]:
        say, counted, periods = style.say, self.counted, self._by_period()
        tones = style.headings("Positive", "Neutral", "Negative")
        rows: list[Sequence[str | int | float]] = [
            (
                name,
                each.documents,
                *(_share(n, each.documents) for n in each.tones),
                each.mean_score or 0.0,
            )
            for name, each in self._by_group(style).items()
        ]
        yield Table(
            say("The documents by their score, which is the sum of their words’ scores."),
            ["", say("Documents"), *tones, say("Mean score")],
            rows,
        )
        if conflicts := counted.conflicts:
            yield say(
                "Words listed with different scores ({n}) have the mean of them: {words}.",
                n=len(conflicts),
                words=", ".join(conflicts[:_SHOWN_CONFLICTS])
                + " …" * (len(conflicts) > _SHOWN_CONFLICTS),
            )
        bars: dict[str, list[tuple[str, float]]] = {tones[0]: [], tones[2]: []}
        for (word, is_negated), uses in counted.uses.most_common():
            own = bars[tones[0] if ((word.score or 0) > 0) != is_negated else tones[2]]
            if word.score and len(own) < _SHOWN_WORDS:
                label = say("{word} (negated)", word=word.spelling) if is_negated else word.spelling
                own.append((label, uses))
        yield Figure(
            "sentiment_words",
            charts.bar_panels(say("The commonest scored words"), bars, style),
            say(
                "The commonest scored words. Check that they carry feeling in these documents, and "
                "remove from the dictionary those that do not."
            ),
        )
        series = {
            tone: [each.tones[at] for each in periods.values()] for at, tone in enumerate(tones)
        }
        title = say("Sentiment over time")
        yield Figure(
            "sentiment_documents",
            charts.stacked_bars(
                title, say("Documents"), list(periods), series, style, colours=(0, 7, 1)
            ),
            say("The positive, neutral and negative documents of each period."),
        )
        means = {say("Mean score"): [each.mean_score for each in periods.values()]}
        yield Figure(
            "sentiment_trend",
            charts.line_panels(title, list(periods), means, style, columns=1),
            say("The mean score of the documents of each period."),
        )

    def methods(self, style: Style) -> Iterator[str]:
        say, counted = style.say, self.counted
        files = (
            say(
                "{name} ({n} entries, SHA-256 {digest})",
                name=d.name,
                n=len(d.words),
                digest=d.digest[:12],
            )
            for d in counted.dictionaries
        )
        yield say(
            "The entries of {files} were matched as whole words, the longest first: nouns with any "
            "particle, and verbs and adjectives in dictionary form with any ending (MeCab).",
            files=", ".join(files),
        )
        if counted.categories:
            yield say("Each category’s matches were counted per 1,000 space-delimited words.")
        if counted.is_scored:
            yield say(
                "A document’s score was the sum of its matches’ scores, and its sign made the "
                "document positive, neutral or negative."
            )
            negated = sum(uses for match, uses in counted.uses.items() if match.is_negated)
            if counted.negation:
                yield say("The scores of negated matches ({n}) were reversed.", n=negated)

    def summary(self) -> Iterator[str]:
        whole = next(iter(self._by_group(Style()).values()))
        if uses := dict(zip(self.counted.categories, whole.uses, strict=True)):
            yield "Categories: " + ", ".join(f"{name} {count:,}" for name, count in uses.items())
        if self.counted.is_scored:
            yield "Documents: {:,} positive, {:,} neutral, {:,} negative.".format(*whole.tones)


def _rate(totals: Totals, category: int) -> Number:
    return Number(f"{totals.rate(category) or 0:,.2f}")


def _share(count: int, whole: int) -> Number:
    return Number(f"{count:,} ({count / whole:.1%})")
