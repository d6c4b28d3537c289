"""Embed the figures of an analysis in a page, translated and with words as links."""

from collections.abc import Callable

from lxml import etree
from markupsafe import Markup

from wcproject.analysis.figures import svg
from wcproject.analysis.findings import Analysis
from wcproject.analysis.report import draw_figures
from wcproject.web.language import Language

_SVG = "{http://www.w3.org/2000/svg}"
_LABELLED_TERMS = 1000


def figures_of(
    analysis: Analysis, language: Language, link: Callable[[str], str]
) -> dict[str, Markup]:
    """Return the figures as SVG, by name. `link` gives the address for a term."""
    terms = {svg.short(each.term): each.term for each in analysis.terms[_LABELLED_TERMS::-1]}
    figures = {}
    for name, source in draw_figures(analysis).items():
        root = etree.fromstring(source)
        root.set("role", "group")  # The children of an image are hidden from a screen reader.
        root.set("aria-label", language.tell(root.get("aria-label", "")))
        for label in list(root.iter(f"{_SVG}text")):
            if name == "trend":
                label.text = language.say(label.text or "")
            elif term := terms.get(label.text or ""):
                _make_link(label, link(term), is_stop=name == "network")
        nodes = analysis.network.nodes if name == "network" else ()
        for circle, node in zip(list(root.iter(f"{_SVG}circle")), nodes, strict=False):
            _make_link(circle, link(node.term), is_stop=False)
        figures[name] = Markup(etree.tostring(root, encoding="unicode"))
    return figures


def _make_link(element: etree._Element, address: str, *, is_stop: bool) -> None:
    """Wrap `element` in a link. The Tab key stops only at the words of the network."""
    anchor = etree.Element(f"{_SVG}a", href=address, tabindex="0" if is_stop else "-1")
    element.addprevious(anchor)
    anchor.append(element)
