"""Render the HTML report as one self-contained file without scripts."""

from collections.abc import Iterable, Sequence
from importlib.resources import files

import jinja2

from wcproject.analysis.figures import svg
from wcproject.analysis.findings import Analysis
from wcproject.analysis.report.blocks import Figure, Section
from wcproject.analysis.style import Style
from wcproject.files.cells import xml_text


def figures_in(sections: Iterable[Section]) -> dict[str, str]:
    """Each figure's SVG by name. Those over time are missing when there are too few dates."""
    blocks = (block for section in sections for block in section.blocks)
    return {block.name: block.svg for block in blocks if isinstance(block, Figure) and block.svg}


def report_html(analysis: Analysis, sections: Sequence[Section], style: Style) -> str:
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined)
    environment.filters["count"] = "{:,}".format
    source = files("wcproject.analysis").joinpath("data/report.html").read_text("utf-8")
    page = environment.from_string(source).render(
        analysis=analysis, sections=sections, lang=style.lang, _=style.say, fonts=svg.FONTS
    )
    return xml_text(page)
