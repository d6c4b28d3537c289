"""`copy`: copy the workspace's store into PostgreSQL."""

import argparse

from wcproject.command import WcCommand
from wcproject.console import counted
from wcproject.errors import InputError


class Command(WcCommand):
    """Copy the workspace's SQLite store into an empty PostgreSQL database.

    The SQLite file stays as it is. Afterwards, set WC_STORE_URL to the same address.
    """

    usage = "[postgresql://USER@HOST/DATABASE]"

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("target", nargs="?", metavar="URL", help="by default, WC_STORE_URL")

    def execute(self, opts: argparse.Namespace) -> None:
        from wcproject.store.store import Store
        from wcproject.store.transfer import copy_store

        file, address = self.workspace.store_file, opts.target or self.workspace.store_url
        if not address:
            raise InputError("name the database to copy into, or set WC_STORE_URL")
        if not file.exists():
            raise InputError(f"there is no store to copy at {file}")
        with Store.open(file) as source, Store.open(address) as target:
            counts = copy_store(source.database, target.database)
            copied = (counted(counts[f"{name}s"], name) for name in ("job", "document", "template"))
            print(f"Copied {', '.join(copied)} to {target.database}")
