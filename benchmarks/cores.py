"""`nouns --job` and `analyze` of a table on one core and two: python -m benchmarks.cores CORPORA

The texts are the Korean sets' real ones, each several times with its words in another order.
It needs Linux, to keep a process to chosen cores, and two cores that nothing else uses.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
from functools import partial
from itertools import cycle, islice
from pathlib import Path

from benchmarks.analysis import as_job, as_table
from benchmarks.measuring import QUIET, cost_of
from tests.support.corpora import gold
from wcproject.store.values import Document

SETS = ("ko-blogs", "ko-kinds")


def documents(corpora, count):
    chance = random.Random(1)
    texts = [row["text"] for name in SETS for row in gold(corpora, name)]
    for number, text in enumerate(islice(cycle(texts), count)):
        lines = (line.split() for line in text.splitlines())
        shuffled = "\n".join(" ".join(chance.sample(words, len(words))) for words in lines)
        yield Document(url=f"https://news.example/{number}", published="2021-03-01", text=shuffled)


def nouns(folder, made):
    return ["nouns", "--job", as_job(folder, made), "-O", folder / "nouns.csv"]


def analyze(folder, made):
    return ["analyze", as_table(folder, made), "-O", folder / "out"]


def measure(command, made, cores):
    """Return the cost of the real program, and the tables that it wrote."""
    with tempfile.TemporaryDirectory() as scratch:
        line = [sys.executable, "-m", "wcproject", *command(Path(scratch), made)]
        environment = os.environ | {"WC_HOME": scratch, "WC_STORE_URL": "", "OMP_NUM_THREADS": "1"}
        confine = partial(os.sched_setaffinity, 0, cores)
        cost = cost_of(subprocess.Popen(line, env=environment, preexec_fn=confine, **QUIET))
        return cost, {path.name: path.read_bytes() for path in Path(scratch).rglob("*.csv")}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--documents", type=int, default=10_000)
    options = parser.parse_args()
    made, cores = list(documents(options.corpora, options.documents)), os.sched_getaffinity(0)
    for command in (nouns, analyze):
        (one, alone), (two, shared) = (measure(command, made, sorted(cores)[:n]) for n in (1, 2))
        assert alone == shared
        print(
            f"{command.__name__:8} one core: {one.wall:.1f} s, {one.cpu:.1f} CPU s;"
            f" two: {two.wall:.1f} s, {two.cpu:.1f} CPU s, of which {two.own_cpu:.1f} in the main"
            f" process; {one.wall / two.wall:.2f} times as fast, with {len(alone)} equal tables",
            flush=True,
        )


if __name__ == "__main__":
    main()
