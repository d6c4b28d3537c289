"""Embed the figures of an analysis in a page, with its words as links."""

from collections.abc import Callable, Iterable

from lxml import etree
from markupsafe import Markup

from wcproject.analysis.figures import svg
from wcproject.analysis.findings import Analysis
from wcproject.analysis.report.blocks import Section
from wcproject.analysis.report.html_page import figures_in

_SVG = "{http://www.w3.org/2000/svg}"
_LABELLED_TERMS = 1000
_WITHOUT_TERMS = ("trend", "dendrogram")


def figures_of(
    analysis: Analysis, sections: Iterable[Section], link: Callable[[str], str]
) -> dict[str, Markup]:
    """Return the sections' figures as SVG, by name. `link` gives the address for a term."""
    terms = {svg.short(each.term): each.term for each in analysis.terms[_LABELLED_TERMS::-1]}
    terms |= {svg.short(node.term): node.term for node in reversed(analysis.network.nodes)}
    figures = {}
    for name, source in figures_in(sections).items():
        root = etree.fromstring(source)
        root.set("role", "group")  # The children of an image are hidden from a screen reader.
        for label in () if name in _WITHOUT_TERMS else list(root.iter(f"{_SVG}text")):
            if term := terms.get(label.text or ""):
                _make_link(label, link(term), is_stop=name == "network")
        for marker in root.findall(".//*[@data-term]"):
            _make_link(marker, link(marker.get("data-term", "")), is_stop=False)
        figures[name] = Markup(etree.tostring(root, encoding="unicode"))
    return figures


def _make_link(element: etree._Element, address: str, *, is_stop: bool) -> None:
    """Wrap `element` in a link. The Tab key stops only at the words of the network."""
    anchor = etree.Element(f"{_SVG}a", href=address, tabindex="0" if is_stop else "-1")
    element.addprevious(anchor)
    anchor.append(element)
