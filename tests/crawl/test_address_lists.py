"""Lists of addresses as people save them."""

import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import paper
from wcproject.errors import InputError
from wcproject.files.workbook import write_workbook
from wcproject.pages.addresslist import AddressList

A, B = "https://news.example/a?id=1,2", "https://www.blog.example/2"


@pytest.mark.parametrize(
    ("name", "text", "encoding"),
    [
        ("plain.txt", f"{A}\n{B}", "utf-8"),
        ("windows.txt", f"주소\r\n\r\n {A} \r\n# 메모\r\nwww.blog.example/2\r\n", "cp949"),
        ("notes.txt", f"1. {A} 첫 기사\n2. {B}\t둘째\n", "utf-16"),
        ("one-line.txt", f"{A}, {B}", "utf-8"),
        ("one.csv", f'url\n"{A}"\n{B}\n', "utf-8-sig"),
        ("bare.csv", f'기사,"{A}"\n글,{B}\n', "cp949"),
        (
            "semicolons.csv",
            f"내 목록;;\n;;\n본문;URL;x\nhttp://ad.example/;{A};1\n글;{B};2\n",
            "cp949",
        ),
    ],
)
def test_ordinary_files(tmp_path, name, text, encoding):
    (tmp_path / name).write_bytes(text.encode(encoding))
    assert [url for url, _ in AddressList(tmp_path / name)] == [A, B]


@pytest.mark.parametrize(
    ("headings", "cells"),
    [("게시일", "2021-03-01"), ("날짜", "44256"), ("일자,등록일", "2021-03-01,2024-05-06")],
)
def test_the_date_column_is_read_as_in_a_table_to_analyse(tmp_path, headings, cells):
    (tmp_path / "list.csv").write_text(f"URL,{headings}\n{B},{cells}\n", "utf-8")
    assert list(AddressList(tmp_path / "list.csv")) == [(B, {"published": "2021-03-01"})]


def test_a_file_without_addresses_is_an_error(tmp_path):
    (tmp_path / "words.txt").write_text("just\nwords\n")
    with pytest.raises(InputError, match="holds no http"):
        AddressList(tmp_path / "words.txt")


@given(
    st.lists(
        st.sampled_from([A, "http://", "url", ",", '"', "\n", "\t", "["]) | st.text(max_size=4)
    )
)
def test_any_text_gives_addresses_or_a_clear_error(pieces):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "list.csv")
        path.write_bytes("".join(pieces).encode())
        try:
            urls = [url for url, _ in AddressList(path)]
        except InputError:
            return
    assert urls
    assert all(url.startswith(("http://", "https://")) for url in urls)


def test_a_bigkinds_export_gives_dates_and_names_rows_without_an_address(wc, serve):
    site = serve({"/a/1": paper.article(1, day="")})
    rows = [["01.1", 20210305, "예시일보", f"{site.url}/a/1"], ["01.2", 20210306, "예시일보", ""]]
    rows.append(["01.3", "05/03/2021", "예시일보", f"{site.url}/a/2"])
    write_workbook(
        wc.folder / "kinds.xlsx", [("sheet", ["뉴스 식별자", "일자", "언론사", "URL"], rows)]
    )
    done = wc.crawl("urls", "-O", "out.jsonl", file="kinds.xlsx", nouns="off")
    [row] = wc.rows("out.jsonl")
    assert (row["published"], row["outlet"]) == ("2021-03-05", "예시일보")
    assert "no address: 1 in kinds.xlsx: row 3" in done.stdout
    assert "date not read: 1 row, such as '05/03/2021'" in done.stdout
