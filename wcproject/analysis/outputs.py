"""Write an analysis into a folder: CSV, XLSX, GEXF, SVG and the HTML report."""

from collections.abc import Iterable
from itertools import islice
from pathlib import Path

import networkx as nx

from wcproject.analysis.figures import svg
from wcproject.analysis.figures.graph import layout
from wcproject.analysis.findings import Analysis
from wcproject.analysis.network import Network
from wcproject.analysis.report import draw_figures, report_html
from wcproject.analysis.tables import TABLES, tables
from wcproject.errors import InputError
from wcproject.files.atomic import replacing, write_file
from wcproject.files.cells import xml_text
from wcproject.files.rows import write_csv
from wcproject.files.workbook import write_workbook

REPORT = "report.html"
_SHEET_ROWS = 20_000
"""The terms sheet stops here. Its CSV file has every term."""


def check_no_overwrite(folder: Path, inputs: Iterable[Path]) -> None:
    """Fail if an analysis in `folder` would replace one of its inputs, as an edited terms.csv."""
    names = {*(f"{name}.csv" for name in TABLES), "analysis.xlsx"}
    for path in inputs:
        if path.name in names and path.parent.resolve() == folder.resolve():
            raise InputError(f"the analysis would overwrite {path}; give that file another name")


def write_analysis(analysis: Analysis, folder: Path) -> Path:
    """Write every file, each whole or not at all, and return the path of the report."""
    for name, headings, rows in tables(analysis):
        with replacing(folder / f"{name}.csv") as scratch:
            write_csv(scratch, headings, rows)
    sheets = [
        (name, headings, islice(rows, _SHEET_ROWS if name == "terms" else None))
        for name, headings, rows in tables(analysis)
    ]
    with replacing(folder / "analysis.xlsx") as scratch:
        write_workbook(scratch, sheets)
    with replacing(folder / "network.gexf") as scratch, scratch.open("wb") as binary:
        nx.write_gexf(_graph(analysis.network), binary)
    figures = draw_figures(analysis)
    for name in {"trend", "term_trends"} - figures.keys():  # Left by an earlier analysis.
        (folder / "figures" / f"{name}.svg").unlink(missing_ok=True)
    for name, figure in figures.items():
        write_file(folder / "figures" / f"{name}.svg", figure)
    write_file(folder / REPORT, report_html(analysis, figures))
    return folder / REPORT


def _graph(network: Network) -> nx.Graph:
    """Build the graph with the report's positions and colours, so Gephi shows the same picture."""
    graph = nx.Graph()
    labels = [xml_text(node.term) for node in network.nodes]
    for label, node, (x, y) in zip(labels, network.nodes, layout(network).tolist(), strict=True):
        look = {
            "position": {"x": round(x, 1), "y": round(-y, 1), "z": 0.0},
            "color": dict(zip("rgb", bytes.fromhex(svg.colour(node.cluster - 1)[1:]), strict=True)),
            "size": round(20 * (node.frequency / network.nodes[0].frequency) ** 0.5, 1),
        }
        graph.add_node(label, viz=look, **dict(zip(node._fields[1:], node[1:], strict=True)))
    graph.add_weighted_edges_from((labels[i], labels[j], w) for i, j, w in network.ties)
    return graph
