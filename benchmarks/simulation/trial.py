"""One run of the simulation: collect a seed's site as a user would, and judge the result."""

import tempfile
import time
from dataclasses import dataclass, fields
from pathlib import Path

from benchmarks.simulation.channel_file import channel_file
from benchmarks.simulation.crawls import crawl
from benchmarks.simulation.oracle import closed_posts, differences
from benchmarks.simulation.site import SimulatedSite
from tests.support.server import serving
from wcproject.jobs.summary import summary


@dataclass
class Trial:
    seed: int
    kind: str
    faults: list[str]
    is_complete: bool
    needed_repeat: bool
    """Whether the first command that ran to its end said "Incomplete"."""
    differences: list[str]
    closed: list[int]
    cpu: float
    account: str

    @property
    def is_false_complete(self):
        return self.is_complete and bool(self.differences or self.closed)

    @property
    def is_false_incomplete(self):
        return not self.faults and self.needed_repeat


def _command(site, folder):
    arguments = {"job": "simulated", "nouns": "off"}
    if site.period:
        arguments |= {"since": str(site.period[0]), "until": str(site.period[1])}
    if site.design.kind == "board":
        return "site", arguments | {"url": site.origin + site.design.list_address}, ""
    text = channel_file(site.design, site.origin, site.faults.cap)
    (folder / "channels").mkdir()
    (folder / "channels" / "simulated.toml").write_text(text, "utf-8")
    return "simulated", arguments | {"keywords": site.keyword}, text


def run_trial(seed):
    """An interrupted job is resumed, and an incomplete one is run once more, as its report says."""
    started, site = time.process_time(), SimulatedSite(seed)
    with tempfile.TemporaryDirectory() as scratch, serving(site) as server:
        site.origin = server.url
        spider, arguments, channel = _command(site, Path(scratch))
        verdicts = []
        while len(verdicts) < 2 and not any(verdicts):
            report, rows = crawl(Path(scratch), spider, arguments, site)
            site.log.append(summary(report))
            found, closed = differences(site, rows), closed_posts(site)
            if report["status"] != "stopped" or site.stop_at is None:
                verdicts.append(report["complete"])
            site.stop_at = None
            if not report["complete"] and len(verdicts) < 2:
                site.pause()
    design = {each.name: getattr(site.design, each.name) for each in fields(site.design)}
    design["language"] = site.design.language.code
    account = [str(design), str(site.faults), f"crawl {spider} {arguments}", channel, *site.log]
    return Trial(
        seed=seed,
        kind=site.design.kind,
        faults=site.faults.kinds,
        is_complete=verdicts[-1],
        needed_repeat=not verdicts[0],
        differences=found,
        closed=closed,
        cpu=time.process_time() - started,
        account="\n".join(account),
    )
