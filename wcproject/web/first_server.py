"""Find the server that already has a workspace open."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from wcproject.errors import WcError
from wcproject.files.atomic import write_file


@contextmanager
def first_server(home: Path, url: str) -> Iterator[str]:
    """Yield the address of the workspace's first running server, which is `url` if there is none.

    The system frees the lock when its server ends in any way, so no dead address is given.
    """
    lock, record, first = FileLock(home / "server.lock"), home / "server.url", url
    with suppress(OSError, WcError), FileLock(home / "server.url.lock"):  # It may be read-only.
        try:
            lock.acquire(timeout=0)
            write_file(record, url)
        except Timeout:
            first = record.read_text("utf-8")
    try:
        yield first
    finally:
        lock.release()
