"""`crawl`: Scrapy's command, ending with the job's report and an honest exit status."""

import argparse
import asyncio
import logging
import warnings
from typing import Any

from scrapy import Spider
from scrapy.settings import Settings

from wcproject.command import WcCommand, add_spider_arguments, pairs
from wcproject.errors import WcError

logger = logging.getLogger(__name__)


class Command(WcCommand):
    """Run a channel or spider. The same command again resumes the job.

    `wcproject list` shows the names. Every spider takes -a job=NAME and -a limit=N.
    """

    usage = "SPIDER [-a NAME=VALUE]... [-O FILE] [options]"

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        add_spider_arguments(parser)
        parser.add_argument(
            *("-O", "-o", "--overwrite-output", "--output"),
            dest="outputs",
            action="append",
            default=[],
            metavar="FILE",
            help="write the whole job to FILE (.csv, .xml, .jsonl, .xlsx or .warc.gz)",
        )

    def execute(self, opts: argparse.Namespace) -> None:
        assert self.settings is not None
        if opts.outputs:
            self.settings.set("FEEDS", {name: {} for name in opts.outputs}, "cmdline")
        run_spider(self.settings, opts.spider, pairs(opts.arguments))


def run_spider(
    settings: Settings,
    spider: str | type[Spider],
    arguments: dict[str, Any],
    *,
    quiet: bool = False,
) -> str:
    """Run one crawl to its end and return the job's name. A process can do this once."""
    from scrapy.crawler import AsyncCrawlerProcess

    from wcproject.crawling.run import Run
    from wcproject.crawling.settings_check import check_settings
    from wcproject.jobs.report import build_report
    from wcproject.jobs.summary import summary

    check_settings(settings)
    if settings.get("LOG_FILE"):  # As under Scrapyd, where the log is all that a user sees.
        settings.set("LOG_LEVEL", "INFO", "project")
    process = AsyncCrawlerProcess(settings)
    _quiet_twisted()
    crawler = process.create_crawler(spider)
    crawling: asyncio.Task[None] = process.crawl(crawler, **arguments)
    process.start()
    if not crawling.done():
        raise KeyboardInterrupt
    error = None if crawling.cancelled() else crawling.exception()
    if error := error or Run.of(crawler).refusal:
        if isinstance(error, WcError):
            logger.info("%s", error)
        raise error
    run = Run.of(crawler)
    if not run.is_broken and not quiet:
        text = "\n".join([summary(build_report(run.store, run.job)), *run.written])
        logger.info("%s", text)
        print(text, flush=True)
    run.store.close()
    if run.failures:
        named = len(run.options) > 1
        causes = (f"{name}: {why}" if name and named else why for name, why in run.failures.items())
        raise WcError("; ".join(causes))
    return run.job.name


def _quiet_twisted() -> None:
    """Twisted prints a traceback for some bad certificates, which the report names anyway."""
    from twisted.logger import globalLogBeginner

    show_warning = warnings.showwarning
    globalLogBeginner.beginLoggingTo([], discardBuffer=True, redirectStandardIO=False)
    warnings.showwarning = show_warning
    logging.getLogger("twisted").addFilter(
        lambda record: not record.getMessage().startswith("while verifying certificate")
    )
