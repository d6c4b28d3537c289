"""The resolver with a real browser whose network is cut."""

import gzip
from pathlib import Path

import pytest

from tests.support.board import FORM_VIEW, Board
from tests.support.board_kinds import DATA_LINK, GO, call
from tests.support.program import missing
from wcproject.pages.fields import fields_of
from wcproject.pages.page import Page
from wcproject.scriptlinks.chromium import Limits
from wcproject.scriptlinks.clickables import page_shape


def posts(found):
    return [each.link for each in found.anchors if each.by_script and "안내" in each.label]


def texts(found, kind):
    return [str(note.text) for note in found.notes if note.kind == kind]


def test_no_way_of_sending_gets_past_the_crawler(engine, serve):
    site = serve(lambda asked: "reached")
    there = f"{site.url}/x"
    ways = f"""
      new Image().src = '{there}'; navigator.sendBeacon('{there}');
      fetch('{there}', {{keepalive: true, mode: 'no-cors'}}); new EventSource('{there}');
      try {{ new WebSocket('{there.replace("http", "ws")}') }} catch {{}}
      var frame = document.body.appendChild(document.createElement('iframe')).contentWindow;
      frame.fetch('{there}'); frame.navigator.sendBeacon('{there}'); frame.open('{there}');
      addEventListener('pagehide', () => frame.navigator.sendBeacon('{there}'));"""
    hints = "".join(f'<link rel="{rel}" href="{there}">' for rel in ("prefetch", "preconnect"))
    hints += f'<script type="speculationrules">{{"prefetch": [{{"urls": ["{there}"]}}]}}</script>'
    board = Board(
        script=f"{ways} function view(id) {{ {ways} location = 'v?id=' + id }}", head=hints
    )
    assert len(posts(engine.resolve(board.list_page(1), f"{site.url}/list.do"))) == 3
    engine.resolve(Board().list_page(1))
    assert site.asked == []


def test_the_browser_cannot_connect_even_without_interception(engine, serve):
    site = serve(lambda asked: "reached")

    async def visit():
        page = await (await engine.chromium.browser()).new_page()
        with pytest.raises(Exception, match="ERR_NAME_NOT_RESOLVED"):
            await page.goto(site.url)
        await page.context.close()

    engine.loop.run_until_complete(engine.chromium.run(visit))
    assert site.asked == []


def test_forms_that_are_opened_between_the_rows_of_a_table(engine):
    rows = "".join(
        f'<form method="post" action="view.do"><tr><td><input type="hidden" name="id" value="{n}">'
        f'<input type="submit" value="안내 {n}"></td></tr></form>'
        for n in (1, 2)
    )
    sent = posts(engine.resolve(f"<table>{rows}</table>"))
    assert [link.body for link in sent] == [b"id=1", b"id=2"]


def test_a_form_is_encoded_as_the_browser_would(engine):
    board = Board(extra='<input type="hidden" name="kind" value="똠 😀&amp;">')
    page = Page(
        "http://board.test/list.do", board.list_page(1).encode("cp949", "xmlcharrefreplace")
    )
    assert posts(engine.resolve(page))[0].body.endswith(b"kind=%8Cc+%26%23128512%3B%26")


def test_one_press_leaves_nothing_behind_for_the_next(engine):
    found = engine.resolve(Board(controls=True).list_page(1))
    pager = next(each.link for each in found.anchors if each.label == "2")
    assert (pager.url, dict(fields_of(pager))["id"]) == ("http://board.test/bbs/list.do", "")


def test_controls_are_withheld_each_for_its_reason(engine):
    found = engine.resolve(Board(controls=True).list_page(1))
    assert len([each for each in found.anchors if each.by_script]) == 4
    assert set(texts(found, "withheld")) >= {
        "“삭제” (fn_delete): its label says delete",
        "an icon (like): its address says vote",
        "an icon (act): its form says delete",
        "“정리” (careful): it asks for confirmation",
    }


def test_a_post_request_needs_some_sign_of_reading(engine):
    script = FORM_VIEW.replace("view(", "fn_x(").replace("view.do", "b01.do")
    button = '<button onclick="fn_x(1)">⚙</button>'
    found = engine.resolve(Board(call("fn_x({id}0)") + button, script).list_page(1))
    assert len(posts(found)) == 3
    assert "“⚙” (fn_x): it sends data, and nothing shows that it only reads" in texts(
        found, "withheld"
    )


def test_lists_name_functions(engine):
    board = Board(call("fn_print({id})"), GO.replace("view(", "fn_print(").replace("view", "print"))
    assert posts(engine.resolve(board.list_page(1))) == []
    assert len(posts(engine.resolve(board.list_page(1), allow=["fn_print"]))) == 3
    assert posts(engine.resolve(Board().list_page(1), deny=["view"])) == []


def test_a_pinned_post_is_one_request_on_every_page_and_in_every_session(engine):
    board = Board(pinned=(1,), posts=9)
    first, second = (posts(engine.resolve(board.list_page(n, f"t{n}"))) for n in (1, 2))
    assert first[0].body != second[0].body
    assert first[0].key == second[0].key
    assert len({link.key for link in (*first, *second)}) == 7


def test_posts_that_are_named_by_their_place_stay_apart(engine):
    board = Board(call("view({at})"), FORM_VIEW, posts=6)
    board.script = (
        "function view(n) { location = 'v.do?bbs=B1&rnum=' + n + '&page=' + frm.pageIndex.value }"
    )
    links = [link for n in (1, 2) for link in posts(engine.resolve(board.list_page(n)))]
    assert len({link.key for link in links}) == 6


@pytest.mark.parametrize(
    ("script", "kind", "words"),
    [
        ("", "script_links_not_followed", "view is not defined"),
        ("function view() { alert('비밀글입니다') }", "script_links_not_followed", "비밀글입니다"),
        (
            "function NetFunnel_Action(settings, then) { then() }"
            "function view(id) { NetFunnel_Action({}, () => location = 'view.do?id=' + id) }",
            "waiting_room",
            "NetFunnel",
        ),
    ],
)
def test_what_cannot_be_followed_is_a_named_gap(engine, script, kind, words):
    found = engine.resolve(Board(script=script).list_page(1))
    assert posts(found) == []
    assert [(n.kind, words in str(n.text)) for n in found.notes if n.gap] == [(kind, True)]


def test_scripts_of_other_sites_are_loaded_only_when_needed(engine):
    head = '<script src="http://cdn.test/lib.js"></script>'
    engine.network.files["http://cdn.test/lib.js"] = "onclick = e => go(e.target.dataset.id);"
    engine.resolve(Board(head=head).list_page(1))
    assert engine.network.asked == []
    board = Board(DATA_LINK, GO.replace("view(", "go("), head=head)
    assert len(posts(engine.resolve(board.list_page(1)))) == 3


def test_an_endless_script_costs_only_its_own_link(engine):
    engine.chromium.limits = Limits(script_seconds=2)
    script = "function view(id) { while (id == 5); location = 'view.do?id=' + id }"
    found = engine.resolve(Board(script=script, head="<script>for (;;);</script>").list_page(1))
    assert [link.url[-4:] for link in posts(found)] == ["id=6", "id=4"]
    assert texts(found, "script_links_not_followed") == ["links (view): its script did not end"]


def test_a_page_has_a_deadline_and_the_next_page_a_new_browser(engine):
    engine.chromium.limits = Limits(script_seconds=100, page_seconds=2)
    found = engine.resolve(Board(head="<script>for (;;);</script>").list_page(1))
    assert "the browser needed more than 2 s" in texts(found, "script_links_not_followed")[0]
    engine.chromium.limits = Limits()
    assert len(posts(engine.resolve(Board().list_page(1)))) == 3


def test_a_crashed_browser_is_replaced(engine):
    board = Board(DATA_LINK, f"{GO}; onclick = e => view(e.target.dataset.id)")
    engine.resolve(board.list_page(1))
    starts = engine.chromium.starts
    engine.chromium._process.kill()
    assert len(posts(engine.resolve(board.list_page(2)))) == 3
    assert engine.chromium.starts == starts + 1


def test_a_worn_browser_is_replaced(engine):
    engine.resolve(Board().list_page(1))
    old = engine.chromium._process
    engine.chromium.limits = Limits(pages=1)
    assert len(posts(engine.resolve(Board(script=GO).list_page(1)))) == 3
    assert not old.is_running()


def test_handlers_written_with_jquery(engine):
    library = Path("/usr/share/doc/python3-doc/html/_static/jquery.js")
    if not library.exists():
        missing("the jQuery of Debian's python3-doc")
    engine.network.files["http://board.test/jquery.js"] = library.read_text(encoding="utf-8")
    script = """$(function () { $(document).on('click', '.open', function () {
      var id = $(this).data('id');
      $.post('hit.do', {id: id}, function () { $('#rows').fadeOut(400, function () {
        $('[name=id]').val(id); $('#frm').attr('action', 'view.do').submit() }) }) }) })"""
    board = Board(DATA_LINK, script, head='<script src="/jquery.js"></script>')
    sent = posts(engine.resolve(board.list_page(1)))
    assert [(link.url[-7:], dict(fields_of(link))["id"]) for link in sent] == [
        ("view.do", number) for number in "654"
    ]


def real(corpora, name, url):
    return Page(url, gzip.decompress((corpora / "ko-lists" / f"{name}.html.gz").read_bytes()))


def test_a_real_egovframe_list(engine, corpora):
    url = "http://gbtp.test/user/board.do?bbsId=BBSMSTR_000000000021"
    found = engine.resolve(real(corpora, "gbtp-egov-list", url), url)
    sent = [each.link for each in found.anchors if each.by_script]
    details = [dict(fields_of(link)) for link in sent if "boardDetail.do" in link.url]
    assert len({each["nttNo"] for each in details}) == 10
    assert details[0]["nttNo"] == "9948"
    assert not [each for each in found.anchors if "taskRegister" in each.link.url]
    assert any("fn_taskInsert" in text for text in texts(found, "withheld"))


@pytest.mark.parametrize(
    ("name", "mark", "count"),
    [
        ("acrc-list-p1", "act=view", 10),
        ("konkuk-cse-notice-2026-page1", "artclView", 100),
        ("jbba-gnuboard-list", "wr_id=", 10),
    ],
)
def test_real_lists_whose_addresses_are_complete(engine, corpora, name, mark, count):
    page = real(corpora, name, "http://real.test/list")
    found = engine.resolve(page, page.url)
    assert len({each.link.key for each in found.anchors if mark in each.link.url}) >= count
    assert page_shape(page).is_board
