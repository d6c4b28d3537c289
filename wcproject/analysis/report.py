"""Render the HTML report as one self-contained file without scripts."""

from importlib.resources import files

import jinja2

from wcproject.analysis.figures import svg
from wcproject.analysis.figures.charts import term_trends_svg, terms_svg, trend_svg
from wcproject.analysis.figures.cloud import cloud_svg
from wcproject.analysis.figures.graph import TIES_DRAWN, network_svg
from wcproject.analysis.findings import Analysis
from wcproject.analysis.tables import settings
from wcproject.files.cells import xml_text


def draw_figures(analysis: Analysis) -> dict[str, str]:
    """Each figure's SVG by name. Those over time are missing when there are too few dates."""
    figures = {
        "trend": trend_svg(analysis),
        "terms": terms_svg(analysis),
        "term_trends": term_trends_svg(analysis),
        "cloud": cloud_svg(analysis),
        "network": network_svg(analysis.network),
    }
    return {name: figure for name, figure in figures.items() if figure}


def report_html(analysis: Analysis, figures: dict[str, str]) -> str:
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined)
    environment.filters |= {"count": "{:,}".format, "ratio": "{:.3f}".format}
    source = files("wcproject.analysis").joinpath("data/report.html").read_text("utf-8")
    lexicon = analysis.lexicon
    page = environment.from_string(source).render(
        analysis=analysis,
        figures=figures,
        settings=settings(analysis),
        new_words=[n for n in lexicon.new_words if lexicon.status(n) in ("found", "accepted")],
        colour=svg.colour,
        fonts=svg.FONTS,
        ties_drawn=TIES_DRAWN,
    )
    return xml_text(page)
