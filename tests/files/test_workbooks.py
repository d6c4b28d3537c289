"""Workbooks of several sheets, and with links, wherever a table is read."""

import datetime as dt

import openpyxl
import pytest

from wcproject.analysis.lexicon import Lexicon
from wcproject.analysis.method import Method
from wcproject.analysis.sources import analyze_sources
from wcproject.analysis.table_input import Table
from wcproject.analysis.wordlists import read_list
from wcproject.boilerplate.known_texts import read_labels
from wcproject.boilerplate.pins import read_ranks
from wcproject.files.workbook import sheets_with_comments, write_workbook
from wcproject.pages.addresslist import AddressList

URLS = [f"https://news.example/{number}" for number in range(5)]
NOTE = [["2021년 3월 수집 메모"]]


@pytest.fixture
def workbook(tmp_path):
    """A cell given as (label, address) is a link. A sheet named `hidden` is."""

    def save(**sheets):
        book = openpyxl.Workbook()
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            sheet.sheet_state = "hidden" if name == "hidden" else "visible"
            for y, row in enumerate(rows, 1):
                for x, given in enumerate(row, 1):
                    cell = sheet.cell(y, x)
                    cell.value, cell.hyperlink = given if type(given) is tuple else (given, None)
        book.save(tmp_path / "a.xlsx")
        return tmp_path / "a.xlsx"

    return save


def nouns_of(path):
    analysis = analyze_sources([Table(path, dt.UTC)], Method(), Lexicon())
    return {each.term for each in analysis.terms}


def test_addresses_come_from_every_sheet_by_its_own_headings(workbook):
    path = workbook(
        memo=NOTE,
        first=[[url] for url in URLS[:2]],
        second=[["목록"], ["제목", "URL"], ["없음", ""], *(["글", url] for url in URLS[2:])],
        hidden=[["https://news.example/old"]],
    )
    listed = AddressList(path)
    assert list(listed) == [(url, {"title": "글"} if url in URLS[2:] else {}) for url in URLS]
    assert str(listed.without_address) == "1 in a.xlsx: row second!3"


@pytest.mark.parametrize(
    "rows",
    [
        [[("글", url)] for url in URLS],
        [["제목"], *([f'=HYPERLINK("{url}","글")'] for url in URLS)],
        [["언론사", "제목"], *([("신문", "https://news.example/"), ("글", url)] for url in URLS)],
        [["제목", "링크"], *(["글", ("바로 가기", url)] for url in URLS)],
        [["제목", "주소"], *([("글", url), "하늘군 바다로 1"] for url in URLS)],
        [[("https://news.exa…", url)] for url in URLS],
        [[(url, URLS[0]), ("메일", "mailto:a@news.example")] for url in URLS],
    ],
)
def test_a_link_counts_where_no_address_is_written_out(workbook, rows):
    listed = AddressList(workbook(links=rows))
    assert [url for url, _ in listed] == URLS
    assert not listed.without_address


def test_a_table_goes_on_over_the_sheets_that_have_its_headings(workbook, capsys):
    headings = ["일자", "본문"]
    path = workbook(
        memo=NOTE,
        march=[["3월"], headings, ["2021-03-01", "백신 접종"]],
        april=[headings, ["2021-04-01", "기후 위기"]],
        totals=[["일자", "건수"], ["2021-03-01", 1]],
    )
    assert nouns_of(path) == {"백신", "접종", "기후", "위기"}
    assert capsys.readouterr().err.endswith("read march, april; left out memo, totals\n")


def test_our_own_export_reads_back_as_its_documents(tmp_path, capsys):
    comments = [{"text": "기후 위기", "author": "가", "published": "2021-03-01"}] * 5
    rows = [{"id": 1, "url": URLS[0], "text": "백신 접종", "comments": comments}]
    write_workbook(path := tmp_path / "a.xlsx", sheets_with_comments(rows, list(rows[0])))
    assert nouns_of(path) == {"백신", "접종"}
    assert ([url for url, _ in AddressList(path)], capsys.readouterr().err) == (URLS[:1], "")


def test_each_word_list_is_found_by_the_name_of_its_sheet(workbook):
    path = workbook(메모=NOTE, 동의어=[["코로나19", "코로나"]], 불용어=[["단어"], ["기자"]])
    assert read_list("stopwords", path) == ("기자",)
    assert read_list("synonyms", path) == ("코로나19, 코로나",)


@pytest.mark.parametrize("top", [[], [["text"], ["만든 날", "3월"], ["source", "text"]]])
def test_labels_are_found_behind_notes_and_titles(workbook, tmp_path, top):
    path = workbook(memo=NOTE, labels=[["정답"], ["3월"], *top, ["1.html", "하나"]])
    assert [*read_labels(path, [tmp_path / "1.html"]).values()] == ["하나"]


def test_ranks_are_found_behind_notes_and_titles(workbook):
    path = workbook(memo=NOTE, ranks=[["순위표"], ["문구", "순위"], ["무단 전재", 9]])
    assert read_ranks(path) == {"무단 전재": 9}
