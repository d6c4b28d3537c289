"""Run `wcproject` commands as detached processes, which outlive the server that started them."""

import datetime as dt
import json
import os
import subprocess
import sys
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

from wcproject.console import ERROR_FILE
from wcproject.errors import WcError, check_version, system_cause
from wcproject.files.atomic import write_file
from wcproject.reasons import NO_REASON, Reason
from wcproject.store.database import timestamp
from wcproject.store.version_1 import logged_error

VERSION = 2
"""Of a process's record. Those of version 1 have no error file."""
_PATIENCE = 5.0
_POLL_SECONDS = 0.1
_DETACHED: dict[str, Any] = {"start_new_session": True}
if sys.platform == "win32":
    _DETACHED = {"creationflags": subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP}


@dataclass(frozen=True, slots=True)
class Launch:
    """The state of the latest process of one name."""

    name: str
    command: str
    pid: int
    started_at: str
    is_alive: bool
    error: Reason
    last_output_at: str


class Processes:
    """Named processes. `folder` holds the record, the log and the error of each."""

    def __init__(self, folder: Path, options: Sequence[str], environment: Mapping[str, str]):
        self._folder = folder
        self._options = options
        self._environment = {**os.environ, **environment, "PYTHONIOENCODING": "utf-8"}
        self._environment.pop("WC_PASSWORD", None)
        self._lock = threading.RLock()

    def start(self, name: str, *command: str) -> None:
        """Start the command, unless a process of that name is still at work."""
        with self._lock:
            if (last := self.get(name)) and last.is_alive:
                return
            started_at = timestamp()
            try:
                self._folder.mkdir(parents=True, exist_ok=True)
                self._file(name, "error").unlink(missing_ok=True)
                with self._file(name, "log").open("wb") as log:
                    child = psutil.Popen(
                        [sys.executable, "-m", "wcproject", *command, *self._options],
                        stdin=subprocess.DEVNULL,
                        stdout=log,
                        stderr=log,
                        env={**self._environment, ERROR_FILE: str(self._file(name, "error"))},
                        **_DETACHED,
                    )
            except OSError as error:
                raise WcError(
                    "cannot start a process: {cause}", cause=system_cause(error)
                ) from None
            record = {
                "version": VERSION,
                "command": command[0],
                "started_at": started_at,
                "pid": child.pid,
                "born": child.create_time(),
            }
            self._write(name, record)
        threading.Thread(target=self._await, args=(name, child, record), daemon=True).start()

    def _await(self, name: str, child: psutil.Popen, record: dict[str, Any]) -> None:
        status = child.wait()
        with self._lock, suppress(WcError):
            if self._read(name) == record:
                self._write(name, {**record, "status": int(status or 0)})

    def _write(self, name: str, record: dict[str, Any]) -> None:
        write_file(self._file(name, "json"), json.dumps(record))

    def _read(self, name: str) -> dict[str, Any] | None:
        try:
            record: dict[str, Any] = json.loads(self._file(name, "json").read_bytes())
        except (OSError, ValueError):
            return None
        check_version(record["version"], VERSION, self._folder)
        return record

    def get(self, name: str) -> Launch | None:
        with self._lock:
            record = self._read(name)
        if record is None:
            return None
        is_alive = "status" not in record and _process(record["pid"], record["born"]) is not None
        error = NO_REASON if is_alive else self._error(name, record)
        started_at = written_at = record["started_at"]
        with suppress(OSError):
            written = dt.datetime.fromtimestamp(self._file(name, "log").stat().st_mtime, dt.UTC)
            written_at = written.isoformat(timespec="seconds")
        command, pid = record["command"], record["pid"]
        return Launch(name, command, pid, started_at, is_alive, error, written_at)

    def wait(
        self, name: str, seconds: float, too_slow: Reason, stop: threading.Event | None = None
    ) -> Reason:
        """Wait for the process to end, and return its error, if any.

        After `seconds`, or once `stop` is set, it is stopped and `too_slow` is raised.
        """
        deadline, stop = time.monotonic() + seconds, stop or threading.Event()
        while (launch := self.get(name)) and launch.is_alive:
            if time.monotonic() > deadline or stop.wait(_POLL_SECONDS):
                self.stop(name)
                raise WcError(too_slow)
        return launch.error if launch else NO_REASON

    def _file(self, name: str, ending: str) -> Path:
        return self._folder / f"{name}.{ending}"

    def all(self, prefix: str) -> list[Launch]:
        names = sorted(path.stem for path in self._folder.glob(f"{prefix}*.json"))
        return list(filter(None, map(self.get, names)))

    def _error(self, name: str, record: Mapping[str, Any]) -> Reason:
        """Return why the process failed. It has no status if no server saw it end."""
        died = Reason("process_died", path=self._file(name, "log"))
        with suppress(OSError, ValueError):
            return Reason.loads(self._file(name, "error").read_text("utf-8")) or died
        status = record.get("status")
        if (
            record["version"] == 1
            and status != 0
            and (logged := logged_error(self._file(name, "log")))
        ):
            return logged
        return died if status else NO_REASON

    def stop(self, name: str) -> None:
        """End the process and forget it. Every command can be killed without loss."""
        with self._lock:
            if (launch := self.get(name)) and launch.is_alive:
                wait_or_kill([launch.pid], ask=True)
            for ending in ("json", "log", "error"):
                with suppress(OSError):
                    self._file(name, ending).unlink()


def _process(pid: int, born: float | None = None) -> psutil.Process | None:
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        is_same = born is None or abs(process.create_time() - born) < 2  # Ids are reused.
        if is_same and process.status() != psutil.STATUS_ZOMBIE:
            return process
    return None


def with_parent(pid: int) -> list[int]:
    """Return the ids that a `Launch` of this process may have: Windows starts it by a launcher."""
    with suppress(psutil.Error):
        return [pid, psutil.Process(pid).ppid()]
    return [pid]


def wait_or_kill(pids: Sequence[int], *, ask: bool = False) -> None:
    """Wait for processes to end, and kill those that linger. `ask` first tells them to end."""
    processes = list(filter(None, map(_process, pids)))
    try:
        for process in processes if ask else ():
            with suppress(psutil.NoSuchProcess):
                process.terminate()
        for process in psutil.wait_procs(processes, _PATIENCE)[1]:
            with suppress(psutil.NoSuchProcess):
                process.kill()
    except psutil.AccessDenied as error:
        raise WcError("process {pid} belongs to another user", pid=error.pid) from None
