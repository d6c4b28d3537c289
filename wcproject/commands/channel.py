"""`channel`: listing, writing and trying channel files."""

import argparse
import tempfile
import textwrap
from pathlib import Path
from typing import TYPE_CHECKING

from wcproject.command import WcCommand
from wcproject.console import counted
from wcproject.errors import InputError, WcError
from wcproject.workspace import Workspace

if TYPE_CHECKING:
    from wcproject.channels.checking import Check
    from wcproject.channels.schema import Channel
    from wcproject.channels.search_spec import SearchSpec

_SHOWN_RESULTS = 10
_EXCERPT = 160
_TRIAL_JOB = "check"
_TRIAL_RUN = {"job": _TRIAL_JOB, "limit": 3, "nouns": "off"}


class Command(WcCommand):
    """List the channels, write one from a search address, or try one.

    `channel list` shows them all. `channel new URL --keyword WORD --since DAY --until DAY` writes
    one from the address of a search and what you typed into it. `channel check CODE` fetches one
    result page and a few articles, and shows what was found or which key mends it.
    """

    usage = "list | new URL [options] | check CODE [options]"

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("action", choices=("list", "new", "check"))
        parser.add_argument("target", nargs="?", metavar="URL | CODE")
        parser.add_argument("--keyword", "--keywords", default="", help="what was typed, or to try")
        parser.add_argument("--since", default="", metavar="DAY", help="the first day")
        parser.add_argument("--until", default="", metavar="DAY", help="the last day")
        parser.add_argument(
            "-a",
            dest="pairs",
            action="append",
            default=[],
            metavar="NAME=VALUE",
            help="keywords, since or until, written as for crawl",
        )
        parser.add_argument("--code", default="", help="new: the name to give to crawl")
        parser.add_argument("--name", default="", help="new: the site's name")
        parser.add_argument(
            "--template", default="", help="new: wordpress, mediawiki, sitemap or feed"
        )
        parser.add_argument("--force", action="store_true", help="new: replace an existing file")

    def execute(self, opts: argparse.Namespace) -> None:
        for pair in opts.pairs:
            name, _, value = pair.partition("=")
            if name not in ("keyword", "keywords", "since", "until"):
                raise InputError(f"-a {pair}: only keywords=, since= and until= apply here")
            setattr(opts, name.removesuffix("s"), value)
        if opts.action == "list":
            self._list()
        elif not opts.target:
            wanted = "the address of a search" if opts.action == "new" else "a channel's code"
            raise InputError(f"channel {opts.action} needs {wanted}")
        elif opts.action == "new":
            self._new(opts)
        else:
            self._check(opts)

    def _list(self) -> None:
        from rich.cells import cell_len, set_cell_size

        from wcproject.channels.overview import COLUMNS, overview

        entries = overview(self.workspace)
        rows = [COLUMNS, *(entry.cells for entry in entries)]
        widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
        for row in rows:
            print("  ".join(map(set_cell_size, row, widths)).rstrip())
        for entry in entries:
            if entry.fault:
                print(f"\n{entry.fault}")
        print("\n* An environment variable that is not set.")
        print(f"Your own channel files go in {self.workspace.channels}")

    def _new(self, opts: argparse.Namespace) -> None:
        from wcproject.channels.from_url import draft_channel, save_draft

        study = _study(opts)
        draft = draft_channel(
            opts.target,
            opts.keyword,
            study.since,
            study.until,
            code=opts.code,
            name=opts.name,
            template=opts.template,
        )
        path = save_draft(draft, self.workspace, replace=opts.force)
        print(*draft.remarks, f"Wrote {path}:\n", textwrap.indent(draft.text, "  "), sep="\n")
        print(f"Try it with: wcproject channel check {draft.code}")

    def _check(self, opts: argparse.Namespace) -> None:
        from wcproject.channels.catalogue import load_channel
        from wcproject.channels.checking import check_channel
        from wcproject.client import Client
        from wcproject.scriptlinks.safety import RequestFilter

        assert self.settings is not None
        channel = load_channel(opts.target, self.workspace)
        client = Client.from_settings(
            self.settings, judge=RequestFilter(channel.allow, channel.deny)
        )
        check = check_channel(channel, _study(opts), client)
        only_a_crawl_can = channel.tls != "strict" or channel.browser_login is not None
        if check.needs_browser or (check.problems and only_a_crawl_can):
            self._check_by_crawling(channel, check)
        _show(check)
        if check.problems:
            raise WcError("; ".join(check.problems))

    def _check_by_crawling(self, channel: "Channel", check: "Check") -> None:
        """Replace the findings with those of a short crawl, which has the browser and `tls`."""
        from spiders.channel import spider_for
        from wcproject.commands.crawl import run_spider

        assert self.settings is not None
        unsaved = dict.fromkeys(("html_save_path", "csv_save_path", "file_save_path"))
        study, spider = check.study, spider_for(channel.model_copy(update=unsaved))
        asked = {"keywords": study.keywords, "since": study.since, "until": study.until}
        arguments = {name: value for name, value in asked.items() if value}
        check.problems, check.advice = [], []
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            scratch = Workspace(Path(folder), f"sqlite:///{Path(folder, 'check.sqlite')}")
            self.settings.setdict({"WC_HOME": folder, "WC_STORE_URL": scratch.store_url}, "cmdline")
            try:
                run_spider(self.settings, spider, arguments | _TRIAL_RUN, quiet=True)
            except WcError as error:
                check.problems.append(str(error))
            with scratch.open_store() as store:
                job = store.jobs.find(_TRIAL_JOB)
                check.documents = list(store.documents.of_job(job)) if job else []
        if not (check.documents or check.problems):
            check.advice.append("there are no hits; try other --keywords, --since or --until")


def _study(opts: argparse.Namespace) -> "SearchSpec":
    from spiders.channel import SearchArguments
    from wcproject.channels.search_spec import SearchSpec

    typed = {"keywords": opts.keyword, "since": opts.since or None, "until": opts.until or None}
    given = SearchArguments.parse(typed)
    return SearchSpec(given.keywords, given.since, given.until)


def _show(check: "Check") -> None:
    listing = check.listing
    print(f"Result page: {check.url}")
    if listing.hits:
        claimed = "" if listing.total is None else f"; the site claims {listing.total:,} in all"
        print(f"{counted(len(listing.hits), 'result')} ({listing.kind}{claimed}):")
        for hit in listing.hits[:_SHOWN_RESULTS]:
            print(" ", *filter(None, (_printable(hit.label)[:50], hit.link.url)), sep="  ")
        print(f"Next page: {check.next_url or 'none'}")
    for document in check.documents:
        print(f"\n{document.url}\n  title: {_printable(document.title)}")
        print(f"  published: {document.published or 'not found'}")
        size = counted(len(document.text), "character")
        print(f"  text ({size}): {_printable(document.text)[:_EXCERPT]}")
    for line in check.advice:
        print(f"\nNote: {line}")
    if check.documents and not check.problems:
        print("\nThe channel works.")


def _printable(text: str) -> str:
    """Page text on one line, without the control characters that a terminal would obey."""
    return "".join(filter(str.isprintable, " ".join(text.split())))
