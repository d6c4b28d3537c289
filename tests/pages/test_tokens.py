from urllib.parse import urlencode

from hypothesis import given
from hypothesis import strategies as st

from tests.support.board import page, paragraphs_of
from wcproject.pages.fields import fields_of, key_of
from wcproject.pages.links import Link
from wcproject.pages.page import Page
from wcproject.pages.tokens import tokens_on, with_tokens
from wcproject.pagetypes.sessions import is_expiry_notice, may_need_session
from wcproject.scriptlinks.attempts import Sent

PAGE = Page.from_html("", "http://a.test/list.do")
values = st.text(alphabet='ab1 +&=%/"가', min_size=1, max_size=8)
tokens = st.text(alphabet="XYZ9+/=-", min_size=12, max_size=20)


@given(values, tokens, tokens, st.sampled_from(["GET", "POST"]), st.booleans())
def test_a_new_token_changes_nothing_else(value, old, new, method, multipart):
    def link(token):
        fields = (("id", value), ("_csrf", token), ("pageToken", "P2"))
        return Sent("view.do", method, fields, multipart=multipart).link(PAGE)

    assert with_tokens(link(old), {"_csrf": new}) == link(new)
    assert key_of(link(old)) == key_of(link(new))
    assert dict(fields_of(link(old)))["id"] == value.encode().decode("latin-1")


def test_tokens_in_headers_and_paths():
    link = Link("http://a.test/v.do;jsessionid=OLD?id=1", headers={"X-Csrf-Token": "old"})
    page = '<meta name="_csrf" content="new"><form action="v.do;jsessionid=NEW">'
    fresh = with_tokens(link, tokens_on(Page.from_html(page)))
    assert fresh == Link("http://a.test/v.do;jsessionid=NEW?id=1", headers={"X-Csrf-Token": "new"})


def test_a_token_for_each_row_is_not_the_sessions():
    rows = "".join(f'<input type="hidden" name="token" value="{n}">' for n in "ab")
    assert tokens_on(Page.from_html(rows)) == {}


def test_a_form_and_an_address_for_one_post_have_one_key():
    body = urlencode({"id": 7, "pageIndex": 3, "searchWrd": "봄", "_csrf": "x", "memo": ""})
    posted = Link("http://a.test/view.do;jsessionid=A", "POST", body.encode())
    assert key_of(posted) == Link("http://a.test/view.do?id=7").key


def test_a_post_about_sessions_is_no_rejection():
    assert may_need_session(Page.from_html("<script>alert('잘못된 접근입니다')</script>"))
    assert not may_need_session(Page.from_html("<p>세션이 만료되면 다시 로그인하세요.</p>" * 50))


def test_an_expiry_notice_is_told_from_a_post_that_speaks_of_one():
    said = "세션이 만료되었습니다."
    assert is_expiry_notice(Page.from_html(page(f"<p>{said}</p>")))
    assert not is_expiry_notice(Page.from_html(page("<p>마감했습니다.</p>", f"alert('{said}')")))
    assert not is_expiry_notice(Page.from_html(page(f"<p>{said}</p>{''.join(paragraphs_of(1))}")))
