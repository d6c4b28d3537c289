"""Check channels or find one, each in a subprocess, as a process starts its reactor only once."""

import datetime as dt
import secrets
import tempfile
import threading
from collections.abc import Generator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

from wcproject.channels.catalogue import ChannelFile
from wcproject.channels.checking import (
    DRAFT_FILE,
    Check,
    DraftCheck,
    read_check,
    scratch_workspace,
    spec_to_try,
)
from wcproject.channels.from_url import Draft, draft_channel
from wcproject.channels.last_checks import Finding, LastCheck
from wcproject.channels.requests import read_secrets
from wcproject.channels.schema import Channel
from wcproject.channels.search_spec import SearchSpec
from wcproject.errors import WcError
from wcproject.files.atomic import write_file
from wcproject.jobs.processes import Processes
from wcproject.pages.urls import typed_url
from wcproject.reasons import Reason
from wcproject.routes.drafting import found_draft

_MOST_SECONDS = 120
_MOST_ROUTE_SECONDS = 240
_AT_ONCE = 4


def check_draft(
    processes: Processes,
    text: str,
    channel: Channel,
    given: SearchSpec,
    stop: threading.Event | None = None,
) -> Check:
    """Crawl `channel`, whose file would hold `text`, and return the findings."""
    spec = spec_to_try(channel, given)
    # Raised here, their errors keep their codes and can be translated.
    spec.window(channel)
    read_secrets(channel)
    name = f"check-{secrets.token_hex(8)}"
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        write_file(Path(folder, DRAFT_FILE), DraftCheck(text=text, spec=spec).model_dump_json())
        processes.start(name, "channel", "check", channel.site_code, f"--draft={folder}")
        too_slow = Reason("check_too_slow", seconds=_MOST_SECONDS)
        error = processes.wait(name, _MOST_SECONDS, too_slow, stop)
        check = read_check(scratch_workspace(Path(folder)), channel, spec)
    if check is None:  # The process's log is kept, since the error may name it.
        raise WcError(error or Reason("check_stopped"))
    processes.stop(name)
    return check


def draft_of_site(
    processes: Processes, url: str, spec: SearchSpec, code: str = "", name: str = ""
) -> Draft:
    """Return a channel file for the search that is found at a bare address."""
    listed, process = draft_channel(url, code=code, name=name), f"route-{secrets.token_hex(8)}"
    typed = {"keyword": ",".join(spec.keywords), "since": spec.since, "until": spec.until}
    options = [f"--{option}={value}" for option, value in typed.items() if value]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        processes.start(process, "channel", "new", typed_url(url), f"--draft={folder}", *options)
        too_slow = Reason("check_too_slow", seconds=_MOST_ROUTE_SECONDS)
        if error := processes.wait(process, _MOST_ROUTE_SECONDS, too_slow):
            raise WcError(error)
        processes.stop(process)
        return found_draft(Path(folder), listed, spec, name)


def check_each(
    processes: Processes, files: Sequence[ChannelFile], given: SearchSpec
) -> Generator[tuple[ChannelFile, LastCheck], None, None]:
    """Check a few channels at a time, and yield each result as it comes. Closing stops them."""
    stop = threading.Event()

    def check(file: ChannelFile) -> tuple[ChannelFile, LastCheck]:
        try:
            return file, check_draft(processes, file.text, file.load(), given, stop).summary()
        except WcError as error:
            return file, LastCheck(dt.date.today(), Finding.FAILED, error.reason)

    pool = ThreadPoolExecutor(_AT_ONCE)
    try:
        for done in as_completed([pool.submit(check, file) for file in files]):
            yield done.result()
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)
