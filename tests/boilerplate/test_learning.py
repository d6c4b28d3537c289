import json
import random
from pathlib import Path

import pytest

from tests.boilerplate.websites import (
    APPEAL,
    blog,
    news,
    news_html,
    notice,
    pages_of,
    paragraphs,
    tagged,
)
from wcproject.boilerplate.extractor import Extractor
from wcproject.boilerplate.layout_pages import rank_texts
from wcproject.boilerplate.learning import learn
from wcproject.boilerplate.sites import extract_site
from wcproject.boilerplate.template import Template
from wcproject.errors import InputError
from wcproject.pages.page import Page

EXTRACTOR = Extractor()


def assert_extracts(template, examples):
    articles = [EXTRACTOR.extract(page, template) for page, _ in examples]
    assert [(a.text, a.fitted) for a in articles] == [(text, True) for _, text in examples]


@pytest.fixture(scope="module")
def template():
    return learn(pages_of(map(news, range(5))))


def test_ranks_are_dense_from_the_rarest():
    assert rank_texts({"a": 1, "b": 7, "c": 3, "d": 7}) == {"b": 3, "c": 2, "d": 3}


@pytest.mark.parametrize("site", [news, notice, blog])
def test_five_pages_teach_a_site(site):
    assert_extracts(learn(pages_of(map(site, range(5)))), [site(n) for n in range(12)])


def test_a_short_post_is_still_a_post(template):
    assert_extracts(template, [news(50, ["네"]), news(51, ["내일 휴무"])])


def test_a_board_of_one_line_notices_also_gives_a_long_one():
    template = learn(pages_of(map(notice, range(8))))
    assert_extracts(template, [notice(50, paragraphs(50, 8))])


def test_a_post_of_only_a_picture_or_nothing_has_no_text(template):
    for inside in ("<img src=a>", ""):
        assert EXTRACTOR.extract(Page.from_html(news_html(9, inside)), template).text == ""


def test_several_layouts_in_any_order_give_one_template():
    examples = [site(n) for site in (news, notice, blog) for n in range(6)]
    template = learn(pages_of(examples))
    assert len(template.layouts) == 3
    assert_extracts(template, [site(40) for site in (news, notice, blog)])
    random.Random(0).shuffle(examples)
    assert learn(pages_of(examples)).to_json() == template.to_json()


def test_copies_and_reprints_are_not_boilerplate():
    story = paragraphs("wire")
    reprints = [news(20 + n, [*story, *paragraphs(n + 70, 1)]) for n in range(5)]
    examples = [*map(news, range(4)), *[news(0)] * 4, *reprints]
    assert_extracts(learn(pages_of(examples)), examples)


@pytest.mark.parametrize("others", [0, 1])
def test_a_small_site_that_is_nearly_all_one_story_keeps_it(others):
    examples = [*(news(n, paragraphs("wire")) for n in range(4)), *[news(9)] * others]
    articles, _ = extract_site(enumerate(pages_of(examples)), EXTRACTOR)
    assert all(text in articles[n].text for n, (_, text) in enumerate(examples))


def test_one_article_many_times_teaches_nothing():
    assert not learn(pages_of(news(n, paragraphs("wire")) for n in [1] * 6)).layouts


def test_a_subheading_that_every_post_has_stays():
    def post(n):
        first, second = paragraphs(n, 2), paragraphs(-n - 1, 2)
        inside = f"{tagged(first)}<h3>향후 계획</h3>{tagged(second)}"
        return Page.from_html(news_html(n, inside)), "\n".join([*first, "향후 계획", *second])

    assert_extracts(learn(pages_of(map(post, range(6)))), [post(9)])


def test_a_stock_phrase_of_some_short_posts_stays_but_the_appeal_under_all_does_not():
    phrase = "자세한 내용은 첨부파일을 참고하시기 바랍니다."
    posts = [news(n, [*paragraphs(n, 1), *[phrase] * (n % 2)]) for n in range(10)]
    assert_extracts(learn(pages_of(posts)), [*posts, news(20, [phrase])])


def test_comments_inside_the_container_stay_out():
    def post(n):
        said = "".join(
            f"<div class='one'><p class='said'>{text}</p><p class='who'>손님{n}{m}</p></div>"
            for m, text in enumerate(paragraphs(-n - 1, 4))
        )
        inside = f"{tagged(paragraphs(n))}<div class='comments'>{said}</div>"
        return Page.from_html(news_html(n, inside)), "\n".join(paragraphs(n))

    assert_extracts(learn(pages_of(map(post, range(6)))), [post(9)])


def test_a_redesign_is_noticed_and_learnt_beside_the_old_layout(template):
    corrected = template.corrected("html>body>div.foot>p", False)
    assert not EXTRACTOR.fits(blog(0)[0], corrected)
    assert learn(pages_of(map(news, range(10, 15))), corrected) == corrected
    grown = learn(pages_of(map(blog, range(5))), corrected)
    assert (len(grown.layouts), grown.corrections) == (2, corrected.corrections)
    assert_extracts(grown, [news(30), blog(30)])


def test_the_same_selector_in_another_design_does_not_fit(template):
    html = "<div class='x'><div class='news'><div class='story'>광고</div></div></div>"
    assert not EXTRACTOR.fits(Page.from_html(html), template)


def test_a_batch_gets_every_page_even_odd_and_unreadable_ones():
    examples = [*map(news, range(30)), *map(notice, range(4)), blog(1)]
    pages = [*pages_of(examples), Page.from_html("<div>" * 20_000)]
    articles, template = extract_site(enumerate(pages), EXTRACTOR)
    assert [articles[n].text for n in range(35)] == [text for _, text in examples]
    assert articles[35].fault
    assert len(template.layouts) == 2


def test_the_explanation_covers_the_page_and_agrees_with_the_text(template):
    page, text = news(8)
    decisions = EXTRACTOR.explain(page, template)
    assert "\n".join(each.text for each in decisions if each.kept) == text
    assert [each.text for each in decisions] == [each.text for each in EXTRACTOR.explain(page)]
    (appeal,) = (each for each in decisions if each.text == APPEAL)
    assert appeal.path == "html>body>div.wrap>div.news>div.story>p"
    assert (appeal.rank > 1, appeal.node.text(), "recurs" in appeal.why) == (True, APPEAL, True)


def test_corrections_keep_and_drop_and_can_be_withdrawn(template):
    page, text = news(8)
    kept = template.corrected("p.when", True)
    assert EXTRACTOR.extract(page, kept).text == f"입력 2021.03.09 09:00\n{text}"
    dropped = kept.corrected("html>body>div.wrap>div.news>div.story>p", False)
    assert EXTRACTOR.extract(page, Template.from_json(dropped.to_json())).text.startswith("입력")
    assert text[:30] not in EXTRACTOR.extract(page, dropped).text
    assert kept.corrected("p.when", None) == template


def test_a_version_1_template_still_opens_and_a_newer_or_damaged_one_is_refused(template):
    assert Template.from_json(template.to_json()) == template
    frozen = (Path(__file__).parent / "samples" / "template-1.json").read_text(encoding="utf-8")
    assert_extracts(Template.from_json(frozen), [news(8)])
    with pytest.raises(InputError, match="newer"):
        Template.from_json(json.dumps({"version": 2}))
    for damaged in ("", "[]", frozen[:200], frozen.replace("div.news > ", "div[ > ")):
        with pytest.raises(InputError, match="damaged"):
            Template.from_json(damaged)
