"""The `encoding` option, from the command line to every reader of a stored original."""

import random

import pytest
from warcio.archiveiterator import ArchiveIterator

from tests.support import paper
from tests.support.server import Answer
from wcproject.pages.saved import load_page

pytestmark = pytest.mark.slow

# Any bytes fit KOI8-R, so nothing but the option can overrule this label.
WRONG_TYPE = "text/html; charset=koi8-r"
WORDS = "библиотека приглашает жителей города на летнюю встречу с авторами новых книг"
COUNT = 6


def text(number):
    choices = random.Random(number).choices
    return "\n".join(" ".join(choices(WORDS.split(), k=30)) + "." for _ in range(4))


def body(number):
    paragraphs = "".join(f"<p>{line}</p>" for line in text(number).split("\n"))
    page = f"<title>News {number}</title><h1>News {number}</h1><div id=story>{paragraphs}</div>"
    return page.encode("cp1251")


@pytest.fixture
def site(serve):
    pages = {f"/a/{n}": Answer(body(n), content_type=WRONG_TYPE) for n in range(COUNT)}
    return serve(pages)


def crawl(wc, site, **options):
    wc.write("list.txt", "\n".join(f"{site.url}/a/{n}" for n in range(COUNT)))
    wc.crawl("urls", "-O", "out.jsonl", file="list.txt", job="j", nouns="off", **options)


def texts(wc, name="out.jsonl"):
    return sorted(row["text"] for row in wc.rows(name))


RIGHT = sorted(map(text, range(COUNT)))


def test_a_pin_holds_for_waiting_pages_and_stored_originals(wc, site):
    crawl(wc, site, encoding="windows-1251", html_save_path="html")
    assert texts(wc) == RIGHT
    assert "0 documents changed" in wc("extract", "--job", "j", "--relearn").stdout
    saved = sorted((wc.folder / "html").iterdir())
    assert ["библиотека" in load_page(path).text for path in saved] == [True] * COUNT

    wc("export", "j", "-O", "j.warc.gz")
    with (wc.folder / "j.warc.gz").open("rb") as file:
        records = {
            (record.http_headers["content-type"], record.content_stream().read())
            for record in ArchiveIterator(file)
            if record.rec_type == "response"
        }
    assert records == {(WRONG_TYPE, body(number)) for number in range(COUNT)}


def test_a_garbled_job_is_mended_without_crawling(wc, site):
    crawl(wc, site)
    assert len(texts(wc)) == COUNT
    assert not set(texts(wc)) & set(RIGHT)
    asked = len(site.targets())
    wc("extract", "--job", "j", "--encoding", "windows-1251", "-O", "again.jsonl")
    assert (texts(wc, "again.jsonl"), len(site.targets())) == (RIGHT, asked)
    # The pin stays with the originals.
    assert "библиотека" in wc("learn", "--explain", str(wc.rows("again.jsonl")[0]["id"])).stdout


def test_a_channel_file_pins_its_list_and_its_articles(wc, serve):
    def app(asked):
        if asked.path.startswith("/a/"):
            return Answer(body(int(asked.path[3:])), content_type=WRONG_TYPE)
        answer = listing(asked)
        return Answer(answer.encode("cp1251", "xmlcharrefreplace")) if answer else answer

    listing = paper.Paper(COUNT)
    site = serve(app)
    wc.write("wcdata/channels/paper.toml", paper.channel(site.url, extra='encoding = "cp1251"'))
    wc.crawl("paper", "-O", "out.jsonl", **paper.SEARCH, nouns="off")
    assert texts(wc) == RIGHT


def test_saved_pages(wc):
    (wc.folder / "saved").mkdir()
    for number in range(COUNT):
        (wc.folder / "saved" / f"{number}.html").write_bytes(
            b"<meta charset=koi8-r>" + body(number)
        )
    wc("extract", "saved", "--encoding", "windows-1251", "-O", "out.jsonl")
    assert texts(wc) == RIGHT
    explained = wc("learn", "saved", "-a", "encoding=windows-1251", "--explain", "saved/0.html")
    assert "библиотека" in explained.stdout


@pytest.mark.parametrize(
    "line",
    [
        ("crawl", "urls", "-a", "file=list.txt", "-a", "encoding=korean-ish"),
        ("extract", ".", "--encoding", "korean-ish"),
    ],
)
def test_an_unknown_charset_is_named(wc, line):
    assert "encoding: 'korean-ish' is not a charset" in wc(*line, status=2).stderr
