from pathlib import Path
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.scriptlinks.conftest import browser as browser
from tests.support.board import FORM_VIEW, Board
from tests.support.board_kinds import PLAIN
from tests.support.server import Answer
from wcproject.attachments.links import offers_file, signs_of_files
from wcproject.attachments.names import describe, name_from, name_in
from wcproject.attachments.saving import save
from wcproject.pages.links import Link
from wcproject.pages.page import Page
from wcproject.scriptlinks.clickables import Clickables

NAME = "똠방 공고문.hwp"
HWP = b"\xd0\xcf\x11\xe0" + bytes(200)


def raw(text, codec):
    return text.encode(codec).decode("latin-1")


def file_answer(disposition, content=HWP):
    return Answer(content, 200, {"Content-Disposition": disposition}, "application/octet-stream")


def named(disposition, known="첨부"):
    return name_from(Page("", b"", headers={"content-disposition": disposition}), known)


@pytest.mark.parametrize(
    "disposition",
    [
        f'attachment; filename="{raw(NAME, "cp949")}"',
        f"attachment; filename={raw(NAME, 'utf-8')};",
        f"attachment; filename={quote(NAME)}",
        f"attachment; filename={quote(NAME).replace('%20', '+')}",
        f"attachment; filename={quote(NAME, encoding='cp949')}",
        f"attachment; filename=\"file.hwp\"; filename*=UTF-8''{quote(NAME)}",
        'attachment; filename="=?UTF-8?B?65ig67CpIOqzteqzoOusuC5od3A=?="',
        f'attachment; filename="../../{raw(NAME, "utf-8")}"',
    ],
)
def test_korean_names_as_servers_send_them(disposition):
    assert named(disposition) == NAME


@pytest.mark.parametrize("sent", ["????.hwp", "FILE_0001.hwp", "=?UTF-8?B?a?=", ""])
def test_the_label_outranks_a_ruined_or_serial_name(sent):
    assert named(f'attachment; filename="{sent}"', NAME) == NAME


@given(st.text(alphabet="filename*=\"\\;%'?/Bq.\xff\x8c A", max_size=30))
def test_any_header_gives_some_name(text):
    assert named(f"attachment; filename={text}")


@pytest.mark.parametrize(
    ("label", "name"),
    [
        (f"{NAME} [23040 byte]", NAME),
        (f"첨부파일: {NAME} (22.5KB) 다운로드", NAME),
        ("report.pdf 파일을 여는 방법", ""),
        ("www.docs.example", ""),
    ],
)
def test_names_in_labels(label, name):
    assert name_in(label) == name


def test_a_file_asked_for_in_json_has_an_address_without_the_session():
    link = Link("http://a.test/down.do;jsessionid=A1", "POST", rb'{"id": 3, "at": "\ud55c"}')
    assert describe(link)["url"].startswith("http://a.test/down.do?id=3&at=")


def test_saving_stays_in_the_folder_and_overwrites_nothing(tmp_path):
    paths = [save(tmp_path, "../a:b.hwp", content) for content in (b"1", b"2", b"1")]
    assert {path.parent for path in paths} == {tmp_path}
    assert [path.read_bytes() for path in paths] == [b"1", b"2", b"1"]
    assert paths[0] == paths[2] != paths[1]


def crawl(wc, site, *options, **arguments):
    url = f"{site.url}/list.do"
    wc.crawl("site", "-O", "out.jsonl", *options, url=url, job="j", nouns="off", **arguments)
    return wc.rows("out.jsonl")


@pytest.mark.usefixtures("browser")
def test_files_behind_scripts_are_listed_with_their_names(wc, serve):
    download = """function fn_egov_downFile(id, sn) {
      window.open('FileDown.do?atchFileId=' + id + '&fileSn=' + sn) }"""
    links = """<ul><li><a href="javascript:fn_egov_downFile('F{id}','0')">안내문 {id}.pdf [3 KB]</a>
      <li><a href="javascript:fn_egov_downFile('F{id}','1')">내려받기</a></ul>"""
    answer = file_answer(f'attachment; filename="{raw(NAME, "cp949")}"')
    site = serve(
        Board(script=FORM_VIEW + download, under_post=links, files={"FileDown.do": answer})
    )
    rows = crawl(wc, site, read_files="off")
    assert len(rows) == 6
    for row in rows:
        number = row["title"].split()[-1]
        address = f"{site.url}/FileDown.do?atchFileId=F{number}&fileSn="
        assert row["attachments"] == [
            {"name": f"안내문 {number}.pdf", "url": f"{address}0"},
            {"name": NAME, "url": f"{address}1"},
        ]
    assert not [target for target in site.targets() if target.endswith("fileSn=0")]


def test_saving_with_a_size_limit_and_a_rerun_for_what_failed(wc, serve):
    answers = {"1": file_answer(f"attachment; filename={quote(NAME)}"), "3": Answer("", 500)}
    answers["2"] = file_answer("attachment; filename=big.zip", bytes(200_000))
    board = Board(
        **PLAIN,
        posts=3,
        under_post='<a href="download.do?no={id}">첨부 {id}.hwp</a>',
        files={"download.do": lambda board, asked: answers[asked.query["no"]]},
    )
    site = serve(board)
    options = ("-s", "DOWNLOAD_MAXSIZE=100000", "-s", "WC_RETRY_DELAY=0.01")

    def saved():
        rows = crawl(wc, site, *options, file_save_path="files")
        assert len(rows) == 3
        paths = (entry.get("path") for row in rows for entry in row["attachments"])
        return {Path(path).name: Path(path).read_bytes() for path in paths if path}

    assert saved() == {NAME: HWP}
    assert len(site.targets("/download.do?no=3")) > 1
    gaps = [note["text"] for note in wc.report("j")["channels"][0]["notes"] if note["gap"]]
    assert sorted("size limit" in gap for gap in gaps) == [False, True]
    answers["3"] = file_answer("attachment", b"%PDF")
    assert saved() == {NAME: HWP, "첨부 3.hwp": b"%PDF"}
    assert len(site.targets("/download.do?no=1")) == 1


def test_a_post_that_is_a_file(wc, serve):
    def view(board, asked):
        number = int(asked.query["id"])
        return (
            board.post_page(number)
            if number > 1
            else file_answer(f"inline; filename={quote(NAME)}")
        )

    board = Board(**PLAIN, posts=3, files={"view.do": view})
    rows = crawl(wc, serve(board), file_save_path="files")
    (row,) = [row for row in rows if row["attachments"]]
    assert (row["title"], row["text"], row["published"]) == (board.title(1), "", "2024-03-02")
    assert Path(row["attachments"][0]["path"]) == wc.folder / "files" / NAME


def test_a_label_of_many_units_is_read_in_linear_time():
    assert name_in("a.pdf " + "kb" * 100 + "x") == ""


@pytest.mark.parametrize(
    ("markup", "name"),
    [
        (f'<a href="/?module=file&amp;act=procFileDownload&amp;file_srl=3">{NAME}</a>', NAME),
        ('<a href="/index.php?action=dlattach;topic=2.0;attach=7">지도.png</a>', "지도.png"),
        ('<a href="/attachment.php?aid=7">지도.png</a> (12 KB)', "지도.png"),
        (f'<span>{NAME} (3KB)</span> <a href="/bbs.php?mode=down&amp;no=3">받기</a>', NAME),
        (f'{NAME} <button onclick="fileDownload(3)">내려받기</button>', NAME),
        ('<a href="/bbs.php?cmd=download&amp;no=3">첨부 1</a>', "첨부 1"),
    ],
)
def test_a_download_action_is_a_file_with_the_name_in_its_line(markup, name):
    script = "<script>function fileDownload(n) { location.href = '/get?no=' + n }</script>"
    html = f"{script}<ul><li>{markup}</li><li>다른 글.pdf</li></ul>"
    page = Page.from_html(html, "http://a.test/v")
    [item] = Clickables.of(page).items()
    assert signs_of_files(page)
    assert offers_file(item)
    assert describe(Link("http://a.test/get?no=3"), item)["name"] == name


def test_a_board_named_download_is_no_file():
    page = Page.from_html('<a href="/bbs.php?board=download&amp;no=3">새 판</a>', "http://a.test/")
    assert not any(map(offers_file, Clickables.of(page).items()))
