"""What a Scrapy user expects, and the examples of docs/extending.md."""

import csv
import io
import json
import re
import shlex

import pytest
from scrapy.settings import Settings

from spiders.loader import SpiderLoader
from tests.support import paper
from tests.support.program import FAST, ROOT
from tests.support.server import Answer

MANUAL = (ROOT / "docs" / "extending.md").read_text("utf-8")
EXAMPLES = dict(re.findall(r"```python\n# (\w+\.py)\n(.*?)```", MANUAL, re.DOTALL))
PLAIN = """
import scrapy

class Quotes(scrapy.Spider):
    name, allowed_domains = "quotes", ["127.0.0.1"]
    start_urls = ["{url}/closed", "{url}/refresh", "{url}/missing"]

    def parse(self, response):
        referer = response.request.headers.get("Referer", b"").decode()
        yield {{"url": response.url, "referer": referer, "word": "공지"}}
        yield from response.follow_all(css="a.on")
"""
OWN_STORAGE = """
from pathlib import Path
from scrapy.extensions.feedexport import BlockingFeedStorage

class Shelf(BlockingFeedStorage):
    def __init__(self, uri, *, feed_options=None):
        self.name = uri.removeprefix("shelf://")

    def _store_in_thread(self, file):
        file.seek(0)
        Path("received-" + self.name).write_bytes(file.read())
"""


def town(request):
    path = request.path
    if path == "/robots.txt":
        return Answer("User-agent: *\nDisallow: /closed", content_type="text/plain")
    if path == "/refresh":
        return '<meta http-equiv="refresh" content="0; url=/chain/0">'
    if found := re.fullmatch(r"/chain/(\d+)", path):
        onward = (f"/chain/{int(found[1]) + 1}", "http://elsewhere.example/")
        return "".join(f'<a class="on" href="{href}">on</a>' for href in onward)
    if found := re.fullmatch(r"/notices(2?)", path):
        numbers, more = (
            ((3,), "") if found[1] else ((1, 2), '<a class="next" href="/notices2">2</a>')
        )
        return "".join(f'<a class="post" href="/post/{n}">post {n}</a>' for n in numbers) + more
    if path == "/post/3":
        return paper.article(3, body=["짧은 공지입니다. 내일은 도서관이 문을 열지 않습니다."])
    if path in ("/post/1", "/post/2", "/closed"):
        return paper.article(int(path[-1]) if path[-1].isdigit() else 9)
    return Answer("no", status=404)


@pytest.fixture
def site(wc, serve):
    site = serve(town)
    wc.env["PYTHONPATH"] += f":{wc.folder}"
    wc.write("addresses.txt", "".join(f"{site.url}/post/{n}\n" for n in (1, 2, 3)))
    for name, code in EXAMPLES.items():
        wc.write(name, code)
    for name in ("quotes.py", "myspiders.py"):
        wc.write(name, PLAIN.format(url=site.url))
    return site


def run_example(wc, site, containing, *more):
    (line,) = re.findall(rf"^wcproject (.*{re.escape(containing)}.*)$", MANUAL, re.MULTILINE)
    return wc(*shlex.split(line.replace("https://town.example", site.url)), *FAST, *more)


def test_each_example_fits_in_30_lines():
    assert len(EXAMPLES) == 3
    assert all(code.count("\n") < 30 for code in EXAMPLES.values())


@pytest.mark.parametrize("command", ["runspider quotes.py", "SPIDER_MODULES=myspiders"])
def test_a_plain_spider_has_scrapys_feeds_and_middlewares(wc, site, command):
    done = run_example(wc, site, command, "-s", "DEPTH_LIMIT=2")
    rows = wc.rows("quotes.jsonl")
    assert [row["url"] for row in rows] == [f"{site.url}/chain/{n}" for n in range(3)]
    assert rows[2]["referer"] == f"{site.url}/chain/1"
    assert "공지" in (wc.folder / "quotes.jsonl").read_text("utf-8")
    for stat in ("offsite/filtered", "httperror/response_ignored_count", "robotstxt/forbidden"):
        assert stat in done.stderr
    assert not (wc.home / "store.sqlite").exists()


def test_the_job_spider_example(wc, site):
    done = run_example(wc, site, "runspider notices.py", "-a", "nouns=off")
    rows = csv.DictReader(io.StringIO((wc.folder / "notices.csv").read_text("utf-8-sig")))
    assert sorted(row["url"] for row in rows) == [f"{site.url}/post/{n}" for n in (1, 2, 3)]
    assert "Complete" in done.stdout


def test_the_pipeline_example_and_scrapys_stats(wc, site):
    done = run_example(wc, site, "short.DropShortTexts", "-O", "out.jsonl", "-L", "INFO")
    assert len(wc.rows("out.jsonl")) == 2
    assert "dropped by a pipeline: under 100 characters" in done.stdout
    for stat in (
        "'item_dropped_count': 1",
        "'item_scraped_count': 2",
        "'downloader/request_count': 4",
        "'wcproject/outcome/stored': 2",
        "'wcproject/outcome/filtered': 1",
        "'wcproject/reason/dropped_by_pipeline': 1",
    ):
        assert stat in done.stderr


def test_the_stats_count_a_duplicate_as_the_report_does(wc, site):
    wc.write("twice.txt", f"{site.url}/post/1\n{site.url}/post/1?utm_source=mail\n")
    done = wc.crawl("urls", "-L", "INFO", file="twice.txt", job="j", nouns="off")
    assert wc.report("j")["total"]["duplicate"] == 1
    assert "'wcproject/outcome/duplicate': 1" in done.stderr
    assert "'wcproject/outcome/stored': 1" in done.stderr


def test_the_signal_example(wc, site):
    done = run_example(wc, site, "announce.Announce", "-O", "out.jsonl", "-a", "nouns=off")
    announced = re.findall("^new: (.+)$", done.stdout, re.MULTILINE)
    assert sorted(announced) == sorted(row["title"] for row in wc.rows("out.jsonl"))
    assert len(announced) == 3


def test_errors_in_a_pipeline_and_a_handler_are_reported_and_lose_nothing(wc, site):
    wc.write("short.py", EXAMPLES["short.py"].replace("raise DropItem", "raise ValueError"))
    wc.write("announce.py", EXAMPLES["announce.py"].replace("result.document", "result.typo"))
    options = (
        'ITEM_PIPELINES={"short.DropShortTexts": 250}',
        'EXTENSIONS={"announce.Announce": 1}',
    )
    done = wc.crawl(
        "urls",
        *(f"-s{each}" for each in options),
        "-O",
        "out.jsonl",
        file="addresses.txt",
        nouns="off",
        status=1,
    )
    assert "ValueError" in done.stdout
    assert "typo" in done.stderr
    assert len(wc.rows("out.jsonl")) == 2


def test_exports_reach_s3_and_ftp(wc, site, s3, ftp):
    targets = ("-O", f"s3://{s3.bucket}/own/study.jsonl", "-O", f"{ftp.url}/study.csv")
    done = wc.crawl("urls", *targets, *s3.settings, "-L", "INFO", file="addresses.txt", nouns="off")
    urls = [json.loads(line)["url"] for line in s3.read("own/study.jsonl").splitlines()]
    assert sorted(urls) == [f"{site.url}/post/{n}" for n in (1, 2, 3)]
    assert all(url in (ftp.folder / "study.csv").read_text("utf-8-sig") for url in urls)
    assert ftp.password not in done.stdout + done.stderr
    assert not list(wc.folder.glob("*:"))


def test_an_export_reaches_a_users_own_storage(wc, site):
    wc.write("own.py", OWN_STORAGE)
    target = ("-O", "shelf://%(name)s.jsonl", "-s", 'FEED_STORAGES={"shelf": "own.Shelf"}')
    wc.crawl("urls", *target, file="addresses.txt", nouns="off")
    assert len(wc.rows("received-urls.jsonl")) == 3


def test_a_failed_upload_costs_no_other_export(wc, site, ftp):
    wrong = ftp.url.replace(ftp.password, "mistyped")
    targets = ("-O", f"{wrong}/a.csv", "-O", f"{wrong}/b.csv", "-O", "out.jsonl")
    done = wc.crawl("urls", *targets, file="addresses.txt", nouns="off", status=1)
    assert re.search(r"cannot write ftp://\S+/a.csv.*cannot write ftp://\S+/b.csv", done.stderr)
    assert "mistyped" not in done.stderr
    assert len(wc.rows("out.jsonl")) == 3


@pytest.mark.parametrize(
    ("target", "cause"),
    [
        ("nosuch://a/b.csv", "FEED_STORAGES"),
        ("ftp://127.0.0.1/b.doc", ".csv"),
        ("%(batch_id)d.csv", "%(time)s"),
    ],
)
def test_a_wrong_target_is_refused_before_the_crawl(wc, site, target, cause):
    assert cause in wc.crawl("urls", "-O", target, file="addresses.txt", status=2).stderr
    assert not site.asked


def test_the_loader_raises_key_error_for_an_unknown_name(tmp_path):
    loader = SpiderLoader.from_settings(Settings({"WC_HOME": str(tmp_path)}))
    with pytest.raises(KeyError, match=r"^there is no spider 'sit'; the nearest is 'site'$"):
        loader.load("sit")
    with pytest.raises(KeyError, match="nothing_like_it"):
        loader.load("nothing_like_it")


def test_scrapy_still_has_the_private_members_that_compat_uses(wc, site):
    wc.write(
        "probe.py",
        """
from scrapy import signals
from wcproject.crawling import compat

class Probe:
    def __init__(self, crawler):
        self.crawler = crawler
        crawler.signals.connect(self.look, signals.spider_opened)
        crawler.signals.connect(self.look, signals.spider_closed)

    @classmethod
    def from_crawler(cls, crawler):
        return cls(crawler)

    def look(self):
        compat.wake_engine(self.crawler)
        print("closing:", compat.is_engine_closing(self.crawler))
""",
    )
    options = ("-s", 'EXTENSIONS={"probe.Probe": 1}')
    done = wc.crawl("urls", *options, file="addresses.txt", nouns="off", tls="old")
    assert re.findall(r"closing: (\w+)", done.stdout) == ["False", "True"]
