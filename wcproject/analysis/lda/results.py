"""Show a topic model: each topic's terms, typical documents and share over time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import version

import numpy as np

from wcproject.analysis.entry import Entry
from wcproject.analysis.figures import charts
from wcproject.analysis.lda import model as lda
from wcproject.analysis.lda.inference import Reals
from wcproject.analysis.lda.model import TopicModel, highest
from wcproject.analysis.lda.options import check_names
from wcproject.analysis.method import Method
from wcproject.analysis.report.blocks import Figure, Number, Section, Table, Title
from wcproject.analysis.style import Style
from wcproject.analysis.supplement import Supplement
from wcproject.analysis.trend import Trend, period_members
from wcproject.files.workbook import Sheet

_LISTED_TERMS, _SHOWN_TERMS, _LISTED_DOCUMENTS, _SHOWN_DOCUMENTS = 30, 10, 10, 3
_RELEVANCE = 0.6
"""The weight that Sievert and Shirley (2014) found best for telling topics apart."""


@dataclass(frozen=True)
class Topics(Supplement):
    """Methods take a topic's place, from 0. Tables and figures number the topics from 1."""

    model: TopicModel
    entries: Sequence[Entry]
    trend: Trend
    method: Method
    names: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        check_names(self.names, len(self.places))

    @property
    def places(self) -> range:
        return range(len(self.model.alpha))

    def name(self, topic: int) -> str:
        return "".join(self.names[topic : topic + 1])

    def label(self, topic: int) -> str:
        return f"{topic + 1}. {self.name(topic) or '·'.join(self.distinctive_terms(topic)[:3])}"

    def terms(self, topic: int, count: int = _SHOWN_TERMS) -> list[tuple[str, float]]:
        """The likeliest terms, with their probabilities."""
        chances = self.model.topics[:, topic]
        return [(self.model.terms[at], float(chances[at])) for at in highest(chances, count)]

    def signature(self, topic: int) -> str:
        """What tells this topic from those of another model."""
        return ",".join(sorted(term for term, _ in self.terms(topic)))

    def distinctive_terms(self, topic: int) -> list[str]:
        """The most relevant terms. A term of every topic, such as the keyword, ranks lower."""
        chances, overall = self.model.topics[:, topic], self.model.frequencies
        relevance = np.log(chances) - (1 - _RELEVANCE) * np.log(overall)
        return [self.model.terms[at] for at in highest(relevance, _SHOWN_TERMS)]

    @cached_property
    def main_topics(self) -> np.ndarray:
        """Each document's largest topic, or -1 if it has none of the model's terms."""
        return np.where(self.model.lengths > 0, self.model.shares.argmax(axis=1), -1)

    @cached_property
    def mean_shares(self) -> list[float]:
        means: list[float] = self.model.shares[self.main_topics >= 0].mean(axis=0).tolist()
        return means

    def typical_documents(self, topic: int, count: int) -> list[tuple[Entry, float]]:
        """Those with the topic's highest share, among the documents whose main topic it is."""
        shares = self.model.shares[:, topic]
        best = highest(np.where(self.main_topics == topic, shares, -1), count)
        return [
            (self.entries[at], float(shares[at])) for at in best if self.main_topics[at] == topic
        ]

    def _over_time(self) -> tuple[list[int], list[list[float | None]]]:
        """Each period's documents that have a topic, and their mean shares."""
        days = [
            e.day if main >= 0 else None
            for e, main in zip(self.entries, self.main_topics, strict=True)
        ]
        members = period_members(self.trend, days)
        sizes: list[int] = members.sum(axis=1).tolist()
        sums: Reals = members @ self.model.shares
        return sizes, [
            _rounded(row / size) if size else [None] * len(row)
            for row, size in zip(sums, sizes, strict=True)
        ]

    def tables(self, style: Style) -> Iterator[Sheet]:
        columns, headings = [f"topic_{topic + 1}" for topic in self.places], style.headings
        terms = (
            (topic + 1, rank, term, round(chance, 6))
            for topic in self.places
            for rank, (term, chance) in enumerate(self.terms(topic, _LISTED_TERMS), 1)
        )
        documents = (
            (entry.id, int(main) + 1 or None, *_rounded(shares))
            for entry, main, shares in zip(
                self.entries, self.main_topics, self.model.shares, strict=True
            )
        )
        # Programs read these two, so their headings are the same in every language.
        yield "lda_terms", ("topic", "rank", "term", "probability"), terms
        yield "lda_documents", ("id", "topic", *columns), documents
        topics = (
            (
                topic + 1,
                self.name(topic),
                round(self.mean_shares[topic], 6),
                int((self.main_topics == topic).sum()),
                round(float(self.model.coherences[topic]), 6),
                ", ".join(term for term, _ in self.terms(topic)),
                ", ".join(self.distinctive_terms(topic)),
            )
            for topic in self.places
        )
        about = "topic", "name", "share", "documents", "coherence", "terms", "distinctive_terms"
        yield "lda_topics", headings(*about), topics
        typical = (
            (topic + 1, entry.id, round(share, 6), str(entry.day or ""), entry.title, entry.url)
            for topic in self.places
            for entry, share in self.typical_documents(topic, _LISTED_DOCUMENTS)
        )
        yield "lda_typical", headings("topic", "id", "share", "date", "title", "url"), typical
        over_time = zip(self.trend.periods, *self._over_time(), strict=True)
        rows = [(period.name, size, *shares) for period, size, shares in over_time]
        yield "lda_trend", [*headings(self.trend.interval, "documents"), *columns], rows
        if trials := [(count, *_rounded(scores)) for count, *scores in self.model.trials]:
            yield "lda_models", headings("topics", "coherence", "perplexity"), trials

    def sections(self, style: Style) -> Iterator[Section]:
        say, labels = style.say, [self.label(topic) for topic in self.places]
        overview = [
            (
                f"{topic + 1}. {self.name(topic)}".rstrip(". "),
                Number(f"{self.mean_shares[topic]:.1%}"),
                int((self.main_topics == topic).sum()),
                float(self.model.coherences[topic]),
                ", ".join(self.distinctive_terms(topic)),
            )
            for topic in self.places
        ]
        bars = {label: self.terms(topic) for topic, label in enumerate(labels)}
        columns = 2 if len(labels) in (2, 4) else 3
        shares = zip(*self._over_time()[1], strict=True)
        series = {
            label: [None if share is None else 100 * share for share in own]
            for label, own in zip(labels, shares, strict=False)
        }
        periods = [period.name for period in self.trend.periods]
        typical = [
            (
                labels[topic] * (not rank),
                Number(f"{share:.0%}"),
                Number(entry.id),
                Title(entry.title, entry.id, entry.source),
            )
            for topic in self.places
            for rank, (entry, share) in enumerate(self.typical_documents(topic, _SHOWN_DOCUMENTS))
        ]
        blocks: list[Figure | Table | str] = [
            Table(
                say(
                    "Each topic’s mean share, the documents whose largest topic it is, and the "
                    "terms that set it apart."
                ),
                style.headings("Topic", "Share", "Documents", "Coherence", "Distinctive terms"),
                overview,
            ),
            self._without_terms(style),
            Figure(
                "lda_terms",
                charts.bar_panels(say("The terms of each topic"), bars, style, columns=columns),
                say("The likeliest terms of each topic, with their probability in it."),
            ),
            Figure(
                "lda_trend",
                charts.line_panels(
                    say("Topics over time"), periods, series, style, columns=columns
                ),
                say("Each topic’s mean share of the documents of a period, in per cent."),
            ),
            Table(
                say("The most typical documents of each topic."),
                style.headings("Topic", "Share", "Id", "Title"),
                typical,
            ),
        ]
        yield Section(say("Topic model (LDA)"), blocks)
        if self.model.trials:
            yield self._choice(style)

    def _choice(self, style: Style) -> Section:
        say = style.say
        counts, coherences, perplexities = zip(*self.model.trials, strict=True)
        series = {say("Coherence (NPMI)"): coherences, say("Perplexity"): perplexities}
        title, labels = say("The number of topics"), list(map(str, counts))
        rows = [
            (
                count,
                coherence,
                Number(f"{perplexity:,.1f}"),
                say("chosen") * (count == len(self.places)),
            )
            for count, coherence, perplexity in self.model.trials
        ]
        drawn = charts.line_panels(title, labels, series, style, columns=2, one_scale=False)
        caption = say(
            "Quick trial models for each number of topics. Higher coherence and lower perplexity "
            "are better. They are a guide: read the topics of nearby numbers too."
        )
        table = Table(say("The scores of the trial models."), [say("Topics"), *series, ""], rows)
        return Section(title, [Figure("lda_models", drawn, caption), table])

    def _without_terms(self, style: Style) -> str:
        if count := int((self.main_topics < 0).sum()):
            return style.say(
                "Documents with none of the model’s terms have no topic ({n}).", n=count
            )
        return ""

    def methods(self, style: Style) -> Iterator[str]:
        say, model = style.say, self.model
        yield say(
            "A topic model with {topics} topics was fitted by latent Dirichlet allocation (Blei et "
            "al., 2003) to the {terms} commonest terms that occur in two or more documents, by "
            "collapsed Gibbs sampling (Griffiths & Steyvers, 2004; tomotopy {version}; "
            "{iterations} iterations, the likeliest of {starts} starts, α optimised, η = {eta}, "
            "seed {seed}).",
            topics=len(self.places),
            terms=len(model.terms),
            version=version("tomotopy"),
            iterations=self.method.lda_iterations,
            starts=lda.STARTS,
            eta=lda.ETA,
            seed=str(self.method.seed),
        )
        if model.is_sampled:
            yield say(
                "The sampler saw a random sample of {sampled} of the {nouns} occurrences, and the "
                "topics were then fitted to all documents in {passes} passes of variational EM.",
                sampled=model.sampled,
                nouns=int(model.lengths.sum()),
                passes=lda.PASSES,
            )
        if model.trials:
            yield say(
                "Among {counts} topics, the fewest were chosen whose coherence was within "
                "{margin} of the highest; perplexity was measured by document completion on "
                "held-out documents (Wallach et al., 2009).",
                counts=", ".join(str(trial.topics) for trial in model.trials),
                margin=lda.CLOSE_ENOUGH,
            )
        yield say(
            "The documents’ topic shares were estimated by variational inference, and distinctive "
            "terms were ranked by relevance (λ = {weight}; Sievert & Shirley, 2014). The mean "
            "coherence of the topics’ top {top} terms (NPMI by document; Lau et al., 2014) was "
            "{coherence}.",
            weight=_RELEVANCE,
            top=lda.COHERENT_TERMS,
            coherence=f"{model.coherences.mean():.3f}",
        )
        yield from filter(None, [self._without_terms(style)])

    def summary(self) -> Iterator[str]:
        for topic in self.places:
            name, terms = f"{topic + 1} {self.name(topic)}".strip(), self.distinctive_terms(topic)
            yield f"Topic {name} ({self.mean_shares[topic]:.0%}): {', '.join(terms[:8])}"

    def references(self) -> Iterator[str]:
        yield (
            "Blei, D. M., Ng, A. Y., & Jordan, M. I. (2003). Latent Dirichlet allocation. Journal "
            "of Machine Learning Research, 3, 993–1022."
        )
        yield (
            "Griffiths, T. L., & Steyvers, M. (2004). Finding scientific topics. Proceedings of "
            "the National Academy of Sciences, 101(suppl. 1), 5228–5235."
        )
        yield (
            "Lau, J. H., Newman, D., & Baldwin, T. (2014). Machine reading tea leaves: "
            "Automatically evaluating topic coherence and topic model quality. Proceedings of "
            "EACL 2014, 530–539."
        )
        yield (
            "Sievert, C., & Shirley, K. (2014). LDAvis: A method for visualizing and interpreting "
            "topics. Proceedings of the Workshop on Interactive Language Learning, Visualization, "
            "and Interfaces, 63–70."
        )
        if self.model.trials:
            yield (
                "Wallach, H. M., Murray, I., Salakhutdinov, R., & Mimno, D. (2009). Evaluation "
                "methods for topic models. Proceedings of ICML 2009, 1105–1112."
            )


def _rounded(values: Reals | Sequence[float]) -> list[float | None]:
    return [round(float(value), 6) for value in values]
