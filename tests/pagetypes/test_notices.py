"""Notices in place of a post or a list, and the real posts that resemble them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.notices import taken_for_notices
from tests.support.notices import COMMENT_FORM, LOGIN_FORM, TITLE, bare, marked, post, tabled
from tests.support.paper import paragraphs
from wcproject.errors import FetchError
from wcproject.pages.links import Link
from wcproject.pages.page import Page
from wcproject.pagetypes.classify import check_alerts, check_content, own_text
from wcproject.pagetypes.doubts import Doubts, impossible_link
from wcproject.pagetypes.statuses import TWIN_STATUS
from wcproject.reasons import Reason
from wcproject.store.values import Role, Task

URL = "http://example.org/a/7"
FRAMES = (bare, marked, tabled)
LOCK = "<form method='post'>{}<input type='password' name='p'><input type='submit'></form>"


def judged(html, row="", role=Role.PAGE):
    task = Task(Link(URL), role, data={"title": row})
    try:
        if own := own_text(Page.from_html(html, URL), task):
            check_alerts(own, task)
            check_content(own, task)
    except FetchError as error:
        return error.reason.code
    return ""


def everywhere(main, row=TITLE):
    """The verdicts in each frame, with and without the title of a row."""
    return {judged(frame(main), each) for frame in FRAMES for each in (row, "")}


NOTICES = {
    "login_required": [
        "<p>이 메뉴는 로그인하신 후에 이용하실 수 있습니다.</p>",
        "<h2>Information</h2><p>You have to be signed in before you can open this forum.</p>",
        "<p>この記事を見るにはログインが必要です。</p>",
        "<p>Bitte melden Sie sich an, um fortzufahren.</p>",
    ],
    "members_only": [
        "<p>정회원 이상만 열람이 가능한 게시판입니다.<br>등업 게시판을 이용해 주세요.</p>",
        "<h3>Sorry!</h3><p>This area is only open to registered members.</p>",
        "<p>Cette page est réservée aux membres.</p>",
    ],
    "secret_post": [
        "<p>비밀글입니다.</p>" + LOCK.format(""),
        "<p>글쓴이와 운영자만 볼 수 있어요.</p>",
        "<p>This topic is private.</p>",
    ],
    "too_few_points": [
        "<p>마일리지가 부족하여 글을 열 수 없습니다.</p>",
        "<p>You don't have enough credits to open this thread.</p>",
        "<p>抱歉，您的积分不足。</p>",
    ],
    "access_denied": [
        "<div class='message'><h1>권한이 없습니다.</h1></div>",
        "<h1>Access denied</h1><p>Visitors may not open this node.</p>",
        "<p>You are not authorised to read this board.</p>",
    ],
    "page_not_found": [
        "<p>존재하지 않는 게시물입니다.</p><a href='/'>처음으로</a>",
        "<h1>404</h1><p>Nic tu není.</p>",
        "<h1>Hmm. We couldn’t find that page.</h1><p>Try the search box.</p>",
        "<h2>Information</h2><p>The requested thread does not exist.</p>",
        "<p>お探しのページは見つかりませんでした。</p>",
        "<h1>Страница не найдена</h1>",
    ],
    "post_deleted": [
        "<p>언론사 요청에 의해 삭제된 기사입니다.</p>",
        "<p>해당 게시물은 운영 원칙에 따라 블라인드 처리되었습니다.</p>",
        "<p>This story has been removed at the author's request.</p>",
        "<p>该内容已被发布者删除</p>",
    ],
    "site_busy": [
        "<h1>더 나은 서비스를 위해 점검 중입니다</h1><p>점검 시간: 2021.03.04 02:00 ~ 06:00</p>",
        "<p>동시 접속자 수가 초과되었습니다.</p>",
        "<p>We're down for a little maintenance. Our servers are overloaded.</p>",
        "<p>ただいまアクセスが集中しております。</p>",
    ],
    "site_error": [
        "<table><tr><td class='error'>알 수 없는 오류가 발생했습니다!</td></tr></table>",
        "<h1>Error establishing a connection to the database</h1>",
        "<p>Une erreur est survenue.</p>",
    ],
    "site_notice": ["<div class='error-page'><h2>Hupsista</h2><p>Jotain meni vikaan.</p></div>"],
    "paywall": ["<p>유료 회원 전용 콘텐츠입니다.</p>"],
}


@pytest.mark.parametrize(
    ("code", "main"), [(code, main) for code, each in NOTICES.items() for main in each]
)
def test_a_notice_is_named_in_any_frame(code, main):
    assert everywhere(main) == {code}


def test_each_kind_has_advice_in_both_languages():
    for code in TWIN_STATUS:
        assert Reason(code).advice("en") not in ("", Reason(code).advice("ko")), code


@pytest.mark.parametrize("frame", [bare, marked])
def test_a_password_form_needs_no_known_words(frame):
    form = "<h1>Kirjaudu</h1><p>Tämä sivu vaatii tunnuksen.</p>" + LOGIN_FORM.format("Kirjaudu")
    assert judged(frame(form)) == "login_required"
    locked = post(LOCK.format("<p>Tämä sisältö on suojattu salasanalla.</p>"))
    assert judged(frame(locked), TITLE) == "secret_post"


@pytest.mark.parametrize(
    ("code", "body"),
    [
        ("secret_post", "<p>이 글은 비밀글입니다.</p>" + LOCK.format("")),
        (
            "secret_post",
            LOCK.format("<label>비밀글입니다.</label>") + "<p>전화로 받습니다.</p>",
        ),
        ("members_only", "<p>이 게시물은 회원만 읽을 수 있습니다.</p>"),
        ("login_required", "<p>로그인이 필요합니다.</p><a href='/login'>로그인</a>"),
        ("post_deleted", "관리자가 삭제한 글입니다."),
        ("post_deleted", "<p>This post has been deleted by a moderator.</p>"),
        ("site_error", "<div class='error-box'>본문을 불러오지 못했습니다.</div>"),
    ],
)
def test_a_notice_under_the_title_and_date_of_the_post(code, body):
    assert everywhere(post(body, after=COMMENT_FORM)) == {code}


@pytest.mark.parametrize(
    ("code", "script"),
    [
        ("post_deleted", "alert('삭제된 글입니다. 목록으로 이동합니다.'); location.href = '/b';"),
        ("too_few_points", 'alert("\\ud3ec\\uc778\\ud2b8\\uac00 부족합니다");history.go(-1)'),
        ("access_denied", "var m = '열람 권한이 없습니다.';\nalert(m);\nhistory.back();"),
        ("login_required", "$(function () { alert('Please log in.'); location.replace('/l'); });"),
        (
            "site_notice",
            "<!--\nwindow.onload = function() { alert('Ei käy 12'); self.close() }\n-->",
        ),
    ],
)
def test_an_alert_that_leaves_the_page(code, script):
    assert everywhere(f"<script>{script}</script>") == {code}


@pytest.mark.parametrize(
    "script",
    [
        "function del() { alert('권한이 없습니다.'); history.back(); }",
        "if (!member) { alert('로그인이 필요합니다.'); location.href = '/login'; }",
        "if (gone) alert('삭제된 글입니다.'), history.back();",
        "$('#like').click(function () { alert('로그인이 필요합니다.'); location.href = '/l'; });",
        "// alert('점검 중입니다'); history.back();",
        "alert('로그인 후 이용하시면 더 편리합니다.');",
    ],
)
def test_an_alert_that_no_reader_meets_or_that_stays(script):
    assert everywhere(post("좋아요") + f"<script>{script}</script>") == {""}


def test_an_alert_that_only_announces_a_new_address():
    moved = "<script>alert('새 누리집으로 이동합니다'); location.href = '/new/7'</script>"
    assert judged(bare(moved), TITLE) == ""


@pytest.mark.parametrize(
    ("title", "body"),
    [
        (
            "서버 점검 안내",
            "오늘 밤 서버 점검 중에는 접속이 안 됩니다. 잠시 후 다시 이용해 주세요.",
        ),
        ("로그인이 안 돼요", "로그인이 필요한 서비스입니다 라고만 뜹니다."),
        ("질문 있습니다", "‘페이지를 찾을 수 없습니다’ 이거 왜 이래요"),
        ("자료실 이용 안내", "자료실은 회원만 이용할 수 있습니다."),
        ("삭제된 게시물입니다", "어제 쓴 글을 누르면 저렇게 나옵니다."),
        ("이런 문구를 봤어요", "삭제된 게시물입니다."),
        ("포털 먹통", "3일 포털에서 오류가 발생했다. 로그인이 필요한 서비스가 모두 멈췄다."),
        ("Outage this morning", "The site was temporarily unavailable. An error occurred at 9."),
        ("404", "Page not found."),
        ("안녕", "ㅋㅋ"),
        ("사진", "<img src='/1.jpg'>"),
    ],
)
def test_a_real_post_stays_however_short(title, body):
    assert everywhere(post(body, title, after=COMMENT_FORM), title) == {""}


@pytest.mark.parametrize("body", ["감사합니다.", "네", "내일 뵙겠습니다. 모두 조심히 들어가세요."])
def test_a_short_post_without_a_date_beside_a_login_box(body):
    assert everywhere(post(body, day="", after=COMMENT_FORM)) == {""}


def test_a_post_with_a_field_for_deleting_it_and_closed_comments():
    after = LOCK.format("비밀번호를 입력하세요. <button>삭제</button>")
    after += "<div><p>비밀 댓글입니다.</p><p>삭제된 댓글입니다.</p></div>"
    assert everywhere(post("고맙습니다", after=after)) == {""}


def test_an_undated_page_that_explains_an_error_at_length():
    text = "".join(f"<p>{each}</p>" for each in paragraphs(1, 6))
    assert everywhere(f"<h1>페이지를 찾을 수 없습니다</h1>{text}", row="") == {""}


LEAD = f"<p>{paragraphs(1)[0]}</p>"
NOT_FREE = '<script type="application/ld+json">{"isAccessibleForFree": "False"}</script>'


@pytest.mark.parametrize(
    "body",
    [
        f"{LEAD}<div><p>기사 전문은 구독 후 보실 수 있습니다.</p><a href='/pay'>구독하기</a></div>",
        f"{LEAD}<div><h3>Create a free account to keep reading</h3><button>Go</button></div>",
        f"{LEAD}<p>This story is for subscribers only.</p>",
        f"{LEAD}<p>この記事は有料会員限定です。</p>",
        f"{LEAD[:-5]}…</p><div class='paywall'><a href='/tilaa'>Tilaa nyt</a></div>",
        f"{NOT_FREE}{LEAD[:-5]}...</p>",
    ],
)
def test_a_teaser(body):
    assert everywhere(post(body)) == {"paywall"}


@pytest.mark.parametrize(
    "body",
    [
        f"{LEAD}<div><p>구독하고 더 많은 기사를 받아 보세요.</p><a href='/pay'>구독</a></div>",
        f"{LEAD}<p>Enjoyed this? Subscribe to read more stories like it.</p>",
        f"{NOT_FREE}<div class='paywall'>{LEAD * 5}</div>",
        f"{LEAD * 14}<div class='paywall'>Subscribe to continue reading.</div>",
        f"{LEAD}<div class='signup-modal'><p>Subscribe today to keep reading.</p></div>",
        f"{LEAD}<div hidden class='paywall'>Subscribe to continue reading.</div>",
    ],
)
def test_a_whole_article_beside_an_offer(body):
    assert everywhere(post(body)) == {""}


ROWS = "".join(
    f"<tr><td><a href='/a/{n}'>글 {n}번</a></td><td>2021-03-0{n}</td></tr>" for n in (1, 2)
)


@pytest.mark.parametrize(
    ("code", "main"),
    [
        ("site_busy", "<p>요청이 너무 많습니다.</p>"),
        ("site_error", "<h2>Something went wrong</h2>"),
        ("login_required", "<p>로그인 후 이용하실 수 있습니다.</p>"),
        ("page_not_found", "<h2>페이지를 찾을 수 없습니다</h2>"),
        ("", "<p>게시물이 존재하지 않습니다.</p>"),
        ("", "<p>'시스템 점검 중'에 대한 검색 결과를 찾을 수 없습니다.</p>"),
        ("", "<script>alert('검색 결과가 없습니다.'); history.back();</script>"),
        ("", f"<p>지금은 일부 기능을 점검 중입니다.</p><table>{ROWS}</table>"),
        ("", "<table><tr onclick='go(404)'><td>404</td><td>모임 안내</td></tr></table>"),
        ("", "<h2>자유게시판</h2><table></table>"),
    ],
)
def test_in_place_of_a_list(code, main):
    assert {judged(frame(main), role=Role.LIST) for frame in FRAMES} == {code}


def test_an_empty_board_that_a_menu_led_to():
    table = "<table><tr><th>제목</th></tr><tr><td colspan='3'>게시물이 없습니다.</td></tr></table>"
    assert everywhere(table, row="") == {""}


def test_data_is_never_a_notice():
    assert judged('{"title": "Page not found"}') == ""
    assert judged("<?xml version='1.0'?><rss><title>Access denied</title></rss>") == ""


def verdicts(pages):
    """The codes by position, once all of these pairs of a row's title and a page have been seen."""
    doubts = Doubts()
    for number, (row, html) in enumerate(pages):
        task = Task(Link(f"http://example.org/a/{number}"), id=number, data={"title": row})
        doubts.observe(task, own_text(Page.from_html(html, task.link.url), task))
    return doubts.settled()


UNKNOWN = marked("<h2>Hupsista</h2><p>Tätä juttua ei voi nyt näyttää.</p>")


def test_the_same_page_at_several_addresses():
    assert verdicts([("", UNKNOWN)] * 2) == {}
    assert verdicts([("", UNKNOWN)] * 3) == dict.fromkeys(range(3), "same_page_everywhere")
    assert len(verdicts([(TITLE, UNKNOWN), ("봄맞이 대청소 안내", UNKNOWN)])) == 2


@pytest.mark.parametrize(
    ("row", "copies", "likely"), [("", 1, False), ("", 2, True), (TITLE, 1, True)]
)
def test_which_pages_in_doubt_teach_no_template(row, copies, likely):
    doubts = Doubts()
    for number in range(copies):
        task = Task(Link(f"http://example.org/a/{number}"), id=number, data={"title": row})
        doubts.observe(task, own_text(Page.from_html(UNKNOWN, task.link.url), task))
    assert (doubts.is_likely(0), doubts.settled()) == (likely, {})


def test_posts_that_share_their_text_but_not_their_title_or_picture():
    same = "자세한 내용은 붙임 파일을 참고하시기 바랍니다."
    assert verdicts([("", marked(post(same, f"공고 제{n}호", ""))) for n in range(5)]) == {}
    assert verdicts([("", bare(f"<p>{same}</p><img src='/{n}.png'>")) for n in range(5)]) == {}


@pytest.mark.parametrize("place", [0, 3])
def test_one_page_without_its_title_among_pages_that_have_theirs(place):
    pages = [(f"{TITLE} {n}", marked(post("네", f"{TITLE} {n}", ""))) for n in range(3)]
    pages.insert(place, (TITLE, UNKNOWN))
    assert verdicts(pages) == {place: "not_the_listed_page"}
    assert verdicts([(TITLE, UNKNOWN)]) == {}


@pytest.mark.parametrize(
    ("address", "impossible"),
    [
        ("/2021/news/17.html", "/2021/news/987654321.html"),
        ("/view?board=free&no=17&page=2", "/view?board=free&no=987654321&page=2"),
        ("/%EA%B8%80/", None),
        ("/about", None),
    ],
)
def test_an_address_that_cannot_exist(address, impossible):
    link = impossible_link(Link(f"http://example.org{address}"))
    assert (link and link.url.removeprefix("http://example.org")) == impossible


PIECES = [*"'\"`\\{}();\n\0", "alert(", "history.back()", "//", "/*", "\\ud800", "m", "=", "if"]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_script_is_read_without_an_error(script):
    assert judged(bare(f"<script>{script}</script>")) in ("", "site_notice")


@pytest.mark.parametrize("name", ["ko-posts", "ko-boards", "ko-homes", "ko-mixed", "ko-kinds"])
def test_no_real_page_is_taken_for_a_notice(corpora, name):
    count, _, taken = taken_for_notices(corpora / name)
    assert count > 5
    assert taken == {}


def test_the_messages_of_a_login_box_do_not_fail_a_short_article_under_another_title():
    box = f"<div>{LOGIN_FORM}<p class='error'>잠시 후 다시 시도해 주세요.</p></div>"
    text = "".join(f"<p>{each}</p>" for each in paragraphs(1, count=2))
    assert judged(bare(f"{box}<h1>예산안을 살핀 의회</h1>{text}"), "여기를 눌러 더 읽기") == ""


def test_a_notice_that_is_the_whole_body_below_a_sentence_of_the_board():
    welcome = "<p>우리 동네 주민들이 생활 소식을 자유롭게 나누는 공간입니다.</p>"
    assert everywhere(welcome + post("<p>삭제된 게시물입니다.</p>")) == {"post_deleted"}
