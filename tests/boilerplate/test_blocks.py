import pytest
from hypothesis import given
from hypothesis import strategies as st

from wcproject.boilerplate.blocks import split_blocks, unfolded
from wcproject.boilerplate.extractor import Extractor
from wcproject.boilerplate.frames import body_frame
from wcproject.boilerplate.to_text import render
from wcproject.pages.page import Page


def blocks_of(html):
    return split_blocks(Page.from_html(html).tree.body).blocks


@pytest.mark.parametrize(
    ("html", "text"),
    [
        (
            "<p>one <b>tw</b>o\n three</p>four<br>five<div>six</div>",
            "one two three\nfour\nfive\nsix",
        ),
        ("<ul><li>a<ul><li>b</li></ul></li><li>c</li></ul>", "a\nb\nc"),
        ("<table><tr><th>a<th>b<tr><td><p>c<p>d<td>e</table>", "a\tb\nc d\te"),
        ("<table><tr><td><th>a<th>b<tr><td>c<td>&nbsp;<td>d</table>", "\ta\tb\nc\t\td"),
        ("<p>a<span class='footnote sr-only'>b</span> c", "a c"),
        ("<pre>if x:\n    <i>y</i>()<br>z</pre>", "if x:\n    y()\nz"),
        ("<table><tr><td><pre>1<br>2</pre><td><pre>a<br>b</pre></table>", "a\nb"),
        ("<p>a<script>b</script><!--c--><style>d</style>e<img>f", "ae f"),
        ("<p><a href=1>a</a><a href=2>b</a>", "a b"),
        ("<h2>Usage<a href=#u>¶</a></h2>", "Usage"),
        ("<p>\u200b</p><p>a&nbsp;b<span style='display:none'>c</span>", "a b"),
        ("<p><a class=comment-count>12</a>Text", "Text"),
        ("<p><ruby>漢<rt>한</rt></ruby>字", "漢字"),
        ("<p>\u1112\u1161\u11ab", "한"),
    ],
)
def test_text_reads_as_in_a_browser(html, text):
    assert render(blocks_of(html)) == text


def test_a_path_names_the_first_class_or_the_id_without_digits():
    (block,) = blocks_of("<div id='post-12'><p class='a1 b'><b>all</b><b> bold</b></p></div>")
    assert block.element.path == ">div#post->p.a"


TAGS = ["p", "div class=x", "b", "a href=x", "span", "li", "h1", "font", "blockquote", "section"]
MARKUP = st.sampled_from([*(f"<{t}>" for t in TAGS), *(f"</{t.split()[0]}>" for t in TAGS), "<br>"])


@given(st.lists(MARKUP | st.none(), max_size=50))
def test_any_markup_gives_each_word_once_in_order_and_inside_its_elements(parts):
    html = "".join(part or f" w{n} " for n, part in enumerate(parts))
    page = Page.from_html(html)
    found = split_blocks(page.tree.body)
    words = [word for block in found.blocks for word in block.text.split()]
    assert words == [f"w{n}" for n, part in enumerate(parts) if not part]
    for at, block in enumerate(found.blocks):
        element = block.element
        while element:
            assert element.start <= at < element.end
            element = element.parent
    assert set(Extractor().extract(page).text.split()) <= set(words)


LIST_PARTS = ["<ul>", "</ul>", "<nav>", "</nav>", "<li>", "<b>", "<img>", *["<a href=x>{}</a>"] * 9]


@given(st.lists(st.sampled_from([*LIST_PARTS, " {} "]), max_size=50))
def test_folded_lists_unfold_to_the_same_blocks(parts):
    html = "<ul>" + "".join(part.format(f"w{n}") for n, part in enumerate(parts))
    body = Page.from_html(html).tree.body
    folded = split_blocks(body, fold=True).blocks
    lines = [line for block in folded for line in (unfolded(block) if block.folded else [block])]
    expected = [(b.text, b.element.path, b.element.cues) for b in split_blocks(body).blocks]
    assert [(b.text, b.element.path, b.element.cues) for b in lines] == expected


def test_only_a_list_that_is_nearly_all_links_is_folded():
    links = "".join(f"<li><a href=x>Menu entry number {n}</a>" for n in range(60))
    page = Page.from_html(f"<ul>{links}</ul><ul>{links}<li>A notice of a few words.</ul>")
    assert [block.folded for block in split_blocks(page.tree.body, fold=True).blocks] == [
        60,
        *[0] * 61,
    ]


def test_deep_nesting_is_no_trouble():
    text = "This sentence lies at the bottom of five thousand boxes that nobody closed."
    assert Extractor().extract(Page.from_html("<div>" * 5000 + text)).text == text


@pytest.mark.parametrize(
    ("html", "frame"),
    [
        ("<iframe id=mainFrame src='/PostView?no=1'></iframe>", "/PostView?no=1"),
        ("<frameset><frame name=top src=t.html><frame src=b.html></frameset>", "/b.html"),
        ("<iframe src=/count width=0></iframe><iframe src=/post></iframe>", "/post"),
        ("<p>A short post.</p><iframe src=/map></iframe>", None),
        ("<iframe src='https://video.example/embed/1'></iframe>", None),
        (f"<p>{'A long post. ' * 30}</p><iframe id=main src=/poll></iframe>", None),
        (f"<div hidden><p>{'A pop-up. ' * 30}</p></div><iframe src=/post></iframe>", "/post"),
        (f"<a href=/><p>{'A banner. ' * 30}</p></a><iframe src=/post></iframe>", "/post"),
    ],
)
def test_only_a_shell_has_its_body_in_a_frame(html, frame):
    found = body_frame(Page.from_html(html, "https://blog.example/me"))
    assert found == (frame and f"https://blog.example{frame}")
