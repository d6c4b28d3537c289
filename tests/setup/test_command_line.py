"""The program's start-up: what happens before a command runs."""

import os

import pytest

from wcproject import __version__


@pytest.mark.parametrize("arguments", [(), ("--help",), ("help",)])
def test_help_lists_this_projects_commands(wc, arguments):
    lines = wc(*arguments).stdout.splitlines()
    listed = {line.split()[0] for line in lines if line.startswith("  ")}
    assert {"crawl", "demo", "extract", "serve"} <= listed
    assert "genspider" not in listed


def test_a_wrapped_line_of_help_is_not_taken_for_a_heading(wc):
    wc.env["COLUMNS"] = "80"
    words = " ".join(wc("analyze", "--help").stdout.split())
    assert "the strongest (default: 0.1)" in words


def test_version(wc):
    assert wc("--version").stdout == f"wcproject {__version__}\n"


def test_a_keyword_typed_in_another_encoding_is_refused_before_any_job(wc):
    keyword = os.fsdecode("백신".encode("cp949"))
    assert "set the terminal" in wc.crawl("channel", keywords=keyword, status=2).stderr
    assert not wc.home.exists()


def test_a_file_may_be_named_in_another_encoding(wc):
    name = os.fsdecode("백신.html".encode("cp949"))
    wc.write(name, "<p>접종은 다음 주 월요일부터 보건소에서 시작한다.</p>")
    assert "보건소" in wc("extract", name).stdout
