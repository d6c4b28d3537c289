"""Write an analysis into a folder: tables, figures, the report, and files for Gephi and UCINET."""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path

import networkx as nx

from wcproject.analysis.figures.graph import layout
from wcproject.analysis.findings import Analysis
from wcproject.analysis.matrices import matrices, write_document_terms
from wcproject.analysis.output_names import REPORT
from wcproject.analysis.recipe import RECIPE, Recipe, unedited_results
from wcproject.analysis.report.blocks import Section
from wcproject.analysis.report.html_page import figures_in, report_html
from wcproject.analysis.report.methods_paragraph import methods_paragraph, references
from wcproject.analysis.report.sections import report_sections
from wcproject.analysis.style import Style
from wcproject.analysis.tables import tables
from wcproject.console import say
from wcproject.files.atomic import replacing, write_file
from wcproject.files.cells import xml_text
from wcproject.files.rows import write_csv
from wcproject.files.workbook import write_workbook
from wcproject.parallel import meanwhile

_SHEET_ROWS = 20_000
"""The terms sheet stops here. Its CSV file has every term."""


def write_analysis(analysis: Analysis, folder: Path, style: Style | None = None) -> Path:
    """Write every file, each whole or not at all, and return the path of the report.

    What an earlier analysis left in the folder and this one does not write is removed, unless it
    was edited.
    """
    style = style or Style()
    earlier = unedited_results(folder)
    earlier |= {folder / "figures" / f"{name}.svg" for name in ("trend", "term_trends")}
    sheets = [
        (name, headings, list(map(tuple, islice(rows, _SHEET_ROWS if name == "terms" else None))))
        for name, headings, rows in tables(analysis, style)
    ]
    with (
        replacing(folder / "analysis.xlsx") as scratch,
        meanwhile(partial(write_workbook, scratch), sheets),
    ):
        written = _write_csv_files(analysis, folder, style)
        written += ["analysis.xlsx", *_write_other_files(analysis, folder, style)]
    for path in earlier - {folder / name for name in written}:
        path.unlink(missing_ok=True)
    write_file(
        folder / RECIPE, Recipe.of(analysis, style, folder, written).model_dump_json(indent=1)
    )
    return folder / REPORT


def _write_csv_files(analysis: Analysis, folder: Path, style: Style) -> list[str]:
    written = []
    for name, headings, rows in tables(analysis, style):
        with replacing(folder / f"{name}.csv") as scratch:
            write_csv(scratch, headings, rows)
        written.append(f"{name}.csv")
    with replacing(folder / "document_terms.csv") as scratch:
        write_document_terms(scratch, analysis)
    return [*written, "document_terms.csv"]


def _write_other_files(analysis: Analysis, folder: Path, style: Style) -> Iterator[str]:
    """Write each, and yield its name."""
    with replacing(folder / "network.gexf") as scratch, scratch.open("wb") as binary:
        nx.write_gexf(_graph(analysis, style), binary)
    yield "network.gexf"
    for name, content in _other_files(analysis, style):
        write_file(folder / name, content)
        yield name


def _other_files(analysis: Analysis, style: Style) -> Iterator[tuple[str, str | bytes]]:
    for matrix in matrices(analysis):
        yield f"ucinet/{matrix.name}.dl", (text := matrix.dl())
        if not text.isascii():  # What a program without Unicode expects on Korean Windows.
            yield f"ucinet/{matrix.name}.cp949.dl", text.encode("cp949", "replace")
    lines = [methods_paragraph(analysis, style), style.say("References"), *references(analysis)]
    yield "methods.txt", "\n\n".join(lines) + "\n"
    sections = report_sections(analysis, style)
    figures = figures_in(sections)
    yield from ((f"figures/{name}.svg", figure) for name, figure in figures.items())
    if endings := [ending for ending in style.figures if ending != "svg"]:
        from wcproject.analysis.figures.fonts import unprintable
        from wcproject.analysis.figures.printing import printed

        for name, figure in figures.items():
            yield from ((f"figures/{name}.{each}", printed(figure, each)) for each in endings)
        if missing := unprintable(figures.values()):
            warning = style.say(
                "No installed font has {characters}, so the PNG and PDF figures show boxes for "
                "them. Use the SVG figures, or install Noto Sans CJK.",
                characters=" ".join(missing[:40]),
            )
            say(f"warning: {warning}")
            sections.insert(0, Section(style.say("Missing characters"), [warning]))
    yield REPORT, report_html(analysis, sections, style)


def _graph(analysis: Analysis, style: Style) -> nx.Graph:
    """Build the graph with the report's positions and colours, so Gephi shows the same picture."""
    graph, network, kind = nx.Graph(), analysis.network, analysis.method.colour
    labels = [xml_text(node.term) for node in network.nodes]
    places = layout(network, kind).tolist()
    for label, node, (x, y) in zip(labels, network.nodes, places, strict=True):
        colour = style.colour(getattr(node, kind) - 1)
        look = {
            "position": {"x": round(x, 1), "y": round(-y, 1), "z": 0.0},
            "color": dict(zip("rgb", bytes.fromhex(colour[1:]), strict=True)),
            "size": round(20 * (node.frequency / network.nodes[0].frequency) ** 0.5, 1),
        }
        graph.add_node(label, viz=look, **dict(zip(node._fields[1:], node[1:], strict=True)))
    graph.add_weighted_edges_from((labels[i], labels[j], w) for i, j, w in network.ties)
    return graph
