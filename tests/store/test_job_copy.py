"""Copying and deleting a job in a store that others are using."""

import pytest
import sqlalchemy as sa

from tests.web.pages import document, stored_job
from wcproject.jobs.report import build_report
from wcproject.store import job_copy
from wcproject.store.schema import pages, requests
from wcproject.store.store import Store


@pytest.fixture
def source(tmp_path, monkeypatch):
    monkeypatch.setattr(job_copy, "BATCH", 2)
    monkeypatch.setattr("wcproject.store.database._PATIENCE", 1)
    with Store.open(tmp_path / "source.sqlite") as store:
        texts = [f"글 {n}" for n in range(5)]
        job = stored_job(store, "j", list(map(document, texts)), texts)
        store.exclusions.add(job, "광고", ids=[2])
        yield store, job


def test_a_crawl_goes_on_meanwhile_and_the_copy_is_complete_only_at_its_end(source, store_url):
    store, job = source
    with Store.open(store_url) as target:
        reports = []

        def crawl_meanwhile(table, row):
            if table == "pages":
                stored_job(target, "running", [document(f"새 글 {len(reports)}")])
                reports.append(build_report(target, target.jobs.all()[-1]))
            return row

        job_copy.copy_job(store.database, job, target.database, "j", crawl_meanwhile)
        copy = target.jobs.named("j")
        assert [(each["job"][:14], each["complete"]) for each in reports] == [
            ("j (half copied", False)
        ] * 5
        assert build_report(target, copy) == build_report(store, job)
        assert list(target.documents.of_job(copy)) == list(store.documents.of_job(job))
        assert target.pages.of_document(5).body.decode() == "글 4"
        assert build_report(target, target.jobs.named("running"))["total"]["stored"] == 5


def test_an_interrupted_copy_leaves_nothing(source, tmp_path):
    def interrupt(table, row):
        if table == "pages":
            raise KeyboardInterrupt
        return row

    with Store.open(tmp_path / "target.sqlite") as target:
        with pytest.raises(KeyboardInterrupt):
            job_copy.copy_job(source[0].database, source[1], target.database, "j", interrupt)
        assert not target.jobs.all()


def test_a_crawl_goes_on_while_a_job_is_deleted_and_no_half_passes_for_it(source, monkeypatch):
    (store, job), seen = source, []

    def crawl_meanwhile(_):
        stored_job(store, "running", [document(f"새 글 {len(seen)}")])
        report = build_report(store, store.jobs.all()[-1])
        seen.append((report["job"][:15], report["complete"]))

    monkeypatch.setattr("wcproject.store.database._DELETED_AT_ONCE", 2)
    monkeypatch.setattr("wcproject.store.database._LONGEST_TURN", -1)
    monkeypatch.setattr("wcproject.store.database.time.sleep", crawl_meanwhile)
    store.jobs.delete(job)
    assert len(seen) >= 9  # Three batches each of requests, documents and pages.
    assert set(seen) == {("j (half deleted", False)}
    [running] = store.jobs.all()
    assert len(list(store.documents.of_job(running))) == len(seen)


def test_a_new_request_never_gets_the_page_of_a_half_deleted_job(source, monkeypatch):
    (store, job), orphans = source, []
    unowned = pages.select().where(pages.c.request_id.not_in(sa.select(requests.c.id)))
    monkeypatch.setattr("wcproject.store.database._LONGEST_TURN", -1)
    monkeypatch.setattr(
        "wcproject.store.database.time.sleep",
        lambda _: orphans.append(len(store.database.rows(unowned))),
    )
    store.jobs.delete(job)
    assert set(orphans) == {0}
