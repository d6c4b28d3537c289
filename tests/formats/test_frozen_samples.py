"""Stored formats as a release wrote them. These samples are never made again.

The store holds one real crawl from the web interface: an attachment, comments, an article of two
pages, a reprint and a missing page. It was then corrected, given a stop word, narrowed by two
exclusions and analysed. The pack, the recipe, the report and the export are of that job.
Older formats have their samples beside the tests of their own packages.
"""

import json
import shutil
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from fastapi.testclient import TestClient
from scrapy.settings import Settings

from tests.store.test_migrations import layout
from tests.store.test_version_1 import keeps
from tests.web.pages import nodes, settled
from wcproject.analysis.recipe import Recipe
from wcproject.channels.api_keys import origin_of
from wcproject.channels.catalogue import ChannelFile
from wcproject.channels.last_checks import Finding, last_check
from wcproject.errors import InputError
from wcproject.jobs.corrections import corrections_of
from wcproject.jobs.export import export_job
from wcproject.jobs.lexicon import JobLexicon
from wcproject.jobs.packing import unpack_job
from wcproject.jobs.processes import Processes
from wcproject.jobs.report import build_report
from wcproject.kafka.messages import TaskMessage
from wcproject.store.store import Store
from wcproject.web.app import create_app
from wcproject.web.guard import Access
from wcproject.web.state import AppState
from wcproject.workspace import Workspace
from wcproject.wrappers import load, storage

SAMPLES = Path(__file__).parent / "samples"
JOB = "정책"


def rows_of(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


@pytest.fixture
def workspace(tmp_path):
    workspace = Workspace(tmp_path)
    with closing(sqlite3.connect(workspace.store_file)) as connection:
        connection.executescript((SAMPLES / "store-2.sql").read_text("utf-8"))
    return workspace


@pytest.fixture
def web(workspace):
    app = create_app(AppState(Settings({"WC_HOME": str(workspace.home)}), {}), Access())
    with TestClient(app, base_url="http://localhost") as client:
        yield client


def check_whole(store, job):
    assert keeps(json.loads((SAMPLES / "report-1.json").read_bytes()), build_report(store, job))
    assert [(each.keep, each.reach) for each in corrections_of(store, job)] == [(False, "line")]
    assert JobLexicon.load(store, job).lexicon.lists.stopwords == ("정부",)
    documents = {each.url[-1]: each for each in store.documents.of_job(job)}
    assert all(store.pages.of_document(each.id).url == each.url for each in documents.values())
    assert store.pages.of_document(documents["3"].id).further
    [file] = documents["1"].attachments
    assert store.pages.kept_file(job, documents["1"].url, file["url"]).body.startswith(b"PK")


def test_a_version_2_store_opens_whole(workspace, tmp_path):
    with workspace.open_store() as store, Store.open(tmp_path / "new.sqlite") as new:
        assert layout(store) == layout(new)
        job = store.jobs.named(JOB)
        check_whole(store, job)
        export_job(store, job, tmp_path / "now.jsonl", pseudonymise=True)
    assert keeps(rows_of(SAMPLES / "export.jsonl"), rows_of(tmp_path / "now.jsonl"))


def test_a_version_1_pack_opens_whole(tmp_path):
    workspace = Workspace(tmp_path)
    with workspace.open_store() as store:
        check_whole(store, unpack_job(workspace, store, SAMPLES / "pack-1.wcjob")[0])
    assert ChannelFile.at(workspace.channels / "paper.toml").load().site_name == "Paper"


def test_a_pack_with_a_newer_store_is_refused_by_its_own_name(workspace, tmp_path):
    with closing(sqlite3.connect(workspace.store_file)) as connection, connection:
        connection.execute("UPDATE schema_version SET version = 99")
    with zipfile.ZipFile(tmp_path / "new.wcjob", "w") as archive:
        archive.writestr("manifest.json", json.dumps({"version": 1, "job": JOB}))
        archive.write(workspace.store_file, "store.sqlite")
    other = Workspace(tmp_path / "other")
    with other.open_store() as store, pytest.raises(InputError, match=r"new\.wcjob is from a"):
        unpack_job(other, store, tmp_path / "new.wcjob")


@pytest.mark.slow
def test_the_saved_method_and_topic_names_come_back(web):
    page = settled(web, "/jobs/1/analysis")
    assert nodes(page, "#top")[0].attrs["value"] == "12"
    assert [each.attrs["value"] for each in nodes(page, "[name=name]")] == ["살림", "배움"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("state", "page"),
    [("analysis", "analysis"), ("topic_names", "analysis"), ("corrections", "documents/1")],
)
def test_a_newer_state_of_a_job_is_refused(web, state, page):
    jobs = web.app.state.shared.store.jobs
    jobs.set_state(jobs.named(JOB), state, {"version": 99})
    assert "is from a newer wcproject" in settled(web, f"/jobs/1/{page}").text


def test_a_version_2_wrapper_opens_and_is_written_back_alike():
    path = SAMPLES / "wrapper-2.xml"
    row = "<li><b>새 글</b> <a class='title'>책 9</a> <span class='price'>900원</span></li>"
    [record] = load(path).apply(f"<ul>{row}</ul>")
    assert list(record.items()) == [("price", "900원"), ("title", "책 9")]
    wrapper = storage.load(path)
    assert (wrapper.key, wrapper.ignored) == (("title",), ("price",))
    assert storage.from_xml(storage.to_xml(wrapper)) == wrapper


def test_a_version_1_recipe_opens():
    recipe = Recipe.read(SAMPLES / "recipe-1.json")
    assert (recipe.inputs.sources, recipe.method.top, recipe.documents) == ([JOB], 12, 5)
    assert (recipe.lexicon.lists.stopwords, list(recipe.jobs)) == (("정부",), [JOB])


def test_a_version_1_kafka_message_opens():
    task = TaskMessage.model_validate_json((SAMPLES / "task-message-1.json").read_bytes()).task()
    assert (task.link.method, task.link.body) == ("POST", b"id=7&q=\xc1\xa4")
    assert (task.keywords, task.data["title"], task.data["since"]) == ((JOB,), "제목", "2021-03-01")


def test_saved_keys_a_check_and_a_process_record_open(tmp_path, monkeypatch):
    monkeypatch.setenv("WC_KEY_FILE", str(SAMPLES / "keys-1.json"))
    assert origin_of("PAPER_KEY") == "saved"
    (tmp_path / "checks").mkdir()
    shutil.copy(SAMPLES / "check-1.json", tmp_path / "checks" / "paper.json")
    check = last_check(Workspace(tmp_path), ChannelFile.at(SAMPLES / "paper.toml"))
    assert check.finding == Finding.WORKS
    launch = Processes(SAMPLES, [], {}).get("process-2")
    assert (launch.command, launch.is_alive, bool(launch.error)) == ("crawl", False, False)
