import html

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.redesigns import REDESIGNS, redesign
from tests.wrappers.shops import ROW_STYLES, fields, product, site
from wcproject.errors import InputError
from wcproject.pages.page import Page
from wcproject.wrappers.learnt.cues import PageCues
from wcproject.wrappers.learnt.learning import Example
from wcproject.wrappers.learnt.paths import marks_of
from wcproject.wrappers.storage import from_xml, to_xml
from wcproject.wrappers.tree import NodeTree
from wcproject.wrappers.wrapper import learn

FACTS = {"Author": "Kim Hun", "List price": "$12.00", "Price": "$9.50", "Pages": "320"}
WANTED = {"title": "Song of Strings", "author": "Kim Hun", "price": "$9.50"}
OTHER = {"Author": "Han Kang", "List price": "$1,020.00", "Price": "$999.00", "Pages": "88"}
FOUND = {"title": "The White Book", "author": "Han Kang", "price": "$999.00"}


def learnt(*examples, **options):
    """By way of its file, so that whatever a test relies on is also stored."""
    return from_xml(to_xml(learn([Example(*example) for example in examples], **options)))


@pytest.fixture(params=ROW_STYLES, scope="module")
def shop(request):
    wrapper = learnt((product(WANTED["title"], FACTS, request.param), WANTED))
    return wrapper, lambda facts: product(FOUND["title"], facts, request.param)


def test_one_example_gives_the_fields_of_another_page(shop):
    wrapper, page = shop
    assert fields(wrapper, page(OTHER)) == [FOUND]


def test_rows_may_shift_and_swap(shop):
    wrapper, page = shop
    assert fields(wrapper, page({"Delivery": "$3.00", **dict(reversed(OTHER.items()))})) == [FOUND]


@pytest.mark.parametrize(
    "stand_in", [{}, {"Delivery": "$3.00"}, {"Price": ""}, {"Used price": "$2.00"}]
)
def test_a_missing_field_is_not_filled_from_its_neighbour(shop, stand_in):
    wrapper, page = shop
    extraction = wrapper.apply(
        page({"Author": "Han Kang", "List price": "$8.00", **stand_in, "Pages": "88"})
    )
    assert [record.fields for record in extraction.records] == [FOUND | {"price": None}]
    assert extraction.missing == ("price",)


def test_words_under_the_right_label_are_the_value(shop):
    wrapper, page = shop
    assert fields(wrapper, page(OTHER | {"Price": "Sold out"}))[0]["price"] == "Sold out"


@pytest.mark.parametrize("change", REDESIGNS)
@pytest.mark.parametrize("seed", range(3))
def test_a_redesign_is_survived(shop, change, seed):
    wrapper, page = shop
    assert fields(wrapper, redesign(page(OTHER), change, seed)) == [FOUND]


@pytest.mark.parametrize(
    "page", ["<h1>Not found</h1><p>Try again in 5 minutes.</p>", "", site("<p>Closed</p>")]
)
def test_an_unrelated_page_gives_no_record(shop, page):
    assert not shop[0].apply(page).fitted


@pytest.mark.parametrize("style", ROW_STYLES)
@pytest.mark.parametrize("names", [["price"], ["author"], ["author", "price"]])
def test_a_table_of_properties_is_not_taken_for_a_list(style, names):
    wrapper = learnt((product("Song", FACTS, style), {name: WANTED[name] for name in names}))
    assert fields(wrapper, product("Book", OTHER, style)) == [{n: FOUND[n] for n in names}]


def test_labels_carry_over_to_new_markup():
    wrapper = learnt((product(WANTED["title"], FACTS, "th"), WANTED))
    for style in ("dl", "li", "spans", "td"):
        assert fields(wrapper, product(FOUND["title"], OTHER, style)) == [FOUND], style


def test_an_unlabelled_optional_field_is_known_by_its_class():
    def page(title, *spans):
        parts = "".join(f'<span class="{name}">{text}</span>' for name, text in spans)
        return site(f"<h1>{title}</h1><div class='offer'>{parts}</div><p>In stock</p>", title)

    example = page("Kettle", ("was", "$30"), ("now", "$20"), ("points", "200P"))
    wrapper = learnt((example, {"name": "Kettle", "was": "$30", "now": "$20"}))
    plain = page("Toaster", ("now", "$45"), ("points", "450P"))
    assert fields(wrapper, plain) == [{"name": "Toaster", "was": None, "now": "$45"}]
    other = page("Mixer", ("was", "$9"), ("rebate", "3%"), ("points", "90P"))
    assert fields(wrapper, other) == [{"name": "Mixer", "was": "$9", "now": None}]


@pytest.mark.parametrize(
    ("example", "value", "text", "expected"),
    [
        (
            "Knopf; 1st edition (May 25, 2010)",
            "May 25, 2010",
            "Anchor (June 8, 2009)",
            "June 8, 2009",
        ),
        (
            "Knopf (May 25, 2010)",
            "Knopf",
            "St. Martin's Press (June 8, 2009)",
            "St. Martin's Press",
        ),
        (
            "판매가 12,000원 (부가세 포함)",
            "12,000",
            "판매가 1,250,000원 (부가세 포함)",
            "1,250,000",
        ),
        ("판매가 12,000원 (부가세 포함)", "12,000원", "판매가 900원", "900원"),
        ("작성자: 김훈 | 조회: 15", "김훈", "작성자: 한 강 | 조회: 1,200", "한 강"),
        ("작성자: 김훈 | 조회: 15", "15", "작성자: 한강 | 추천: 3 | 조회: 1,200", "1,200"),
        ("작성자: 김훈 | 조회: 15", "15", "작성자: 한강 | 추천: 3", None),
        (
            "by Kim Hun on 2020-01-02",
            "Kim Hun",
            "by Ursula K. Le Guin on 1999-12-31",
            "Ursula K. Le Guin",
        ),
        ("27 City / 36 Hwy", "36", "9 City / 14 Hwy", "14"),
        ("27 City / 36 Hwy", "27", "9 City / 14 Hwy", "9"),
        ("Only $9.50 today", "$9.50", "Only $1,200.00 today", "$1,200.00"),
        ("Only $9.50 today", "$9.50", "Not for sale", None),
        ("Seoul · Full time · 3 years", "Full time", "San Jose · Intern · 1 year", "Intern"),
        ("2010 Hyundai Accent", "Hyundai Accent", "2011 Kia Soul EV", "Kia Soul EV"),
        ("<b>12,000</b>원", "12,000원", "<b>9,900</b>원", "9,900원"),
        ("Now <b>12</b>.50 each", "12.50", "Now <b>7</b>.25 each", "7.25"),
    ],
)
def test_a_value_may_be_part_of_a_text(example, value, text, expected):
    def page(title, line):
        return site(f'<h1>{title}</h1><p class="line">{line}</p><h2>Reviews</h2>', title)

    wrapper = learnt((page("First book", example), {"title": "First book", "value": value}))
    assert fields(wrapper, page("Second", text)) == [{"title": "Second", "value": expected}]


def test_a_second_example_settles_which_of_two_equal_values_is_meant():
    def page(first, second):
        return site(f"<div><span>{first}</span></div><section><em>{second}</em></section>")

    examples = [(page("4", "4"), {"stock": "4"}), (page("2", "7"), {"stock": "7"})]
    assert fields(learnt(examples[0]), page("1", "9")) == [{"stock": "1"}]
    assert fields(learnt(*examples), page("1", "9")) == [{"stock": "9"}]


def test_the_name_of_a_field_chooses_between_labels_with_the_same_value():
    wrapper = learnt((product("Song", {"List price": "$9", "Price": "$9"}), {"price": "$9"}))
    assert fields(wrapper, product("Book", {"List price": "$8", "Price": "$5"})) == [
        {"price": "$5"}
    ]
    assert fields(wrapper, product("Book", {"List price": "$8", "Pages": "70"})) == []


def test_examples_add_fields_labels_and_layouts():
    wrapper = learnt(
        (product("Song", FACTS), {"title": "Song", "price": "$9.50"}),
        (product("Tale", {"Cost": "$4.00", "ISBN": "89-01"}), {"price": "$4.00", "isbn": "89-01"}),
    )
    page = product("Book", {"ISBN": "77-02", "Pages": "9", "Cost": "$1.00"})
    assert fields(wrapper, page) == [{"title": "Book", "price": "$1.00", "isbn": "77-02"}]


def test_null_teaches_what_is_not_the_field():
    def page(title, note):
        return site(f"<h1>{title}</h1><p>{note}</p>", title)

    first = (page("Song", "A novel of war"), {"title": "Song", "subtitle": "A novel of war"})
    bare = page("Book", "No description yet")
    assert fields(learnt(first), bare)[0]["subtitle"] == "No description yet"
    wrapper = learnt(
        first, (page("Tale", "No description yet"), {"title": "Tale", "subtitle": None})
    )
    assert fields(wrapper, bare)[0]["subtitle"] is None
    assert fields(wrapper, page("Book", "Poems"))[0]["subtitle"] == "Poems"


@pytest.mark.parametrize("item", ['<a href="#">{}</a>', "{}"])
def test_a_field_may_have_several_values(item):
    def page(*genres):
        return product(
            "Film", {"Genres": ", ".join(map(item.format, genres)), "Cast": item.format("Bae")}
        )

    wrapper = learnt((page("Crime", "Drama"), {"title": "Film", "genres": ["Crime", "Drama"]}))
    assert fields(wrapper, page("War", "Comedy", "Music"))[0]["genres"] == [
        "War",
        "Comedy",
        "Music",
    ]
    assert fields(wrapper, page("War"))[0]["genres"] == ["War"]


def test_a_value_may_be_an_attribute():
    def page(name):
        return site(f'<img src="/logo.png"><h1>{name}</h1><img class="cover" src="/{name}.jpg">')

    wrapper = learnt((page("song"), {"name": "song", "cover": "https://shop.example/song.jpg"}))
    assert fields(wrapper, page("tale")) == [{"name": "tale", "cover": "/tale.jpg"}]


def test_a_value_may_be_typed_with_other_case_and_quotes():
    wrapper = learnt((product("Song", {"Press": "St. Martin’s"}), {"press": "ST. MARTIN'S"}))
    assert fields(wrapper, product("Book", {"Press": "Knopf"})) == [{"press": "Knopf"}]


def test_a_value_that_is_not_on_the_page_is_an_error_with_the_nearest_text():
    with pytest.raises(
        InputError, match=r"a.html: 'Kim Hoon'.*'author'.*nearest text is 'Kim Hun'"
    ):
        learn([Example(product("Song", FACTS), {"author": "Kim Hoon"}, "a.html")])
    with pytest.raises(InputError, match="no value"):
        learn([Example(product("Song", FACTS), {"author": " "})])


def test_a_link_in_a_sentence_is_not_a_row_of_a_list():
    def page(team):
        links = (
            f'Plays for <a href="/a">{team}</a> in <a href="/b">Seoul</a> of <a href="/c">Korea</a>'
        )
        return site(f"<p>{links}</p>")

    assert fields(learnt((page("Thunders"), {"team": "Thunders"})), page("Knights")) == [
        {"team": "Knights"}
    ]


@pytest.mark.parametrize(
    ("example", "emptied"),
    [
        ("<h1>Song of Strings <span>[Hardcover]</span></h1>", "<h1><span>[Paperback]</span></h1>"),
        (
            '<div><span class="name">Song of Strings</span></div>',
            '<div><a id="home" href="/">Visit our site</a></div>',
        ),
    ],
)
def test_what_is_left_where_a_title_stood_is_not_the_title(example, emptied):
    def page(title, heading):
        return site(f'<div class="top"><p>Look inside</p>{heading}</div><p>Buy now</p>', title)

    wrapper = learnt((page("Song of Strings", example), {"title": "Song of Strings"}))
    kept = page("White Book", example.replace("Song of Strings", "White Book"))
    assert fields(wrapper, kept) == [{"title": "White Book"}]
    assert fields(wrapper, page("White Book", emptied)) == []


@given(st.sampled_from(["class", "id", "itemprop"]), st.text(min_size=1, max_size=50))
def test_the_selector_of_a_mark_finds_its_element(attribute, value):
    page = Page.from_html(f'<p {attribute}="{html.escape(value)}">a</p><p>b</p>')
    node = page.tree.css_first("p")
    for mark in marks_of(node):
        assert PageCues(NodeTree(page)).marked(mark) == [node]


def test_a_link_elsewhere_in_the_article_does_not_stand_in_for_a_lost_one():
    def page(name, *parts):
        return site(f"<h1>{name}</h1>{''.join(parts)}" + f"<p>More on {name}</p>" * 4, name)

    record = '<ul><li>Holds the <a href="/t">Thunders</a> record</li></ul>'
    example = page("Kim Hun", "<ul><li>Born in May</li></ul>" * 3, record)
    wrapper = learnt((example, {"name": "Kim Hun", "team": "Thunders"}), kind="detail")
    other = page("Lee Sang", '<ul><li>Once beat <a href="/f">Fenerbahce</a> at home</ul>')
    assert fields(wrapper, other) == [{"name": "Lee Sang", "team": None}]


def test_an_empty_value_is_not_filled_with_the_next_label(shop):
    wrapper, page = shop
    facts = {"Author": "", "Translator": "Lee Su", "Price": "$999.00"}
    assert fields(wrapper, page(facts)) == [FOUND | {"author": None}]


def test_the_heading_of_the_sites_own_error_page_is_no_record():
    wanted = WANTED | {"pages": "320"}
    wrapper = learnt((product(WANTED["title"], FACTS), wanted))
    assert not wrapper.apply(site('<h1 class="oops">No such page</h1>', "404")).fitted


@pytest.mark.parametrize("names", [("authors", "title"), ("title", "venue", "year")])
def test_authors_before_a_colon_are_not_the_labels_of_a_detail_page(names):
    papers = [
        {"authors": ["A. Kim", "B. Lee"], "title": "Wrapping", "venue": "VLDB", "year": "2003"},
        {"authors": ["C. Park"], "title": "On trees", "venue": "SIGMOD Record", "year": "1999"},
        {"authors": ["D. Choi", "F. Oh"], "title": "Sections", "venue": "WWW", "year": "2005"},
    ]
    line = "<li>{}: <i>{title}</i>. {venue} {year}: 1-12</li>"
    page = site(f"<ol>{''.join(line.format(', '.join(p['authors']), **p) for p in papers)}</ol>")
    wanted = [{name: paper[name] for name in names} for paper in papers]
    assert fields(learnt((page, wanted[0])), page) == wanted
