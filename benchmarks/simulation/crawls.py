"""Run many real crawls in one process, which saves the start of each."""

import asyncio
import gc
import json
import threading
from functools import cache

from scrapy.crawler import Crawler
from scrapy.settings import Settings
from scrapy.spiderloader import get_spider_loader
from scrapy.utils.reactor import install_reactor

from wcproject.crawling.run import Run
from wcproject.jobs.report import build_report

_LONGEST_CRAWL = 200
_SETTINGS = {
    "DOWNLOAD_DELAY": 0,
    "AUTOTHROTTLE_ENABLED": False,
    "WC_RETRY_DELAY": 0.005,
    "WC_BROWSER": "none",
    "EXTENSIONS": {"wcproject.crawling.progress.Progress": None},
}


@cache
def _event_loop():
    gc.freeze()
    gc.set_threshold(100_000)
    loop = asyncio.new_event_loop()
    asyncio.set_event_loop(loop)
    install_reactor("twisted.internet.asyncioreactor.AsyncioSelectorReactor")
    from twisted.internet import reactor

    threading.Thread(target=reactor.run, args=(False,), daemon=True).start()
    return loop


def crawl(folder, spider, arguments, site):
    """Do what `wcproject crawl -O` does, and return the report and the exported rows.

    `site.stop` is set to what Ctrl-C does.
    """
    loop, output = _event_loop(), folder / "rows.jsonl"
    settings = Settings()
    settings.setmodule("wcproject.settings", "project")
    settings.setdict(_SETTINGS | {"WC_HOME": str(folder), "FEEDS": {str(output): {}}}, "cmdline")

    async def run():
        crawler = Crawler(get_spider_loader(settings).load(spider), settings)
        site.stop = lambda: asyncio.run_coroutine_threadsafe(crawler.stop_async(), loop)
        await crawler.crawl_async(**arguments)
        ended = Run.of(crawler)
        with ended.store as store:
            return build_report(store, ended.job)

    report = asyncio.run_coroutine_threadsafe(run(), loop).result(_LONGEST_CRAWL)
    lines = output.read_text("utf-8").splitlines() if output.exists() else []
    return report, [*map(json.loads, lines)]
