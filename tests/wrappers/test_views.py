import pytest
from hypothesis import given
from hypothesis import strategies as st

from wcproject.errors import InputError, PageError
from wcproject.wrappers import Nodes, Regions, view

PAGE = view(
    """<div id=a><p>one <b>two</b>s<p>three<script>let x = "<p>"</script></div><!-- note -->
    <div id=b><h2>Links</h2><ul><li><a href="/x?a=1&amp;b=2">X</a>
    <li><a href=y>Y&nbsp;&lt;</a></ul></div>""",
    "http://a.example/d/",
)
MARKUP = st.lists(
    st.sampled_from([
        "<div>", "</div>", "<p>", "</p>", "<b>", "</b>", "<table>", "<tr>", "<td>", "<br>", "a",
        " 가 ", "&lt;", "<!-- c -->", '<a href="x>y">',
        "<script>1<2</script>", "<template><i>t</i></template>",
    ]),
    max_size=25,
).map("".join)  # fmt: skip


def test_children_descendants_and_positions():
    assert not PAGE.elem("p")
    assert PAGE.elem_w("P").to_flat_string() == ["one twos", "three"]
    assert PAGE.elem_w("div").elem("*", -1).to_flat_string() == ["three", "X Y <"]
    assert not PAGE.elem_w("p", 2)
    assert view("<table><tr><td>1<tr><td>2").elem_w("table").elem("tr", 1).to_flat_string() == ["2"]


def test_patterns_and_attributes():
    assert PAGE.elem("body").pattern("two|Links", 1).aget("id") == ["b"]
    assert PAGE.pattern_w("two").source() == ["<b>two</b>"]
    assert PAGE.elem_w("ul").aget("href") == ["http://a.example/x?a=1&b=2", "http://a.example/d/y"]
    assert PAGE.elem_w("a").aget("htext") == ["X", "Y <"]


def test_regions_may_overlap_and_reach_the_ends():
    assert PAGE.extract_text("<LI>", "</ul>").to_flat_string() == ["X Y <", "Y <"]
    assert PAGE.extract_text("^", "three").to_flat_string() == ["one twos"]
    assert PAGE.extract_text("</h2>", "$").extract_text('href="', '"').to_flat_string() == [
        "/x?a=1&b=2",
        "y",
    ]
    assert not PAGE.extract_text("</ul>", "<ul>")


def test_conversions():
    assert PAGE.extract_text("<ul>", "</ul>").to_node() == PAGE.elem_w("li")
    assert PAGE.extract_text("thr", "e").to_node() == PAGE.elem_w("p", 1)
    assert isinstance(PAGE.to_string(), Regions)
    assert isinstance(PAGE.to_string().to_node(), Nodes)


def test_order_containment_and_sets():
    heading, blocks = PAGE.elem_w("h2"), PAGE.elem_w("p") | PAGE.elem_w("li")
    assert blocks.before(heading) == PAGE.elem_w("p") == blocks - blocks.after(heading)
    assert blocks.in_(PAGE.elem_w("div", 1)) == blocks & PAGE.elem_w("li")
    assert blocks.containing(PAGE.elem_w("b")) == blocks[0]
    assert not blocks.before(PAGE.elem_w("video"))
    with pytest.raises(InputError, match="different pages"):
        blocks.in_(view("<p>"))


@given(MARKUP)
def test_the_views_agree_on_any_markup(markup):
    page = view(markup)
    for node in page.elem_w("*"):
        assert node.to_string().to_node() == node == page.node(*node.numbers())
        assert node.to_string().to_flat_string() == node.to_flat_string()
        assert node.in_(page) == node


def test_wrong_arguments():
    with pytest.raises(InputError, match="not a regular expression"):
        PAGE.pattern("(")
    with pytest.raises(InputError, match=r"no node 0\.9"):
        PAGE.node("0.9")
    with pytest.raises(PageError, match="nested"):
        view("<div>" * 1_100)
