"""Workers on one PostgreSQL, random kills, and what a page costs the database.

python -m benchmarks.cluster workers | kills | database
"""

import argparse
import multiprocessing
import random
import tempfile
import time
from collections import Counter
from contextlib import ExitStack

import psutil
import psycopg

from benchmarks.measuring import QUIET
from tests.support import paper
from tests.support.faults import Killer, slowly
from tests.support.paper import SEARCH, Paper, listed, numbers
from tests.support.postgres import running_postgres
from tests.support.program import Program
from tests.support.server import serving
from wcproject.pages.links import Link
from wcproject.pages.page import Page
from wcproject.store.store import Store
from wcproject.store.values import Document, Outcome, Part, Result, Task
from wcproject.store.workers import Worker


def workers(size=2400, hosts=20, latency=2.0):
    """Workers start at the same moment on an empty database."""
    with ExitStack() as stack:
        postgres = stack.enter_context(running_postgres(durable=True))
        app = Paper(size, slowly(latency))
        sites = [stack.enter_context(serving(app, f"127.0.1.{at + 1}")) for at in range(hosts)]
        wc = Program(stack.enter_context(tempfile.TemporaryDirectory()))
        file = listed(wc, [f"{sites[number % hosts].url}/a/{number}" for number in range(size)])
        line, alone = wc.crawl_line("urls", file=file, job="j", nouns="off"), None
        for count in (1, 2):
            wc.env["WC_STORE_URL"] = postgres.new_database()
            started = time.monotonic()
            running = [wc.start(*line, **QUIET) for _ in range(count)]
            assert [each.wait() for each in running] == [0] * count
            seconds = time.monotonic() - started
            alone = alone or seconds
            fetches = sum(len(site.targets("/a/")) for site in sites)
            for site in sites:
                site.asked.clear()
            stored = wc.report("j")["total"]["stored"]
            print(
                f"{count} workers: {seconds:.1f} s ({alone / seconds:.2f}x),"
                f" {fetches} fetches, {stored} documents"
            )


def kills(count=100, size=3000):
    killer = Killer(random.Random(1))
    with tempfile.TemporaryDirectory() as folder, serving(Paper(size, killer)) as site:
        wc = Program(folder)
        wc.write("wcdata/channels/paper.toml", paper.channel(site.url))
        line = wc.crawl_line("paper", "-O", "out.jsonl", job="j", nouns="off", **SEARCH)
        killed = sum(killer.run(wc, line, 30) for _ in range(count))
        wc(*line)
        rows = wc.rows("out.jsonl")
        copies = Counter(numbers(rows))
        wrong = sum(row["text"] != paper.text(*numbers([row])) for row in rows)
        again = len(site.targets("/a/")) - size
    print(
        f"{killed} kills: {size - len(copies)} lost, {len(rows) - len(copies)} doubled, "
        f"{wrong} wrong"
    )
    print(f"{again / killed:.1f} pages fetched again for each kill")


def _record(address, batch):
    """A worker that only leases and stores: no download and no extraction."""
    filler = random.Random(0).randbytes(8_000).hex().encode() * 4  # 64 KB that compress to 8.
    with Store.open(address) as store:
        job, worker = store.jobs.named("j"), Worker(("c",))
        store.worker_registry(job, worker).join([Part("c", "benchmark")])
        frontier, writer = store.frontier(job, worker), store.result_writer(job)
        while tasks := frontier.lease("c", batch):
            results = []
            for task in tasks:
                text = "\n".join(paper.paragraphs(task.id, 16))
                document = Document(url=task.link.url, text=text)
                results.append(
                    Result(task, Page(task.link.url, filler), Outcome.STORED, "", document)
                )
            writer.record(results)


def _server_cpu(postgres):
    pid = int((postgres.folder / "data" / "postmaster.pid").read_text().split()[0])
    server = psutil.Process(pid)
    return sum(sum(each.cpu_times()[:4]) for each in [server, *server.children()])


def database(size=6000):
    with running_postgres(durable=True) as postgres:
        for count, batch in ((1, 1), (1, 16), (2, 16)):
            address = postgres.new_database()
            with Store.open(address) as store:
                tasks = (Task(Link(f"http://s.example/a/{number}")) for number in range(size))
                store.frontier(store.jobs.ensure("j"), Worker(("c",))).add(tasks)
            cpu, started = _server_cpu(postgres), time.monotonic()
            with multiprocessing.Pool(count) as pool:
                pool.starmap(_record, [(address, batch)] * count)
            seconds = time.monotonic() - started
            time.sleep(0.5)
            cpu = _server_cpu(postgres) - cpu
            with psycopg.connect(address) as connection:
                [used] = connection.execute(
                    "SELECT pg_database_size(current_database())"
                ).fetchone()
            print(
                f"{count} workers, {batch:2} a transaction: {size / seconds:4.0f} pages a second,"
                f" {cpu / size * 1000:.2f} ms of server CPU and {used / size / 1024:.0f} KB a page"
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["workers", "kills", "database"])
    {"workers": workers, "kills": kills, "database": database}[parser.parse_args().what]()
