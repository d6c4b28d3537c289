"""The public API. What is pinned here may be added to, but never changed or removed."""

import inspect

import pytest

import wcproject.wrappers as api
from tests.support.program import ROOT
from tests.wrappers.shops import BOARD_WRAPPER, board

SELECTION = """
    after(other) before(other) containing(other) in_(other)
    union(other) intersection(other) difference(other)
    extract_text(start,end) source() to_flat_string() to_node() to_string()
"""
FETCHING = "getpage(url,form=None,*,encoding='utf-8') postpage(url,form=None,*,encoding='utf-8')"
PINNED = {
    "": f"""
        Nodes Regions WcError Wrapper XmlMapping(template)
        Retriever(folder=None,*,freshness=datetime.timedelta(seconds=3600),sources=None,maxcachesize=100000000)
        {FETCHING} view(html,url='')
        load(name) learn(examples,*,kind='auto') query(text,page=None)
        pick(page,blocks,*,fields=(),weights=(0,1,0),loose=False)
    """,
    "Nodes": f"""{SELECTION} aget(name) node(number) numbers()
        elem(name,position=None) elem_w(name,position=None)
        pattern(expression,position=None) pattern_w(expression,position=None)
    """,
    "Regions": SELECTION,
    "Retriever": FETCHING,
    "Wrapper": "apply(page) save(path)",
    "XmlMapping": "dtd to_xml(data)",
}
NOT_CONSTRUCTED = ("Nodes", "Regions", "WcError", "Wrapper")
PAGE = board([("A", "1원"), ("B", "2원")])
RECORDS = [{"title": "A", "price": "1원"}, {"title": "B", "price": "2원"}]


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("WC_HOME", str(tmp_path))
    (tmp_path / "wrappers").mkdir()
    (tmp_path / "wrappers" / "shop.xml").write_text(BOARD_WRAPPER, encoding="utf-8")


def spelt(name, member):
    if not callable(member) or name in NOT_CONSTRUCTED:
        return name
    bare = (p.replace(annotation=p.empty) for p in inspect.signature(member).parameters.values())
    return f"{name}{inspect.Signature(bare)}".replace(" ", "")


def test_the_names_and_signatures_are_those_released_and_documented():
    page = api.view(PAGE)
    owners = (page, page.to_string(), api.Retriever(), api.load("shop"), api.XmlMapping(".a"))
    manual = (ROOT / "docs" / "wrapper-api.md").read_text(encoding="utf-8")
    for kind, owner in {"": api, **{type(each).__name__: each for each in owners}}.items():
        names = [name for name in dir(owner) if not name.startswith("_")]
        assert {spelt(name, getattr(owner, name)) for name in names} == set(PINNED[kind].split())
        assert not kind or isinstance(owner, getattr(api, kind))
        assert all(f"`{name}" in manual.replace("`wrapper.", "`") for name in names)


def test_every_way_to_a_wrapper_gives_the_same_records(tmp_path):
    picked = api.pick(PAGE, {"row": "0.1.1.0.1.0"}, fields=["title", "price"])
    for wrapper in (api.load("shop"), api.learn([(PAGE, RECORDS[1])]), picked):
        wrapper.save(tmp_path / "copy.xml")
        assert api.load(tmp_path / "copy.xml").apply(PAGE.encode("cp949")) == RECORDS


def test_a_query_reads_the_page_that_it_names(serve, tmp_path):
    (tmp_path / "a.html").write_text(PAGE, encoding="utf-8")
    for source in (serve({"/": PAGE}).url, (tmp_path / "a.html").as_posix()):
        assert api.query(f'WHERE <tr><td>$title</td><td>$price</td></tr> IN "{source}"') == RECORDS


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: api.load("shop").apply("https://shop.example/"), "not a page; give HTML"),
        (lambda: api.view(ROOT / "a.html"), "not a page"),
        (lambda: api.load("shpo"), "nearest is 'shop'"),
        (lambda: api.learn([(PAGE, {"price": 1})]), "1 is not a text"),
        (lambda: api.learn([(PAGE, RECORDS[0])], kind="rows"), "auto, detail or list"),
        (lambda: api.pick(PAGE, {}), "at least one named field"),
        (lambda: api.query("WHERE <p>$a</p>"), "names no page"),
        (lambda: api.query("WHERE <p>$a</p> WITH shop", PAGE), "needs a section template"),
    ],
)
def test_a_mistake_is_named(call, message):
    with pytest.raises(api.WcError, match=message):
        call()
