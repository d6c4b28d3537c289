import pytest

from benchmarks.boards import BOARDS, board
from benchmarks.redesigns import add_wrappers, rename_classes
from tests.wrappers import shops
from tests.wrappers.shops import fields, site
from wcproject.errors import InputError
from wcproject.pages.page import Page
from wcproject.wrappers.learnt.learning import Example
from wcproject.wrappers.storage import from_xml, to_xml
from wcproject.wrappers.wrapper import learn

BOOKS = [
    {"title": "Song of Strings", "author": "Kim Hun", "price": "$9.50"},
    {"title": "1984", "author": "George Orwell", "price": "$12.00"},
    {"title": "채식주의자", "author": "한강", "price": "$1,100.00"},
    {"title": "Please Look After Mom (2nd ed.)", "author": "Shin Kyung-sook", "price": "$7.25"},
]
MORE = [
    {"title": f"Volume {n}: Land", "author": "Pak Kyongni", "price": f"${n}.00"} for n in range(7)
]
LINK = '<a href="/b">{title}</a>'
CELLS = f"<tr><td>{LINK}</td><td>{{author}}</td><td>{{price}}</td></tr>"
STYLES = {
    "table": ("<table><tr><th>Title</th><th>Author</th><th>Price</th></tr>{}</table>", CELLS),
    "plain heading": (
        "<table><tr><td>Title</td><td>Author</td><td>Price</td></tr>{}</table>",
        CELLS,
    ),
    "no heading": ("<table>{}</table>", CELLS),
    "cards": (
        '<div class="shelf">{}</div>',
        f'<div class="card"><h3>{LINK}</h3>'
        '<p class="by">{author}</p><p class="cost">{price}</p></div>',
    ),
    "labels": (
        "<ol>{}</ol>",
        f"<li>{LINK}<p><b>By:</b> {{author}}</p><p><b>Price:</b> {{price}}</p></li>",
    ),
    "pairs": ("<dl>{}</dl>", f"<dt>{LINK}</dt><dd><i>{{author}}</i> <span>{{price}}</span></dd>"),
    "two rows": (
        "<table>{}</table>",
        f"<tr><td colspan=2>{LINK}</td></tr><tr><td>{{author}}</td><td>{{price}}</td></tr>",
    ),
    "flat": (
        "<div>{}</div>",
        '<h3>{title}</h3><p class="by">{author}</p><p class="cost">{price}</p>',
    ),
}


def detected(style, books):
    outer, row = STYLES[style]
    return site("<h1>Books</h1>" + outer.format("".join(row.format(**book) for book in books)))


def learnt(page, *examples, **options):
    return from_xml(to_xml(learn([Example(page, each) for each in examples], **options)))


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("row", range(4))
def test_any_row_gives_every_row_here_and_on_other_pages(style, row):
    wrapper = learnt(detected(style, BOOKS), BOOKS[row])
    for books in (BOOKS, MORE, MORE[:1]):
        assert fields(wrapper, detected(style, books)) == books


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("name", ["title", "price"])
def test_one_field_is_enough(style, name):
    # Without an element around each record, a lone price looks like a property of the page.
    kind = "list" if name == "price" and style in ("pairs", "two rows", "flat") else "auto"
    wrapper = learnt(detected(style, BOOKS), {name: BOOKS[0][name]}, kind=kind)
    assert fields(wrapper, detected(style, MORE)) == [{name: book[name]} for book in MORE]


@pytest.mark.parametrize("style", STYLES)
def test_an_empty_cell_stays_empty(style):
    wrapper = learnt(detected(style, BOOKS), BOOKS[0])
    books = [MORE[0], MORE[1] | {"author": ""}, MORE[2] | {"price": ""}, MORE[3]]
    expected = [{name: value or None for name, value in book.items()} for book in books]
    assert fields(wrapper, detected(style, books)) == expected


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("seed", range(3))
def test_wrappers_and_new_class_names_are_survived(style, seed):
    tree = Page.from_html(detected(style, MORE)).tree
    add_wrappers(tree, seed)
    rename_classes(tree, seed)
    assert fields(learnt(detected(style, BOOKS), BOOKS[0]), tree.html) == MORE


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize(
    "main", ["<p>Closed for repairs</p>", "<table><tr><td colspan=3>No books</td></tr></table>"]
)
def test_a_page_without_the_list_gives_nothing(style, main):
    for example in (BOOKS[0], {"title": BOOKS[0]["title"]}):
        assert fields(learnt(detected(style, BOOKS), example), site(main)) == []


def test_columns_follow_their_headings():
    rows = "".join(
        "<tr><td>7</td><td>{price}</td><td>{author}</td><td>{title}</td></tr>".format(**b)
        for b in MORE
    )
    page = site(
        f"<table><tr><th>No</th><th>Price</th><th>Author</th><th>Title</th></tr>{rows}</table>"
    )
    assert fields(learnt(detected("table", BOOKS), BOOKS[0]), page) == MORE


def test_a_grid_is_one_list_and_the_sidebar_is_another():
    card = STYLES["cards"][1]
    lines = (MORE[:3], MORE[3:6], MORE[6:])
    grid = "".join(
        f'<div class="line">{"".join(card.format(**b) for b in line)}</div>' for line in lines
    )
    seen = f'<div class="seen"><div class="line">{card.format(**BOOKS[0])}</div></div>'
    page = site(f'<div class="grid">{grid}</div>{seen}')
    assert fields(learnt(page, MORE[4]), page) == MORE


def test_an_absent_element_and_an_advertisement_between_the_rows():
    card = STYLES["cards"][1]
    cards = [card.format(**MORE[0]), '<div class="ad"><b>Join now</b> and save</div>']
    cards += [
        card.replace('<p class="by">{author}</p>', "").format(**MORE[1]),
        card.format(**MORE[2]),
    ]
    page = site(f'<div class="shelf">{"".join(cards)}</div>')
    wrapper = learnt(detected("cards", BOOKS), BOOKS[0])
    assert fields(wrapper, page) == [MORE[0], MORE[1] | {"author": None}, MORE[2]]


def test_parts_of_one_text_and_the_link_of_each_row():
    def page(books):
        row = '<li><a href="/b/{price}">{title}</a> <span>{author} / {price}</span></li>'
        return Page.from_html(
            site(f"<ul>{''.join(row.format(**b) for b in books)}</ul>"), "http://a.example/"
        )

    wrapper = learnt(page(BOOKS), BOOKS[0] | {"link": "/b/$9.50"})
    assert fields(wrapper, page(MORE)) == [
        b | {"link": f"http://a.example/b/{b['price']}"} for b in MORE
    ]


def test_a_highlighted_keyword_does_not_cut_a_title():
    wrapper = learnt(detected("cards", BOOKS), BOOKS[0])
    assert fields(wrapper, detected("cards", MORE).replace("Land", "<mark>Land</mark>")) == MORE


def test_the_kind_can_be_forced():
    page = detected("table", BOOKS)
    assert fields(learnt(page, BOOKS[0], kind="detail"), detected("table", MORE)) == MORE[:1]
    wrapper = learnt(detected("labels", BOOKS[:1]), BOOKS[0], kind="list")
    assert fields(wrapper, detected("labels", MORE)) == MORE
    with pytest.raises(InputError, match="row that repeats"):
        learnt("<h1>Song</h1>", {"title": "Song"}, kind="list")


def test_two_examples_on_one_page_mean_a_list():
    page = shops.product("Song", {"Author": "Kim Hun", "Editor": "Lee Sang", "Artist": "Na Hye"})
    found = fields(learnt(page, {"name": "Kim Hun"}, {"name": "Lee Sang"}), page)
    assert [record["name"] for record in found] == ["Kim Hun", "Lee Sang", "Na Hye"]


@pytest.mark.parametrize("name", BOARDS)
def test_one_row_of_a_real_board_gives_every_row(corpora, name):
    page, rows = board(corpora, name)
    assert fields(learnt(page, rows[-1]), page) == rows
    titles = [{"title": row["title"]} for row in rows]
    assert fields(learnt(page, titles[0]), page) == titles
