"""A whole crawl's CPU and memory, beside a bare Scrapy spider that only saves the same pages.

python -m benchmarks.crawl CORPORA [--sets ko-kinds]  real Korean pages, against bare Scrapy
python -m benchmarks.crawl --growth 2000 20000        generated pages, at each size
python -m benchmarks.crawl --reextract 600 6000       the memory of `extract --job`, at each size
"""

import argparse
import subprocess
import sys
import tempfile
from collections import defaultdict
from contextlib import ExitStack
from functools import partial
from itertools import product
from pathlib import Path
from statistics import mean

from benchmarks.measuring import QUIET, TURNS, cost_of
from tests.support import paper
from tests.support.corpora import gold, page_bytes
from tests.support.program import Program
from tests.support.server import Answer, serving

SETS = ("ko-blogs", "ko-kinds")
FEW = 30
"""Pages of each site in the shorter crawl: enough to learn its template."""
FIRST_ID = 1000
"""A smaller number in an address might be that of an article's later page."""
PER_PAGE = 20
SPEED = ("-s", "CONCURRENT_REQUESTS=16", "-s", "CONCURRENT_REQUESTS_PER_DOMAIN=8")
BARE = """
from pathlib import Path
import scrapy

class Bare(scrapy.Spider):
    name = "bare"

    async def start(self):
        for url in Path("urls.txt").read_text().split():
            yield scrapy.Request(url)

    def parse(self, response):
        Path("saved", response.url.rpartition("/")[2]).write_bytes(response.body)
"""


def search(count, address):
    def app(asked):
        if asked.path != "/search":
            return None
        start = max(int(asked.query["page"]) - 1, 0) * PER_PAGE
        page = paper.result_page(map(address, range(start, min(start + PER_PAGE, count))))
        return page.replace("</nav>", f"</nav><p>검색 결과 {count:,}건</p>")

    return app


def articles(body):
    def app(asked):
        if asked.path.startswith("/a/") and (page := body(int(asked.path[3:]))):
            return Answer(page, content_type="text/html")
        return None

    return app


def our_crawl(count, address, nouns="off"):
    with tempfile.TemporaryDirectory() as folder, serving(search(count, address)) as site:
        wc = Program(folder)
        wc.write("wcdata/channels/paper.toml", paper.channel(site.url))
        line = wc.crawl_line(
            "paper", *SPEED, "-O", "out.csv", keywords="a", since="1995-01-01", job="j", nouns=nouns
        )
        cost = cost_of(wc.start(*line, **QUIET))
        total = wc.report("j")["total"]
        assert total["found"] == count, total
        assert total["stored"] + total["duplicate"] >= 0.99 * count, total
        return cost


def bare_crawl(count, address):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "saved").mkdir()
        Path(folder, "bare.py").write_text(BARE)
        Path(folder, "urls.txt").write_text("\n".join(map(address, range(count))))
        line = [sys.executable, "-m", "scrapy", "runspider", "bare.py", "-L", "ERROR", *SPEED]
        cost = cost_of(subprocess.Popen(line, cwd=folder, **QUIET))
        assert len(list(Path(folder, "saved").iterdir())) == count
        return cost


def against_bare(corpora, sets, turns):
    """Each site has a port of its own, and no page comes twice.

    A further page costs what the whole crawl takes beyond that of each site's first pages.
    """
    sites = defaultdict(list)
    for name in sets:
        for row in gold(corpora, name):
            sites[row["site"]].append(page_bytes(corpora, name, row))
    crawls = {
        "bare Scrapy": bare_crawl,
        "wcproject": our_crawl,
        "wcproject with nouns": partial(our_crawl, nouns="mecab"),
    }
    bodies = {}
    with ExitStack() as stack:
        whole, short = [], []
        for pages in sites.values():
            site = stack.enter_context(serving(articles(bodies.get)))
            own = dict(enumerate(pages, FIRST_ID + len(bodies)))
            bodies |= own
            whole += (addresses := [f"{site.url}/a/{number}" for number in own])
            short += addresses[:FEW]
        size = mean(map(len, bodies.values())) / 1024
        print(f"{len(whole):,} pages of {size:.0f} KB on average, from {len(sites)} sites")
        totals, further = defaultdict(list), defaultdict(list)
        for _, (name, crawl) in product(range(turns), crawls.items()):
            long, brief = (crawl(len(urls), urls.__getitem__).cpu for urls in (whole, short))
            totals[name].append(long)
            further[name].append((long - brief) / max(len(whole) - len(short), 1) * 1000)
    print_ratios("The whole command, in seconds", totals)
    if len(short) < len(whole):
        print_ratios("Each further page, in ms", further)


def print_ratios(heading, costs):
    print(heading)
    bare = costs["bare Scrapy"]
    for name, times in costs.items():
        turns = ", ".join(f"{ours / theirs:.2f}" for ours, theirs in zip(times, bare, strict=True))
        print(f"  {name:22} {mean(times):6.2f} {mean(times) / mean(bare):5.2f}x ({turns})")


def growth(sizes):
    first = None
    with serving(articles(paper.article)) as site:
        for count in sizes:
            cost = our_crawl(count, lambda number: f"{site.url}/a/{number}")
            site.asked.clear()
            each = cost.cpu / count * 1000
            first = first or (each, cost.megabytes)
            print(
                f"{count:9,} pages {each:6.2f} ms a page ({each / first[0]:.2f}x)"
                f" {cost.megabytes:5.0f} MB ({cost.megabytes / first[1]:.2f}x)",
                flush=True,
            )


def reextraction(sizes):
    """Generated articles beside a menu of 90 KB."""
    links = (
        f"<li class='item'><a href='/s/{n}'><span>{n}번째 소식 모음</span></a></li>"
        for n in range(1200)
    )
    menu = f"<aside><ul>{''.join(links)}</ul></aside></body>"
    with serving(articles(lambda number: paper.article(number).replace("</body>", menu))) as site:
        for count in sizes:
            with tempfile.TemporaryDirectory() as folder:
                wc = Program(folder)
                file = paper.listed(wc, (f"{site.url}/a/{number}" for number in range(count)))
                lines = wc.crawl_line("urls", *SPEED, file=file, job="j"), ("extract", "--job", "j")
                crawl, extract = (cost_of(wc.start(*line, **QUIET)).megabytes for line in lines)
                assert wc.report("j")["total"]["stored"] == count
            print(f"{count:9,} pages: the crawl {crawl:.0f} MB, extract --job {extract:.0f} MB")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, nargs="?")
    parser.add_argument("--sets", nargs="+", default=SETS)
    parser.add_argument("--turns", type=int, default=TURNS)
    parser.add_argument("--growth", type=int, nargs="+")
    parser.add_argument("--reextract", type=int, nargs="+")
    options = parser.parse_args()
    if options.growth:
        growth(options.growth)
    elif options.reextract:
        reextraction(options.reextract)
    elif options.corpora:
        against_bare(options.corpora, options.sets, options.turns)
    else:
        parser.error("give the corpora's folder, --growth or --reextract")


if __name__ == "__main__":
    main()
