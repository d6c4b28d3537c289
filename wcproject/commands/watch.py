"""`watch`: send alerts when the records of a page change."""

import argparse
import re
import time
from pathlib import Path
from typing import TYPE_CHECKING

from wcproject.command import WcCommand, add_names
from wcproject.console import counted, say
from wcproject.errors import InputError, WcError
from wcproject.reasons import NO_REASON, Reason
from wcproject.workspace import setting

if TYPE_CHECKING:
    from wcproject.wrappers.watching.history import WatchHistory
    from wcproject.wrappers.watching.notifiers import Notifier
    from wcproject.wrappers.watching.watch import CheckResult, Watch

_SECONDS = {"": 1, "s": 1, "m": 60, "h": 3_600, "d": 86_400}


class Command(WcCommand):
    """Report the records that were added, removed or changed since the last check.

    It checks once, as cron needs, or again and again with --every.
    """

    usage = "WRAPPER [PAGE ...] [options]"
    trailing = "pages"

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        add = parser.add_argument
        add("wrapper", metavar="WRAPPER", help="a file, or a name in the workspace")
        add("pages", metavar="PAGE", nargs="*", help="addresses or files (default: the wrapper's)")
        add("--name", help="what to keep this watch's history under")
        add_names(parser, "--key", "FIELD", "what identifies a record")
        add_names(parser, "--ignore", "FIELD", "its changes are no news")
        add("--where", default="", metavar="CONDITIONS", help="as '$price < 30000'")
        add(
            "--list-pages", type=int, metavar="N", help="most pages to read of a list (default: 10)"
        )
        add("--every", metavar="TIME", help="keep checking at this interval: 30s, 10m, 6h, 1d")
        add("--json", action="store_true", help="print each alert as a line of JSON")
        add("--atom", type=Path, metavar="FILE", help="keep an Atom feed of the alerts")
        add("--webhook", metavar="URL", help="POST each alert as JSON (or set WC_WEBHOOK_URL)")
        add_names(parser, "--email", "ADDRESS", "by way of WC_SMTP_URL")
        add("--history", action="store_true", help="print the past alerts, and check nothing")

    def execute(self, opts: argparse.Namespace) -> None:
        from wcproject.wrappers.sources import opener
        from wcproject.wrappers.watching.history import WatchHistory
        from wcproject.wrappers.watching.notifiers import AtomFile

        interval = _seconds(opts.every) if opts.every else None
        watch, history = self._watch(opts), WatchHistory.of(self.workspace)
        if opts.history:
            if not (alerts := history.alerts(watch.name)):
                known = ", ".join(history.watches()) or "none yet"
                say(f"{watch.name} has no alerts. The watches of this workspace: {known}.")
            for alert in reversed(alerts):
                print(alert.to_json() if opts.json else f"{alert.at} {alert.text(limit=None)}")
            return
        notifiers = self._notifiers(opts, history)
        if opts.atom and not opts.atom.exists():  # So that a reader can subscribe at once.
            AtomFile(opts.atom, history).write(watch.name)
        while True:
            due = time.monotonic() + (interval or 0)
            trouble = _report_check(watch, watch.run(history, opener(self.settings), notifiers))
            if interval is None:
                break
            if trouble:
                say(f"error: {trouble}")
            time.sleep(max(due - time.monotonic(), 0))
        if trouble:
            raise WcError(trouble)

    def _watch(self, opts: argparse.Namespace) -> "Watch":
        from wcproject.pages.urls import digest, typed_url
        from wcproject.wrappers.library import Library
        from wcproject.wrappers.sources import is_address
        from wcproject.wrappers.watching.paging import MOST_PAGES
        from wcproject.wrappers.watching.watch import Watch

        wrapper = Library.from_settings(self.settings).find(opts.wrapper)
        sources = [
            typed_url(each) if is_address(each) else str(Path(each).absolute())
            for each in opts.pages or filter(None, [wrapper.url])
        ]
        name = opts.name or Path(opts.wrapper).name.removesuffix(".xml").partition("@")[0]
        if not opts.name and (opts.pages or opts.where):
            name += f"-{digest(repr((sorted(sources), opts.where)).encode())[:6]}"
        if opts.list_pages is not None and opts.list_pages < 1:
            raise InputError("--list-pages must be 1 or more")
        wrapper = wrapper.narrowed(opts.key, opts.where)
        return Watch(name, wrapper, sources, opts.ignore, opts.list_pages or MOST_PAGES)

    def _notifiers(self, opts: argparse.Namespace, history: "WatchHistory") -> list["Notifier"]:
        from wcproject.wrappers.watching.notifiers import AtomFile, Mail, Terminal, Webhook

        notifiers: list[Notifier] = [Terminal(as_json=opts.json)]
        if opts.atom:
            notifiers.append(AtomFile(opts.atom, history))
        if url := opts.webhook or setting(self.settings, "WC_WEBHOOK_URL"):
            notifiers.append(Webhook(url))
        if opts.email:
            server, sender = (setting(self.settings, f"WC_SMTP_{n}") for n in ("URL", "FROM"))
            notifiers.append(Mail(opts.email, server, sender))
        return notifiers


def _seconds(text: str) -> float:
    found = re.fullmatch(r"(\d{1,6}(?:\.\d+)?) ?([smhd]?)", text.strip().lower())
    if not (found and float(found[1])):
        raise InputError(f"--every: {text!r} is not a time such as 30s, 10m, 6h or 1d")
    return float(found[1]) * _SECONDS[found[2]]


def _report_check(watch: "Watch", result: "CheckResult") -> Reason:
    """Print the status of a check, and return its problems as one reason."""
    if not (result.changes or result.problems):
        state = "now watching" if result.started else "no change in"
        say(f"{watch.name}: {state} {counted(result.records, 'record')}")
    troubles = [problem.as_reason() for problem in result.problems]
    troubles += [Reason("alert_kept", cause=each) for each in result.undelivered]
    return _together(troubles) if troubles else NO_REASON


def _together(reasons: list[Reason]) -> Reason:
    """Join by halves, so that the problems of a thousand pages nest only ten deep."""
    if not (half := len(reasons) // 2):
        return reasons[0]
    return Reason("both", first=_together(reasons[:half]), second=_together(reasons[half:]))
