"""The quick part of the simulation, and that its oracle can fail."""

import subprocess
import sys

import pytest

from benchmarks.simulation.oracle import differences
from benchmarks.simulation.site import SimulatedSite
from tests.support.program import ROOT


@pytest.mark.slow
@pytest.mark.parametrize(
    ("seeds", "runs"),
    [
        pytest.param(["--runs", "40"], 40, id="the first seeds"),
        pytest.param(["--seed", "20146"], 1, id="a login form as a post's body"),
        pytest.param(["--seed", "20318"], 1, id="a side box beside a notice, as a first page"),
        pytest.param(["--seed", "30845"], 1, id="a board of three undated rows"),
        pytest.param(["--seed", "40587"], 1, id="a link without a title, sent on to a notice"),
        pytest.param(["--seed", "40805"], 1, id="stopped while a doubtful list is compared"),
        pytest.param(["--seed", "50329"], 1, id="a board of one undated post, also pinned"),
        pytest.param(["--seed", "50623"], 1, id="a deleted row counted for one that ties hide"),
        pytest.param(["--seed", "50739"], 1, id="a notice in place of an undated card's post"),
        pytest.param(["--seed", "50741"], 1, id="a closed list with a side box"),
        pytest.param(["--seed", "50846"], 1, id="a failing page after one with fewer pinned rows"),
        pytest.param(["--seed", "60385"], 1, id="ties that look like a filled last page"),
        pytest.param(["--seed", "70800"], 1, id="a search sent on to a notice with a side box"),
        pytest.param(["--seed", "80180"], 1, id="a notice that shares a word with its row's title"),
        pytest.param(["--seed", "90857"], 1, id="a blank answer to a cursor"),
    ],
)
def test_no_report_is_false(seeds, runs):
    command = [sys.executable, "-m", "benchmarks.simulation", *seeds, "--processes", "2"]
    run = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stdout + run.stderr
    assert f"runs: {runs}," in run.stdout
    assert "Traceback" not in run.stderr


def row_of(site, post):
    return {"url": site.design.post_address.format(id=post.id), "text": "\n".join(post.paragraphs)}


def test_the_oracle_names_each_kind_of_wrong_row():
    for site in map(SimulatedSite, range(100)):
        wanted = [post for post in site.posts if site.is_wanted(post)]
        if site.keyword and len(wanted) > 2 and not site.faults.closed:
            break
    first, second, *rest = rows = [row_of(site, post) for post in wanted]
    unwanted = row_of(site, next(post for post in site.posts if post not in wanted))
    assert differences(site, rows) == []
    for kind, wrong in {
        "missing": [second, *rest],
        "stored twice": [first, *rows],
        "not asked for": [unwanted, *rows],
        "not a post": [{"url": "/login", "text": "Sign in"}, *rows],
        "without its text": [first | {"text": "Sign in"}, second, *rest],
        "with another's text": [first | {"text": first["text"] + second["text"]}, second, *rest],
    }.items():
        assert [each.partition(":")[0] for each in differences(site, wrong)] == [kind]


def test_a_seed_gives_the_same_site_again():
    for seed in range(300):
        one, other = SimulatedSite(seed), SimulatedSite(seed)
        assert (one.design, one.faults, one.posts) == (other.design, other.faults, other.posts)
