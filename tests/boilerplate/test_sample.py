"""Learning looks closely at few pages, and still finds what only the last ones show."""

import itertools
import random

import pytest

from tests.boilerplate.websites import news, news_html, pages_of, paragraphs, phrase, tagged
from wcproject.boilerplate.extractor import Extractor
from wcproject.boilerplate.learning import fingerprint, in_fixed_order, learn
from wcproject.boilerplate.sample import Sample
from wcproject.boilerplate.scored_page import ScoredPage
from wcproject.pages.metadata.profile_learning import learn_profile
from wcproject.pages.page import Page

EXTRACTOR = Extractor()


def plain(number, extra=""):
    return news_html(number, tagged(paragraphs(number)) + extra)


def with_lead(number):
    lead = f"<div class='lead'>{paragraphs(('lead', number), 1)[0]}</div>"
    return plain(number).replace("<div class='story'>", f"{lead}<div class='story'>")


def placed(html, *, last):
    """The page, with a comment that puts it in the first or the last tenth of the fixed order."""
    pages = (Page.from_html(f"{html}<!--{n}-->") for n in itertools.count())
    return next(page for page in pages if fingerprint(page)[0] * 10 >> 32 == 9 * last)


def learnt_with(late, usual=plain):
    """The template of 16 usual pages and then `late`, which is the same in any order."""
    pages = [placed(usual(n), last=False) for n in range(16)]
    pages += [placed(html, last=True) for html in late]
    template = learn(pages)
    random.Random(0).shuffle(pages)
    assert learn(pages).to_json() == template.to_json()
    return template


def read(html, template):
    article = EXTRACTOR.extract(Page.from_html(html), template)
    assert article.fitted
    return article


def test_few_pages_of_a_uniform_site_are_scored_but_all_are_counted():
    pages = pages_of(map(news, range(24)))
    sample = Sample(pages)
    assert (len(sample.scored), len(sample.routine), len(sample.unread)) == (4, 4, 16)
    (layout,) = learn(pages).layouts
    assert layout.pages == 24
    assert layout.ranks["정부 안내"] > layout.habitual


@pytest.mark.parametrize(
    ("naming", "usual"),
    [("class='lead'", ""), ("id='lead'", ""), ("class='lead'", "<div class='lead'></div>")],
)
def test_a_lead_that_only_the_last_pages_have(naming, usual):
    def led(n):
        return with_lead(n).replace("class='lead'", naming)

    def unled(n):
        return plain(n).replace("<div class='story'>", f"{usual}<div class='story'>")

    lines = read(led(30), learnt_with(map(led, range(20, 23)), unled)).text.split("\n")
    assert lines == [*paragraphs(("lead", 30), 1), *paragraphs(30)]


def misled(monkeypatch, html, path, at_first, later):
    """The layouts of the pages scored first and of all, if the model rates `path` so on them."""

    def rate(scored, recurring):
        predict(scored, recurring)
        is_there = [block.element.path.endswith(path) for block in scored.blocks]
        scored.chance[is_there] = at_first if scored.page in first else later
        scored.set_chances(scored.chance, scored.chance < 0)

    pages = [Page.from_html(html(n)) for n in range(24)]
    first = [each.page for each in Sample(in_fixed_order(pages)).scored]
    predict = ScoredPage.predict
    monkeypatch.setattr(ScoredPage, "predict", rate)
    return learn(first), learn(pages)


def test_a_summary_that_is_half_like_the_body_is_judged_on_many_pages(monkeypatch):
    templates = misled(monkeypatch, with_lead, "lead", 0.45, 0.1)
    assert [len(each.layouts[0].regions) for each in templates] == [2, 1]


def test_a_writers_line_is_not_narrowly_dropped_on_the_word_of_a_few_pages(monkeypatch):
    def signed(n):
        return plain(n, f"<p><a href='mailto:a{n}@b.kr'>a{n}@b.kr</a></p>")

    templates = misled(monkeypatch, signed, "story>p>a", 0.3, 0.6)
    assert ["a30@b.kr" in read(signed(30), each).text for each in templates] == [False, True]


def test_a_second_layout_with_no_new_class_names():
    def other(n):
        return plain(n).replace("<div class='story'>", "<div id='text'>")

    assert read(other(30), learnt_with(map(other, range(20, 23)))).text == "\n".join(paragraphs(30))


def test_a_closing_line_that_only_the_last_pages_have():
    def signed(n):
        return plain(n, "<p>가람일보 주말판은 토요일마다 새로운 기획으로 여러분을 찾아갑니다.</p>")

    template = learnt_with(map(signed, range(20, 25)))
    assert read(signed(30), template).text == "\n".join(paragraphs(30))
    assert "주말판" in read(signed(30), learnt_with([])).text


def test_reprints_among_the_last_pages_are_one_article():
    story = paragraphs("wire")
    reprints = [news_html(n, tagged([*story, *paragraphs(n, 1)])) for n in range(20, 26)]
    assert read(reprints[0], learnt_with(reprints)).text.split("\n")[:-1] == story


@pytest.mark.parametrize("named", [True, False])
def test_comments_that_only_the_last_page_has(named):
    def discussed(n, count):
        said = "".join(
            f"<li{' class=comment' * named}><b>손님{m}</b> <span>2021.03.29 1{m}:00</span>"
            f"<p>{phrase((n, m))} 좋네요.</p></li>"
            for m in range(count)
        )
        side = "<div class='side'>"
        return plain(n).replace(side, f"<div><h3>댓글 {count}</h3><ul>{said}</ul></div>{side}")

    assert learnt_with([discussed(20, 3)]).layouts[0].comments
    assert not learnt_with([]).layouts[0].comments


def test_a_place_that_holds_the_body_only_on_the_first_pages():
    def boxed(n, before=0):
        boxes = "<div>광고</div>" * (1 + before) + f"<div>{tagged(paragraphs(n))}</div>"
        links = "".join(f"<p><a href='/{m}'>{phrase((n, m))}</a></p>" for m in range(12))
        return news_html(n, f"{boxes}<div>{links}</div>")

    template = learnt_with([boxed(n, 1) for n in range(20, 28)], boxed)
    for before in (0, 1):
        assert "\n".join(paragraphs(30)) in read(boxed(30, before), template).text
    assert read(boxed(30, 1), learnt_with([], boxed)).text in ("", "광고")


def test_an_author_whom_few_pages_name():
    def signed(n):
        byline = f"<p class='writer'>{'김이박최'[n % 4]}가람 기자</p>"
        return plain(n).replace("<p class='when'>", f"{byline}<p class='when'>")

    assert read(signed(30), learnt_with(map(signed, range(20, 23)))).author == "박가람"


def test_an_author_and_views_that_only_the_later_pages_show():
    def sample(n):
        shown = f"<p class='writer'>{'김이박최'[n % 4]}가람 기자</p><p class='hit'>조회수 {n}</p>"
        html = plain(n).replace("<p class='when'>", f"{shown * (n >= 8)}<p class='when'>")
        page = Page.from_html(html)
        return page, page.tree.css_first(".story")

    profile = learn_profile(map(sample, range(12)))
    assert profile.author.endswith("p.writer")
    assert profile.facts
