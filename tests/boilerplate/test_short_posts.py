"""Posts of a line or none, in markup of several styles. The pages are written for these tests."""

import random

import pytest

from tests.boilerplate.websites import FOOT, MENU, paragraphs, phrase
from wcproject.boilerplate.extractor import Extractor
from wcproject.boilerplate.model import shipped_model
from wcproject.boilerplate.scored_page import ScoredPage
from wcproject.boilerplate.sites import extract_site
from wcproject.pages.metadata import Metadata
from wcproject.pages.page import Page

WRITERS = ("바람꽃", "mina_k", "산들", "정하늘", "나그네7")
STYLES = {
    "unlabelled credits": (
        "<title>잡담 - {title}</title><ul class='gnb'>{menu}</ul><div class='bd'><div class='rd'>"
        "<div class='rd_hd'><h1><a href='/{n}'>{title}</a></h1><span>{day} 10:30</span>"
        "<div><a href='#popup' class='nick member_4'>{writer}</a> "
        "<span>조회 수 <b>{n}</b></span></div>"
        "</div><div class='rd_body'><div class='doc_{n} xe_content'>{body}</div></div>"
        "<div class='rd_ft'><a href='/'>목록</a></div></div><div class='fdb'><h3>댓글 2</h3>"
        "<ul>{comments}</ul></div></div>{foot}",
        "<li><div><a class='nick'>{writer}</a> <span>{day} 12:00</span></div>"
        "<div class='xe_content'>{body}</div></li>",
    ),
    "table": (
        "<title>가람 동호회</title><div><ul>{menu}</ul></div><table class='v'>"
        "<tr><th>제목</th><td colspan='3'>{title}</td></tr><tr><th>글쓴이</th><td>{writer}</td>"
        "<th>날짜</th><td>{day} 10:30</td></tr><tr><td colspan='4'>{body}</td></tr></table>"
        "<h4>코멘트</h4><table class='c'>{comments}</table>{foot}",
        "<tr><td>{writer}</td><td>{body}</td><td>{day} 12:00</td></tr>",
    ),
    "forum": (
        "<title>{title} - Garam Forum</title><nav><ul>{menu}</ul></nav><div id='page-body'>"
        "<h2 class='topic-title'><a href='/t{n}'>{title}</a></h2><div class='post'>"
        "<dl class='postprofile'><dt><img class='avatar' src='/a.png'></dt><dd>Posts: {n}</dd></dl>"
        "<div class='postbody'><p class='author'>by <a class='username' href='/u'>{writer}</a> » "
        "<time datetime='{day}T10:30:00+09:00'>{day}</time></p><div class='content'>{body}</div>"
        "</div></div>{comments}</div>{foot}",
        "<div class='post'><div class='postbody'><p class='author'>by "
        "<a class='username' href='/u'>{writer}</a> » "
        "<time datetime='{day}T12:00:00+09:00'>{day}</time></p>"
        "<div class='content'>{body}</div></div></div>",
    ),
    "blog with credits below": (
        "<title>{title} – 가람 일기</title><nav><ul>{menu}</ul></nav>"
        "<main><article><h1>{title}</h1>"
        "<div class='entry'>{body}</div><footer><span>Posted by</span> <a rel='author' href='/a'>"
        "{writer}</a> <time datetime='{day}T10:30:00+09:00'>{day}</time></footer></article>"
        "<section id='comments'><h2>2 Comments</h2><ol>{comments}</ol></section></main>{foot}",
        "<li><b class='comment-author'>{writer}</b> <time>{day}</time><p>{body}</p></li>",
    ),
}


def post(style, number, body=None):
    page, comment = STYLES[style]
    rng, day = random.Random(number), f"2024-03-{number % 28 + 1:02}"
    title, writer = phrase(("title", number), rng.randint(1, 4)) + "?", rng.choice(WRITERS)
    text = f"{phrase(number, rng.randint(2, 5))} 어떤가요?"
    comments = "".join(
        comment.format(writer=f"손님{n}", day=day, body=f"{phrase((number, n), 9)} 좋겠습니다.")
        for n in range(number % 4)
    )
    values = {"title": title, "writer": writer, "day": day, "comments": comments, "n": number}
    html = page.format(menu=MENU, foot=FOOT, body=text if body is None else body, **values)
    return Page.from_html(html), (title, writer, f"{day}T10:30:00+09:00", text)


def fields(article):
    return article.title, article.author, article.published, article.text


@pytest.mark.parametrize("style", STYLES)
def test_a_board_of_short_posts_is_learnt(style):
    pages, right = zip(*(post(style, n) for n in range(12)), strict=True)
    articles, _ = extract_site(enumerate(pages), Extractor())
    assert [fields(articles[n]) for n in range(12)] == list(right)


@pytest.mark.parametrize("style", STYLES)
def test_a_short_post_alone(style):
    for number in range(4):
        page, right = post(style, number)
        assert fields(Extractor().extract(page)) == right


@pytest.mark.parametrize("is_learnt", [True, False])
@pytest.mark.parametrize("style", STYLES)
def test_a_post_of_pictures_has_its_fields_and_no_text(style, is_learnt):
    pages = [post(style, n)[0] for n in range(8 * is_learnt)]
    _, template = extract_site(enumerate(pages), Extractor())
    for body, has_pictures in (("<img src='/up/1.jpg'>", True), ("", False)):
        page, right = post(style, 22, body)
        article = Extractor().extract(page, template)
        assert (*fields(article), article.only_pictures) == (*right[:3], "", has_pictures)


def test_the_row_tells_the_title_and_the_writer():
    page = Page.from_html(
        "<title>가람 마을</title><h1>이웃과 함께하는 가람 마을 이야기</h1>"
        "<div><div>주차장 문의</div>"
        f"<div><span>산들</span> <span>2024.03.05</span></div><div>{paragraphs(1)[0]}</div></div>"
    )
    article = Extractor().extract(page, listed=Metadata("주차장 문의 [3]", "산들"))
    assert (article.title, article.author) == ("주차장 문의", "산들")


def test_a_row_that_the_page_does_not_bear_out_changes_nothing():
    page, right = post("table", 3)
    listed = Metadata("새 창에서 보기", "관리자", published="2024-04-01")
    assert fields(Extractor().extract(page, listed=listed)) == right


def test_a_quoted_article_keeps_its_reporter():
    lines = [*paragraphs(1), "김가람 기자 garam@news.example"]
    pages = [post("table", 9, "<br>".join(lines))[0], *(post("table", n)[0] for n in range(6))]
    article = extract_site(enumerate(pages), Extractor())[0][0]
    assert article.text.splitlines() == lines
    assert article.author in WRITERS


def test_the_captioned_links_to_its_neighbours_are_not_a_short_post():
    title, text = "Neuer Plan für Brücke und Hafen", "Ab Montag ist sie für Räder frei."
    html = (
        f"<title>{title} | Hafenblatt</title><main><h1>{title}</h1><time>2021-04-03 10:30</time>"
        f"<table><tr><td><p>{text}</p></td></tr></table><ul>"
        "<li>Vorheriger Beitrag <a href='/1'>Bericht über Schule und Klinik</a></li>"
        "<li>Nächster Beitrag <a href='/3'>Die Werft sucht dreißig Helfer</a></li></ul></main>"
        "<footer><p>Hafenblatt, Am Kai 1</p></footer>"
    )
    scored = ScoredPage.of(Page.from_html(html, "http://a.test/2"), shipped_model())
    assert scored.short_post == [text]
