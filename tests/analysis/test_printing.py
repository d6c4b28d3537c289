"""Results for a paper: in Korean, as PNG and PDF, in grey, with a methods paragraph."""

import ast
import datetime as dt
import io
import re
from importlib.metadata import version

import numpy as np
import pypdfium2
import pytest
from lxml import html
from PIL import Image

from tests.support.program import ROOT
from wcproject.analysis.entry import Entry
from wcproject.analysis.figures import charts, fonts, svg
from wcproject.analysis.figures.printing import printed
from wcproject.analysis.findings import analyze
from wcproject.analysis.lexicon import Lexicon
from wcproject.analysis.method import THRESHOLDS, UNITS, WEIGHTS, Method
from wcproject.analysis.output_names import TABLES
from wcproject.analysis.outputs import write_analysis
from wcproject.analysis.report.html_page import figures_in, report_html
from wcproject.analysis.report.methods_paragraph import methods_paragraph, references
from wcproject.analysis.report.sections import report_sections
from wcproject.analysis.style import Style
from wcproject.analysis.tables import tables
from wcproject.phrases import PLACEHOLDER, read_phrases

TEXTS = (
    "백신 접종 정부 北",
    "백신 접종 병원",
    "기후 폭염 가뭄",
    "기후 폭염 정부",
    "병원 가뭄 백신",
)
ENTRIES = [
    Entry([text.split()], dt.date(2021, 3, 1 + n), "뉴스" if n % 2 else "블로그")
    for n, text in enumerate(TEXTS)
]


def of(**method):
    return analyze("연구", ENTRIES, Method(**method), Lexicon())


def test_each_phrase_has_korean_with_the_same_values_and_none_is_spare():
    korean = read_phrases("wcproject.analysis.locale")
    paths = [
        *(ROOT / "wcproject/analysis").rglob("*.py"),
        ROOT / "wcproject/jobs/corpus_account.py",
    ]
    nodes = [node for path in paths for node in ast.walk(ast.parse(path.read_text("utf-8")))]
    template = (ROOT / "wcproject/analysis/data/report.html").read_text("utf-8")
    said = set(re.findall(r'_\("([^"]+)"', template))
    for node in nodes:
        if isinstance(node, ast.Call) and re.search(
            r"(style\.|^)(say|headings)$", ast.unparse(node.func)
        ):
            said |= {each.value for each in node.args if isinstance(each, ast.Constant)}
    assert len(said) > 100
    assert {each for each in said - korean.keys() if re.search("[a-z]{3}", each)} <= {"N-gram"}
    used = said | {node.value for node in nodes if isinstance(node, ast.Constant)}
    used |= {node.target.id for node in nodes if isinstance(node, ast.AnnAssign) and node.simple}
    assert korean.keys() - used == set()
    for english, wording in korean.items():
        assert set(PLACEHOLDER.findall(wording)) == set(PLACEHOLDER.findall(english)), english


@pytest.mark.parametrize("at", range(len(THRESHOLDS)))
def test_a_korean_report_has_no_english_sentence_and_cites_what_it_lists(at):
    chosen = {"threshold": THRESHOLDS[at], "weight": WEIGHTS[at % 4], "unit": UNITS[at % 3]}
    analysis, style = of(**chosen, ego="백신" * (at == 2), colour="community"), Style("ko")
    *sections, _ = report_sections(analysis, style)
    page = html.fromstring(report_html(analysis, sections, style))
    text = " ".join(page.body.itertext())
    assert (
        re.findall(r"\b[a-z]{3,} [a-z]{2,}\b|\{\w+\}", text.replace("disparity filter", "")) == []
    )
    for name, headings, _ in tables(analysis, style):
        assert name in TABLES
        assert name == "edges" or not any(re.fullmatch("[a-z_]{3,}", each) for each in headings)
    listed = {
        (work.split(",")[0], re.search(r"\((\d{4})\)", work)[1]) for work in references(analysis)
    }
    for language in ("en", "ko"):
        paragraph = methods_paragraph(analysis, Style(language))
        assert set(re.findall(r"([A-Z][a-z]+)(?: et al\.| & \w+)?, (\d{4})", paragraph)) == listed


def test_the_paragraph_has_the_real_counts_and_versions():
    paragraph = methods_paragraph(
        of(top=4, weight="jaccard", threshold="share", share=0.5), Style()
    )
    for words in (
        "5 documents. By channel: 블로그 (3) and 뉴스 (2).",
        "The dates run from 2021-03-01 to 2021-03-05.",
        "16 occurrences of 8 distinct terms",
        "the 4 most frequent terms",
        "The strongest 50% of all pairs",
        f"mecab-python3 {version('mecab-python3')}",
    ):
        assert words in paragraph


def test_a_pdf_has_its_hangul_as_text_in_an_embedded_font_and_looks_like_the_png():
    figure = figures_in(report_sections(of(), Style("ko")))["network"]
    content, image = printed(figure, "pdf"), Image.open(io.BytesIO(printed(figure, "png")))
    assert re.search(rb"/[A-Z]{6}\+NanumGothic", content)
    assert b"/FontFile2" in content
    page = pypdfium2.PdfDocument(content)[0]
    assert {"백신", "가뭄", "北"} <= set(page.get_textpage().get_text_range().split())
    assert (image.width, round(image.info["dpi"][0])) == (2500, 300)
    inks = [
        255 - np.array(each.convert("L").resize((100, 50)), float)
        for each in (image, page.render(2).to_pil())
    ]
    assert np.corrcoef(*map(np.ravel, inks))[0, 1] > 0.95


def test_grey_figures_have_no_colour_and_tell_clusters_apart_by_shape():
    figures = figures_in(report_sections(of(), Style(grey=True)))
    colours = set(re.findall(r"#([0-9a-f]{6})\b", "".join(figures.values())))
    assert len(colours) > 4
    assert all(colour[:2] == colour[2:4] == colour[4:] for colour in colours)
    assert "<polygon" in figures["network"]


def test_the_installed_font_has_every_syllable_and_a_missing_character_is_named(
    tmp_path, capsys, monkeypatch
):
    first = fonts.families()[:1]
    monkeypatch.setattr(fonts, "families", lambda: first)
    syllables = svg.figure("", 9, 9, [svg.text(0, 0, "".join(map(chr, range(0xAC00, 0xD7A4))))])
    assert fonts.unprintable([syllables]) == []
    monkeypatch.setattr("wcproject.analysis.figures.printing.printed", lambda *_: b"")
    analysis = analyze("연구", [Entry([["백신", "ཀ"]])], Method(), Lexicon())
    report = write_analysis(analysis, tmp_path, Style(figures="png"))
    assert "No installed font has ཀ," in capsys.readouterr().err
    assert "No installed font has ཀ," in report.read_text("utf-8")


def test_a_dollar_sign_is_not_taken_for_mathematics():
    figure = charts.bar_panels("", {"$\\x$": [("a$b$", 1)]}, Style())
    assert printed(figure, "png").startswith(b"\x89PNG")
