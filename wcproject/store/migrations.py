"""Create the schema, or migrate an older store to it."""

from collections.abc import Callable

import sqlalchemy as sa

from wcproject.errors import InputError, StoreError, check_version
from wcproject.store import schema
from wcproject.store.database import Database
from wcproject.store.version_1 import to_version_2

STEPS: list[Callable[[sa.Connection], None]] = [to_version_2]
"""`STEPS[0]` turns version 1 into version 2, and so on. A released step is never edited."""

_SCHEMA_LOCK = 0x77637072


def current_version() -> int:
    return len(STEPS) + 1


def upgrade(database: Database) -> None:
    """Run the missing steps in one transaction, so that a kill leaves the old version whole."""
    with database.reading() as connection:
        found = _version(connection, database)
    if found == current_version():
        return
    try:
        _migrate(database)
    except StoreError as error:
        if found is None:
            raise
        raise StoreError(
            "the store is from an older wcproject and could not be upgraded,"
            " so it is unchanged: {cause}",
            cause=error,
        ) from error


def _migrate(database: Database) -> None:
    with database.writing(is_upkeep=True) as connection:
        if not database.is_sqlite:  # Several workers may meet an empty database at once.
            connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_SCHEMA_LOCK)))
        found = _version(connection, database)
        if found is None:
            if taken := set(sa.inspect(connection).get_table_names()) & set(schema.metadata.tables):
                raise InputError(
                    "{database} already has another program's table {taken!r}",
                    database=database,
                    taken=min(taken),
                )
            schema.metadata.create_all(connection)
        else:
            for step in STEPS[found - 1 :]:
                step(connection)
        connection.execute(schema.version.delete())
        connection.execute(schema.version.insert().values(version=current_version()))


def _version(connection: sa.Connection, database: Database) -> int | None:
    if not sa.inspect(connection).has_table(schema.version.name):
        return None
    versions = connection.scalars(schema.version.select()).all()
    if len(versions) != 1 or not isinstance(found := versions[0], int) or found < 1:
        raise InputError(
            "{database} already has another program's table {name!r}",
            database=database,
            name=schema.version.name,
        )
    check_version(found, current_version(), database)
    return found
