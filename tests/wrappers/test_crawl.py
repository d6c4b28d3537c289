import pytest
from lxml import etree

from tests.support.program import missing
from tests.wrappers.shops import BOARD_WRAPPER, board, product
from wcproject.scriptlinks.browser import find_browser
from wcproject.wrappers.learnt.learning import Example
from wcproject.wrappers.storage import save
from wcproject.wrappers.wrapper import learn

BOOKS = [(f"book-{n}", f"{n + 1},000원") for n in range(9)]
PINNED = ("notice", "0원")


def shop(books, link='<a href="/list?p={0}">{0}</a> ', extra=""):
    def answer(asked):
        if asked.path.startswith("/view/"):
            name = asked.path.removeprefix("/view/")
            return product(name, {"Stock": "3", "Price": dict([PINNED, *books])[name]})
        if asked.path == "/list":
            number, last = int(asked.query.get("p", 1)), (len(books) + 2) // 3
            pager = "".join(link.format(n) for n in range(1, min(number + 1, last) + 1))
            return board([PINNED, *books[3 * number - 3 : 3 * number]], pager + extra)
        return None

    return answer


def found(wc):
    return sorted(tuple(row["fields"].values()) for row in wc.rows("out.jsonl"))


def test_every_page_of_a_list_and_what_is_new_on_the_next_run(wc, serve):
    books = list(BOOKS)
    site = serve(shop(books))
    wc.write("wcdata/wrappers/shop.xml", BOARD_WRAPPER)
    arguments = {"wrapper": "shop", "url": f"{site.url}/list", "job": "shop"}
    wc.crawl("records", "-O", "out.jsonl", **arguments)
    assert found(wc) == sorted([*BOOKS, PINNED])
    assert not site.targets("/view")

    books[:0] = [(f"new-{n}", "5원") for n in range(4)]
    books[-1] = ("book-8", "7원")
    wc.crawl("records", "-O", "out.jsonl", **arguments)
    assert found(wc) == sorted([*books, PINNED])

    wc("wrapper", "merge", "shop", "-O", "all.xml", "--totals", "totals.jsonl", "--sum", "price")
    assert len(etree.parse(wc.folder / "all.xml").findall("record")) == 14
    assert wc.rows("totals.jsonl")[0] == {
        "directory": "(all)", "records": 14, "price_sum": 36_027, "price_count": 14,
    }  # fmt: skip


def test_a_pager_that_works_by_script(wc, serve):
    if not find_browser():
        missing("Chromium")
    form = """<form name="f" method="post" action="/list"><input type="hidden" name="p"></form>
    <script>function go(n) { document.f.p.value = n; document.f.submit(); }</script>"""
    site = serve(shop(BOOKS, '<a href="javascript:go({0})">{0}</a> ', form))
    mapped = "<mapping>.books*.book(.price^.title)</mapping></wrapper>"
    wc.write("w.xml", BOARD_WRAPPER.replace("</wrapper>", mapped))
    wc.crawl("records", "-O", "out.xml", wrapper="w.xml", url=f"{site.url}/list")
    tree = etree.parse(wc.folder / "out.xml")
    assert tree.docinfo.internalDTD.validate(tree)
    books = [(book.findtext("title"), book.get("price")) for book in tree.iter("book")]
    assert sorted(books) == sorted([*BOOKS, PINNED])


@pytest.mark.parametrize("follow", [{}, {"follow": "/view/"}])
def test_a_detail_wrapper_started_on_the_list(wc, serve, follow):
    site = serve(shop(BOOKS))
    example = Example(product("Song", {"Price": "900원"}), {"title": "Song", "price": "900원"})
    save(learn([example]), wc.folder / "w.xml")
    wc.crawl("records", "-O", "out.jsonl", wrapper="w.xml", url=f"{site.url}/list", **follow)
    assert found(wc) == sorted([*BOOKS, PINNED])


@pytest.mark.parametrize(
    "onward", ['<a href="/list?p={}">더보기</a>', '<link rel="next" href="/list?p={}">']
)
def test_a_list_that_goes_on_without_a_pager(wc, serve, onward):
    def answer(asked):
        number = int(asked.query.get("p", 1))
        return board(BOOKS[3 * number - 3 : 3 * number], onward.format(number + 1) * (number < 3))

    site = serve(answer)
    wc.write("w.xml", BOARD_WRAPPER)
    wc.crawl("records", "-O", "out.jsonl", wrapper="w.xml", url=f"{site.url}/list")
    assert found(wc) == BOOKS


def test_a_pager_without_an_end_is_left(wc, serve):
    def answer(asked):
        number = int(asked.query.get("p", 1))
        return board(BOOKS[: min(number, 2)], f'<a href="/list?p={number + 1}">다음</a>')

    site = serve(answer)
    wc.write("w.xml", BOARD_WRAPPER)
    wc.crawl("records", "-O", "out.jsonl", wrapper="w.xml", url=f"{site.url}/list")
    assert found(wc) == BOOKS[:2]
    assert len(site.targets("/list")) < 8


def test_a_wrapper_that_fits_nothing_fails_and_a_missing_one_sends_no_request(wc, serve):
    site = serve({"/": "<p>Closed for repairs</p>"})
    assert (
        "no wrapper of that name" in wc.crawl("records", wrapper="w", url=site.url, status=2).stderr
    )
    assert not site.asked
    wc.write("w.xml", BOARD_WRAPPER)
    assert "finds no record" in wc.crawl("records", wrapper="w.xml", url=site.url, status=1).stderr


@pytest.mark.parametrize(("paging", "count"), [("on", 9), ("off", 3)])
def test_a_list_that_grows_by_a_more_button(wc, serve, paging, count):
    if not find_browser():
        missing("Chromium")
    button = """<button id="more" onclick="more()">더보기</button><script>var page = 1;
    async function more() {
      const answer = await fetch("/rows?p=" + ++page);
      const rows = new DOMParser().parseFromString(await answer.text(), "text/html");
      document.querySelector("tbody").append(...rows.querySelectorAll("tbody tr"));
      if (page == 3) document.getElementById("more").remove();
    }</script>"""

    def answer(asked):
        number = int(asked.query.get("p", 1))
        if asked.path in ("/list", "/rows"):
            return board(BOOKS[3 * number - 3 : 3 * number], button)
        return None

    site = serve(answer)
    wc.write("w.xml", BOARD_WRAPPER)
    wc.crawl("records", "-O", "out.jsonl", wrapper="w.xml", url=f"{site.url}/list", paging=paging)
    assert found(wc) == BOOKS[:count]
