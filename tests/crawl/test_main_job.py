"""Real crawls, from arguments to files."""

import csv
import json
import statistics
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest
from lxml import etree
from warcio.archiveiterator import ArchiveIterator

from benchmarks.metric import f1
from tests.support import paper
from tests.support.corpora import gold, page_bytes
from tests.support.paper import SEARCH, Paper, listed, numbers
from tests.support.program import ROOT, missing
from tests.support.server import Answer
from wcproject.jobs.export import COLUMNS
from wcproject.jobs.report import OUTCOMES


def read_csv(path):
    csv.field_size_limit(10**8)
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_a_search_ends_in_every_format_with_an_account_that_adds_up(wc, serve):
    odd = {
        "/robots.txt": "User-agent: *\nDisallow: /a/1$",
        "/a/2": Answer("gone", 404),
        "/a/3": paper.article(3, day="2020.01.01"),
        "/a/4": "<html><body></body></html>",
        "/a/5": Answer("", 301, {"Location": "/a/6"}),
        "/a/7": Answer(paper.article(7, body=["=똠방각하\x01 " + paper.text(7)]).encode("cp949")),
        "/a/8": paper.article(8, day=""),
        "/a/9": Answer("", 302, {"Location": "/"}),
    }
    site = serve(Paper(35, lambda asked: odd.get(asked.path)))
    folders = 'html_save_path = "../../html"\ncsv_save_path = "../../tables"'
    wc.write("wcdata/channels/paper.toml", paper.channel(site.url, extra=folders))
    outputs = [part for end in ("csv", "xml", "jsonl", "xlsx") for part in ("-O", f"out.{end}")]
    done = wc.crawl("paper", *outputs, **SEARCH | {"keywords": "정책,예산"}, job="j")

    rows = wc.rows("out.jsonl")
    assert numbers(rows) == [0, 6, 7, 8, *range(10, 35)]
    by_number = {numbers([row])[0]: row for row in rows}
    assert list(rows[0]) == list(COLUMNS)
    assert all(by_number[number]["text"] == paper.text(number) for number in range(10, 35))
    assert by_number[10]["title"] == "10번째 기사의 제목"
    assert by_number[10]["published"] == "2021-03-03T15:20:00+09:00"
    assert by_number[10]["keywords"] == ["예산", "정책"]
    assert set(by_number[10]["nouns"]) & {"예산", "정책", "학교", "병원"}
    assert (wc.folder / "out.csv").read_bytes().startswith(b"\xef\xbb\xbfid,url,")
    table = {row["url"]: row for row in read_csv(wc.folder / "out.csv")}
    assert table[f"{site.url}/a/7"]["text"].startswith("'=똠방각하")
    assert len(etree.parse(wc.folder / "out.xml").getroot()) == len(table) == 29
    assert openpyxl.load_workbook(wc.folder / "out.xlsx").active.max_row == 30
    assert read_csv(next((wc.folder / "tables").iterdir())) == list(table.values())
    originals = [path.read_bytes() for path in (wc.folder / "html").iterdir()]
    assert len(originals) == 29
    assert odd["/a/7"].body in originals

    [channel] = wc.report("j")["channels"]
    counts = {name: channel[name] for name in OUTCOMES if channel[name]}
    assert counts == dict(stored=29, duplicate=1, out_of_period=1, empty=1, refused=1, failed=2)  # noqa: C408
    assert channel["found"] == 35
    assert not channel["complete"]
    for said in ("HTTP 404", "robots.txt", "home page", "no date was found", "Incomplete"):
        assert said in done.stdout
    assert "[scrapy" not in done.stderr
    assert "/a/1" not in site.targets()

    wc("report", "j", "--missed", "missed.csv")
    assert numbers(read_csv(wc.folder / "missed.csv")) == [1, 2, 4, 9]
    wc("export", "j", "-O", "kinds.csv", "--bigkinds")
    first = read_csv(wc.folder / "kinds.csv")[-1]
    assert (list(first), first["일자"]) == (
        ["일자", "언론사", "제목", "키워드", "본문", "URL"],
        "20210303",
    )
    wc("export", "j", "-O", "two.jsonl", "--columns", "title,id")
    assert list(wc.rows("two.jsonl")[0]) == ["title", "id"]
    assert "no columns" in wc("export", "j", "-O", "all.warc.gz", "--bigkinds", status=2).stderr
    wc("export", "j", "-O", "all.warc.gz")
    with (wc.folder / "all.warc.gz").open("rb") as file:
        records = ArchiveIterator(file, check_digests="raise")
        bodies = [each.content_stream().read() for each in records if each.rec_type == "response"]
    assert sorted(bodies) == sorted(originals)


def test_the_same_command_retries_failures_and_finds_what_is_new(wc, serve):
    app = Paper(25, lambda asked: Answer("oops", 500) if asked.path == "/a/3" else None)
    site = serve(app)
    wc.write("wcdata/channels/paper.toml", paper.channel(site.url))
    again = ("paper", "-O", "out.jsonl", "-s", "WC_RETRY_DELAY=0.01")
    wc.crawl(*again, **SEARCH)
    assert site.targets().count("/a/3") == 4
    app.size, app.fault = 28, lambda asked: None
    site.asked.clear()
    wc.crawl(*again, **SEARCH | {"since": "2021.3.1", "until": "20210331"})
    assert sorted(site.targets("/a/")) == ["/a/25", "/a/26", "/a/27", "/a/3"]
    assert numbers(wc.rows("out.jsonl")) == list(range(28))
    [report] = json.loads(wc("report", "--json").stdout)
    assert report["complete"]


def test_limit_is_exact_and_can_be_raised(wc, serve):
    site = serve(Paper(200, lambda asked: Answer("", 404) if asked.path == "/a/2" else None))
    wc.write("wcdata/channels/paper.toml", paper.channel(site.url))
    for limit in (5, 30):
        wc.crawl("paper", "-O", "out.jsonl", **SEARCH, job="j", limit=limit, nouns="off")
        assert len(wc.rows("out.jsonl")) == limit == len(set(site.targets("/a/"))) - 1
    assert len(site.targets("/search")) < 10


def test_a_redesign_is_learnt_and_reported_and_templates_are_reused(wc, serve):
    def app(asked):
        if not asked.path.startswith("/a/"):
            return None
        number = int(asked.path[3:])
        lines = "".join(f"<div class='line'>{each}</div>" for each in paper.paragraphs(number))
        new = f"<main><h2>{number}번째 기사</h2><section id='new'>{lines}</section></main>"
        return paper.article(number) if number < 40 else paper.frame(f"{number}번째 기사", new)

    site = serve(app)
    file = listed(wc, [f"{site.url}/a/{number}" for number in range(80)])
    assert "redesign" in wc.crawl("urls", "-O", "out.jsonl", file=file, nouns="off").stdout
    assert all(row["text"] == paper.text(*numbers([row])) for row in wc.rows("out.jsonl"))
    assert "redesign" not in wc.crawl("urls", file=file, nouns="off", job="later").stdout


def test_frames_and_refreshes_lead_to_the_body(wc, serve):
    pages = {
        "/a/1": "<html><body><iframe id='mainFrame' src='/inner'></iframe></body></html>",
        "/inner": paper.article(1),
        "/old": "<meta http-equiv='Refresh' content='0; URL=/a/2'>",
        "/a/2": paper.article(2).replace("<head>", "<head><meta http-equiv=refresh content=600>"),
    }
    site = serve(pages)
    wc.crawl("urls", "-O", "out.jsonl", file=listed(wc, [f"{site.url}/a/1", f"{site.url}/old"]))
    texts = {row["url"]: row["text"] for row in wc.rows("out.jsonl")}
    assert texts == {f"{site.url}/a/{number}": paper.text(number) for number in (1, 2)}


@pytest.mark.parametrize(
    ("options", "changes", "cause"),
    [
        ((), {"since": "2021-02-30"}, "2021-02-30"),
        ((), {"since": "2021-04-01"}, "is after until"),
        ((), {"limt": "3"}, "nearest known one is 'limit'"),
        ((), {"limit": "many"}, "limit: should be a valid integer"),
        (("-O", "out.doc"), {}, "must end in"),
        (("-s", "WC_STORE_URL=mysql://x"), {}, "postgresql://"),
    ],
)
def test_bad_input_is_one_line_before_any_request(wc, serve, options, changes, cause):
    site = serve(Paper(3))
    wc.write("wcdata/channels/paper.toml", paper.channel(site.url))
    [line] = wc.crawl("paper", *options, status=2, **SEARCH | changes).stderr.splitlines()
    assert cause in line
    assert not site.asked


@pytest.mark.timeout(600)
@pytest.mark.parametrize("name", ["zh-news", "ko-blogs", "ko-kinds"])
def test_real_pages_through_scrapy_crawl(wc, serve, corpora, name):
    rows = {f"/a/{at}": row for at, row in enumerate(gold(corpora, name))}

    def fault(asked):
        row = rows.get(asked.path)
        return row and Answer(page_bytes(corpora, name, row), content_type="text/html")

    site = serve(Paper(len(rows), fault))
    wc.write("wcdata/channels/paper.toml", paper.channel(site.url))
    files = ("-O", str(wc.folder / "out.csv"), "-O", str(wc.folder / "out.xml"))
    line = wc.crawl_line("paper", *files, keywords="a", since="1995-01-01", nouns="off")
    subprocess.run([sys.executable, "-m", "scrapy", *line], cwd=ROOT, env=wc.env, check=True)
    table = read_csv(wc.folder / "out.csv")
    assert numbers(table) == list(range(len(rows)))
    assert len(etree.parse(wc.folder / "out.xml").getroot()) == len(rows)
    impossible = "/a/987654321"  # Asked for when a short page may be a notice.
    assert sorted(each for each in site.targets("/a/") if each != impossible) == sorted(rows)
    scores = [f1(row["text"], rows[row["url"].removeprefix(site.url)]) for row in table]
    print(f"{name}: mean F1 {statistics.mean(scores):.3f}")
    assert statistics.mean(scores) >= 0.92


def test_a_site_that_nobody_here_wrote(wc, serve):
    root = Path("/usr/share/doc/python3-doc/html")
    if not root.is_dir():
        missing("Debian's python3-doc")
    files = {f"/tutorial/{path.name}": path.read_bytes() for path in (root / "tutorial").iterdir()}
    site = serve(files)
    wc.crawl("site", "-O", "out.jsonl", url=f"{site.url}/tutorial/index.html", nouns="off")
    texts = {row["url"].rpartition("/")[2]: row["text"] for row in wc.rows("out.jsonl")}
    assert {f"/tutorial/{name}" for name in texts} >= set(files) - {"/tutorial/index.html"}
    assert (
        "Perhaps the most well-known statement type is the if statement"
        in texts["controlflow.html"]
    )
    assert not any("Report a Bug" in text for text in texts.values())
