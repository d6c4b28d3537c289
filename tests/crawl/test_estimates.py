import pytest

from tests.support import paper
from wcproject.crawling.time_left import TimeLeft
from wcproject.jobs.durations import duration
from wcproject.lists.ahead import NOTHING_AHEAD, Ahead
from wcproject.pages.links import Link
from wcproject.reasons import NO_REASON
from wcproject.store.values import Outcome, Result, Role, Tally, Task


def sources(asked):
    """Three lists of 500 results, of which one states that total, and ten results for each day."""
    if asked.path == "/robots.txt":
        return "User-agent: *\nDisallow: /closed"
    page = max(int(asked.query.get("page", 1)), 1)
    if asked.path == "/day":
        return paper.result_page(f"/a/{asked.query['d']}{n}" for n in range(10))
    listed = paper.result_page(f"/a/{n}" for n in range(page * 10 - 10, min(page * 10, 500)))
    return listed if asked.path == "/silent" else listed.replace("<ul", "<p>검색 결과 500건</p><ul")


def test_an_estimate_reads_a_few_lists_and_stores_nothing(wc, serve):
    site = serve(sources)
    period = "from={since:%Y%m%d}&to={until:%Y%m%d}&"
    addresses = {
        "stated": f"stated?q={{keyword}}&{period}page={{page}}",
        "silent": f"silent?q={{keyword}}&{period}page={{page}}",
        "undated": "undated?q={keyword}&page={page}",
        "daily": "day?d={date:%m%d}",
        "closed": "closed?q={keyword}",
    }
    for code, address in addresses.items():
        keys = f'site_name="{code}"\nsite_code="{code}"\nsearch_url="{site.url}/{address}"\n'
        wc.write(f"wcdata/channels/{code}.toml", keys + 'csv_save_path="out"')
    search = paper.SEARCH | {"keywords": "기사", "channels": ",".join(addresses)}
    done = wc.crawl("channel", "--estimate", "-O", "out.csv", status=1, **search)
    assert done.stdout.splitlines()[:4] == [
        "stated: about 500 pages",
        "silent: at least 120 pages; no total is stated for the rest, so there may be many more",
        "undated: from 120 to 500 pages; the site's total is for all dates, not for the period",
        "daily: about 310 pages",
    ]
    assert "At least" in done.stdout
    assert "closed: " in done.stderr
    assert (site.targets("/a/"), len(site.targets("/stated"))) == ([], 2)
    assert {path.suffix for path in wc.folder.rglob("*") if path.is_file()} == {".toml"}


def test_the_time_follows_from_the_delay_and_the_slowest_site(wc):
    urls = [
        f"https://{host}.example/{n}" for host, size in (("a", 600), ("b", 90)) for n in range(size)
    ]
    said = wc("crawl", "urls", "-a", f"file={paper.listed(wc, urls)}", "--estimate").stdout
    assert said == "urls: about 690 pages\nAbout 10 minutes at the polite pace (requests: 690).\n"


@pytest.mark.parametrize(
    ("ahead", "limit", "expected"),
    [
        (Ahead(980, 980), None, (10 + 980 + 49, False)),
        (Ahead(100), None, (10 + 100 + 5, True)),
        (Ahead(980, 980), 30, (20, False)),
    ],
)
def test_the_time_left_counts_what_the_lists_still_promise(ahead, limit, expected):
    def tallies(stored):
        counts = {
            (Role.LIST, Outcome.READ): 1,
            (Role.LIST, Outcome.WAITING): 1,
            (Role.PAGE, Outcome.STORED): stored,
            (Role.PAGE, Outcome.WAITING): 20 - stored,
        }
        return [Tally("c", *kind, NO_REASON, count) for kind, count in counts.items()]

    left = TimeLeft(lambda task: ahead if task.role == Role.LIST else NOTHING_AHEAD, bool)
    first, second = (Task(Link(f"https://a.example/{n}"), Role.LIST, channel="c") for n in (1, 2))
    left.observe([Result(first, outcome=Outcome.READ, found=[second])])
    assert left.forecast(tallies(0), 0, limit) is None
    assert left.forecast(tallies(10), 10, limit) == expected


def test_lengths_of_time_are_rounded():
    assert [str(duration(each)) for each in (0, 42, 58, 5000, 9000, 100_000, 10**6)] == [
        *("5 seconds", "40 seconds", "1 minute", "83 minutes", "2.5 hours", "28 hours", "11.6 days")
    ]
