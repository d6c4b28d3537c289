"""Bringing a store up to date, and refusing what is none."""

import sqlite3
from contextlib import closing

import pytest
import sqlalchemy as sa

from wcproject.errors import InputError, StoreError
from wcproject.store import migrations
from wcproject.store.store import Store


def layout(store):
    with store.database.reading() as connection:
        inspector = sa.inspect(connection)
        return {
            table: (
                {c["name"]: (str(c["type"]), c["nullable"]) for c in inspector.get_columns(table)},
                {each["name"]: each["column_names"] for each in inspector.get_indexes(table)},
                [each["column_names"] for each in inspector.get_unique_constraints(table)],
                inspector.get_pk_constraint(table)["constrained_columns"],
            )
            for table in inspector.get_table_names()
        }


def test_a_step_runs_once_and_a_failed_one_changes_nothing(store_url, monkeypatch):
    def add_column(connection):
        connection.exec_driver_sql("ALTER TABLE hosts ADD COLUMN extra TEXT")

    Store.open(store_url).close()
    steps = migrations.STEPS
    monkeypatch.setattr(migrations, "STEPS", [*steps, add_column, add_column])
    with pytest.raises(StoreError):
        Store.open(store_url)
    monkeypatch.setattr(migrations, "STEPS", [*steps, add_column])
    Store.open(store_url).close()
    with Store.open(store_url) as store:
        assert "extra" in layout(store)["hosts"][0]
    monkeypatch.setattr(migrations, "STEPS", steps)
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
