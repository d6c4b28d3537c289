"""`demo`: crawl and analyse a small bundled site on this computer."""

import argparse
import os
import shlex
import subprocess
import sys
import time
from pathlib import Path

from wcproject.command import WcCommand, add_output
from wcproject.errors import WcError
from wcproject.files.atomic import write_file

_JOB = "wcproject-demo"


class Command(WcCommand):
    """Collect and analyse a small made-up Korean site that runs on this computer."""

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        add_output(parser, "FOLDER", "where the results go (default: wcdemo)", default="wcdemo")
        parser.add_argument(
            "--serve", action="store_true", help="only serve the site, to try commands against it"
        )

    def execute(self, opts: argparse.Namespace) -> None:
        from wcproject.demo import site

        channel = self.workspace.channels / f"{site.CODE}.toml"
        with site.serving() as url:
            write_file(channel, site.channel_file(url))
            try:
                print(f"This is a demo: the site at {url} is made up, and runs on this computer.")
                print(f"Its channel file:\n\n{site.channel_file(url)}", flush=True)
                search = [site.CODE, *_dash_a(site.ARGUMENTS)]
                if opts.serve:
                    print(f"Try: wcproject crawl {shlex.join(search)} -O demo.csv")
                    print("Ctrl-C stops the site.", flush=True)
                    while True:
                        time.sleep(1)
                self._run_steps(url, search, opts.output)
            finally:
                channel.unlink(missing_ok=True)

    def _run_steps(self, url: str, search: list[str], folder: Path) -> None:
        from wcproject.demo.board import START

        with self.workspace.open_store() as store:
            for name in (_JOB, f"{_JOB}-board"):
                if earlier := store.jobs.find(name):
                    store.jobs.delete(earlier)
        board = url.replace("127.0.0.1", "localhost") + START  # Another site, to the crawler.
        files = ["-O", str(folder / "news.csv"), "-O", str(folder / "news.xml")]
        self._step(
            "Search two keywords over one month", "crawl", *search, "-a", f"job={_JOB}", *files
        )
        self._step(
            "Collect a notice board that links only by JavaScript",
            *("crawl", "site", "-O", str(folder / "board.csv")),
            *_dash_a({"url": board, "job": f"{_JOB}-board", "download_delay": "0"}),
        )
        analyze = "analyze", _JOB, "-O", str(folder / "analysis")
        self._step("Count the words and draw their network", *analyze)
        print(f"\nDone. Open {folder / 'news.csv'} in Excel, and in a browser:")
        print(f"  {(folder / 'analysis' / 'report.html').absolute().as_uri()}")
        print("In board.csv, the newest notice has the text of its file under `attachments`,")
        print("and the one before it has `comments`.")
        print("The command `serve` shows the same jobs in the web interface.")

    def _step(self, title: str, *arguments: str) -> None:
        shown = " ".join(f'"{each}"' if " " in each else each for each in arguments)
        print(f"\n== {title}\n$ wcproject {shown}\n", flush=True)
        environment = os.environ | self.workspace.environment
        command = [sys.executable, "-m", "wcproject", *arguments]
        if subprocess.run(command, env=environment, check=False).returncode:
            raise WcError("the demo stopped at the step above")


def _dash_a(arguments: dict[str, str]) -> list[str]:
    return [part for name, value in arguments.items() for part in ("-a", f"{name}={value}")]
