"""Which plain links are withheld. No browser is involved."""

import asyncio

import pytest

from wcproject.pages.links import Link
from wcproject.pages.page import Page
from wcproject.scriptlinks.request_words import words_of
from wcproject.scriptlinks.resolver import resolve
from wcproject.scriptlinks.safety import RequestFilter

URL = "http://board.test/bbs/list.do"


def read(html, **lists):
    return asyncio.run(resolve(Page.from_html(html, URL), Link(URL), None, RequestFilter(**lists)))


def table(*links):
    rows = (f"<tr><td>{link}</td><td>2024-03-01</td></tr>" for link in links)
    return f"<table>{''.join(rows)}</table>"


@pytest.mark.parametrize(
    "link",
    [
        '<a href="delete.php?wr_id=3&token=x" onclick="del(this.href); return false">x</a>',
        '<a href="x.php?no=3" onclick="return confirm(\'정말?\')">정리</a>',
        '<a href="x.php?no=3">삭제</a>',
        '<a href="x.php?no=3">[선택 삭제]</a>',
        '<a href="x.php?no=3"><img alt="글쓰기"></a>',
        '<a href="x.php?no=3" title="삭제">×</a>',
        '<a href="x.php?no=3">추천 (12)</a>',
        '<a href="x.php?no=3">신고하기</a>',
        '<a href="x.php?no=3">Delete this post</a>',
        '<a href="board.php?mode=del&no=3">-</a>',
        '<a href="board.php?w=d&no=3"></a>',
        '<a href="board.php?no=3&delete=1"></a>',
        '<a href="index.php?act=procBoardVoteDocument&srl=3"></a>',
        '<a href="/posts/3/delete"></a>',
        '<a href="/delete/3">이 글을 치웁니다</a>',
        '<a href="/vote/up/3">▲</a>',
        '<a href="/posts/3/like">12</a>',
        '<a href="good.php?good=nogood&wr_id=3">0</a>',
        '<a href="deleteList.do">모두 정리</a>',
        '<a href="delok.asp?idx=3"></a>',
        '<a href="/user/actionLogout.do">나가기</a>',
        '<a href="/member/log_out.html">나가기</a>',
        '<a href="/accounts/sign-out">Leave this site now</a>',
        '<a href="printView.do?id=3"></a>',
        '<a href="/print/3.html">인쇄</a>',
        '<a href="/posts/3" data-method="delete">치우기</a>',
        '<a href="report.do?id=3"></a>',
        '<a href="login.php?logout">나가기</a>',
        '<a href="board.php?delete&no=3"></a>',
        '<a href="index.php?route=account/logout">나가기</a>',
        '<a href="post.php?post=3&action=trash"></a>',
        '<a href="deleteBoardArticleFileInfoAjax.do?id=3"></a>',
        '<a href="board.do?id=3&delYn=Y"></a>',
        '<a href="board.do?id=3&DELETE_AT=Y"></a>',
        '<a href="board.do?id=3&isLike=true"></a>',
        '<a href="board.php?del_no=3"></a>',
        '<a href="board.do?id=3&cmd=삭제"></a>',
        '<a href="board.do?id=3&cmd=글삭제"></a>',
        '<a href="board.do?id=3&type=삭제"></a>',
        '<a href="board.do?id=3&mode=%C3%DF%C3%B5"></a>',  # 추천 in CP949
        '<a href="/posts/3/%BB%E8%C1%A6"></a>',  # 삭제 in CP949
        '<a href="bookRecommend.do?id=3"></a>',
        '<a href="bookRecommend.do?id=3&page=1">12</a>',
        '<a href="bookRecommend.do?id=3&mode=view">추천</a>',
    ],
)
def test_a_harmful_link_is_withheld_with_a_reason(link):
    found = read(link)
    assert found.anchors == []
    assert [note.kind for note in found.notes] == ["withheld"]


@pytest.mark.parametrize(
    "link",
    [
        '<a href="view.do?id=3">개인정보 삭제 요청 안내</a>',
        '<a href="view.do?id=3">2024년 어린이집 등록</a>',
        '<a href="view.do?id=3">주민 투표 결과</a>',
        '<a href="updateSampleView.do?id=3">도서관 휴관 안내</a>',
        '<a href="/report/view.do?id=3">연차 보고서</a>',
        '<a href="reportView.do?id=3">연차 보고서</a>',
        '<a href="/reports/">보고서</a>',
        '<a href="/report.do">보고서</a>',
        '<a href="board.php?bo_table=vote&wr_id=3">선거 안내</a>',
        '<a href="list.do?type=report">연구 자료</a>',
        '<a href="voteList.do">지난 설문</a>',
        '<a href="/model/delivery.do?id=3">배송 안내</a>',
        '<a href="/blog/how-to-delete-an-account">How to delete an account</a>',
        '<a href="/blog/delete-account">How to delete an account</a>',
        '<a href="/news/2024/vote-count-ends">Vote count ends</a>',
        '<a href="functions.html#print">print()</a>',
        '<a href="/manual/delete.html">delete</a>',
        '<a href="search.do?q=delete">다른 결과</a>',
        '<a href="view.do?id=3&del=">휴관 안내</a>',
        '<a href="index.php?page=vote">선거 안내</a>',
        '<a href="/trash/guide.do?type=trash">쓰레기 배출</a>',
        '<a href="selectBoardArticleReplyCommentList.do?id=3">의견 모음</a>',
        '<a href="/wiki/How_to_delete_a_file_in_Linux">파일 정리</a>',
        '<a href="list.do?delYn=N"></a>',
        '<a href="list.do?searchDelYn=Y">지난 글</a>',
        '<a href="item.do?goodNo=3">사과 한 상자</a>',
        '<a href="list.do?type=추천">이달의 책</a>',
        '<a href="board.do?id=3&cmd=보기"></a>',
        '<a href="search.do?q=삭제">다른 결과</a>',
        '<a href="bookRecommend.do?menuNo=20">사서의 책장</a>',
        '<a href="bookRecommend.do?mode=view&id=3">겨울에 읽을 소설</a>',
    ],
)
def test_a_link_that_only_sounds_harmful_is_followed(link):
    assert len(read(link).anchors) == 1


def test_a_post_may_be_titled_like_a_button():
    titles = ["삭제", "등록", "도서관 휴관 안내", "수영 강습 일정", "봄 축제 소식"]
    posts = [f'<a href="view.do?id={n}">{title}</a>' for n, title in enumerate(titles)]
    rows = [f'{post} <a href="view.do?id={n}&m=1">삭제</a>' for n, post in enumerate(posts)]
    assert [anchor.label for anchor in read(table(*rows)).anchors] == titles


def test_labels_that_differ_do_not_make_a_poll_safe():
    choices = [f'<a href="vote.do?option={n}">{n}번 후보 선택</a>' for n in range(3)]
    assert read(table(*choices)).anchors == []


BOOKS = ["겨울에 읽을 소설", "아이와 보는 그림책", "이달의 추천"]


def books(address):
    return [f'<a href="{address}?id={n}">{title}</a>' for n, title in enumerate(BOOKS)]


def test_a_board_may_be_named_after_an_act():
    rows = [
        f'{post} <a href="bookRecommend.do?id={n}&n=1">7</a>'
        for n, post in enumerate(books("bookRecommend.do"))
    ]
    pager = '<a href="bookRecommend.do?page=2">2</a> <a href="bookRecommend.do?page=11">다음</a>'
    found = read(f"{table(*rows)}<p>{pager}</p>")
    assert [anchor.label for anchor in found.anchors] == [*BOOKS, "2", "다음"]
    assert not any(note.gap for note in found.notes)


@pytest.mark.parametrize(
    "html",
    [table(*books("bookRecommendProc.do")), f"<ul><li>{'<li>'.join(books('bookRecommend.do'))}"],
)
def test_titles_that_may_act_are_withheld_as_a_gap(html):
    found = read(html)
    assert (found.anchors, [note.gap for note in found.notes]) == ([], [True])


def test_an_icon_is_withheld_with_the_button_that_shares_its_address():
    assert read('<a href="x.do?id=3"><img></a> <a href="x.do?id=3">삭제</a>').anchors == []


def test_a_thousand_rows_make_one_note():
    found = read(table(*(f'<a href="/posts/{n}/like">좋아요 {n}</a>' for n in range(1000))))
    assert [str(note.text) for note in found.notes] == ["“좋아요 N” (like): its label says vote"]


@pytest.mark.parametrize("entry", ["인쇄", "print.do", "PRINT.DO"])
def test_the_allow_list_overrides(entry):
    found = read('<a href="print.do?id=3">인쇄</a><a href="x.do">삭제</a>', allow=[entry])
    assert [anchor.label for anchor in found.anchors] == ["인쇄"]


def test_the_deny_list_wins_over_everything():
    found = read('<a href="view.do?id=3">휴관 안내</a>', allow=["view"], deny=["id=3"])
    assert found.anchors == []
    assert "the deny list names 'id=3'" in str(found.notes[0].text)


@pytest.mark.parametrize(
    ("link", "harmless"),
    [
        (Link("http://a.test/api/posts", "POST", b"page=2"), True),
        (Link("http://a.test/selectReportList.do", "POST", b"page=2"), True),
        (Link("http://a.test/api/posts/3", "DELETE"), False),
        (Link("http://a.test/updateHit.do", "POST", b"id=3"), False),
        (Link("http://a.test/api", "POST", b'{"action": "delete", "id": 3}'), False),
        (Link("http://a.test/api", "POST", rb'{"cmd": "\uc0ad\uc81c"}'), False),
        (Link("http://a.test/graphql", "POST", b'{"query": "mutation { x }"}'), False),
    ],
)
def test_requests_that_a_page_makes_by_itself(link, harmless):
    assert (RequestFilter().request(link) is None) == harmless


def test_names_are_split_into_words():
    assert words_of("fn_egov_get_CodeList") == ["fn", "egov", "get", "code", "list"]
    assert words_of("doLogOff") == ["do", "logout"]


@pytest.mark.parametrize(
    "link",
    [
        '<a href="/2024/03/bees/?replytocom=6#respond">Reply</a>',
        '<a href="/post/3?reply_to=6">답글 달기</a>',
        '<a href="/my-admin/">your dashboard</a>',
        '<a href="/login.php?next=/post/3">Log in to Reply</a>',
    ],
)
def test_a_link_to_reply_or_sign_in_is_left_without_a_note(link):
    found = read(link)
    assert (found.anchors, found.notes) == ([], [])


def test_a_section_at_admin_is_followed():
    assert len(read('<a href="/admin/">행정 안내</a>').anchors) == 1


@pytest.mark.parametrize(
    "link", ['<a href="/2024/03/05/삭제/">삭제</a>', '<h2><a href="/share/">Share</a></h2>']
)
def test_a_post_whose_title_and_address_name_an_act_is_followed(link):
    found = read(link)
    assert (len(found.anchors), found.notes) == (1, [])
