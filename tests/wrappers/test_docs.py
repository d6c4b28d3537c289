"""The examples in the manual, run as they are written."""

import csv
import doctest
import json
import re
import shlex

from lxml import etree

from tests.support.program import FAST, ROOT
from tests.wrappers.shops import board
from wcproject.wrappers.learnt.learning import Example
from wcproject.wrappers.storage import save
from wcproject.wrappers.wrapper import learn

BOOKS = [("Python Basics", "12,000원"), ("Rust Notes", "35,000원"), ("Python at Scale", "41,000원")]


def blocks(name, language):
    text = (ROOT / "docs" / name).read_text(encoding="utf-8")
    return re.findall(rf"```{language}\n(.*?)```", text, re.S)


def commands(name, site):
    lines = "".join(blocks(name, "sh")).replace("https://shop.example", site.url).splitlines()
    return [[*shlex.split(line)[1:], *FAST] for line in lines]


def test_the_api_examples(serve, dblp, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WC_HOME", str(tmp_path / "home"))
    names = {"URL": serve({"/search": dblp}).url + "/search"}
    outcome = doctest.testfile(
        str(ROOT / "docs" / "wrapper-api.md"), False, globs=names, encoding="utf-8"
    )
    assert outcome.attempted > 20
    assert not outcome.failed


def test_the_commands(wc, serve):
    site = serve({"/books": board(BOOKS)})
    wc.write("books.html", board(BOOKS))
    wc.write("examples.jsonl", blocks("wrappers.md", "json")[0])
    *_, nodes, _, query = [wc(*line).stdout for line in commands("wrappers.md", site)]

    with (wc.folder / "books.csv").open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file)) == [
            ["source", "title", "price"],
            *(["books.html", *b] for b in BOOKS),
        ]
    assert (wc.folder / "all.xlsx").is_file()
    assert etree.parse(wc.folder / "cheap.xml").xpath("//record/title/text()") == ["Python Basics"]
    assert "(all),1,12000,1" in (wc.folder / "totals.csv").read_text(encoding="utf-8")
    assert nodes.startswith("0.1.1.0.1.0.0.0\ttbody>tr>td>a\tPython Basics\n")
    assert json.loads(query)["fields"] == {"title": "Python Basics", "price": "12,000원"}


def test_the_dblp_wrapper_needs_no_code(wc, samples):
    wc.write("dblp.xml", blocks("wrappers.md", "xml")[0])
    wc("wrapper", "apply", "dblp.xml", samples / "dblp.html", "-O", "out.xml")
    tree = etree.parse(wc.folder / "out.xml")
    assert tree.docinfo.internalDTD.validate(tree)
    assert tree.xpath("/XWS_DOC/thesis/item/@id") == ["0", "1", "2"]
    assert tree.xpath("//item[3]//author/text()") == ["Bo Sample", "D. E. Model", "Ara Example"]
    assert tree.xpath("//item[1]/title/text()") == ["Wrapping Tables & Lists"]


def test_the_watch_examples(wc, serve):
    pages = {"/books": board(BOOKS)}
    check, history = commands("watch.md", serve(pages))
    example = Example(board(BOOKS), {"title": BOOKS[0][0], "price": BOOKS[0][1]})
    save(learn([example]), wc.folder / "books.xml")
    assert wc(*check).stdout == ""
    pages["/books"] = board(
        [BOOKS[2], ("Go in Practice", "28,000원"), ("Python Basics", "9,900원")]
    )
    expected = blocks("watch.md", "text")[0].partition(": ")[2]
    assert wc(*check).stdout.partition(": ")[2] == expected
    assert wc(*history).stdout.endswith(expected)
    entries = etree.parse(wc.folder / "books.atom").findall("{http://www.w3.org/2005/Atom}entry")
    assert [entry.findtext("{*}content").partition(": ")[2] for entry in entries] == [
        expected.strip()
    ]
