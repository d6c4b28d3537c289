"""The reference material beside the checkout: corpora, recorded sites, scenarios and releases."""

import json
import os
import runpy
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import psutil

from tests.support.program import ROOT

FOLDER = Path(os.environ.get("WC_SHARED") or ROOT.parent / "shared").absolute()


@contextmanager
def replaying(name):
    """Serve the recording of `sites/NAME`. The site has `url`, `log`, `unknown` and `gold`."""
    folder = FOLDER / "sites" / name
    site = runpy.run_path(str(FOLDER / "tools" / "replay.py"))["Replay"](
        folder / "recording.jsonl.gz"
    )
    with site.server:
        try:
            site.gold = list(map(json.loads, (folder / "gold.jsonl").read_bytes().splitlines()))
            yield site
        finally:
            site.server.shutdown()


def run_script(wc, script):
    """Run a script that drives this checkout's program, offline. Fail unless it exits 0."""
    env = {name: value for name, value in wc.env.items() if name != "WC_HOME"}
    env["WCPROJECT"] = str(Path(sys.executable).with_name("wcproject"))
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
    with psutil.Popen([sys.executable, script], cwd=wc.folder, env=env, **pipes) as process:
        try:
            shown = process.communicate()[0]
        except BaseException:
            for each in (*process.children(recursive=True), process):
                each.kill()
            raise
    assert process.returncode == 0, shown
