import csv
import datetime as dt
import random
from itertools import combinations

import networkx as nx
import openpyxl
import pytest
from lxml import etree
from playwright.sync_api import sync_playwright

from wcproject.analysis.entry import Entry
from wcproject.analysis.findings import analyze
from wcproject.analysis.lexicon import Lexicon
from wcproject.analysis.method import Method
from wcproject.analysis.outputs import write_analysis
from wcproject.analysis.sources import analyze_sources
from wcproject.analysis.style import Style
from wcproject.analysis.table_input import Table
from wcproject.analysis.table_layout import Columns
from wcproject.analysis.tables import settings
from wcproject.analysis.wordlists import WordLists
from wcproject.errors import InputError
from wcproject.files.workbook import write_workbook
from wcproject.scriptlinks.browser import find_browser

HOSTILE = '<script>alert("x")</script>'


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def written(folder, entries):
    return write_analysis(analyze(HOSTILE, entries, Method(), Lexicon()), folder)


def test_the_files_agree_with_each_other(tmp_path):
    written(tmp_path, [Entry([nouns.split()]) for nouns in ("백신 정부 백신", "백신 정부 접종")])
    matrix = [["", "백신", "정부", "접종"], ["백신", 0, 2, 1], ["정부", 2, 0, 1], ["접종", 1, 1, 0]]
    assert rows(tmp_path / "matrix.csv") == [list(map(str, row)) for row in matrix]
    book = openpyxl.load_workbook(tmp_path / "analysis.xlsx")
    assert [list(row) for row in book["matrix"].values][1:] == matrix[1:]
    assert ("TF-IDF", "TF(t) × ln(N / DF(t))") in [row[:2] for row in book["method"].values]
    assert rows(tmp_path / "edges.csv")[:2] == [
        ["Source", "Target", "Weight", "Type"],
        ["백신", "정부", "2", "Undirected"],
    ]
    graph = nx.read_gexf(tmp_path / "network.gexf")
    assert (graph["백신"]["정부"]["weight"], graph.nodes["백신"]["frequency"]) == (2, 3)


@pytest.mark.parametrize("nouns", [["하나"], [HOSTILE, "=1+1", "a\x01&b"]])
def test_odd_terms_stay_text(tmp_path, nouns):
    report = written(tmp_path, [Entry([nouns], dt.date(2021, 3, 1), HOSTILE)])
    assert "<script" not in report.read_text("utf-8")
    drawings = [etree.parse(path) for path in (tmp_path / "figures").iterdir()]
    assert len(drawings) == 4
    assert not any(b"nan" in etree.tostring(drawing) for drawing in drawings)
    assert len(nx.read_gexf(tmp_path / "network.gexf")) == len(nouns)
    assert not any(row[0].startswith("=") for row in rows(tmp_path / "terms.csv"))


@pytest.mark.skipif(not find_browser(), reason="needs Chromium, Chrome or Edge")
def test_in_a_browser_the_report_fetches_nothing_and_no_label_hides_another(tmp_path):
    chance = random.Random(1)
    words = [
        "".join(chance.choices("백신정부접종의료", k=chance.randint(2, 6))) for _ in range(150)
    ]
    words[3:5] = ["COVID-19", "government"]
    weights = [1 / rank for rank in range(1, 151)]
    entries = [
        Entry([chance.choices(words, weights, k=12)], dt.date(2021, 3, 1 + n % 28), "news")
        for n in range(300)
    ]
    report = written(tmp_path, entries)
    boxes = "all => all.map(e => { const b = e.getBoundingClientRect(), trim = b.height * 0.15;"
    boxes += " return [b.left, b.top + trim, b.right, b.bottom - trim] })"
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=find_browser()).new_page()
        asked = []
        page.on("request", lambda request: asked.append(request.url))
        page.goto(report.as_uri())
        assert asked == [report.as_uri()]
        assert page.locator("svg").count() == 6
        for name in ("Word cloud", "Keyword network"):
            labels = page.locator(f"svg[aria-label='{name}'] text").evaluate_all(boxes)
            assert len(labels) >= 50
            for a, b in combinations(labels, 2):
                assert a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1]


def imported(path, lists=None, **columns):
    table = Table(path, dt.UTC, Columns(**columns))
    return analyze_sources([table], Method(), Lexicon(lists=lists or WordLists()))


def counts(analysis):
    return {term.term: term.frequency for term in analysis.terms}


@pytest.mark.parametrize(
    "content",
    [
        "date,text\n2021-03-01,정부가 백신을 샀다\n2021-03-02,백신의 효과\n,정부가 백신을 샀다",
        "조사 자료;\n\n내용;작성일\n정부가 <em>백신</em>을 샀다;2021.3.1\n백신의 효과;44257\n",
        "no\t응답\t날짜\n1\t정부가 백신을 샀다\t20210301\n2\t백신의 효과\t2021년 3월 2일",
    ],
)
def test_a_table_of_ones_own(tmp_path, content):
    (tmp_path / "a.csv").write_bytes(content.encode("cp949"))
    analysis = imported(tmp_path / "a.csv")
    assert counts(analysis) == {"백신": 2, "정부": 1, "효과": 1}
    assert [period.name for period in analysis.trend.periods] == ["2021-03-01", "2021-03-02"]


def test_lines_without_headings_are_all_documents(tmp_path):
    (tmp_path / "a.txt").write_text("정부가 백신을 샀다, 많은 주사기도.\n백신의 효과\n", "utf-8")
    assert counts(imported(tmp_path / "a.txt")) == {"백신": 2, "정부": 1, "효과": 1, "주사기": 1}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", '"정부가, 백신을 샀다\n백신의 효과, 좋다"\n'),
        ("a.txt", "date,text\n,정부가 백신을 샀다\n,백신의 효과"),
        ("a.csv", "id,text\n1,정부가, 백신을 샀다\n2,백신의 효과"),
        ("a.csv", "번호,응답,remarks\n1,정부가 백신을 샀다,confirmed\n2,백신의 효과,confirmed"),
        ("a.csv", "제목,게시글\n소식,정부가 백신을 샀다\n공지,백신의 효과"),
        ("a.csv", "제목,주소\n정부가 백신을 샀다,https://example.org/news/1\n백신의 효과,"),
    ],
)
def test_no_part_of_the_text_is_passed_over(tmp_path, name, content):
    (tmp_path / name).write_text(content, "utf-8")
    analysis = imported(tmp_path / name)
    assert (counts(analysis), analysis.documents) == ({"백신": 2, "정부": 1, "효과": 1}, 2)


def test_a_bigkinds_export_is_read_by_its_keywords(tmp_path):
    headings = ["일자", "언론사", "키워드", "본문", "분석제외 여부"]
    body = [
        (20210301, "가", "백신,당국,기자,백신", "잘린 본문", ""),
        (20210301, "나", "백신", "", "중복"),
    ]
    write_workbook(tmp_path / "a.xlsx", [("sheet", headings, body)])
    lists = WordLists(stopwords=("기자",), synonyms=("정부, 당국",))
    analysis = imported(tmp_path / "a.xlsx", lists)
    assert (counts(analysis), analysis.duplicates) == ({"백신": 2, "정부": 1}, 1)
    assert "column 키워드" in dict(settings(analysis, Style()))["Analyser"]
    assert "본문" in counts(imported(tmp_path / "a.xlsx", text=["본문"]))


def test_a_text_that_went_on_in_further_cells_is_read_whole(tmp_path):
    write_workbook(tmp_path / "a.xlsx", [("sheet", ["id", "text"], [(1, "백신과 정부. " * 5000)])])
    assert counts(imported(tmp_path / "a.xlsx")) == {"백신": 5000, "정부": 5000}


def test_a_wrong_column_and_an_ambiguous_date_are_named(tmp_path):
    (tmp_path / "a.csv").write_text("date,text\n03/04/2021,백신", "utf-8")
    with pytest.raises(InputError, match="no column 'body'; its columns are date, text"):
        imported(tmp_path / "a.csv", text=["body"])
    with pytest.raises(InputError, match="line 2: cannot tell which day '03/04/2021' is"):
        imported(tmp_path / "a.csv")
