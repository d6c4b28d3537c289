import csv
import datetime as dt
import unicodedata

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wcproject.boilerplate.known_texts import read_labels
from wcproject.errors import InputError
from wcproject.files.json_rows import read_json_rows
from wcproject.files.tables import read_table
from wcproject.files.text import read_text

WORDS = "똠방각하\n햏자 word\n"


def saved(tmp_path, content):
    path = tmp_path / "saved"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def cells(path):
    return [row for _, row in read_table(path)]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp949", "utf-16"])
def test_text_as_editors_save_it(tmp_path, encoding, line_end):
    assert read_text(saved(tmp_path, WORDS.replace("\n", line_end).encode(encoding))) == WORDS


def test_decomposed_hangul_is_composed(tmp_path):
    assert read_text(saved(tmp_path, unicodedata.normalize("NFD", WORDS))) == WORDS


def test_korean_that_starts_late_in_a_file(tmp_path):
    text = "word\n" * 300_000 + WORDS
    assert read_text(saved(tmp_path, text.encode("cp949"))) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp949", "utf-16"])
@pytest.mark.parametrize(
    "text",
    ["", "a", "똠", "말\n", "ㅋㅋㅋ\nㅠㅠ\n★☆※!!!", "%EA%B0%80&=;|" * 9, "# charset=utf-8\n한글"],
)
def test_very_short_or_untidy_text(tmp_path, encoding, text):
    assert read_text(saved(tmp_path, text.encode(encoding))) == text


@pytest.mark.parametrize("text", ['name = "Toë Rîsö-Toçrîbä"\n', "# encoding: cp949\ncafé\n"])
def test_accented_utf_8_is_not_taken_for_cp949(tmp_path, text):
    assert read_text(saved(tmp_path, text)) == text


@pytest.mark.parametrize(
    "content",
    [
        "the café is shut today\n".encode("cp1252"),
        "Zürich, Málaga and the Rhône\n".encode("cp1252"),
        WORDS.encode("utf-16-le"),
        "http://a.example/\n".encode("utf-16-le"),
    ],
)
def test_other_encodings_are_refused_with_the_remedy(tmp_path, content):
    with pytest.raises(InputError, match="save it again as UTF-8"):
        read_text(saved(tmp_path, content))


def test_damaged_korean_is_refused_rather_than_read_as_western(tmp_path):
    content = b"word\n" * 2_000 + WORDS.encode() * 20 + b"\xff\n"
    with pytest.raises(InputError, match="save it again as UTF-8"):
        read_text(saved(tmp_path, content))


@pytest.mark.parametrize("read", [read_text, cells])
def test_what_cannot_be_read_is_named(tmp_path, read):
    with pytest.raises(InputError, match="is a folder"):
        read(tmp_path)
    with pytest.raises(InputError, match=r"cannot read .*gone"):
        read(tmp_path / "gone")
    for content in (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\xff\xff", b"abc\0\0\0\1\2"):
        with pytest.raises(InputError, match="is not text"):
            read(saved(tmp_path, content))


@pytest.mark.parametrize(
    "content",
    [
        '말,뜻\n똠,"하나, 둘"\n',
        "말;뜻\r\n;\r\n똠;하나, 둘\r\n\x1a",
        "말\t뜻\n\n 똠\xa0\t하나, 둘",
        "sep=|\n말|뜻\n똠|하나, 둘\n",
        '말, 뜻\n똠, "하나, 둘"\n'.encode("cp949"),
        "말\t뜻\r\n똠\t하나, 둘\r\n".encode("utf-16"),
    ],
)
def test_tables_as_spreadsheets_save_them(tmp_path, content):
    assert cells(saved(tmp_path, content)) == [["말", "뜻"], ["똠", "하나, 둘"]]


def test_rows_keep_their_line_numbers(tmp_path):
    assert list(read_table(saved(tmp_path, "a\n\nb\n"))) == [(1, ["a"]), (3, ["b"])]


def test_one_column_is_not_split_at_a_mark_in_a_few_cells(tmp_path):
    lines = ["url", "http://a.example/v;jsessionid=1", "http://a.example/2", "http://a.example/3"]
    assert cells(saved(tmp_path, "\n".join(lines))) == [[line] for line in lines]


def test_a_quote_left_open_is_an_error_and_not_one_huge_cell(tmp_path):
    with pytest.raises(InputError, match="line 2: a quotation mark"):
        cells(saved(tmp_path, 'a,b\n"open,1\nc,2\nd,3\n'))


def test_a_workbooks_first_filled_sheet(tmp_path):
    book = openpyxl.Workbook()
    book.create_sheet().append(["똠", 3.0, dt.datetime(2021, 3, 1)])
    book.save(tmp_path / "a.xlsx")
    assert cells(tmp_path / "a.xlsx") == [["똠", "3", "2021-03-01"]]


@pytest.mark.parametrize(
    ("content", "cause"), [(b"PK\3\4 cut", "not a readable"), (b"\xd0\xcf\x11\xe0", "old or")]
)
def test_other_workbooks_are_refused(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        cells(saved(tmp_path, content))


CELL = st.text('ab똠 ,;"\n', max_size=6).map(lambda text: f"x{text}x")


@given(st.lists(st.lists(CELL, min_size=3, max_size=3), max_size=5), st.sampled_from(",;\t"))
def test_any_table_with_headings_is_read_back(tmp_path, rows, separator):
    rows = [["하나", "둘", "셋"], *rows]
    with (tmp_path / "a.csv").open("w", encoding="cp949", newline="") as file:
        csv.writer(file, delimiter=separator).writerows(rows)
    assert cells(tmp_path / "a.csv") == rows


@pytest.mark.parametrize("text", ["{0}\n\n{1}", "[\n{0},\n{1}\n]"])
def test_known_texts_are_read_from_json_lines_or_an_array(tmp_path, text):
    pages = [tmp_path / "1.html", tmp_path / "2.html"]
    rows = '{"id": 1, "text": "하나"}', '{"source": "2.html",\n "text": "둘"}'
    (tmp_path / "texts.json").write_text(text.format(*rows), "cp949")
    assert read_labels(tmp_path / "texts.json", pages) == {pages[0]: "하나", pages[1]: "둘"}


@pytest.mark.parametrize("folder", ["pages", "users"])
def test_a_single_backslash_in_json_is_explained(tmp_path, folder):
    (tmp_path / "rows.jsonl").write_text(f'{{}}\n{{"source": "C:\\{folder}"}}')
    with pytest.raises(InputError, match=r"line 2: not JSON .*; write \\ as"):
        list(read_json_rows(tmp_path / "rows.jsonl", "{}"))


@pytest.mark.parametrize("top", ["", "source,text\n", "정답 본문\n\n만든 날,3월\nSource,Text\n"])
def test_a_table_of_known_texts_may_have_a_title_or_no_headings(tmp_path, top):
    (tmp_path / "texts.csv").write_text(f"{top}1.html,하나\n", "cp949")
    assert [*read_labels(tmp_path / "texts.csv", [tmp_path / "1.html"]).values()] == ["하나"]
