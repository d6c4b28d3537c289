"""`crawl`: Scrapy's command, ending with the job's report and an honest exit status."""

import argparse
import asyncio
import gc
import json
import logging
import os
import warnings
from contextlib import ExitStack
from functools import reduce
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, NoReturn, cast

from scrapy import Spider
from scrapy.crawler import AsyncCrawlerProcess, Crawler
from scrapy.settings import Settings
from scrapy.spiderloader import get_spider_loader
from scrapy.utils.conf import feed_process_params_from_cli
from twisted.logger import globalLogBeginner

from wcproject.command import WcCommand, add_repeated, add_spider_arguments, pairs
from wcproject.console import say
from wcproject.crawling.settings_check import check_settings
from wcproject.errors import InputError, WcError
from wcproject.files.atomic import write_file
from wcproject.reasons import Reason
from wcproject.settings import ITEM_PIPELINES
from wcproject.workspace import Workspace

if TYPE_CHECKING:
    from spiders.base import JobSpider
    from wcproject.crawling.run import Run

logger = logging.getLogger(__name__)

_WITHOUT_OUTPUT: dict[str, Any] = {
    "FEEDS": {},
    "ITEM_PIPELINES": {
        name: None for name in ITEM_PIPELINES if not name.startswith("pipelines.store.")
    },
    "EXTENSIONS": {"wcproject.crawling.progress.Progress": None},
}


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
        meaning = "sample a few lists and give the likely pages and time; nothing is stored"
        parser.add_argument("--estimate", action="store_true", help=meaning)
        # The web interface reads the estimate from this file, as reasons.
        parser.add_argument("--estimate-file", type=Path, help=argparse.SUPPRESS)

    def load_spider(self, settings: Settings, name: str) -> type[Spider]:
        return get_spider_loader(settings).load(name)

    def execute(self, opts: argparse.Namespace) -> None:
        # Its import inspects every module that is loaded, so it comes before the engine's.
        import scrapy.core.downloader.contextfactory  # noqa: F401

        from spiders.base import JobSpider

        # A page's arrays are small, and NumPy's threads would only spin, one on each core.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        settings = self.settings
        spider = self.load_spider(settings, opts.spider)
        if opts.estimate:
            if not (issubclass(spider, JobSpider) and spider.can_estimate):
                raise InputError("{name} has no lists to estimate from", name=opts.spider)
            _estimate(settings, spider, pairs(opts.arguments), opts.estimate_file)
            return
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
    gc.freeze()  # The modules need no collecting, neither during the crawl nor at its exit.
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
    if danger := Workspace.from_settings(settings).danger:
        say(f"warning: {danger}. {danger.advice('en')}")
    run = Run.of(_crawl(settings, spider, arguments))
    if run.start_error:
        _log_and_raise(run.start_error)
    if not run.is_broken and not quiet:
        text = "\n".join([summary(build_report(run.store, run.job)), *run.written])
        logger.info("%s", text)
        print(text, flush=True)
    _close(run)
    return run.job.name


def _estimate(
    settings: Settings, spider: type["JobSpider"], arguments: dict[str, Any], file: Path | None
) -> None:
    """Crawl a sample of the lists into a store that is thrown away, and print the estimate."""
    from spiders.estimate import EstimateSpider, estimate_spider
    from wcproject.crawling.run import Run
    from wcproject.store.reusable import ReusablePages

    check_settings(settings)
    workspace = Workspace.from_settings(settings)
    with ExitStack() as stack:
        folder = stack.enter_context(TemporaryDirectory(ignore_cleanup_errors=True))
        held = None
        if workspace.store_url or workspace.store_file.exists():
            held = ReusablePages(stack.enter_context(workspace.open_store()).database)
        scratch = {"WC_STORE_URL": f"sqlite:///{Path(folder, 'estimate.sqlite')}"}
        settings.setdict(scratch | _WITHOUT_OUTPUT, "cmdline")
        say("Reading a sample of the lists…")
        arguments.pop("save_as", None)
        crawler = _crawl(settings, estimate_spider(spider, held), arguments)
        run = Run.of(crawler)
        if run.start_error:
            _log_and_raise(run.start_error)
        estimate = cast(EstimateSpider, crawler.spider).estimate()
        if estimate.samples and "" not in run.failures:
            lines = list(estimate.lines())
            print(*lines, sep="\n", flush=True)
            if file:
                write_file(file, json.dumps([line.to_json() for line in lines]))
        _close(run)


def _close(run: "Run") -> None:
    """Close the run's store, and raise the causes for which it could not do its work."""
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


def _quiet_twisted() -> None:
    """Twisted prints a traceback for some bad certificates, which the report names anyway."""
    show_warning = warnings.showwarning
    globalLogBeginner.beginLoggingTo([], discardBuffer=True, redirectStandardIO=False)
    warnings.showwarning = show_warning
    logging.getLogger("twisted").addFilter(
        lambda record: not record.getMessage().startswith("while verifying certificate")
    )
