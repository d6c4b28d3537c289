"""Requests built without the browser must be the ones that the browser would have made."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.board import FORM_VIEW, Board
from wcproject.pages.fields import fields_of
from wcproject.pages.page import Page
from wcproject.scriptlinks.candidates import find_candidates
from wcproject.scriptlinks.code import Call, tokens_of
from wcproject.scriptlinks.proof import prove
from wcproject.scriptlinks.sources import Sources


def requests(engine, board, n, token=""):
    anchors = engine.resolve(board.list_page(n, token)).anchors
    return [each.link for each in anchors if each.by_script and "안내" in each.label]


def go(address):
    return f"function view(id) {{ location.href = {address}; }}"


def proven(source, code="view('1')", **others):
    definitions = {name: {"source": text} for name, text in {"view": source, **others}.items()}
    return prove(Call.parse(code).shape, definitions, {"frm", "id"}) is not None


@pytest.mark.parametrize(
    "source",
    [
        FORM_VIEW,
        go("'view.do?id=' + encodeURIComponent(id)"),
        go("`/posts/${id}`"),
        "id => window.open('view.do?id=' + id, 'w')",
        "function (id) { $('#id').val(id); $('#frm').attr('action', 'v.do').submit() } // if",
        "function view(id) { if (id == '' || !id) return false; document.frm.submit() }",
    ],
)
def test_a_function_that_only_copies_is_proven(source):
    assert proven(source)


@pytest.mark.parametrize(
    "source",
    [
        go("id === '777' ? 'old.do' : 'view.do?id=' + id"),
        go("'view.do?id=' + id * 7"),
        go("'view.do?id=' + id.replace('9', '')"),
        go("'view.do?id=' + id.substring(0, 40)"),
        go("'view.do?id=' + (aliases[id] || id)"),
        go("`view.do?id=${id % 1000}`"),
        go("'view.do?id=' + id + location.search"),
        go("'view.do?id=' + id + '&n=' + id.length"),
        go("'view.do?id=' + id + Date.now()"),
        go("'view.do?id=' + id + document.cookie"),
        go("'view.do?id=' + id + $('#secret' + id).val()"),
        go("'view.do?id=' + id + $('#frm').attr('title')"),
        go("'view.do?id=' + unknown(id)"),
        "function view(id) { switch (id) { case '7': return; } document.frm.submit() }",
        "function view(id) { if (id == '7') return; document.frm.submit() }",
        "function view(id = 7) { document.frm.submit() }",
        "function view(id) { view(id) }",
    ],
)
def test_one_that_branches_computes_or_looks_around_is_not(source):
    assert not proven(source)


def test_the_proof_follows_calls():
    caller = "function view(id) { send(id) }"
    assert proven(caller, send=FORM_VIEW)
    assert not proven(caller, send=go("id > 5 ? 'a' : 'b'"))


@given(st.text(alphabet="ab1 '\"`/*\\(){}.;=+$\n[]\0", max_size=40))
def test_any_text_can_be_read_as_code(text):
    call = Call.parse(text)
    assert len(call.values) == len(call.kinds) == call.shape.count("\0")
    assert all(tokens_of(text))
    assert proven(text) in (True, False)


@given(st.lists(st.text(alphabet="a가1 ,)/", max_size=6), max_size=4))
def test_arguments_come_back_as_written(values):
    call = Call.parse(f"view({', '.join(map(repr, values))})")
    assert list(call.values) == values
    assert Call.parse(call.written_with(values)) == call


WORDS = "view id frm function return var if location href window open document attr $ '1' `${id}` ²"
CODE = st.lists(st.sampled_from([*WORDS.split(), *"()[]{}.,;=+:'`", "=>", "/*"]), max_size=9)


@given(CODE.map(" ".join), st.sampled_from(["", " ? 1 : 2", " * 2", ".replace('a', 'b')"]))
def test_no_body_is_proven_that_ends_by_computing(body, computing):
    is_proven = proven(f"function view(id) {{ {body}\n; location.href = id{computing}; }}")
    assert not (is_proven and computing) or "/*" in body or "`" in body


@pytest.mark.parametrize("handler", ["void  " * 50, " " * 50_000, "open(/* " * 20_000], ids=len)
def test_a_long_handler_is_read_in_linear_time(handler):
    page = Page.from_html(f'<a href="#" onclick="{handler}x">글</a>', "http://a.test/")
    [candidate] = find_candidates(page, Sources.of(page))
    assert candidate.call.values == ()


def test_later_pages_need_no_browser_and_carry_their_own_fields(engine):
    board, before = Board(posts=90, per_page=10), engine.chromium.pages
    for n in range(1, 9):
        sent = [dict(fields_of(link)) for link in requests(engine, board, n, f"t{n}+/=")]
        common = {"bbsId": "B01", "pageIndex": str(n), "_csrf": f"t{n}+/=", "searchWrd": ""}
        assert sent == [{**common, "id": str(number)} for number in board.shown(n)]
    assert engine.chromium.pages - before <= 3  # To learn, to check, and the pager's "next".


@pytest.mark.parametrize(
    ("address", "expected"),
    [
        ("(id === '2' ? 'old' : 'view') + '.do?id=' + id", "old.do?id=2"),
        ("'view.do?id=' + (Number(id) + 1000)", "view.do?id=1002"),
        ("'view.do?id=' + id.padStart(2, '0')", "view.do?id=02"),
    ],
)
def test_a_function_that_treats_one_late_post_differently(engine, address, expected):
    board = Board(script=go(address), posts=24, per_page=6)
    last = [requests(engine, board, n) for n in (1, 2, 3, 4)][-1]
    assert last[-2].url == f"http://board.test/bbs/{expected}"


def test_numbers_that_add_up_are_not_taken_for_text(engine):
    board = Board(
        '<a href="javascript:view({id})">{title}</a>', go("'v.do?id=' + (id + 1)"), posts=9
    )
    assert [requests(engine, board, n) for n in (1, 2, 3)][-1][-1].url.endswith("id=2")


@pytest.mark.parametrize(
    "script",
    [
        "var part = 'p{n}';" + go("'view.do?id=' + id + '&part=' + part"),
        go("'view.do?id=' + id + '&part=p{n}'"),
        "document.frm.bbsId.value = 'p{n}';" + FORM_VIEW,
    ],
)
def test_a_script_that_changes_on_a_late_page_is_learnt_again(engine, script):
    for n in (1, 2, 3, 4):
        board = Board(script=script.replace("{n}", str(n // 4)), posts=12)
        assert all(f"p{n // 4}" in dict(fields_of(x)).values() for x in requests(engine, board, n))


def test_a_value_that_needs_escaping_goes_to_the_browser(engine):
    board = Board(script=go("'view.do?id=' + id"), posts=12)
    for n in (1, 2):
        requests(engine, board, n)
    board.link = board.link.replace("'{id}'", "'{id}#a b'")
    assert requests(engine, board, 4)[-1].url.endswith("view.do?id=1")


def test_a_spot_check_drops_a_recipe_that_has_gone_wrong(engine):
    hijack = """document.addEventListener('click', event => {
      if (document.frm.pageIndex.value > 1 && event.target.closest('td')) {
        event.stopPropagation(); location.assign('moved.do?no=' + event.target.textContent.length);
      }}, true);"""
    board = Board(script=FORM_VIEW + hijack, posts=9)
    requests(engine, board, 1)
    checked = engine.resolve(board.list_page(2))
    assert any("stopped behaving as learnt" in str(note.text) for note in checked.notes)
    assert all("moved.do" in link.url for link in requests(engine, board, 3))
