import json

import openpyxl
import pytest
from scrapy.settings import Settings

from tests.wrappers.shops import BOARD_WRAPPER, board, product
from wcproject.errors import InputError
from wcproject.wrappers.recordfiles import write_records
from wcproject.wrappers.records import Record
from wcproject.wrappers.sources import opener, read_examples
from wcproject.wrappers.totals import Totals

LINE = '{"source": "a.html", "fields": {"제목": "노래", "쪽": 320}}'


def test_learn_and_apply_say_what_was_not_found(wc):
    wc.write("study/a.html", product("노래", {"Pages": "320", "Price": "$9"}).encode("cp949"))
    wc.write("study/examples.jsonl", LINE)
    wc.write("pages/b.html", product("흰", {"Price": "$4"}))
    wc.write("pages/c.html", "<p>Not found</p>")
    assert "one record a page" in wc("wrapper", "learn", "study/examples.jsonl", "-O", "w").stderr
    warnings = wc("wrapper", "apply", "w", "-O", "out.jsonl", "pages").stderr
    assert [row["fields"] for row in wc.rows("out.jsonl")] == [{"제목": "흰", "쪽": None}]
    assert "b.html: not found: 쪽" in warnings
    assert "c.html: no record" in warnings

    assert (
        "no page gave"
        in wc("wrapper", "apply", "w", "pages/c.html", "-O", "out.jsonl", status=1).stderr
    )
    assert len(wc.rows("out.jsonl")) == 1


def test_tied_sections_from_the_command_line(wc):
    wc.write("a.html", board([("A", "1"), ("B", "2")]))
    wc("wrapper", "pick", "a.html", "t=0.1.1.0.1.0.0", "p=0.1.1.0.1.0.1", "--name", "books")
    assert "No text" in wc("wrapper", "nodes", "a.html", "absent").stderr
    wc.write("wcdata/wrappers/bad.xml", BOARD_WRAPPER[:30])
    assert wc("wrapper", "list").stdout.splitlines()[1] == "books: t, p"
    printed = wc("wrapper", "apply", "books", "a.html").stdout.splitlines()
    assert [json.loads(line)["fields"] for line in printed] == [
        {"t": "A", "p": "1"},
        {"t": "B", "p": "2"},
    ]


@pytest.mark.parametrize(
    "content",
    [
        f"\ufeff{LINE}\r\n\r\n".encode(),
        LINE.encode("cp949"),
        LINE.encode("utf-16"),
        json.dumps([json.loads(LINE)], indent=2).encode(),
    ],
)
def test_examples_as_people_save_them(wc, content):
    wc.write("a.html", "<p>")
    (example,) = read_examples(wc.write("e.jsonl", content), opener(Settings()))
    assert example.fields == {"제목": "노래", "쪽": "320"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no examples"),
        (f"{LINE}\n\n{{'source': 1}}", "line 3: not JSON"),
        (f'{LINE}\n{{"source": "a.html"}}', "line 2: 'fields' is missing"),
        (LINE.replace("320", '{"a": 1}'), "'쪽' must be a text"),
        (LINE.replace("a.html", "b.html"), r"line 1: cannot read .*b\.html"),
    ],
)
def test_faulty_examples(wc, content, message):
    wc.write("a.html", "<p>")
    with pytest.raises(InputError, match=message):
        read_examples(wc.write("e.jsonl", content), opener(Settings()))


def test_a_wrapper_does_not_replace_its_examples(wc):
    examples = wc.write("e.jsonl", LINE)
    assert "would overwrite" in wc("wrapper", "learn", "e.jsonl", "-o", "e.jsonl", status=2).stderr
    assert examples.read_text(encoding="utf-8") == LINE


def test_a_workbook_keeps_page_text_as_text(tmp_path):
    record = Record("a.html", {"source": "=1+1", "authors": ["Kim, H.", "Lee, S."]})
    write_records(tmp_path / "out.xlsx", [record], ["source", "authors", "absent"])
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    assert list(sheet.values) == [
        ("source", "fields.source", "authors", "absent"),
        ("a.html", "=1+1", "Kim, H.; Lee, S.", None),
    ]  # fmt: skip
    assert sheet["B2"].data_type == "s"


def test_totals_by_directory():
    totals = Totals(["price"])
    for url, price in (
        ("a.example/x/y/1?p=/2", "$0.10"),
        ("a.example/x/", "$0.20"),
        ("b.example", "ask"),
    ):
        totals.add(Record(f"http://{url}", {"price": price}))
    assert [tuple(row.values()) for row in totals.rows()] == [
        ("(all)", 3, 0.3, 2),
        ("a.example/", 2, 0.3, 2),
        ("a.example/x/", 2, 0.3, 2),
        ("a.example/x/y/", 1, 0.1, 1),
        ("b.example/", 1, 0, 0),
    ]
