"""Estimate a job from the web form. The crawl has a subprocess, as a reactor starts once."""

import json
import secrets
import tempfile
from collections.abc import Mapping
from pathlib import Path

from wcproject.errors import WcError
from wcproject.jobs.launch import CrawlSpec
from wcproject.jobs.processes import Processes
from wcproject.reasons import Reason

_MOST_SECONDS = 180


def estimate_job(
    processes: Processes, spec: CrawlSpec, settings: Mapping[str, str]
) -> list[Reason]:
    """Return the lines of the estimate, and last the error of any channel that failed."""
    name = f"estimate-{secrets.token_hex(8)}"
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        path = Path(folder, "estimate.json")
        processes.start(name, *spec.command(settings), "--estimate", f"--estimate-file={path}")
        too_slow = Reason("estimate_too_slow", seconds=_MOST_SECONDS)
        error = processes.wait(name, _MOST_SECONDS, too_slow)
        lines = list(map(Reason.from_json, json.loads(path.read_bytes()))) if path.exists() else []
    if not error.involves("process_died"):  # That error names the log, which must then stay.
        processes.stop(name)
    if not lines:
        raise WcError(error or Reason("interrupted"))
    return [*lines, error] if error else lines
