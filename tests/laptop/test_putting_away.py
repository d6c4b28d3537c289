"""Packed jobs and read-only workspaces."""

import os
import shutil
import zipfile
from dataclasses import asdict

import pytest
from fastapi.testclient import TestClient
from scrapy.settings import Settings

from tests.store.test_version_1 import load_dump
from tests.support import paper
from tests.support.program import Program
from tests.support.server import serving
from tests.web.pages import document, stored_job
from wcproject.errors import InputError, StoreError
from wcproject.files.atomic import write_file
from wcproject.jobs.analysis import analyze_job
from wcproject.jobs.export import export_job
from wcproject.jobs.nouns import read_lists
from wcproject.jobs.packing import pack_job, unpack_job
from wcproject.jobs.report import build_report
from wcproject.store.filters import Filters
from wcproject.store.schema import parts
from wcproject.store.workers import Worker
from wcproject.web.app import create_app
from wcproject.web.guard import Access
from wcproject.web.state import AppState
from wcproject.workspace import Workspace

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def packed(tmp_path_factory):
    """A crawled job with a word list and an exclusion, and its pack. The site still runs."""
    wc = Program(tmp_path_factory.mktemp("first"))
    with serving(paper.Paper(8)) as site:
        wc.write("wcdata/channels/stop.txt", "도서관")
        extra = 'stopwords = "stop.txt"'
        wc.write("wcdata/channels/paper.toml", paper.channel(site.url, extra=extra))
        wc.crawl("paper", keywords="정책", job="연구")
        wc("exclude", "연구", "--ids", "2", "--reason", "광고")
        wc("pack", "연구", "-O", "study.wcjob")
        wc("export", "연구", "-O", "all.jsonl")
        yield wc


def test_another_workspace_opens_it_and_goes_on_with_it(packed, wc):
    wc("unpack", packed.folder / "study.wcjob")
    assert wc.report("연구") == packed.report("연구")
    wc("extract", "--job", "연구")
    shown = wc.crawl("paper", keywords="정책", job="연구").stdout
    assert ("Complete" in shown, "stopwords" in shown) == (True, False)
    wc("export", "연구", "-O", "all.jsonl")
    assert wc.rows("all.jsonl") == packed.rows("all.jsonl")
    assert "another name" in wc("unpack", packed.folder / "study.wcjob", status=2).stderr


def test_the_command_deletes_a_job_only_when_told_to_and_frees_its_space(packed, wc):
    store = wc.folder / "wcdata" / "store.sqlite"
    wc("unpack", packed.folder / "study.wcjob")
    wc("unpack", packed.folder / "study.wcjob", "--name", "사본")
    size = store.stat().st_size
    assert "--yes" in wc("delete", "사본", status=2).stderr
    assert wc.report("사본")["total"]["stored"] == 8
    wc("delete", "사본", "--yes")
    assert "사본" in wc("delete", "사본", "--yes", status=2).stderr
    assert store.stat().st_size < size
    assert wc.report("연구") == packed.report("연구")


def test_the_command_does_not_delete_a_running_job(packed, wc):
    wc("unpack", packed.folder / "study.wcjob")
    with Workspace(wc.folder / "wcdata").open_store() as store:
        job = store.jobs.named("연구")
        store.worker_registry(job, Worker(("paper",))).join(store.jobs.parts(job))
        assert "stop it first" in wc("delete", "연구", "--yes", status=1).stderr


def test_ids_that_are_taken_move_with_all_that_names_them(packed, store_url, tmp_path):
    workspace = Workspace(tmp_path / "home", store_url)
    workspace.channels.mkdir(parents=True)
    (workspace.channels / "paper.toml").write_text(paper.channel("http://other.example"), "utf-8")
    with workspace.open_store() as store:
        stored_job(store, "mine", [document(f"글 {n}") for n in range(3)])
        job, remarks = unpack_job(workspace, store, packed.folder / "study.wcjob", "남의 것")
        assert [each.code for each in remarks] == ["packed_channel_differs"]
        assert store.exclusions.reasons(job) == {5: "광고"}
        for each in store.documents.of_job(job):
            assert store.pages.of_document(each.id).url == each.url
        assert len(store.templates.sites()) == 1
        stored_job(store, "later", [document("글")])


def test_a_pack_takes_its_files_along_and_can_name_no_others(tmp_path):
    (tmp_path / "addresses.txt").write_text("http://a.example/")
    (tmp_path / "login.json").write_text("secret")
    arguments = {"file": str(tmp_path / "addresses.txt"), "csv_save_path": str(tmp_path)}
    first, second = Workspace(tmp_path / "1"), Workspace(tmp_path / "1" / ".." / "2")
    with first.open_store() as store:
        job = stored_job(store, "j", [document("글")])
        options = {"browser_login": str(tmp_path / "login.json")}
        store.database.write(parts.update().values(arguments=arguments, options=options))
        pack_job(first, store, job, tmp_path / "j.wcjob")
    with second.open_store() as store:
        [part] = store.jobs.parts(unpack_job(second, store, tmp_path / "j.wcjob")[0])
    [path] = second.home.glob("packed/*/files/*/*")
    assert (part.arguments, part.options) == ({"file": str(path)}, {})
    assert path.read_text() == "http://a.example/"

    with zipfile.ZipFile(tmp_path / "made.wcjob", "w") as archive:
        archive.writestr("manifest.json", '{"version": 1, "job": "j"}')
        archive.write(first.store_file, "store.sqlite")
    with second.open_store() as store:
        [part] = store.jobs.parts(unpack_job(second, store, tmp_path / "made.wcjob", "k")[0])
    assert (part.arguments, part.options) == ({}, {})


def test_edited_word_lists_and_dictionaries_stay_as_they_were(tmp_path):
    first, second = Workspace(tmp_path / "1"), Workspace(tmp_path / "2")
    files = {kind: tmp_path / f"{kind}.txt" for kind in ("stopwords", "terms")}
    for path in (*files.values(), first.dictionaries / "감정.txt", first.dictionaries / "남.txt"):
        write_file(path, "기자\n사진")
    with first.open_store() as store:
        job = stored_job(store, "j", [document("글")])
        store.database.write(parts.update().values(options={k: str(v) for k, v in files.items()}))
        kept = read_lists(first, store, job)
        kept = kept.using(kept.lexicon.with_lists(stopwords=["기자", "뉴스"]))
        kept.save(store, job)
        store.jobs.set_state(job, "analysis", {"version": 1, "query": "dictionary=감정.txt"})
        files["terms"].unlink()
        pack_job(first, store, job, tmp_path / "j.wcjob")
    with second.open_store() as store:
        job, _ = unpack_job(second, store, tmp_path / "j.wcjob")
        assert read_lists(second, store, job).lexicon == kept.lexicon
    assert [path.name for path in second.dictionaries.iterdir()] == ["감정.txt"]


@pytest.mark.parametrize("damage", ["cut", "text", "newer", "store", "absent"])
def test_a_bad_file_is_refused_and_leaves_nothing(packed, tmp_path, damage):
    path, whole = tmp_path / "bad.wcjob", (packed.folder / "study.wcjob").read_bytes()
    if damage in ("newer", "store"):
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr(
                "manifest.json", f'{{"version": {1 + (damage == "newer")}, "job": "j"}}'
            )
            archive.writestr("store.sqlite", "not a database" * 50)
    elif damage != "absent":
        path.write_bytes(whole[: len(whole) // 2] if damage == "cut" else b"url\n")
    workspace = Workspace(tmp_path / "home")
    with workspace.open_store() as store:
        with pytest.raises(InputError, match=r"bad\.wcjob"):
            unpack_job(workspace, store, path)
        assert not store.jobs.all()
    assert not list(workspace.home.glob("packed/*"))


@pytest.fixture
def read_only(monkeypatch):
    """File modes do not stop an administrator. The scenario of the same name has a real mount."""

    def protect(folder):
        access = os.access
        monkeypatch.setattr(
            os,
            "access",
            lambda path, mode: access(path, mode) and not str(path).startswith(str(folder)),
        )
        return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}

    return protect


def test_a_read_only_workspace_is_read_and_stays_unchanged(packed, tmp_path, read_only):
    workspace = Workspace(shutil.copytree(packed.home, tmp_path / "기록 #1"))
    with workspace.open_store() as store:  # The exclusion has yet to see the last document.
        store.exclusions.add(store.jobs.named("연구"), "부고", filters=Filters.of(where="별세"))
        job = stored_job(store, "연구", [document("별세", channel="paper")])
    before = read_only(workspace.home)
    with workspace.open_store() as store:
        assert build_report(store, job)["flow"]["excluded"] == 2
        assert export_job(store, job, tmp_path / "out.csv") == 7
        assert analyze_job(store, job).terms
        with pytest.raises(StoreError, match="read-only"):
            store.jobs.delete(job)
    assert read_only(workspace.home) == before


def test_the_web_interface_shows_a_read_only_workspace(packed, tmp_path, read_only):
    home = shutil.copytree(packed.home, tmp_path / "home")
    before = read_only(home)
    app = create_app(AppState(Settings({"WC_HOME": str(home)}), {}), Access())
    with TestClient(app, base_url="http://localhost") as web:
        for page in ("documents?q=정책", "analysis?top=20"):
            assert web.get(f"/jobs/1/{page}").status_code == 200
    assert read_only(home) == before


def test_a_read_only_store_of_the_first_release_is_read(tmp_path, read_only):
    workspace = Workspace(tmp_path)
    load_dump(workspace.store_file)
    before = read_only(tmp_path)
    with workspace.open_store() as store:
        documents = [asdict(d) for job in store.jobs.all() for d in store.documents.of_job(job)]
    assert any(each["text"] for each in documents)
    assert read_only(tmp_path) == before
