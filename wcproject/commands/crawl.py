"""`crawl`: Scrapy's command, ending with the job's report and an honest exit status."""

import argparse
import asyncio
import logging
import warnings
from functools import reduce
from typing import Any, NoReturn

from scrapy import Spider
from scrapy.crawler import AsyncCrawlerProcess, Crawler
from scrapy.settings import Settings
from scrapy.spiderloader import get_spider_loader
from scrapy.utils.conf import feed_process_params_from_cli
from twisted.logger import globalLogBeginner

from wcproject.command import WcCommand, add_repeated, add_spider_arguments, pairs
from wcproject.crawling.settings_check import check_settings
from wcproject.errors import WcError
from wcproject.reasons import Reason

logger = logging.getLogger(__name__)


class Command(WcCommand):
    """Run a channel or spider. The same command again resumes the job.

    `wcproject list` shows the names. Every spider takes -a job=NAME and -a limit=N.
    """

    usage = "SPIDER [-a NAME=VALUE]... [-O FILE] [options]"

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        add_spider_arguments(parser)
        meaning = (
            "write the whole job to FILE (.csv, .xml, .jsonl, .xlsx or .warc.gz),"
            " which may be an address such as s3://bucket/out.csv"
        )
        add_repeated(parser, "-O --overwrite-output", "FILE", meaning)
        meaning = "the same; a plain Scrapy spider appends its items"
        add_repeated(parser, "-o --output", "FILE", meaning)

    def load_spider(self, settings: Settings, name: str) -> type[Spider]:
        return get_spider_loader(settings).load(name)

    def execute(self, opts: argparse.Namespace) -> None:
        from spiders.base import JobSpider

        settings = self.settings
        spider = self.load_spider(settings, opts.spider)
        if issubclass(spider, JobSpider):
            if outputs := opts.overwrite_output + opts.output:
                settings.set("FEEDS", {name: {} for name in outputs}, "cmdline")
            run_spider(settings, spider, pairs(opts.arguments))
            return
        if opts.output or opts.overwrite_output:
            feeds = feed_process_params_from_cli(
                settings, opts.output, overwrite_output=opts.overwrite_output
            )
            settings.set("FEEDS", feeds, "cmdline")
        check_settings(settings)
        settings.set("LOG_LEVEL", "INFO", "project")  # A plain spider has no report but its log.
        _crawl(settings, spider, pairs(opts.arguments))


def _crawl(settings: Settings, spider: str | type[Spider], arguments: dict[str, Any]) -> Crawler:
    process = AsyncCrawlerProcess(settings)
    _quiet_twisted()
    crawler = process.create_crawler(spider)
    crawling: asyncio.Task[None] = process.crawl(crawler, **arguments)
    process.start()
    if not crawling.done():
        raise KeyboardInterrupt
    if error := None if crawling.cancelled() else crawling.exception():
        _log_and_raise(error)
    return crawler


def _log_and_raise(error: BaseException) -> NoReturn:
    if isinstance(error, WcError):
        logger.info("%s", error)
    raise error


def run_spider(
    settings: Settings, spider: str | type[Spider], arguments: dict[str, Any], quiet: bool = False
) -> str:
    """Run one crawl to its end and return the job's name. A process can do this once."""
    from wcproject.crawling.run import Run
    from wcproject.jobs.report import build_report
    from wcproject.jobs.summary import summary

    check_settings(settings)
    if settings.get("LOG_FILE"):  # As under Scrapyd, where the log is all that a user sees.
        settings.set("LOG_LEVEL", "INFO", "project")
    run = Run.of(_crawl(settings, spider, arguments))
    if run.start_error:
        _log_and_raise(run.start_error)
    if not run.is_broken and not quiet:
        text = "\n".join([summary(build_report(run.store, run.job)), *run.written])
        logger.info("%s", text)
        print(text, flush=True)
    run.store.close()
    if run.failures:
        named = len(run.options) > 1
        causes = (
            Reason("about", subject=name, cause=why) if name and named else why
            for name, why in run.failures.items()
        )
        raise WcError(
            reduce(lambda first, second: Reason("both", first=first, second=second), causes)
        )
    return run.job.name


def _quiet_twisted() -> None:
    """Twisted prints a traceback for some bad certificates, which the report names anyway."""
    show_warning = warnings.showwarning
    globalLogBeginner.beginLoggingTo([], discardBuffer=True, redirectStandardIO=False)
    warnings.showwarning = show_warning
    logging.getLogger("twisted").addFilter(
        lambda record: not record.getMessage().startswith("while verifying certificate")
    )
