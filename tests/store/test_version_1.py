"""A store as the first release wrote it, from real crawls. The dump is never made again.

Its jobs: a search, a list of addresses with a topic model, a focused crawl, a wrapper's records,
and a crawl that was killed with one request under way, one page held and one to be tried again.
"""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
import sqlalchemy as sa

from spiders.urls import UrlsArguments
from tests.store.test_migrations import layout
from wcproject.boilerplate.extractor import Extractor
from wcproject.boilerplate.template import Template
from wcproject.jobs.export import export_job
from wcproject.jobs.lexicon import JobLexicon
from wcproject.jobs.report import build_report
from wcproject.pages.links import Link
from wcproject.pages.urls import site_of
from wcproject.store import schema
from wcproject.store.borrowed import Borrowed
from wcproject.store.store import Store
from wcproject.store.transfer import copy_store
from wcproject.store.values import Document, Outcome, Result, Task
from wcproject.store.workers import Worker

HERE = Path(__file__).parent


@pytest.fixture
def original(tmp_path):
    with closing(sqlite3.connect(tmp_path / "old.sqlite")) as connection:
        connection.executescript((HERE / "version-1.sql").read_text("utf-8"))
    with Store.open(tmp_path / "old.sqlite", tmp_path) as store:
        yield store


@pytest.fixture(params=["as it is", "copied to PostgreSQL"])
def store(request, original, tmp_path):
    if request.param == "as it is":
        yield original
        return
    with Store.open(request.getfixturevalue("postgres").new_database(), tmp_path) as copy:
        copy_store(original.database, copy.database, lambda batches, _: batches)
        yield copy


def test_it_has_rows_in_every_table_and_the_layout_of_a_new_store(original, tmp_path):
    with Store.open(tmp_path / "new.sqlite") as new:
        assert layout(original) == layout(new)
    with original.database.reading() as connection:
        for table in schema.metadata.tables.values():
            assert connection.execute(table.select()).first(), table.name


def test_its_reports_are_unchanged(store):
    reports = store.database.home.pack([build_report(store, job) for job in store.jobs.all()])
    assert reports == json.loads((HERE / "reports-1.json").read_bytes())


def test_documents_originals_templates_and_word_lists_agree(store, tmp_path):
    job = store.jobs.named("search")
    documents = list(store.documents.of_job(job))
    template = Template.from_json(store.templates.get(site_of(documents[0].url)))
    assert len(documents) == 8
    for document in documents:
        page = store.pages.of_document(document.id)
        assert Extractor().fits(page, template)
        assert document.title in page.text
        assert document.text.split("\n")[0] in page.text
        assert (document.keywords, document.published[:10]) == (["정책"], "2021-03-03")
        assert document.nouns
        assert "정부" not in document.nouns
    [file] = [entry for document in documents for entry in document.attachments]
    assert Path(file["path"]).resolve().parent == tmp_path.resolve() / "files"
    lists = JobLexicon.load(store, job)
    assert lists.lexicon.lists.stopwords == ("정부",)
    assert Path(*lists.origins["stopwords"]).resolve() == tmp_path.resolve() / "stop.txt"


def test_records_topics_and_borrowed_pages_are_read(store, tmp_path):
    export_job(store, store.jobs.named("records"), tmp_path / "out.jsonl")
    record = json.loads((tmp_path / "out.jsonl").read_bytes())
    assert record["fields"] == {"title": "1번째 기사의 제목"}
    files = {"file": tmp_path / "urls.txt", "model": tmp_path / "topics" / "news.npz"}
    name, _ = UrlsArguments.parse(files | {"nouns": "off"}).job_names("urls", store.database.home)
    job = store.jobs.named(name)
    [document] = store.documents.of_job(job)
    assert (document.topic, document.topic_step) == ("policy", "borrowed_text")
    linked = Link(document.url.replace("/bare", "/a/20"))
    assert "20번째 기사" in Borrowed(store.database, job).get(linked.key).text


def test_its_keys_and_sketches_still_tell_what_is_known(store):
    job = store.jobs.named("search")
    known = next(each for each in store.documents.of_job(job) if not each.duplicate_of)
    frontier = store.frontier(job, Worker(("paper",)))
    urls = [known.url, f"{known.url}?page=2", f"{known.url}/reprint"]
    frontier.add(Task(Link(url)) for url in urls)
    tasks = frontier.lease("paper", 9)
    assert [task.link.url for task in tasks] == urls[1:]
    for task in tasks:
        copy = Document(url=task.link.url, text=known.text)
        store.result_writer(job).record([Result(task, None, Outcome.STORED, document=copy)])
    added = list(store.documents.of_job(job))[8:]
    assert [(each.url, each.duplicate_of) for each in added] == [(urls[2], known.id)]


def test_its_killed_job_goes_on(store):
    frontier = store.frontier(store.jobs.named("killed"), Worker(("urls",)))
    with store.database.writing() as connection:
        connection.execute(sa.text("UPDATE requests SET retry_at = 0"))
    frontier.recover()
    tasks = {task.link.url.rpartition("/")[2]: task.attempts for task in frontier.lease("urls", 9)}
    assert tasks == {"stall": 0, "busy": 1}
    [held] = frontier.lease_held(*frontier.held_sites(9), 9)
    assert "0번째 기사" in held.page.text
    assert [entry["name"] for entry in held.document.attachments] == ["보고서.pdf"]
