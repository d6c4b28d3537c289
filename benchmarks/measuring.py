"""Measure a child process's CPU time, wall time and peak memory."""

import os
import subprocess
import time
from contextlib import suppress
from itertools import count
from typing import NamedTuple

import psutil

QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
TURNS = 3
"""A shared machine's speed drifts, so the product and its peer take turns."""


class Cost(NamedTuple):
    cpu: float
    wall: float
    megabytes: float
    """The highest sum of resident sizes. Pages that processes share count for each."""
    own_cpu: float
    """Without that of its child processes."""


def cost_of(process, statuses=(0,)):
    """Wait for a process that has just been started. The memory includes its children's."""
    started, peak, watched = time.monotonic(), 0, psutil.Process(process.pid)
    own, children = 0, []
    turns = count()
    while True:
        time.sleep(0.05)
        pid, status, usage = os.wait4(process.pid, os.WNOHANG)
        if pid:
            process.returncode = os.waitstatus_to_exitcode(status)
            assert process.returncode in statuses, process.args
            cpu = usage.ru_utime + usage.ru_stime
            return Cost(cpu, time.monotonic() - started, peak / 2**20, own)
        with suppress(psutil.Error):
            own = sum(watched.cpu_times()[:2])
            if next(turns) % 10 == 0:  # The search costs enough to disturb a timing.
                children = watched.children(recursive=True)
        peak = max(peak, sum(map(_resident, [watched, *children])))


def _resident(process):
    with suppress(psutil.Error):
        return process.memory_info().rss
    return 0
