"""`dispatch`: one job on several Scrapyd nodes."""

import argparse

from wcproject.command import WcCommand, add_repeated, add_spider_arguments, pairs
from wcproject.errors import InputError, WcError


class Command(WcCommand):
    """Start one job on several Scrapyd nodes that share a PostgreSQL store."""

    usage = "SPIDER -a job=NAME [-a NAME=VALUE]... --on URL [--on URL]..."

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        add_spider_arguments(parser)
        add_repeated(parser, "--on", "URL", "a node; repeat it", required=True)
        parser.add_argument("--project", default="wcproject", help="the project's name there")

    def execute(self, opts: argparse.Namespace) -> None:
        from spiders.base import JobSpider
        from spiders.loader import SpiderLoader
        from wcproject.scrapyd import Scrapyd

        arguments, settings = pairs(opts.arguments), pairs(opts.set)
        if not arguments.get("job"):
            raise InputError("name the job with -a job=NAME, so that the nodes meet in it")
        if not self.workspace.store_url.startswith("postgres"):
            raise InputError("set WC_STORE_URL to the PostgreSQL database that the nodes share")
        loader = SpiderLoader(self.settings)
        if opts.spider in loader.list():  # A channel may be on the nodes alone.
            if not issubclass(spider := loader.load(opts.spider), JobSpider):
                raise InputError(f"{opts.spider} is not a JobSpider, so nodes cannot share it")
            spider.Arguments.parse(arguments)
        self.workspace.open_store().close()
        # Scrapyd shows settings in its log and its job list, so the password stays here.
        settings["WC_STORE_URL"] = self.workspace.public_store_url
        troubles = []
        for url in opts.on:
            try:
                run_id = Scrapyd(url, opts.project).schedule(opts.spider, arguments, settings)
            except WcError as error:
                troubles.append(str(error))
            else:
                print(f"{url}: started as {run_id}")
        if troubles:
            raise WcError("; ".join(troubles))
        print(f"`wcproject report {arguments['job']}` shows how far the job has come.")
