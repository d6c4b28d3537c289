"""The `channel` command: list, write and check channel files."""

import argparse
import os
import tempfile
import textwrap
from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wcproject.command import WcCommand, add_pairs
from wcproject.console import aligned, counted, printable
from wcproject.errors import InputError, WcError
from wcproject.files.text import read_text
from wcproject.reasons import Reason

if TYPE_CHECKING:
    from scrapy import Spider

    from wcproject.channels.checking import Check
    from wcproject.channels.schema import Channel
    from wcproject.channels.search_spec import SearchSpec

_EXCERPT = 160
_KAFKA_TOPICS = ("WC_KAFKA_URLS", "WC_KAFKA_DOCUMENTS")
_SHORT_WAITS = {"RETRY_TIMES": 1, "WC_LONGEST_WAIT": 20, "DOWNLOAD_TIMEOUT": 20}


class Command(WcCommand):
    """List the channels, write one from a search address, or try one.

    `channel list` shows them all. `channel new URL --keyword WORD --since DAY --until DAY` writes
    one from the address of a search and what you typed into it. Given the bare address of a site
    or board, it looks for the search itself. `channel check CODE` crawls one result page and a
    few articles, and shows what was found or which key mends it.
    `channel check --all` tries them all, and the list then shows each one's day and result.
    """

    usage = "list | new URL [options] | check CODE [options] | check --all [GROUP]"

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        add = parser.add_argument
        add("action", choices=("list", "new", "check"))
        add("target", nargs="?", metavar="URL | CODE")
        add("--keyword", "--keywords", default="", help="what was typed, or to try")
        add("--since", default="", metavar="DAY", help="the first day")
        add("--until", default="", metavar="DAY", help="the last day")
        add_pairs(parser, "keywords, since or until, written as for crawl")
        add("--code", default="", help="new: the name to give to crawl")
        add("--name", default="", help="new: the site's name")
        add("--template", default="", help="new: wordpress, gnuboard, ndsoft, sitemap and others")
        add("--force", action="store_true", help="new: replace an existing file")
        add("--all", nargs="?", const="", metavar="GROUP", help="check: every channel, or a group")
        add("--draft", type=Path, help=argparse.SUPPRESS)

    def execute(self, opts: argparse.Namespace) -> None:
        for pair in opts.arguments:
            name, _, value = pair.partition("=")
            if name not in ("keyword", "keywords", "since", "until"):
                raise InputError(f"-a {pair}: only keywords=, since= and until= apply here")
            setattr(opts, name.removesuffix("s"), value)
        if opts.action == "list":
            self._list()
        elif opts.action == "check" and opts.all is not None:
            self._check_all(opts)
        elif not opts.target:
            wanted = "an address" if opts.action == "new" else "a channel's code, or --all"
            raise InputError(f"channel {opts.action} needs {wanted}")
        elif opts.action == "new" and opts.draft:
            self._find_route(opts.target, _spec(opts), opts.draft)
        elif opts.action == "new":
            self._new(opts)
        elif opts.draft:
            self._check_draft(opts.draft)
        else:
            self._check(opts)

    def _list(self) -> None:

        from wcproject.channels.overview import COLUMNS, overview

        entries = overview(self.workspace)
        print(*aligned([COLUMNS, *(entry.cells for entry in entries)]), sep="\n")
        for entry in entries:
            if entry.fault:
                print(f"\n{entry.fault}")
        print("\n* A key that is not set. `wcproject key list` says where to get it.")
        print("A group is crawled by its name. `wcproject channel check --all` tries them all.")
        print(f"Your own channel files go in {self.workspace.channels}")

    def _new(self, opts: argparse.Namespace) -> None:
        from wcproject.channels.from_url import draft_channel, is_bare, save_draft

        spec, workspace = _spec(opts), self.workspace  # A crawl puts another in the settings.
        naming = {"code": opts.code, "name": opts.name, "template": opts.template}
        if opts.template or not is_bare(opts.target, opts.keyword):
            draft = draft_channel(opts.target, opts.keyword, spec.since, spec.until, **naming)
        else:
            from wcproject.routes.drafting import found_draft

            listed = draft_channel(opts.target, **naming)
            with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
                self._find_route(opts.target, spec, Path(folder))
                draft = found_draft(Path(folder), listed, spec, opts.name)
        path = save_draft(draft, workspace, replace=opts.force)
        remarks = (printable(str(each)) for each in draft.remarks)
        print(*remarks, f"Wrote {path}:\n", textwrap.indent(draft.text, "  "), sep="\n")
        print(f"Try it with: wcproject channel check {draft.code}")

    def _find_route(self, url: str, spec: "SearchSpec", folder: Path) -> None:
        """Look for the site's search, and leave the route or the failure in a store in `folder`."""
        from spiders.site_search import RouteSpider

        try:
            self._run_in(folder, RouteSpider, {"url": url, **asdict(spec)})
        except InputError:
            raise
        except WcError:  # The store has the cause, which the draft then states.
            return

    def _check(self, opts: argparse.Namespace) -> None:
        from wcproject.channels.catalogue import channel_files, load_channel
        from wcproject.channels.checking import spec_to_try
        from wcproject.channels.last_checks import record_check

        workspace = self.workspace  # The check's crawl puts another in the settings.
        channel = load_channel(opts.target, workspace)
        file = next(file for file in channel_files(workspace) if file.code == opts.target)
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            check = self._crawl(channel, spec_to_try(channel, _spec(opts)), Path(folder))
        _show(check)
        record_check(workspace, file, check.summary())
        if check.problems:
            raise WcError("; ".join(map(str, check.problems)))

    def _check_all(self, opts: argparse.Namespace) -> None:
        from wcproject.channels.catalogue import expand_groups, load_channel
        from wcproject.channels.last_checks import Finding, record_check
        from wcproject.channels.overview import overview
        from wcproject.jobs.channel_check import check_each
        from wcproject.jobs.processes import Processes

        workspace, spec, files = self.workspace, _spec(opts), []
        entries = overview(workspace)
        if group := opts.all or opts.target:
            named = expand_groups([group], workspace)
            codes = [load_channel(code, workspace).site_code for code in named]
            entries = [entry for entry in entries if entry.file.code in codes]
        for entry in entries:
            if entry.fault or entry.missing_keys:
                cause = entry.fault or f"it needs {' and '.join(entry.missing_keys)}"
                print(f"{entry.file.code}: skipped: {cause}")
            else:
                files.append(entry.file)
        print(f"Checking {counted(len(files), 'channel')}.", flush=True)
        options = [f"--set={pair}" for pair in opts.set]
        processes = Processes(
            workspace.home / "processes", options, {"WC_HOME": str(workspace.home)}
        )
        working = 0
        with closing(check_each(processes, files, spec)) as checks:
            for number, (file, check) in enumerate(checks, 1):
                record_check(workspace, file, check)
                working += check.finding == Finding.WORKS
                said = filter(None, (file.code, check.finding, printable(str(check.cause))))
                print(f"[{number}/{len(files)}]", ": ".join(said), flush=True)
        print(f"Working: {working} of {len(files)}. `wcproject channel list` shows the results.")
        if not working:
            raise WcError(Reason("check_none_works"))

    def _check_draft(self, folder: Path) -> None:
        """Crawl an unsaved channel, and leave the store in `folder` for the web interface."""
        from wcproject.channels.catalogue import parse_channel
        from wcproject.channels.checking import DRAFT_FILE, DraftCheck

        draft = DraftCheck.model_validate_json(read_text(folder / DRAFT_FILE))
        self._crawl(parse_channel(draft.text, "TOML", self.workspace.channels), draft.spec, folder)

    def _crawl(self, channel: "Channel", spec: "SearchSpec", folder: Path) -> "Check":
        """Run the check's crawl with its store in `folder`, and return the findings."""
        from spiders.check import check_spider
        from wcproject.channels.checking import read_check, scratch_workspace

        failure = WcError(Reason("check_stopped"))
        try:
            self._run_in(folder, check_spider(channel), asdict(spec))
        except WcError as error:  # If the crawl ran to its end, the findings say more.
            failure = error
        if check := read_check(scratch_workspace(folder), channel, spec):
            return check
        raise failure

    def _run_in(self, folder: Path, spider: "type[Spider]", given: dict[str, Any]) -> None:
        """Run a short crawl that writes nothing but a store in `folder`."""
        from wcproject.channels.checking import JOB, scratch_workspace
        from wcproject.commands.crawl import run_spider

        store_url = scratch_workspace(folder).store_url
        place = {"WC_HOME": str(folder), "WC_STORE_URL": store_url, "FEEDS": {}}
        self.settings.setdict(place | dict.fromkeys(_KAFKA_TOPICS, ""), "cmdline")
        for name in _KAFKA_TOPICS:  # An empty setting gives way to the environment.
            os.environ.pop(name, None)
        self.settings.setdict(_SHORT_WAITS, "project")
        self.settings["EXTENSIONS"].set("wcproject.crawling.progress.Progress", None, "cmdline")
        arguments = {name: value for name, value in given.items() if value} | {"job": JOB}
        run_spider(self.settings, spider, arguments, quiet=True)


def _spec(opts: argparse.Namespace) -> "SearchSpec":
    from spiders.channel import SearchArguments
    from wcproject.channels.search_spec import SearchSpec

    typed = {"keywords": opts.keyword, "since": opts.since or None, "until": opts.until or None}
    given = SearchArguments.parse(typed)
    return SearchSpec(given.keywords, given.since, given.until)


def _show(check: "Check") -> None:
    page = check.page
    print(f"Result page: {page.url}")
    if page.count:
        claimed = "" if page.total is None else f"; the site claims {page.total:,} in all"
        print(f"{counted(page.count, 'result')} ({page.kind}{claimed}):")
        for label, url in page.hits:
            print(" ", *filter(None, (printable(label)[:50], url)), sep="  ")
        print(f"Next page: {page.next_url or 'none'}")
    for document in check.documents:
        print(f"\n{document.url}\n  title: {printable(document.title)}")
        print(f"  published: {document.published or 'not found'}")
        size = counted(len(document.text), "character")
        print(f"  text ({size}): {printable(document.text)[:_EXCERPT]}")
    for line in check.advice:
        print(f"\nNote: {printable(str(line))}")
    if check.documents and not check.problems:
        print("\nThe channel works.")
