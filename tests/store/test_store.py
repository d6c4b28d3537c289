"""The store, on both databases."""

import datetime as dt
import random
import sqlite3
import threading
from collections import Counter
from contextlib import closing
from dataclasses import replace

import pytest
import sqlalchemy as sa

from tests.support import paper
from wcproject.boilerplate.learning import learn
from wcproject.crawling.templates import SiteTemplates
from wcproject.errors import InputError, StoreError
from wcproject.options import Options
from wcproject.pages.links import Link
from wcproject.pages.page import Page
from wcproject.reasons import Reason
from wcproject.store import results, schema, workers
from wcproject.store.store import Store
from wcproject.store.values import Document, Note, Outcome, Part, Result, Role, Status, Task
from wcproject.store.workers import Worker


@pytest.fixture
def store(store_url):
    with Store.open(store_url) as opened:
        yield opened


class Runner:
    """One worker on the job "j"."""

    def __init__(self, store, arguments=None, **worker):
        self.job, self.worker = store.jobs.ensure("j"), Worker(("c",), **worker)
        self.worker_registry = store.worker_registry(self.job, self.worker)
        self.worker_registry.join([Part("c", "test", arguments or {})])
        self.frontier = store.frontier(self.job, self.worker)
        self.record = store.result_writer(self.job).record

    def lease(self, count=100, limit=None):
        return self.frontier.lease("c", count, limit)

    def finish(self):
        self.worker_registry.leave({"c": (Status.FINISHED, "")})


def task(number, **fields):
    return Task(Link(f"http://s.example/a/{number}"), **{"depth": 1, **fields})


def stored(task, text=None, **fields):
    document = Document(url=task.link.url, text=text or paper.text(task.id))
    return Result(task, Page(task.link.url, b"<p>x"), Outcome.STORED, document=document, **fields)


def outcomes(store, job):
    """The running counts, checked against the requests themselves."""
    with store.database.reading() as connection:
        rows = connection.execute(schema.requests.select()).all()
    counted = {(t.role, t.outcome, t.reason): t.count for t in store.jobs.tallies(job)}
    assert counted == Counter((row.role, row.outcome, row.reason) for row in rows)
    return Counter(row.outcome for row in rows)


def test_requests_come_by_priority_then_arrival_and_only_once(store):
    runner = Runner(store)
    runner.frontier.add([task(1), task(2, priority=5), task(3), task(1), task(4)])
    assert [each.link.url[-1] for each in runner.lease()] == ["2", "1", "3", "4"]
    assert runner.lease() == []


def test_a_task_comes_back_as_it_went_in(store):
    link = Link("http://s.example/v", "POST", b"id=\xb0\xa1", {"Referer": "r"}, "key", "http://e/")
    given = Task(link, Role.LIST, 2.5, 3, ("가",), {"page": 2, "odd": "a\0b"}, "c", "key")
    runner = Runner(store)
    runner.frontier.add([given])
    assert [replace(each, id=0) for each in runner.lease()] == [given]


def test_a_result_is_stored_whole_or_not_at_all(store, monkeypatch):
    runner = Runner(store)
    runner.frontier.add([task(1)])
    result = stored(runner.lease()[0], found=[task(2)], notes=[Note("k", "t")], state={"s": 1})
    with monkeypatch.context() as patch:
        patch.setattr(results, "write_states", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            runner.record([result])
    assert outcomes(store, runner.job) == {"waiting": 1}
    assert not list(store.documents.of_job(runner.job))
    runner.record([result])
    runner.record([result])
    assert outcomes(store, runner.job) == {"stored": 1, "waiting": 1}
    [document] = store.documents.of_job(runner.job)
    assert store.pages.of_document(document.id).body == b"<p>x"
    assert store.jobs.notes(runner.job) == [("c", Note("k", Reason.of("t")))]
    assert store.jobs.state(runner.job, "s") == 1


def test_one_unstorable_result_fails_alone(store):
    runner = Runner(store)
    runner.frontier.add([task(1), task(2)])
    bad, good = runner.lease()
    results = [stored(bad, state={"s": object()}), stored(good, "NUL \0 and \ud800 '); DROP--")]
    store.result_writer(runner.job).record_each(results)
    assert outcomes(store, runner.job) == {"stored": 1, "failed": 1}
    assert [each.text for each in store.documents.of_job(runner.job)] == ["NUL  and ? '); DROP--"]


def test_keywords_merge_before_during_and_after_the_fetch(store):
    runner = Runner(store)
    runner.frontier.add([task(1, keywords=("a",)), task(1, keywords=("b",))])
    [leased] = runner.lease()
    runner.frontier.add([task(1, keywords=("c",))])
    runner.record([stored(leased)])
    runner.frontier.add([task(1, keywords=("d",))])
    assert [each.keywords for each in store.documents.of_job(runner.job)] == [["a", "b", "c", "d"]]


def test_one_page_by_two_ways_is_one_document_and_a_reprint_is_marked(store):
    runner = Runner(store)
    urls = ["v?id=1&page=1", "v?id=1&page=2", "v?id=2", "v?id=3"]
    runner.frontier.add(Task(Link(f"http://s.example/{url}"), keywords=(url[-1],)) for url in urls)
    *same, other = runner.lease()
    runner.record([stored(each, paper.text(7)) for each in same] + [stored(other, paper.text(8))])
    first, reprint, last = store.documents.of_job(runner.job)
    assert outcomes(store, runner.job) == {"stored": 3, "duplicate": 1}
    assert (first.keywords, reprint.duplicate_of, last.duplicate_of) == (["1", "2"], first.id, None)
    reprint.text, last.text = paper.text(9), paper.text(7)
    store.documents.update(runner.job, [reprint, last], ["text"])
    store.documents.mark_duplicates_again(runner.job)
    assert [each.duplicate_of for each in store.documents.of_job(runner.job)] == [
        None,
        None,
        first.id,
    ]
    assert outcomes(store, runner.job)["stored"] == 3


def test_leases_never_pass_the_limit(store):
    runner, other = Runner(store), Runner(store)
    runner.frontier.add(map(task, range(10)))
    first, second = runner.lease(2, limit=3)
    [third] = other.lease(limit=3)
    runner.record([stored(first), stored(second), Result(third, outcome=Outcome.EMPTY)])
    [fourth] = runner.lease(limit=3)
    runner.record([stored(fourth)])
    assert runner.lease(limit=3) == []
    assert runner.frontier.is_exhausted(3)
    assert not runner.frontier.is_exhausted()


def test_pages_handed_to_kafka_count_towards_the_limit(store):
    runner = Runner(store)
    runner.frontier.add(map(task, range(10)))
    runner.record([Result(each, outcome=Outcome.QUEUED) for each in runner.lease(limit=3)])
    assert (runner.lease(limit=3), runner.frontier.is_exhausted(3)) == ([], True)


def test_leases_of_a_silent_machine_return_within_a_minute(store, monkeypatch):
    far, near = Runner(store, machine="elsewhere"), Runner(store)
    far.frontier.add([task(1)])
    [leased] = far.lease()
    near.frontier.recover()
    assert near.lease() == []
    monkeypatch.setattr(store.database, "clock_offset", workers.HEARTBEAT_TIMEOUT + 1)
    assert workers.HEARTBEAT_TIMEOUT + 1 < 60
    near.frontier.recover()
    [again] = near.lease()
    near.record([stored(again)])
    far.record([stored(leased)])  # It was only slow.
    assert outcomes(store, near.job) == {"stored": 1}


def test_a_held_page_survives_its_worker_without_another_fetch(store):
    dying, heir = Runner(store, pid=2**22 + 1), Runner(store)
    dying.frontier.add([task(1)])
    draft = Document(attachments=[{"name": "표.hwp"}])
    later = [Page(f"http://s.example/a/1?page={n}", b"<p>%d" % n) for n in (2, 3)]
    page = Page("http://s.example/a/1", b"<p>kept", further={"text": later})
    dying.record([Result(dying.lease()[0], page, Outcome.WAITING, document=draft, held_for="s")])
    assert len(dying.frontier.lease_held("s", 5)) == 1
    heir.frontier.recover()
    assert heir.lease() == []
    [held] = heir.frontier.lease_held(*heir.frontier.held_sites(5), 5)
    assert (held.page.body, held.document) == (b"<p>kept", draft)
    assert [each.body for each in held.page.further["text"]] == [b"<p>2", b"<p>3"]


def test_a_retry_waits_for_its_time(store, monkeypatch):
    runner = Runner(store)
    runner.frontier.add([task(1)])
    later = dt.datetime.now(dt.UTC) + dt.timedelta(seconds=20)
    runner.record([Result(runner.lease()[0], outcome=Outcome.WAITING, retry_at=later)])
    runner.frontier.recover()
    assert (runner.lease(), runner.frontier.is_exhausted()) == ([], False)
    monkeypatch.setattr(store.database, "clock_offset", 21)
    runner.frontier.recover()
    assert [each.attempts for each in runner.lease()] == [1]


def test_a_new_run_retries_failures_and_reads_the_lists_again(store):
    runner = Runner(store)
    runner.frontier.add([task(0, role=Role.LIST), task(1), task(2), task(3)])
    ends = (Outcome.READ, Outcome.FAILED, Outcome.OUT_OF_PERIOD, Outcome.EMPTY)
    runner.record(
        [Result(each, outcome=end) for each, end in zip(runner.lease(), ends, strict=True)]
    )
    runner.finish()
    again = Runner(store)
    assert outcomes(store, runner.job) == {"waiting": 1, "out_of_period": 1, "empty": 1}
    with pytest.raises(InputError, match="running with other arguments"):
        Runner(store, {"until": "2022-01-01"})
    again.finish()
    Runner(store, {"until": "2022-01-01"})
    assert outcomes(store, runner.job) == {"waiting": 3}


def test_a_list_that_is_read_again_leaves_its_page_to_no_other_request(store):
    runner = Runner(store)
    runner.frontier.add([task(0, role=Role.LIST)])
    runner.record([Result(runner.lease()[0], Page("http://s.example/", b"<p>list"), Outcome.EMPTY)])
    runner.finish()
    again = Runner(store)
    again.frontier.add([task(1)])
    again.record([replace(stored(again.lease()[0]), page=None)])
    [document] = store.documents.of_job(runner.job)
    assert store.pages.of_document(document.id) is None


def test_jobs_are_numbered_without_gaps(store):
    assert [store.jobs.ensure(name).id for name in "aaabbc"] == [1, 1, 1, 2, 2, 3]


def test_workers_that_start_together_share_the_work(store_url):
    barrier, taken = threading.Barrier(4), []

    def work(seed):
        barrier.wait()
        with Store.open(store_url) as store:
            runner, chance = Runner(store), random.Random(seed)
            runner.frontier.add([task(0)])
            while not runner.frontier.is_exhausted():
                tasks = runner.lease(chance.randint(1, 9))
                taken.extend(each.link.url for each in tasks)
                found = [task(number) for number in range(len(taken), min(len(taken) + 9, 120))]
                runner.record([stored(each, found=[task(1), *found]) for each in tasks])

    threads = [threading.Thread(target=work, args=(seed,)) for seed in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    with Store.open(store_url) as store:
        assert len(taken) == len(set(taken)) > 60
        assert outcomes(store, store.jobs.named("j")) == {"stored": len(taken)}


def test_a_template_that_one_worker_learns_reaches_the_others(store, store_url, monkeypatch):
    pages = [Page.from_html(paper.article(n), f"http://s.example/a/{n}") for n in range(20)]
    page = Result(task(1, channel="c"), pages[0])
    with Store.open(store_url) as elsewhere:
        one, other = (SiteTemplates(s.templates, {"c": Options()}) for s in (store, elsewhere))
        assert not other.fits(page)
        one.put("s.example", learn(pages, None))
        monkeypatch.setattr("wcproject.crawling.templates._FRESH_SECONDS", 0)
        assert other.fits(page)


def test_a_sites_turn_is_shared(store):
    assert store.rate_limits.take("a", 50) == store.rate_limits.take("b", 50) == 0
    assert 40 < store.rate_limits.take("a", 50) <= 50
    store.rate_limits.pause("a", 500)
    store.rate_limits.pause("a", 5)
    assert store.rate_limits.pauses()["a"] > 400


def test_deleting_a_job_leaves_only_templates(store):
    runner = Runner(store)
    runner.frontier.add([task(1)])
    runner.record([stored(runner.lease()[0], notes=[Note("k", "t")], state={"s": 1})])
    store.templates.put("s", "{}")
    with pytest.raises(InputError, match="the nearest is 'j'"):
        store.jobs.named("jj")
    store.jobs.delete(runner.job)
    with store.database.reading() as connection:
        tables = schema.metadata.tables.items()
        filled = {name for name, table in tables if connection.execute(sa.select(table)).first()}
    assert filled == {"templates", "schema_version"}
    with pytest.raises(StoreError, match="deleted"):
        runner.lease()


@pytest.mark.parametrize("is_old", [False, True])
def test_deleting_a_job_gives_its_disk_space_back(tmp_path, is_old):
    path = tmp_path / "store.sqlite"
    if is_old:
        with closing(sqlite3.connect(path)) as made:
            made.execute("PRAGMA journal_mode = WAL")
    with Store.open(path) as store:
        large, kept = store.jobs.ensure("large"), store.jobs.ensure("kept")
        store.jobs.set_state(large, "filling", "x" * 5_000_000)
        store.jobs.set_state(kept, "note", "stays")
        store.jobs.delete(large)
        assert sum(each.stat().st_size for each in tmp_path.iterdir()) < 1_000_000
        assert store.jobs.state(kept, "note") == "stays"


def test_partial_indexes_keep_their_conditions_on_either_database(store):
    with store.database.reading() as connection:
        indexes = {each["name"]: each for each in sa.inspect(connection).get_indexes("requests")}
    options = indexes["requests_missed"]["dialect_options"]
    assert "refused" in str(options[f"{store.database.url.get_backend_name()}_where"])


def rerun_after_a_gap(store):
    """Return a second run of a job, in whose first one of two posts left a gap."""
    runner = Runner(store)
    runner.frontier.add([task(1), task(2)])
    short, whole = runner.lease()
    runner.record([stored(short, "Loading", notes=[Note("k", "t", gap=True)]), stored(whole)])
    runner.finish()
    return Runner(store)


def test_a_post_that_left_a_gap_is_read_again_and_gains_what_it_lacked(store):
    runner = rerun_after_a_gap(store)
    [again] = runner.lease()
    result = stored(again, paper.text(5))
    result.document.attachments = files = [{"name": "a.pdf", "url": "http://s.example/a.pdf"}]
    runner.record([result])
    first, _ = store.documents.of_job(runner.job)
    assert (first.text, first.attachments) == (paper.text(5), files)
    runner.finish()
    assert (Runner(store).lease(), store.jobs.notes(runner.job)) == ([], [])


def test_a_second_reading_that_is_stopped_or_empty_does_not_close_the_gap(store):
    runner = rerun_after_a_gap(store)
    runner.record([Result(runner.lease()[0], outcome=Outcome.WAITING)])
    assert outcomes(store, runner.job) == {"stored": 1, "waiting": 1}
    runner.record([Result(runner.lease()[0], outcome=Outcome.EMPTY)])
    assert outcomes(store, runner.job) == {"stored": 2}
    assert [note.kind for _, note in store.jobs.notes(runner.job)] == ["not_read_again"]


@pytest.mark.parametrize("field", ["schNo", "searchNttId", "orderSeq", "page_id"])
def test_posts_of_one_title_are_told_apart_by_an_id_named_like_a_search_field(store, field):
    runner = Runner(store)
    runner.frontier.add(Task(Link(f"http://s.example/b7/v?{field}={n}")) for n in (11, 12))
    results = [stored(each) for each in runner.lease()]
    for each in results:
        url = each.task.link.url
        each.document.title = "일일 동향"
        if field == "page_id":
            each.document.text = ""  # A post of pictures has only its title.
        else:
            each.page = Page.from_html(f'<link rel="canonical" href="{url}">', url)
    runner.record(results)
    assert outcomes(store, runner.job) == {"stored": 2}


def test_the_copy_of_a_withdrawn_document_is_no_longer_counted_as_one(store):
    runner = Runner(store)
    runner.frontier.add([task(1), task(2)])
    original, copy = runner.lease()
    runner.record([stored(each, paper.text(7)) for each in (original, copy)])
    store.result_writer(runner.job).withdraw({original.id: Reason("site_error")})
    assert {each.reason.code for each in store.jobs.tallies(runner.job)} == {"site_error", ""}
