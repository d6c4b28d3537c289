"""Jobs as real processes, driven through the pages."""

import json
import random
import sys
import threading
import time
import zipfile
from io import BytesIO
from subprocess import PIPE

import httpx2
import psutil
import pytest

from tests.support import paper
from tests.support.checkout import copy_checkout
from tests.support.paper import SEARCH, Paper, numbers
from tests.support.scrapyd import running_scrapyd
from tests.support.server import Answer, free_port, wait_until
from tests.web.pages import KOREAN, document, errors, nodes, settled, stored_job, texts, until
from wcproject.jobs.launch import CrawlSpec, job_key
from wcproject.store.values import Part
from wcproject.store.workers import STOP, Worker

FORM = {"name": "정책 보도", "channels": "paper", **SEARCH}


class Gate:
    """A site's fault that holds back the later articles until it is opened."""

    def __init__(self):
        self.reached, self.opened = threading.Event(), threading.Event()

    def __call__(self, asked):
        if asked.path.startswith("/a/") and int(asked.path[3:]) >= 5:
            self.reached.set()
            self.opened.wait(120)


@pytest.fixture
def gated(wc, serve):
    gate = Gate()
    gate.site = serve(Paper(60, gate))
    wc.write("wcdata/channels/paper.toml", paper.channel(gate.site.url))
    yield gate
    gate.opened.set()


def state(answer):
    return texts(answer, "h1 .state")[0]


def downloaded(client, job):
    lines = client.get(f"{job}/download?format=jsonl").text.splitlines()
    return numbers(map(json.loads, lines))


def test_a_job_outlives_the_server_and_is_paused_and_resumed_by_the_next(wc, server, gated):
    with server() as url, httpx2.Client(base_url=url, trust_env=False, timeout=120) as first:
        job = first.post("/jobs/new", data=FORM).headers["location"]
        assert gated.reached.wait(120)
    with server() as url, httpx2.Client(base_url=url, trust_env=False, timeout=120) as second:
        assert state(second.get(job)) == "Running"
        second.post(f"{job}/words", data={"stopwords": "정부"})
        second.post(f"{job}/pause")
        assert state(second.get(job)) == "Pausing"
        gated.opened.set()
        assert state(settled(second, job)) == "Paused"
        assert len(downloaded(second, job)) < 60
        second.post(f"{job}/start")
        second.post(f"{job}/start")  # A double click starts one process.
        assert state(settled(second, job)) == "Finished"
        rows = list(map(json.loads, second.get(f"{job}/download?format=jsonl").text.splitlines()))
    assert numbers(rows) == list(range(60))
    assert {"정부", "학교"} & {noun for row in rows for noun in row["nouns"]} == {"학교"}
    assert wc.report(FORM["name"])["total"]["stored"] == 60
    assert len(gated.site.targets("/a/")) == 60


def test_a_job_from_the_command_line_shows_its_gaps_and_is_repeated(wc, web, serve):
    faults = {"/a/1": Answer("", 404), "/robots.txt": "User-agent: *\nDisallow: /a/2$"}
    site = serve(Paper(4, lambda asked: faults.get(asked.path)))
    wc.write("wcdata/channels/paper.toml", paper.channel(site.url))
    wc.crawl("paper", job="-from a shell", nouns="off", scripts="off", **SEARCH)
    job = nodes(web.get("/"), ".job h2 a")[0].attrs["href"]
    answer = web.get(job)
    assert (state(answer), texts(answer, "#stored")) == ("Finished with gaps", ["2"])
    assert texts(answer, "#missing") == ["2"]
    assert texts(answer, ".missed .key") == [
        "The page is not there; it may have been deleted or moved (HTTP 404)",
        "The site asks crawlers to keep off this page (robots.txt)",
    ]
    assert "자동 수집을 금지" in texts(web.get(job, headers=KOREAN), ".missed .key")[1]

    assert "Next run" in web.post(f"{job}/repeat", data={"hours": 24}).text
    faults.clear()
    site.app.size = 6
    web.shared.tick()
    assert state(web.get(job)) == "Finished with gaps"
    key = job_key(web.shared.store.jobs.all()[0])
    web.shared.timetable.set(key, 24, due=time.time() - 1)
    web.shared.tick()
    assert not web.shared.timetable.due()
    assert state(settled(web, job)) == "Finished"
    assert downloaded(web, job) == list(range(6))
    [channel] = web.get(f"{job}/report.json").json()["channels"]
    assert (channel["arguments"]["scripts"], channel["notes"]) == (False, [])


def test_a_repeat_leaves_a_paused_job_alone_but_not_one_that_was_cut_off(web, monkeypatch):
    app, started = web.shared, []
    monkeypatch.setattr(app.processes, "start", lambda *command: started.append(command))
    job = app.crawls.create("j", CrawlSpec("site", {"url": "http://a.test/"}), {})

    def repeats():
        started.clear()
        app.timetable.set(job_key(job), 1, due=time.time() - 1)
        app.tick()
        return bool(started)

    assert repeats()
    assert "does not repeat until you resume" in web.post(f"/jobs/{job.id}/pause").text
    assert not repeats()
    assert not app.timetable.due()
    web.post(f"/jobs/{job.id}/start")
    assert repeats()


@pytest.mark.parametrize("status", [403, 429, 503])
def test_a_refusal_comes_with_advice_also_in_the_picker(web, serve, status):
    site = serve(lambda asked: Answer("", status) if asked.path == "/" else None)
    told = errors(web.post("/picker", data={"url": site.url}, headers=KOREAN))["url"]
    assert str(status) in told
    assert "요청 간격" in told


def test_deleting_a_running_job_leaves_nothing(wc, web, gated):
    job = web.post("/jobs/new", data=FORM | {"hours": 6}).url.path
    assert gated.reached.wait(120)
    assert web.get(f"{job}/documents").status_code == 200
    assert list((wc.home / "search").iterdir())
    [launch] = web.shared.processes.all("")
    assert texts(web.post(f"{job}/delete"), ".toast") == ["Deleted."]
    wait_until(lambda: not psutil.pid_exists(launch.pid))
    assert web.get(job).status_code == 404
    assert not [*(wc.home / "search").iterdir(), *(wc.home / "processes").iterdir()]
    assert not web.shared.timetable.all()


def test_a_job_that_cannot_start_says_why_and_can_be_tried_again(wc, open_app, serve):
    site = serve(Paper(3))
    web = open_app(overrides={"WC_ALLOW_NETWORKS": "nonsense"})
    form = {"name": "j", "kind": "site", "url": site.url, "permitted": "1"}
    job = web.post("/jobs/new", data=form).url.path
    answer = settled(web, job)
    assert state(answer) == "Failed"
    assert "WC_ALLOW_NETWORKS" in texts(answer, "#report .bad")[0]
    mended = open_app()
    mended.post(f"{job}/start")
    answer = settled(mended, job)
    assert (state(answer), len(site.targets("/a/"))) == ("Finished", 3)
    assert "robots.txt was turned off" in answer.text
    assert not site.targets("/robots.txt")


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ({"name": " "}, {"name": "Fill this in"}),
        ({"name": "taken"}, {"name": "already"}),
        ({"since": "2021-02-30", "limit": "many"}, {"since": "calendar", "limit": "whole number"}),
        ({"since": "2021.4.1"}, {"until": "before the first"}),
        ({"since": "2999-01-01", "until": ""}, {"since": "future"}),
        ({"keywords": " , "}, {"keywords": "needs keywords"}),
        ({"channels": []}, {"channels": "at least one"}),
        ({"channels": ["paper", "x"]}, {"channels": "needs your key"}),
        ({"channels": "gone"}, {"channels": "no channel"}),
        ({"kind": "site", "url": "file:///notes.txt"}, {"url": "not an http"}),
        ({"kind": "urls", "addresses": "no address"}, {"addresses": "addresses.txt holds no"}),
        ({"kind": "focused"}, {"topic": "Fill this in", "starts": "Fill this in"}),
        ({"kind": "records"}, {"wrapper": "Fill this in"}),
    ],
)
def test_errors_stand_beside_their_fields_and_keep_what_was_typed(wc, web, typed, expected):
    wc.write("wcdata/channels/paper.toml", paper.channel("http://127.0.0.1:9"))
    web.shared.store.jobs.ensure("taken")
    form = FORM | typed
    answer = web.post("/jobs/new", data=form)
    assert answer.status_code == 422
    assert errors(answer).keys() == expected.keys()
    assert all(words in errors(answer)[name] for name, words in expected.items())
    for name in ("name", "keywords", "since", "until"):
        assert nodes(answer, f"#{name}")[0].attrs.sget("value") == form[name].strip()
    assert bool(nodes(answer, "[value=paper][checked]")) == ("paper" in form["channels"])
    assert len(web.shared.store.jobs.all()) == 1


def test_an_uploaded_table_in_cp949_is_collected_on_postgresql(open_app, serve, postgres):
    site = serve(Paper(3))
    web = open_app(WC_STORE_URL=postgres.new_database())
    table = "제목,주소\r\n" + "".join(f"똠 {n},{site.url}/a/{n}\r\n" for n in range(3))
    upload = {"file": ("주소 목록.csv", table.encode("cp949"))}
    job = web.post("/jobs/new", data={"name": "j", "kind": "urls"}, files=upload).url.path
    assert state(settled(web, job)) == "Finished"
    assert texts(settled(web, f"{job}/documents?q=2번째"), ".hit h2") == ["2번째 기사의 제목"]


def test_every_format_downloads(web):
    made = [document("백신 접종", title="하나", channel="a"), document("기후 위기", channel="b")]
    job = stored_job(web.shared.store, "백신/기후", made, ["<p>백신 접종", "<p>기후 위기"])
    address = f"/jobs/{job.id}/download"
    starts = {
        "xlsx": b"PK",
        "csv": b"\xef\xbb\xbfid,",
        "xml": b"<?xml",
        "jsonl": b"{",
        "warc.gz": b"\x1f\x8b",
    }
    assert [each.attrs["value"] for each in nodes(web.get(address), "[name=format]")] == list(
        starts
    )
    for ending, start in starts.items():
        answer = web.get(address, params={"format": ending})
        assert answer.content.startswith(start)
        assert answer.headers["content-disposition"].endswith(f"%ED%9B%84.{ending}")
    lines = web.get(f"{address}?format=csv&bigkinds=1&channel=a").text.splitlines()
    assert (lines[0], len(lines)) == ("\ufeff일자,언론사,제목,키워드,본문,URL", 2)
    with zipfile.ZipFile(BytesIO(web.get(f"/jobs/{job.id}/analysis/files").content)) as archive:
        assert {"report.html", "analysis.xlsx", "network.gexf"} <= set(archive.namelist())


def test_a_job_runs_on_scrapyd(wc, open_app, gated):
    absent = open_app(WC_SCRAPYD_URL=f"http://127.0.0.1:{free_port()}")
    assert "No Scrapyd answers" in absent.post("/jobs/new", data=FORM).text
    assert not absent.shared.store.jobs.all()
    with running_scrapyd(wc.folder / "node", wc.env) as node:
        node.deploy(copy_checkout(wc.folder / "checkout"), wc.env | {"PYTHONPATH": ""})
        web = open_app(WC_SCRAPYD_URL=node.url)
        answer = web.post("/jobs/new", data=FORM)
        job = answer.url.path
        assert state(answer) in ("Queued", "Running")
        assert gated.reached.wait(120)
        web.post(f"{job}/pause")
        gated.opened.set()
        assert state(settled(web, job)) == "Paused"
        web.post(f"{job}/start")
        until(web, job, lambda page: state(page) == "Finished")
        assert downloaded(web, job) == list(range(60))
        assert not web.shared.processes.all("")


@pytest.mark.parametrize(
    "typed", [{"channels": "joongang_sitemap"}, {"kind": "site", "since": "2999-01-01"}]
)
def test_a_missing_or_future_first_day_is_told_beside_its_field(web, typed):
    found = errors(web.post("/jobs/new", data=typed))
    assert "first day" in found["since"]
    assert "keywords" not in found


def test_a_saved_login_is_checked_and_reaches_the_crawl(web, tmp_path, monkeypatch):
    login, begun = tmp_path / "login.json", []

    def begin(name, spec, settings):
        begun.append(spec)
        return web.shared.store.jobs.ensure(name)

    monkeypatch.setattr(web.shared, "begin", begin)
    form = {"name": "j", "kind": "site", "url": "http://a.test/", "browser_login": f'"{login}"'}
    assert "login.json" in errors(web.post("/jobs/new", data=form))["browser_login"]
    login.write_text('{"cookies": []}')
    web.post("/jobs/new", data=form, follow_redirects=False)
    assert [spec.arguments["browser_login"] for spec in begun] == [str(login)]


def test_a_job_without_nouns_explains_why_it_has_no_analysis_files(web):
    job = web.shared.store.jobs.ensure("empty")
    answer = web.get(f"/jobs/{job.id}/analysis/files")
    assert (answer.status_code, answer.url.path) == (200, f"/jobs/{job.id}/analysis")


def test_the_job_list_is_paged(web):
    for number in range(31):
        web.shared.store.jobs.ensure(f"job {number}")
    last = web.get(nodes(web.get("/"), "[rel=next]")[0].attrs["href"])
    assert texts(last, ".job h2") == ["job 0"]
    assert [link.attrs["href"] for link in nodes(last, ".pager a")] == ["/"]


def test_a_port_that_is_taken_is_one_line(wc, serve):
    refusal = wc("serve", "--port", serve({}).server_port, status=1).stderr
    assert refusal.startswith("error: cannot listen on 127.0.0.1")
    assert refusal.count("\n") == 1


def test_pause_also_ends_a_crawl_that_has_yet_to_join_the_job(wc, web):
    app = web.shared
    job = app.crawls.create("j", CrawlSpec("site", {"url": "http://a.test/"}), {})
    joined, late = (
        psutil.Popen([sys.executable, "-c", "open(0).read()"], stdin=PIPE) for _ in range(2)
    )
    with joined, late:
        for number, child in enumerate((joined, late)):
            record = {"version": 2, "command": "crawl", "started_at": job.created_at}
            record |= {"pid": child.pid, "born": child.create_time()}
            wc.write(f"wcdata/processes/{job_key(job)}-crawl{number}.json", json.dumps(record))
        worker = Worker(("site",), pid=joined.pid)
        app.store.worker_registry(job, worker).join([Part("site", "site")])
        web.post(f"/jobs/{job.id}/pause")
        assert (joined.is_running(), late.is_running()) == (True, False)
        assert app.store.jobs.state(job, STOP) == [worker.id]


def test_deleting_a_job_gives_back_all_the_space_that_it_took(wc, web):
    def size():
        return sum(path.stat().st_size for path in wc.home.rglob("*") if path.is_file())

    app, chance, empty = web.shared, random.Random(1), size()
    file = wc.folder / "plan.hwp"
    file.write_bytes(chance.randbytes(500_000))
    attached = [{"name": file.name, "url": "http://a.test/plan", "path": str(file)}]
    pages = [f"<p>{chance.randbytes(10_000).hex(' ', 4)}</p>" for _ in range(40)]
    documents = [document(page, attachments=attached, nouns=["정책"]) for page in pages]
    first = stored_job(app.store, "first", documents, pages)
    pack = web.get(f"/jobs/{first.id}/pack").content
    second = web.post("/unpack", data={"name": "second"}, files={"file": ("j.wcjob", pack)})
    for job in (f"/jobs/{first.id}", second.url.path):
        for tab in ("documents?q=a", "analysis"):
            settled(web, f"{job}/{tab}")
        assert size() > empty + 2_000_000
        web.post(f"{job}/delete")
    assert size() <= empty + 50_000
    assert file.exists()  # It lies in a folder of the user's own.
