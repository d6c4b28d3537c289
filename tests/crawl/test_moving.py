"""A workspace that is moved or copied keeps its jobs."""

import shutil

import pytest

from tests.support import paper
from tests.support.paper import Paper, numbers
from tests.support.program import Program
from tests.support.server import Answer


def addresses(site, count):
    return "\n".join(f"{site.url}/a/{number}" for number in range(count))


def test_files_in_the_workspace_move_with_it(tmp_path, serve):
    old, new = Program(tmp_path / "old"), Program(tmp_path / "new")
    link = "<a href='/file.pdf'>file.pdf</a>"
    odd = {
        "/a/0": paper.article(0, body=[*paper.paragraphs(0), link]),
        "/file.pdf": Answer(b"%PDF-1.4", content_type="application/pdf"),
    }
    site = serve(Paper(9, lambda asked: odd.get(asked.path)))
    old.write("wcdata/lists/urls.txt", addresses(site, 2))
    old.write("wcdata/stop.txt", "정부")
    files = {"file": "lists/urls.txt", "stopwords": "stop.txt", "file_save_path": "files"}
    arguments = {name: f"wcdata/{path}" for name, path in files.items()}
    old.crawl("urls", **arguments)
    assert str(old.folder).encode() not in (old.home / "store.sqlite").read_bytes()

    old.folder.rename(new.folder)
    new.write("wcdata/lists/urls.txt", addresses(site, 3))
    new.write("wcdata/stop.txt", "정부\n학교")
    done = new.crawl("urls", "-O", "out.jsonl", **arguments)
    assert "earlier run" not in done.stdout
    assert sorted(site.targets("/a/")) == ["/a/0", "/a/1", "/a/2"]
    rows = new.rows("out.jsonl")
    assert not {"정부", "학교"} & {noun for row in rows for noun in row["nouns"]}
    [saved] = [entry["path"] for row in rows for entry in row["attachments"]]
    assert [saved] == [str(path) for path in (new.home / "files").iterdir()]


@pytest.mark.parametrize("copied", ["the whole study", "the workspace alone"])
def test_the_same_command_finds_its_job_when_the_list_lies_outside(tmp_path, serve, copied):
    wc, site = Program(tmp_path / "study"), serve(Paper(9))
    wc.write("urls.txt", addresses(site, 2))
    wc.crawl("urls", file="urls.txt", nouns="off")
    if copied == "the whole study":
        wc = Program(shutil.copytree(wc.folder, tmp_path / "copy"))
    else:
        wc.env["WC_HOME"] = str(shutil.copytree(wc.home, tmp_path / "disk" / "data"))
    wc.crawl("urls", "-O", "out.jsonl", file="urls.txt", nouns="off")
    assert (numbers(wc.rows("out.jsonl")), len(site.targets("/a/"))) == ([0, 1], 2)

    wc.write("other/urls.txt", f"{site.url}/a/5")
    wc.crawl("urls", "-O", "out.jsonl", file="other/urls.txt", nouns="off")
    assert numbers(wc.rows("out.jsonl")) == [5]
