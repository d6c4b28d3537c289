"""The sections of the report, in the reader's language."""

from itertools import zip_longest

from wcproject.analysis.figures import charts
from wcproject.analysis.figures.cloud import cloud_svg
from wcproject.analysis.findings import Analysis
from wcproject.analysis.report.blocks import Figure, Number, Section, Table
from wcproject.analysis.report.formulas import formulas
from wcproject.analysis.report.methods_paragraph import methods_paragraph, references
from wcproject.analysis.report.network_sections import cluster_section, network_section
from wcproject.analysis.style import Style
from wcproject.analysis.tables import settings

_CHANNELS_DRAWN, _CHANNELS_LISTED = 6, 12
_TERMS_OVER_TIME, _TERMS_LISTED, _NGRAMS_LISTED = 8, 20, 15
_LONGEST_LIST = 700


def report_sections(analysis: Analysis, style: Style) -> list[Section]:
    return [
        *supplement_sections(analysis, style, of_corpus=True),
        trend_section(analysis, style),
        terms_section(analysis, style),
        network_section(analysis, style),
        cluster_section(analysis, style),
        *supplement_sections(analysis, style, of_corpus=False),
        method_section(analysis, style),
        Section(style.say("References"), references(analysis)),
    ]


def supplement_sections(analysis: Analysis, style: Style, *, of_corpus: bool) -> list[Section]:
    chosen = (each for each in analysis.supplements if each.describes_corpus == of_corpus)
    return [section for each in chosen for section in each.sections(style)]


def trend_section(analysis: Analysis, style: Style) -> Section:
    say, trend = style.say, analysis.trend
    series = [(name or say("(none)"), counts) for name, counts in trend.by_channel.items()]
    if len(series) > _CHANNELS_DRAWN:
        rest = [counts for _, counts in series[_CHANNELS_DRAWN - 1 :]]
        others = tuple(map(sum, zip(*rest, strict=True)))
        series[_CHANNELS_DRAWN - 1 :] = [(say("{n} others", n=len(rest)), others)]
    title = say("Documents by {interval}", interval=say(trend.interval))
    labels = [period.name for period in trend.periods]
    caption = [
        f"{title}.",
        say("Weeks start on Monday.") * (trend.interval == "week"),
        say("Not shown: {n} without a date.", n=trend.undated) * bool(trend.undated),
    ]
    drawing = charts.stacked_bars(title, say("Documents"), labels, dict(series), style)
    channels = Table(
        say("Documents by channel, the largest first."),
        style.headings("Channel", "Documents", "Share", "Nouns"),
        [
            (
                each.name or say("(none)"),
                each.documents,
                Number(f"{each.documents / analysis.documents:.1%}"),
                each.nouns,
            )
            for each in analysis.channels[:_CHANNELS_LISTED]
        ],
    )
    blocks: list[Figure | str] = [
        Figure("trend", drawing, " ".join(filter(None, caption))),
        "" if labels else say("No document has a date, so there is no trend to show."),
    ]
    return Section(say("Trend"), [*blocks, channels if analysis.channels[1:] else ""])


def terms_section(analysis: Analysis, style: Style) -> Section:
    say, periods, common = style.say, analysis.trend.periods, analysis.terms[:_TERMS_LISTED]
    distinctive = sorted(analysis.terms, key=lambda term: -term.tf_idf)[:_TERMS_LISTED]
    bars: dict[str, list[tuple[str, float]]] = {
        say("By frequency"): [(term.term, term.frequency) for term in common],
        say("By TF-IDF"): [(term.term, term.tf_idf) for term in distinctive],
    }
    series = {
        node.term: [period.frequencies[at] for period in periods]
        for at, node in enumerate(analysis.network.nodes[:_TERMS_OVER_TIME])
    }
    labels = [period.name for period in periods]
    blocks: list[Figure | Table] = [
        Figure(
            "terms",
            charts.bar_panels(say("The top terms"), bars, style),
            say("The top terms by frequency and by TF-IDF, which is TF × ln(N / DF)."),
        ),
        Figure(
            "term_trends",
            charts.line_panels(say("The top terms over time"), labels, series, style),
            say(
                "Occurrences of the network’s commonest terms by {interval}, on one scale.",
                interval=say(analysis.trend.interval),
            ),
        ),
        Figure(
            "cloud",
            cloud_svg(analysis, style),
            say(
                "Word cloud. Size rises with the square root of frequency. Terms outside the "
                "network’s groups are light grey."
            ),
        ),
        Table(
            say("The commonest terms."),
            style.headings("Rank", "Term", "Frequency", "Share", "Documents", "TF-IDF"),
            [
                (rank, term, uses, Number(f"{share:.2%}"), spread, Number(f"{tf_idf:,.1f}"))
                for rank, (term, uses, share, spread, _, tf_idf) in enumerate(common, 1)
            ],
        ),
        _ngrams(analysis, style),
    ]
    return Section(say("Top terms"), blocks)


def _ngrams(analysis: Analysis, style: Style) -> Table:
    lengths = list(analysis.ngrams)[:2]
    headings = [style.say("Rank")]
    for length in lengths:
        headings += [f"{length}-gram", style.say("Frequency")]
    rows = []
    for rank, ngrams in enumerate(zip_longest(*(analysis.ngrams[n] for n in lengths)), 1):
        cells = ((" · ".join(each.terms), each.frequency) if each else ("", "") for each in ngrams)
        rows.append([rank, *(cell for pair in cells for cell in pair)])
    return Table(style.say("The commonest runs of nouns."), headings, rows[:_NGRAMS_LISTED])


def method_section(analysis: Analysis, style: Style) -> Section:
    say, lexicon = style.say, analysis.lexicon
    new = [n.word for n in lexicon.new_words if lexicon.status(n) in ("found", "accepted")]
    rows = [*settings(analysis, style), (say("New words ({n})", n=len(new)), ", ".join(new))]
    shortened = [
        (item, value if len(value) <= _LONGEST_LIST else f"{value[:_LONGEST_LIST]}…")
        for item, value in rows
        if value
    ]
    blocks: list[Table | str] = [
        methods_paragraph(analysis, style),
        Table(say("Preparation of the text."), (), shortened),
        Table(say("Formulas."), (), formulas(analysis.method, style)),
    ]
    return Section(say("Method"), blocks)
