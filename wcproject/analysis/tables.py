"""Turn an analysis into tables, for the workbook and the CSV files."""

from collections.abc import Iterable, Sequence

from wcproject import __version__
from wcproject.analysis.findings import Analysis
from wcproject.analysis.frequencies import Term
from wcproject.analysis.lexicon import NEW_WORD_COLUMNS, default_stopwords
from wcproject.analysis.matrices import matrices
from wcproject.analysis.network import Node
from wcproject.analysis.report.formulas import formulas
from wcproject.analysis.report.methods_paragraph import analyser_name, part_names
from wcproject.analysis.style import Style
from wcproject.analysis.trend import Group
from wcproject.files.workbook import Sheet


def tables(analysis: Analysis, style: Style) -> list[Sheet]:
    """Return each table's name, headings and rows. The rows can be iterated only once."""
    network, trend, headings = analysis.network, analysis.trend, style.headings
    labels = [node.term for node in network.nodes]
    ngrams = (
        (length, " ".join(ngram.terms), ngram.frequency)
        for length, ngrams in analysis.ngrams.items()
        for ngram in ngrams
    )
    by_channel = (
        (period.name, channel, counts[at])
        for at, period in enumerate(trend.periods)
        for channel, counts in trend.by_channel.items()
        if counts[at]
    )
    edges = ((labels[i], labels[j], weight, "Undirected") for i, j, weight in network.ties)
    new_words = (
        (w, style.say(status), *rest) for w, status, *rest in analysis.lexicon.new_word_rows()
    )
    method = [*settings(analysis, style), *formulas(analysis.method, style)]
    densities = ((number, *row) for number, row in enumerate(network.blocks.densities, 1))
    totals = [*headings("documents", "nouns"), *labels]
    counts, *others = (matrix.sheet() for matrix in matrices(analysis))
    return [
        ("terms", headings(*Term._fields), analysis.terms),
        ("ngrams", headings("n", "ngram", "frequency"), ngrams),
        ("trend", [style.say(trend.interval), *totals], _groups(trend.periods)),
        ("channels", [style.say("channel"), *totals], _groups(analysis.channels)),
        ("trend_by_channel", headings(trend.interval, "channel", "documents"), by_channel),
        ("centrality", headings(*Node._fields), network.nodes),
        counts,
        ("edges", ("Source", "Target", "Weight", "Type"), edges),  # Gephi needs these very words.
        ("new_words", headings(*NEW_WORD_COLUMNS), new_words),
        ("method", headings("item", "value", "note"), method),
        ("concor_density", [style.say("cluster"), *map(str, network.groups("cluster"))], densities),
        *others,
        *(table for each in analysis.supplements for table in each.tables(style)),
    ]


def settings(analysis: Analysis, style: Style) -> list[tuple[str, str]]:
    """List how the text was prepared."""
    lexicon, lists, say = analysis.lexicon, analysis.lexicon.lists, style.say
    duplicates = "{n}, counted" if analysis.method.duplicates else "{n}, left out"
    column = analysis.nouns_column
    rows = {
        "Program": f"wcproject {__version__}",
        "Documents": f"{analysis.documents:,}",
        "Duplicates": say(duplicates, n=analysis.duplicates),
        "Parts": ", ".join(part_names(analysis, style)),
        "Analyser": say("None: the nouns are those of the column {name}", name=column)
        if column
        else analyser_name(lexicon.analyser),
        "Default stop words": ", ".join(default_stopwords() if lexicon.default_stopwords else ()),
        "Stop words": ", ".join(lists.stopwords),
        "Synonyms": "; ".join(line.replace(", ", " ← ", 1) for line in lists.synonyms),
        "Terms": ", ".join(lists.terms),
        "Accepted new words": ", ".join(lists.accepted),
        "Rejected new words": ", ".join(lists.rejected),
    }
    return [(say(item), value) for item, value in rows.items() if value]


def _groups(groups: Iterable[Group]) -> list[Sequence[object]]:
    return [(group.name, group.documents, group.nouns, *group.frequencies) for group in groups]
