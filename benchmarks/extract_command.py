"""The CPU of `wcproject extract` on sites of 100 pages, learning included, beside trafilatura's.

The command's start, which is the cost of a site of five pages, is taken off. So that the start's
noise does not swamp the rest, each site is saved in several folders, and learnt anew in each.
"""

import argparse
import gc
import logging
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.body_text import (
    PEERS,
    WITH_METADATA,
    Results,
    by_trafilatura_with_metadata,
    html_of,
    sites_of,
)
from benchmarks.measuring import QUIET, TURNS, cost_of
from tests.support.corpora import page_bytes

SETS = ("zh-news", "ko-blogs", "ko-kinds")
SITE, START = 100, 5


def save_sites(corpora, name, sites, folder):
    for site, rows in enumerate(sites):
        (folder / str(site)).mkdir(parents=True)
        for number, row in enumerate(rows):
            (folder / str(site) / f"{number}.html").write_bytes(page_bytes(corpora, name, row))


def cpu_of_extract(folder):
    line = [sys.executable, "-m", "wcproject", "extract", folder, "-O", f"{folder}.csv"]
    return cost_of(subprocess.Popen([*line, "--workers", "1"], **QUIET)).cpu


def measure(corpora, name, least_sites):
    sites = [rows[:SITE] for rows in sites_of(corpora, name) if len(rows) >= SITE]
    copies = -(-least_sites // len(sites))
    rows, peer, seconds = [row for site in sites for row in site], Results(), 0
    with tempfile.TemporaryDirectory() as folder:
        start, whole = Path(folder, "start"), Path(folder, "whole")
        save_sites(corpora, name, [sites[0][:START]], start)
        save_sites(corpora, name, [sites[0][:START], *sites * copies], whole)
        for turn in range(TURNS):
            seconds += cpu_of_extract(whole) - cpu_of_extract(start)
            for row in rows[turn::TURNS]:
                html = html_of(corpora, name, row)
                peer.timed("trafilatura", PEERS["trafilatura"], html)
                peer.timed(WITH_METADATA, by_trafilatura_with_metadata, html)
    ours = seconds / (TURNS * copies * len(rows))
    theirs = (sum(times) / len(times) for times in peer.seconds.values())
    ratios = "".join(f"{each * 1e3:12.1f} ms: {each / ours:4.1f}" for each in theirs)
    print(f"  {name:12}{ours * 1e3:6.2f} ms{ratios}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--sets", nargs="*", default=SETS, choices=SETS)
    parser.add_argument("--sites", type=int, default=10, help="the least number of folders a run")
    options = parser.parse_args()
    logging.disable(logging.CRITICAL)
    by_trafilatura_with_metadata("<p>Loading its tables is not timed. <time>last spring</time>")
    gc.freeze()  # Or a sweep of all that is imported here is charged to trafilatura.
    print("CPU for each page, and how many times as fast as trafilatura that is")
    print(f"  {'':12}{'ours':>9}{'its text':>21}{'with metadata':>21}")
    for name in options.sets:
        measure(options.corpora, name, options.sites)


if __name__ == "__main__":
    main()
