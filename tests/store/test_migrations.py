"""Stores of every released version keep opening."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
import sqlalchemy as sa

from wcproject.errors import InputError, StoreError
from wcproject.jobs.report import build_report
from wcproject.store import migrations
from wcproject.store.store import Store


@pytest.fixture
def version_1(tmp_path):
    """A store as the first release wrote it. The dump is never made again."""
    with closing(sqlite3.connect(tmp_path / "old.sqlite")) as connection:
        connection.executescript((Path(__file__).parent / "version-1.sql").read_text("utf-8"))
    return tmp_path / "old.sqlite"


def layout(store):
    with store.database.reading() as connection:
        inspector = sa.inspect(connection)
        return {
            table: (
                {(each["name"], str(each["type"])) for each in inspector.get_columns(table)},
                {each["name"] for each in inspector.get_indexes(table)},
            )
            for table in inspector.get_table_names()
        }


def test_version_1_opens_whole_and_matches_a_new_store(version_1, tmp_path):
    with Store.open(version_1) as store, Store.open(tmp_path / "new.sqlite") as new:
        assert layout(store) == layout(new)
        job = store.jobs.named("sample")
        documents = list(store.documents.of_job(job))
        assert build_report(store, job)["total"]["stored"] == len(documents) == 4
        for document in documents:
            assert document.title in store.pages.of_document(document.id).text


def test_a_step_runs_once_and_a_failed_one_changes_nothing(store_url, monkeypatch):
    def add_column(connection):
        connection.exec_driver_sql("ALTER TABLE hosts ADD COLUMN extra TEXT")

    Store.open(store_url).close()
    monkeypatch.setattr(migrations, "STEPS", [add_column, add_column])
    with pytest.raises(StoreError):
        Store.open(store_url)
    monkeypatch.setattr(migrations, "STEPS", [add_column])
    Store.open(store_url).close()
    with Store.open(store_url) as store:
        assert ("extra", "TEXT") in layout(store)["hosts"][0]
    monkeypatch.setattr(migrations, "STEPS", [])
    with pytest.raises(InputError, match="newer wcproject"):
        Store.open(store_url)


@pytest.mark.parametrize("table", ["jobs", "schema_version"])
def test_another_programs_database_is_refused(tmp_path, table):
    with closing(sqlite3.connect(tmp_path / "other.sqlite")) as connection:
        connection.execute(f"CREATE TABLE {table} (version TEXT)")
    with pytest.raises(InputError, match=f"another program's table '{table}'"):
        Store.open(tmp_path / "other.sqlite")


def test_a_file_that_is_no_store_is_left_alone(tmp_path):
    path = tmp_path / "store.sqlite"
    path.write_text("my notes\n" * 100)
    with pytest.raises(StoreError, match="not a database"):
        Store.open(path)
    assert path.read_text() == "my notes\n" * 100
