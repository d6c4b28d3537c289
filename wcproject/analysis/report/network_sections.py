"""The report's sections on the network: its drawing, centralities, clusters and communities."""

from wcproject.analysis.figures.dendrogram import dendrogram_svg
from wcproject.analysis.figures.graph import drawn_ties, network_svg, strongest_drawn
from wcproject.analysis.findings import Analysis
from wcproject.analysis.method import SPARSER
from wcproject.analysis.network import Network
from wcproject.analysis.report.blocks import Figure, Number, Section, Table
from wcproject.analysis.style import Style

_LISTED = 20
_WEIGHTS = {"count": "co-occurrences", "cosine": "cosine", "jaccard": "Jaccard", "pmi": "PMI"}


def warnings(analysis: Analysis, style: Style) -> dict[str, str]:
    """What the reader should know before trusting the network, by kind."""
    say, network, found = style.say, analysis.network, {}
    if network.is_nearly_complete:
        found["complete"] = say(
            "Nearly every pair of terms is tied (density {density}), so the measures without "
            "weights cannot tell the terms apart.",
            density=f"{network.density:.3f}",
        )
    if not network.ties and network.nodes[1:]:
        found["empty"] = say("No pair of terms is tied. A lower threshold may keep some.")
    if analysis.absent:
        words = ", ".join(analysis.absent)
        found["absent"] = say("Listed, but not among the counted words: {words}.", words=words)
    return found


def sparser_options(analysis: Analysis) -> dict[str, str]:
    """The options that would thin a nearly complete network, unless it has them already."""
    is_new = any(getattr(analysis.method, name) != value for name, value in SPARSER.items())
    return SPARSER if is_new and analysis.network.is_nearly_complete else {}


def advice(analysis: Analysis, style: Style) -> list[str]:
    """The warnings, with the command's options that help."""
    found = warnings(analysis, style)
    if sparser := sparser_options(analysis):
        options = " ".join(f"--{name} {value}" for name, value in sparser.items())
        hint = style.say("To keep only the closest pairs, add {options}.", options=options)
        found["complete"] += f" {hint}"
    return list(found.values())


def network_section(analysis: Analysis, style: Style) -> Section:
    say, network = style.say, analysis.network
    terms = [node.term for node in network.nodes]
    weight = say(_WEIGHTS[analysis.method.weight])
    columns = 4 if analysis.method.weight == "count" else 5  # The count would stand twice.
    strongest = Table(
        say("The strongest ties, by {weight}.", weight=weight),
        style.headings("Rank", "Term", "Term", "Weight", "Co-occurrences")[:columns],
        [
            (rank, terms[i], terms[j], value, network.matrix[i][j])[:columns]
            for rank, (i, j, value) in enumerate(network.ties[:_LISTED], 1)
        ],
    )
    measures = style.headings("Degree", "Betweenness", "Closeness", "Eigenvector")
    ranked = sorted(network.nodes, key=lambda node: -node.weighted_degree)[:_LISTED]
    central = Table(
        say("Centrality of the top terms by weighted degree. The measures marked w use weights."),
        [say("Term"), *measures, *(f"{name} w" for name in measures)],
        [(node.term, *node[3:11]) for node in ranked],
    )
    drawing = network_svg(network, analysis.method.colour, style)
    figure = Figure("network", drawing, network_caption(analysis, style))
    return Section(say("Keyword network"), [*advice(analysis, style), figure, strongest, central])


def network_caption(analysis: Analysis, style: Style) -> str:
    say, network, method = style.say, analysis.network, analysis.method
    shown = say(
        "{n} terms and {ties} ties (density {density}). Area shows frequency, {mark} the {group}, "
        "and line width the weight ({weight}).",
        n=len(network.nodes),
        ties=len(network.ties),
        density=f"{network.density:.3f}",
        mark=say("shape" if style.grey else "colour"),
        group=say("CONCOR cluster" if method.colour == "cluster" else "Louvain community"),
        weight=say(_WEIGHTS[method.weight]),
    )
    if len(drawn_ties(network)) == len(network.ties):
        return shown
    cut = say(
        "Drawn are the {n} strongest ties and, faintly, each term’s ties that most exceed chance. "
        "The measures use all ties.",
        n=strongest_drawn(network),
    )
    return " ".join([shown, cut, *([say("All of the ego’s ties are drawn.")] * bool(network.ego))])


def cluster_section(analysis: Analysis, style: Style) -> Section:
    say, network, blocks = style.say, analysis.network, analysis.network.blocks
    decimals = 1 if analysis.method.weight == "count" and blocks.mean >= 10 else 3

    def cell(density: float | None) -> str:
        mark = "*" if density is not None and density > blocks.mean * (1 + 1e-9) else ""
        return Number("–" if density is None else f"{mark}{density:,.{decimals}f}")

    densities = Table(
        say(
            "Density table: the mean weight within and between the CONCOR clusters. * marks those "
            "above the mean of all pairs, {mean}. R² = {fit}.",
            mean=f"{blocks.mean:,.{decimals}f}",
            fit=f"{blocks.r_squared:.3f}",
        ),
        [say("Cluster"), *map(str, network.groups("cluster"))],
        [(str(number), *map(cell, row)) for number, row in enumerate(blocks.densities, 1)],
    )
    tree = Figure(
        "dendrogram",
        dendrogram_svg(network, style),
        say("Dendrogram of CONCOR’s splits. Each cluster’s terms are in order of frequency."),
    )
    modularity = f"{network.modularity:.3f}"
    of_communities = say("Louvain communities (modularity {modularity}).", modularity=modularity)
    return Section(
        say("Clusters and communities"),
        [
            tree,
            _members(network, "cluster", say("CONCOR clusters."), style),
            densities,
            _members(network, "community", of_communities, style),
        ],
    )


def _members(network: Network, kind: str, caption: str, style: Style) -> Table:
    rows = [
        (str(number), len(nodes), ", ".join(node.term for node in nodes))
        for number, nodes in network.groups(kind).items()
    ]
    name = "Cluster" if kind == "cluster" else "Community"
    return Table(caption, style.headings(name, "Size", "Members"), rows)
