"""Running a job again keeps its failures and gaps in the report until they are mended."""

import pytest

from tests.support import paper
from tests.support.paper import SEARCH, Paper, listed, numbers
from tests.support.server import Answer

QUICK = ("-s", "RETRY_TIMES=0", "-O", "out.jsonl")
JOB = {"job": "j", "nouns": "off"}


def test_other_keywords_keep_the_gaps_of_the_earlier_ones(wc, serve):
    def fault(asked):
        return (
            Answer("", 500)
            if (asked.query.get("q"), asked.query.get("page")) == ("a", "2")
            else None
        )

    wc.write("wcdata/channels/paper.toml", paper.channel(serve(Paper(25, fault)).url))
    wc.crawl("paper", *QUICK, **JOB, **SEARCH | {"keywords": "a"}, status=None)
    done = wc.crawl("paper", *QUICK, **JOB, **SEARCH | {"keywords": "b"})
    assert "an earlier run had keywords=a: 1 of its list pages was not read" in done.stdout
    assert not wc.report("j")["complete"]


def test_a_list_behind_a_document_is_read_again_and_a_dead_site_is_a_failure(wc, serve):
    home = paper.article(900).replace("<nav>", "<nav><a href='/a/901'>소개</a>")
    pages = {
        "/": home,
        "/a/901": paper.article(901).replace("<nav>", "<nav><a href='/list'>글</a>"),
    }

    def post(count):
        pages["/list"] = paper.result_page(f"/a/{number}" for number in range(count))
        pages.update({f"/a/{number}": paper.article(number) for number in range(count)})

    site = serve(pages)
    for count in (8, 11):
        post(count)
        wc.crawl("site", *QUICK, **JOB, url=site.url)
    assert numbers(row for row in wc.rows("out.jsonl") if "/a/" in row["url"]) == [*range(11), 901]
    pages.update(dict.fromkeys(pages, Answer("", 500)))
    assert "HTTP 500" in wc.crawl("site", *QUICK, **JOB, url=site.url, status=1).stderr
    assert not wc.report("j")["complete"]


def test_links_that_carry_the_keyword_give_one_document_with_both(wc, serve):
    def fault(asked):
        if asked.path == "/search":
            return paper.result_page(f"/a/{n}?hl={asked.query['q']}" for n in range(5))
        return None

    wc.write("wcdata/channels/paper.toml", paper.channel(serve(Paper(5, fault)).url))
    wc.crawl("paper", *QUICK, **JOB, **SEARCH | {"keywords": "백신,기후"})
    assert [row["keywords"] for row in wc.rows("out.jsonl")] == [["기후", "백신"]] * 5


def test_every_row_of_a_list_is_accounted_for(wc, serve):
    site = serve(lambda asked: paper.article(int(asked.query["token"])) if asked.query else None)
    file = listed(wc, ["htp:/typo/1", *(f"{site.url}/v?token={n}" for n in (1, 2, 2))])
    done = wc.crawl("urls", *QUICK, **JOB, file=file)
    assert len(wc.rows("out.jsonl")) == 2
    assert "row 1" in done.stdout
    assert "1 row repeats" in done.stdout


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("-s", "DOWNLOAD_DELAY=1s"), "a number"),
        (("-s", "CONCURRENT_REQUESTS_PER_DOMAIN=-1"), "a number"),
        (("-s", "WC_SCRIPT_TIMEOUT=nan"), "a number"),
        (("-s", "ROBOTSTXT_OBEY=no"), "1 or 0"),
        (("-L", "verbose"), "DEBUG"),
        (("-O", "list.csv"), "would replace"),
    ],
)
def test_wrong_options_are_one_line(wc, options, cause):
    wc.write("list.csv", "http://127.0.0.1/")
    [line] = wc.crawl("urls", *options, file="list.csv", status=2).stderr.splitlines()
    assert cause in line


def test_scrapys_own_fetch_works_and_obeys_robots(wc, serve):
    site = serve({"/robots.txt": "User-agent: *\nDisallow: /b", "/a": "<p>hello", "/b": "<p>no"})
    assert "hello" in wc("fetch", f"{site.url}/a").stdout
    wc("fetch", f"{site.url}/b", status=None)
    assert "/b" not in site.targets()


@pytest.mark.parametrize("page", ["", paper.frame("", "<div id='app'></div>")])
def test_a_listed_post_without_text_is_a_gap_until_a_later_run_gets_it(wc, serve, page):
    faults = {"/a/2": Answer(page)}
    site = serve(Paper(5, lambda asked: faults.get(asked.path)))
    wc.write("wcdata/channels/paper.toml", paper.channel(site.url))
    done = wc.crawl("paper", *QUICK, **JOB, **SEARCH)
    assert not wc.report("j")["complete"], done.stdout
    faults.clear()
    wc.crawl("paper", *QUICK, **JOB, **SEARCH)
    assert numbers(wc.rows("out.jsonl")) == [*range(5)]
    assert wc.report("j")["complete"]
