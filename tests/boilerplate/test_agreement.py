"""Two templates are said to read a page alike only if they do."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from tests.boilerplate.websites import APPEAL, news, news_html, pages_of, paragraphs, tagged
from wcproject.boilerplate.agreement import read_alike
from wcproject.boilerplate.extractor import Extractor
from wcproject.boilerplate.later_pages import LATER
from wcproject.boilerplate.learning import learn
from wcproject.boilerplate.regions import fit_of
from wcproject.boilerplate.template import Region, Template
from wcproject.jobs import rereading
from wcproject.options import Options
from wcproject.pages.links import Link
from wcproject.pages.page import Page
from wcproject.store.values import Result, Task

PAGE = Page.from_html(
    news_html(50, f"{tagged([*paragraphs(50), APPEAL])}<p class='note'>{paragraphs(51)[0]}</p>")
)


def agree(page, old, new):
    return (fit := fit_of(page, new)) and read_alike(page, fit, old)


@pytest.fixture(scope="module")
def template():
    return learn(pages_of(map(news, range(5))))


def test_templates_from_other_pages_of_a_site_agree(template):
    other = learn(pages_of(map(news, range(10, 18))))
    assert other != template
    assert agree(PAGE, template, other)
    assert Extractor().extract(PAGE, template) == Extractor().extract(PAGE, other)


def with_body(layout, **changes):
    return replace(layout, regions=(replace(layout.regions[0], **changes),))


CHANGES = {
    "frequency": lambda old: replace(old, ranks={}),
    "path": lambda old: with_body(old, paths={**old.regions[0].paths, ">p.note": {"long": 0}}),
    "container": lambda old: with_body(old, selector="div.news > p.when"),
    "wrappers": lambda old: replace(old, wrappers=frozenset(["div.other"])),
    "region": lambda old: replace(old, regions=(*old.regions, Region("div.side"))),
    "profile": lambda old: replace(old, profile=replace(old.profile, outlet="다른일보")),
}


@pytest.mark.parametrize("change", CHANGES)
def test_what_changes_the_article_is_noticed(template, change):
    other = Template((CHANGES[change](template.layouts[0]),))
    assert Extractor().extract(PAGE, template) != Extractor().extract(PAGE, other)
    assert not agree(PAGE, template, other)
    assert not agree(PAGE, other, template)


def test_a_change_elsewhere_leaves_a_page_alone(template):
    assert agree(news(9)[0], template, Template((CHANGES["path"](template.layouts[0]),)))


def test_an_article_of_several_pages_is_always_read_again(template):
    assert not agree(replace(PAGE, further={LATER: [news(9)[0]]}), template, template)


@pytest.mark.parametrize(("pins", "again"), [({}, [2, 3]), ({"taf_boundary_rank": 9}, [1, 2, 3])])
def test_a_stored_page_is_read_again_unless_it_is_known_to_agree(
    template, monkeypatch, pins, again
):
    task = Task(Link("http://a.example/"))
    stored = [(Result(replace(task, id=n), PAGE), n) for n in (1, 2, 3)]
    store = SimpleNamespace(pages=SimpleNamespace(of_requests=lambda ids: stored[: len(ids)]))
    monkeypatch.setattr(rereading, "corrections_of", lambda *_: [])
    reader = rereading.SiteReader(store, None, Options(**pins), template)
    read_by = {1: template, 2: Template((CHANGES["path"](template.layouts[0]),))}
    (readings,) = reader.batches([1, 2, 3], read_by)
    assert [each.document_id for each in readings] == again
