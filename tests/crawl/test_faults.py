"""Each fault ends in a complete job, or in a clear error after which a rerun completes it."""

import json
import random
import resource
import signal
import threading
import time

import pytest

from tests.support import paper
from tests.support.faults import Killer, slowly
from tests.support.paper import SEARCH, Paper, listed, numbers
from tests.support.server import Answer, wait_until

SIZE = 123
COMMON = {"job": "j", "nouns": "off"}


def arguments_for(wc, site, spider):
    if spider == "paper":
        wc.write("wcdata/channels/paper.toml", paper.channel(site.url))
        return SEARCH
    if spider == "urls":
        return {"file": listed(wc, [f"{site.url}/a/{number}" for number in range(site.app.size)])}
    if spider == "focused":
        for number in range(6):
            wc.write(f"examples/policy/{number}.html", paper.article(1000 + number))
            wc.write(
                f"examples/food/{number}.txt", f"김치 찌개 국수 요리 양념 반찬 {number}인분 " * 20
            )
        wc("topic", "train", "examples", "-O", "model")
        return {"url": f"{site.url}/", "model": "model", "topic": "policy"}
    if spider == "records":
        wc.write("one.html", paper.article(1))
        example = {"source": "one.html", "fields": {"title": "1번째 기사의 제목"}}
        wc("wrapper", "learn", wc.write("one.jsonl", json.dumps(example)), "-O", "wrapper.xml")
        return {"url": f"{site.url}/", "wrapper": "wrapper.xml"}
    return {"url": f"{site.url}/"}


def line_for(wc, site, spider="urls"):
    return wc.crawl_line(spider, "-O", "out.jsonl", **COMMON, **arguments_for(wc, site, spider))


def assert_whole(wc, size=SIZE):
    rows = [{"url": row.get("source"), **row} for row in wc.rows("out.jsonl")]
    rows = [row for row in rows if "/a/" in row["url"]]
    assert numbers(rows) == list(range(size))
    assert all(row["text"] == paper.text(*numbers([row])) for row in rows if "text" in row)


@pytest.mark.parametrize("spider", ["paper", "urls", "site", "focused", "records"])
def test_kills_at_seeded_moments_lose_and_double_nothing(wc, serve, spider):
    killer = Killer(random.Random(spider))
    site = serve(Paper(SIZE, killer))
    line = line_for(wc, site, spider)
    assert sum(killer.run(wc, line, 30) for _ in range(3)) >= 2
    wc(*line)
    assert_whole(wc)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_ctrl_c_stops_at_once_and_says_how_to_go_on(wc, serve, number):
    site = serve(Paper(30))
    line = line_for(wc, site)
    process = wc.start(*line, "-s", "DOWNLOAD_DELAY=0.5")
    wait_until(lambda: len(site.targets("/a/")) >= 3)
    process.send_signal(number)
    _, errors = process.communicate()
    assert process.returncode == 1
    assert errors.splitlines()[-1].endswith("run the same command again to go on")
    assert 3 <= len(wc.rows("out.jsonl")) == len(site.targets("/a/")) < 15
    assert wc.report("j")["status"] == "stopped"
    wc(*line)
    assert_whole(wc, 30)
    assert len(site.targets("/a/")) == 30


def test_a_second_ctrl_c_does_not_wait_for_a_stalled_site(wc, serve):
    opened = threading.Event()
    site = serve(Paper(3, lambda asked: None if opened.wait(50) else Answer("", 500)))
    line = line_for(wc, site)
    with wc.start(*line) as process:
        wait_until(lambda: site.asked)
        process.send_signal(signal.SIGINT)
        assert any("Ctrl-C again" in said for said in process.stderr)
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.stderr.read()
    opened.set()
    assert process.returncode == 130
    wc(*line)
    assert_whole(wc, 3)


def small_disk(size):
    """A stand-in for a full disk: the system refuses to let any file of the process grow."""
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def test_a_full_disk_is_named_and_a_rerun_completes_the_job(wc, serve):
    line = line_for(wc, serve(Paper(SIZE)))
    process = wc.start(*line, preexec_fn=small_disk(900_000))
    _, errors = process.communicate()
    assert process.returncode == 1
    assert "Traceback" not in errors
    assert "disk" in errors.splitlines()[-1]
    assert not (wc.folder / "out.jsonl").exists()
    wc(*line)
    assert_whole(wc)

    for name in ("old.csv", "old.xlsx"):
        wc.write(name, "the last export")
        process = wc.start("export", "j", "-O", name, preexec_fn=small_disk(40_000))
        [error] = process.communicate()[1].splitlines()
        assert (process.returncode, f"cannot write {name}" in error) == (1, True)
        assert (wc.folder / name).read_text() == "the last export"
    assert not list(wc.folder.glob(".*.part"))


def test_two_runs_of_one_job_share_it_and_one_outlives_the_other(wc, serve, store_url):
    wc.env["WC_STORE_URL"] = store_url
    site = serve(Paper(SIZE, slowly(0.1)))
    line = line_for(wc, site, "paper")
    for process in [wc.start(*line), wc.start(*line)]:
        _, errors = process.communicate()
        assert process.returncode == 0, errors
    assert_whole(wc)
    assert len(site.targets("/a/")) == SIZE

    site.asked.clear()
    victim, survivor = (wc.start(*(part.replace("job=j", "job=k") for part in line)) for _ in "ab")
    wait_until(lambda: len(site.asked) > 70)
    victim.kill()
    victim.communicate()
    assert (survivor.communicate()[0].count("Complete"), survivor.returncode) == (1, 0)
    assert_whole(wc)
    assert len(site.targets("/a/")) <= SIZE + 20


def test_a_run_with_other_arguments_is_turned_away_and_disturbs_nothing(wc, serve):
    opened = threading.Event()
    site = serve(Paper(3, lambda asked: None if opened.wait(50) else Answer("", 500)))
    line = line_for(wc, site)
    first = wc.start(*line)
    try:
        wait_until(lambda: site.asked)
        [error] = wc(*line, "-a", "since=2020-01-01", status=2).stderr.splitlines()
        assert not (wc.folder / "out.jsonl").exists()
    finally:
        opened.set()
        first.communicate()
    assert "running with other arguments" in error
    assert_whole(wc, 3)


def test_workers_share_a_sites_delay(wc, serve, postgres):
    wc.env["WC_STORE_URL"] = postgres.new_database()
    site = serve(Paper(60))
    line = (*line_for(wc, site), "-s", "DOWNLOAD_DELAY=0.15", "-s", "CONCURRENT_REQUESTS=2")
    for process in [wc.start(*line), wc.start(*line)]:
        process.communicate()
    assert_whole(wc, 60)
    assert site.asked[-1].at - site.asked[0].at >= 59 * 0.15


def test_a_database_restart(wc, serve, postgres):
    wc.env["WC_STORE_URL"] = postgres.new_database().replace("wc@", "wc:hunter2@")
    site = serve(Paper(SIZE, slowly(0.03)))
    line = line_for(wc, site)
    process = wc.start(*line)
    wait_until(lambda: len(site.asked) > 50)
    postgres.stop()
    try:
        [error] = wc("report", "j", status=1).stderr.splitlines()
    finally:
        time.sleep(0.5)
        postgres.start()
    assert "cannot use the store" in error
    _, errors = process.communicate()
    assert "Traceback" not in errors
    assert "hunter2" not in errors + error
    if process.returncode:  # The server went away in the middle of a transaction.
        assert "run the same command again" in errors
        wc(*line)
    assert_whole(wc)


def test_a_workspace_is_copied_to_postgresql_and_goes_on_there(wc, serve, postgres):
    site = serve(Paper(30))
    line = line_for(wc, site, "paper")
    wc(*line)
    before, address = wc.rows("out.jsonl"), postgres.new_database()
    assert "30 documents" in wc("copy", address).stdout
    assert "has jobs already" in wc("copy", address, status=2).stderr
    wc.env["WC_STORE_URL"], site.app.size = address, 33
    wc(*line)
    assert wc.rows("out.jsonl")[:30] == before
    assert_whole(wc, 33)
    assert len(site.targets("/a/")) == 33
