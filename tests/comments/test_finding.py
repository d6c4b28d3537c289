"""Comments in one page's markup or JSON."""

import random
import re
from dataclasses import replace

import pytest

from benchmarks import comments as benchmark
from tests.comments import communities, markup
from tests.comments.markup import PARAGRAPHS, SAID, page, thread
from wcproject.boilerplate.extractor import Extractor
from wcproject.boilerplate.learning import learn
from wcproject.boilerplate.template import Template
from wcproject.comments import paging
from wcproject.comments.reading import answer_section
from wcproject.comments.wordings import is_placeholder, stated_count
from wcproject.demo import board
from wcproject.options import Options
from wcproject.pages.page import Page

KINDS = (*markup.THREADED, *markup.FLAT)
extract = Extractor().extract


def fields(article):
    return [(each["text"], each["author"], each["published"][:16]) for each in article.comments]


def wanted(said):
    return [(each.text, each.author, f"{each.at:%Y-%m-%dT%H:%M}") for each in said]


@pytest.mark.parametrize("kind", KINDS)
def test_each_comment_has_its_text_writer_time_and_parent(kind):
    article = extract(page(kind(SAID)))
    assert fields(article) == wanted(SAID)
    parents = [None, 0 if kind in markup.THREADED else None, None, None]
    assert [each["reply_to"] for each in article.comments] == parents
    assert (article.text, article.has_more_comments) == ("\n".join(PARAGRAPHS), False)


@pytest.mark.parametrize("kind", KINDS)
def test_a_lone_comment_and_none(kind):
    assert fields(extract(page(kind(SAID[:1])))) == wanted(SAID[:1])
    article = extract(page(kind([])))
    assert (article.comments, article.has_more_comments) == ([], False)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("text", ["오늘부터 늦게까지 연대요.", ""])
def test_long_comments_are_not_the_text_of_a_short_or_wordless_post(kind, text):
    article = extract(page(kind(SAID), [text or '<img src="a.jpg" width=600>']))
    assert (article.text, fields(article)) == (text, wanted(SAID))


@pytest.mark.parametrize("kind", [markup.phpbb, markup.discourse])
def test_a_threads_first_message_is_its_text(kind):
    article = extract(thread(kind(SAID)))
    assert (article.text, fields(article)) == (SAID[0].text, wanted(SAID[1:]))
    assert extract(thread(kind(SAID[3:]))).comments == []


@pytest.mark.parametrize("name", communities.PATTERNS)
def test_the_lists_of_communities_and_hosts(name):
    for said in (SAID[:1], SAID):
        article = extract(page(communities.listed(name, said)))
        assert (article.text, fields(article)) == ("\n".join(PARAGRAPHS), wanted(said))
    parent = 0 if communities.shows_replies(name) else None
    assert [each["reply_to"] for each in article.comments] == [None, parent, None, None]
    assert article.comment_counts in ((4, 4), (4, None))


@pytest.mark.parametrize("name", communities.FORUMS)
def test_the_threads_of_forum_programs(name):
    article = extract(thread(communities.messages(name, SAID)))
    assert (article.text, fields(article)) == (SAID[0].text, wanted(SAID[1:]))


def test_a_quoted_message_is_left_out_and_is_the_parent():
    quote = f"<blockquote><cite>Mara wrote:</cite>{SAID[2].text}</blockquote>"
    own = "<blockquote>공고문에서 옮긴 말</blockquote>"
    said = [*SAID[:3], replace(SAID[3], text=f"{quote}바뀌었대요.{own}")]
    last = extract(thread(markup.phpbb(said))).comments[-1]
    assert (last["text"], last["reply_to"]) == ("바뀌었대요.\n공고문에서 옮긴 말", 1)


def test_a_best_copy_counts_once_and_a_repeated_comment_twice():
    said = [*SAID, replace(SAID[3], id=9)]
    best = markup.gallery_board(SAID[2:3]).replace("comment_box", "comment_box best")
    assert fields(extract(page(best + markup.gallery_board(said)))) == wanted(said)


def test_a_box_of_the_best_needs_no_name():
    best = communities.listed("government", SAID[2:]).replace("댓글 - 2개", "베스트")
    assert fields(extract(page(best + communities.listed("government", SAID)))) == wanted(SAID)


@pytest.mark.parametrize("text", ["좋아요", "1", "10:30"])
def test_a_comment_that_looks_like_a_control_keeps_its_writer(text):
    said = [SAID[0], replace(SAID[1], text=text), SAID[3]]
    assert fields(extract(page(communities.listed("government", said)))) == wanted(said)


@pytest.mark.parametrize(
    "answer",
    [
        '{"response": [{"id": "1", "message": "<p>Hi</p>", "createdAt": "2024-03-05",'
        ' "author": {"username": "a1", "name": "Ann"}}]}',
        '[{"id": 3, "author": 0, "author_name": "Ann", "date": "2024-03-05",'
        ' "content": {"rendered": "<p>Hi</p>"}}]',
        'jQuery_1({"result": {"commentList": [{"commentNo": "5", "contents": "Hi",'
        ' "userName": "Ann", "regTime": "2024-03-05"}]}});',
        '{"list": [{"commentCn": "Hi", "wrterNm": "Ann", "frstRegisterPnttm": "2024-03-05"}]}',
    ],
)
def test_an_answer_in_json_needs_no_paths(answer):
    [entry] = answer_section(Page("http://a.test/c", answer.encode(), "application/json")).entries
    assert (entry.text, entry.author, entry.stamps) == ("Hi", "Ann", ("2024-03-05",))


def test_secret_deleted_and_picture_comments_are_counted_but_not_kept():
    texts = ("비밀 댓글입니다.", "관리자에 의해 삭제된 댓글입니다", '<img src="a.gif">')
    said = [*(replace(c, text=text) for c, text in zip(SAID, texts, strict=False)), SAID[3]]
    article = extract(page(markup.xe(said)))
    assert (fields(article), article.comment_counts) == (wanted(SAID[3:]), (4, 4))
    assert extract(page(markup.xe(SAID).replace("'4'", "'40'"))).comment_counts == (4, 40)
    assert not is_placeholder("왜 제 댓글은 삭제되었나요? 삭제된 댓글입니다 라고만 나옵니다")


DELETED = "삭제된 댓글입니다."


@pytest.mark.parametrize("name", ["news_system", "game_table", "rhymix", "numbered", "government"])
@pytest.mark.parametrize(("count", "place"), [(1, 0), (1, 1), (2, 1), (4, 2)])
def test_a_deleted_comment_without_a_date_is_counted_and_joins_no_other(name, count, place):
    frame, item = communities.PATTERNS[name]
    said = [replace(each, reply=False) for each in SAID[:count]]
    items = [communities.item_of(item, each) for each in said]
    gone = replace(SAID[0], id=9, author="", text=DELETED)
    items.insert(place, communities.item_of(re.sub(r"\{at[^}]*\}", "", item), gone))
    article = extract(page(frame.format(n=count + 1, items="".join(items))))
    assert [each["text"] for each in article.comments] == [each.text for each in said]
    assert (article.comment_counts, article.has_more_comments) == ((count + 1, count + 1), False)


def test_in_a_table_of_two_rows_a_comment_only_an_extra_row_is_another_comment():
    dated = markup.table_rows([replace(SAID[0], text=DELETED), *SAID[1:]])
    assert extract(page(dated)).comment_counts == (4, 4)
    extra = dated.replace("ㅋㅋ</td></tr>", f"ㅋㅋ</td></tr><tr><td colspan=3>{DELETED}</td></tr>")
    article = extract(page(extra.replace("(4)", "(5)")))
    assert (fields(article), article.comment_counts) == (wanted(SAID[1:]), (5, 5))


def test_the_counts_of_other_posts_are_not_this_ones():
    rows = "".join(
        f'<li><a href="/board/{n}">옆 동네의 다른 소식입니다</a> 댓글 <b>7</b>' for n in (1, 2)
    )
    assert not extract(page(f"<ul>{rows}</ul>")).has_more_comments
    assert not extract(page("<h3>댓글</h3><table><tr><td>12<td>질문</table>")).has_more_comments
    assert extract(page(f"<h3>댓글 3</h3><div id=later></div><ul>{rows}</ul>")).comment_counts == (
        0,
        3,
    )


def test_a_sites_pages_teach_the_shape_of_a_lone_comment():
    def post(number, said):
        lines = [f"{number}번째 소식입니다. {each[number:]}" for each in PARAGRAPHS]
        below = markup.utility_classes(said).replace(f"댓글 <b>{len(said)}</b>", "댓글")
        return page(below, lines, title=f"{number}번째 동네 알림")

    template = Template.from_json(learn([post(n, SAID[: n % 4]) for n in range(1, 7)]).to_json())
    assert extract(post(9, SAID[:1])).comments == []
    assert fields(extract(post(9, SAID[:1]), template)) == wanted(SAID[:1])


NOT_COMMENTS = {
    "reviews": '<div id="reviews"><ol class="commentlist">'
    + '<li class="review"><b class="author">Ann</b><time datetime="2024-03-05">March 5, 2024</time>'
    '<p class="description">A sturdy lamp.</p></li>' * 3 + "</ol></div>",
    "changelog": "<h2>Changes</h2>"
    + "".join(
        f"<section><h3>1.{n} (2024-03-0{n})</h3><p>Comments nest now.</p></section>" for n in (1, 2)
    ),
    "code": '<h2>Comments</h2><pre><span class="comment"># 2024-03-01 Ann</span>\n'
    '{"comments": [{"text": "hi", "author": "Ann", "date": "2024-03-01"}]}</pre>',
    "other posts": "<h3>댓글</h3>"
    + "".join(
        f'<article class="post"><h3><a href="/board/{n}">옆 동네의 {n}번째 소식입니다</a></h3>'
        f'<span class="author">김{n}</span><span class="date">2024.03.0{n}</span>'
        f"<p>소식의 첫머리 {n}</p></article>"
        for n in (1, 2, 3)
    ),
    "neighbours": "<b>댓글 1</b><ul>"
    + '<li><span>이전글</span><a href="/board/1">공지</a><span>24.03.01</span></li>'
    + '<li><span>다음글</span><a href="/board/2">행사</a><span>24.03.09</span></li></ul>',
    "a form": '<div id="comments"><h3>댓글</h3><form><b class="name">이름</b><textarea></textarea>'
    "</form><p>2024.01.01부터 댓글은 실명으로만 씁니다.</p></div>",
}


@pytest.mark.parametrize("name", NOT_COMMENTS)
def test_what_only_looks_like_comments(name):
    assert extract(page(NOT_COMMENTS[name])).comments == []


def test_they_can_be_turned_off():
    article = Extractor(Options(read_comments=False)).extract(
        page(markup.xe(SAID).replace("'4'", "9"))
    )
    assert (article.text, article.comments) == ("\n".join(PARAGRAPHS), [])
    assert not article.has_more_comments


@pytest.mark.parametrize(
    ("line", "count"),
    [
        *(
            ("댓글 1,204", 1204),
            ("전체 댓글 85 개", 85),
            ("3개의 댓글이 있습니다.", 3),
            ("코멘트(23)", 23),
        ),
        *(("One thought on “Tea”", 1), ("12 Responses to Tea", 12), ("댓글 2024.03.01", None)),
    ],
)
def test_stated_counts(line, count):
    assert stated_count(line) == count


@pytest.mark.parametrize(
    ("post", "same", "other"),
    [
        ("/b.php?t=free&id=7&page=2", "/b.php?t=free&id=7&cpage=2", "/b.php?t=free&page=3"),
        ("/b.php?t=free&id=7", "/b.php?id=7&start=10", "/b.php?t=free&id=8"),
        ("/2024/03/tea/", "/2024/03/tea/comment-page-1/", "/2024/03/tea-two/"),
        ("/free/123", "/index.php?document_srl=123&cpage=2", "/free/1234?page=2"),
        ("/threads/tea.9/", "/threads/tea.9/page-2", "/forums/news.2/page-2"),
    ],
)
def test_a_page_of_comments_is_told_from_a_list_and_another_post(post, same, other):
    assert [paging.continues(f"http://a{post}", f"http://a{u}") for u in (same, other)] == [
        True,
        False,
    ]


def test_damaged_markup_never_fails():
    chance = random.Random(16)
    for _ in range(60):
        parts = chance.choice(KINDS)(SAID).split("<")
        kept = [part for part in parts if chance.random() > 0.15]
        comments = extract(page("<".join(kept))).comments
        assert all(each["text"] and each["reply_to"] != at for at, each in enumerate(comments))


def test_labelled_comments(shared, corpora):
    tally, with_more = benchmark.recording(shared, "wordpress")
    assert (tally.f1, with_more) == (1, [])
    assert min(each.f1 for each in benchmark.korean_posts(corpora).values()) > 0.95


def test_the_demo_has_a_post_with_comments():
    html = board.answer("/board/view.do", {"nttId": str(board.POSTS - 1)})
    assert [each["reply_to"] for each in extract(Page.from_html(html)).comments] == [None, 0, None]
