"""Learnt wrappers beside bare XPath and Scrapling: accuracy, redesigns, speed and long tables.

python -m benchmarks.wrappers [CORPORA_FOLDER] [--sites N] [--rows N] [--seeds N]
"""

import argparse
import gc
import logging
import tempfile
import time
from collections import Counter, defaultdict
from itertools import product
from pathlib import Path
from statistics import mean

import lxml.html
from scrapling.core.utils import _StorageTools
from scrapling.parser import Selector

from benchmarks.boards import BOARDS, board
from benchmarks.redesigns import REDESIGNS, redesign, without
from tests.support.corpora import gold, page_bytes
from tests.support.program import ROOT
from wcproject.pages.page import Page
from wcproject.wrappers.composite import Sections
from wcproject.wrappers.distances import Weights
from wcproject.wrappers.learnt.learning import Example
from wcproject.wrappers.sections import Section
from wcproject.wrappers.storage import from_xml, load, save
from wcproject.wrappers.tree import NodeTree
from wcproject.wrappers.wrapper import Wrapper, learn

TESTED = slice(3, 10)


def squeeze(text):
    return " ".join((text or "").split())


def texts_of(element):
    return [text for text in map(squeeze, element.xpath("text()")) if text]


def holders(tree, fields):
    """For each field, the body's first element with that text, and which of its texts it is."""
    found = {}
    for element in tree.xpath("//body//*[not(self::script or self::style)]"):
        texts = texts_of(element)
        for name, value in fields.items():
            if name not in found and value in texts:
                found[name] = element, texts.index(value)
    return found


def text_at(elements, index):
    texts = texts_of(elements[0]) if len(elements) else []
    return texts[min(index, len(texts) - 1)] if texts else None


def ours(html, fields):
    with tempfile.TemporaryDirectory() as folder:
        save(learn([Example(html, fields)]), Path(folder, "wrapper.xml"))
        wrapper = load(Path(folder, "wrapper.xml"))
    return lambda page: next((record.fields for record in wrapper.apply(page).records), {})


def xpath(html, fields):
    tree = lxml.html.fromstring(html.encode(), parser=lxml.html.HTMLParser(encoding="utf-8"))
    paths = {n: (tree.getroottree().getpath(e), i) for n, (e, i) in holders(tree, fields).items()}

    def extract(page):
        tree = lxml.html.fromstring(page.encode(), parser=lxml.html.HTMLParser(encoding="utf-8"))
        return {name: text_at(tree.xpath(path), index) for name, (path, index) in paths.items()}

    return extract


def scrapling(html, fields, *, selector_first=False):
    """Given the right element. With `selector_first` it relocates only when its XPath fails."""
    root = Selector(html)._root
    known = {
        name: (root.getroottree().getpath(element), _StorageTools.element_to_dict(element), index)
        for name, (element, index) in holders(root, fields).items()
    }

    def extract(page):
        tree = Selector(page)
        return {
            name: text_at((selector_first and tree._root.xpath(path)) or tree.relocate(was), index)
            for name, (path, was, index) in known.items()
        }

    return extract


SYSTEMS = {
    "wcproject": ours,
    "bare XPath": xpath,
    "Scrapling": scrapling,
    "Scrapling, XPath first": lambda *example: scrapling(*example, selector_first=True),
}


# Relocating takes minutes, so Scrapling is run only on these.
SLOW = {"Scrapling": ["unchanged"], "Scrapling, XPath first": ["unchanged", "all three"]}


def field_f1(name, results):
    """`results` pairs what was extracted from each page with the page's accepted values."""
    given = [(found.get(name), accepted[name]) for found, accepted in results]
    right = sum(
        bool(v) and "".join(v.split()) in {"".join(a.split()) for a in ok} for v, ok in given
    )
    total = sum(bool(value) + bool(accepted) for value, accepted in given)
    return 2 * right / total if total else 1.0


def swde_sites(corpora, limit):
    """Each site's name, example page, example values, tested pages and their accepted values."""
    sites = defaultdict(list)
    for row in gold(corpora, "swde"):
        sites[row["site"]].append(row)
    for site, rows in list(sites.items())[:limit]:
        first, *pages = (page_bytes(corpora, "swde", r).decode() for r in (rows[0], *rows[TESTED]))
        example = {name: squeeze(values[0]) for name, values in rows[0]["fields"].items() if values}
        yield site, first, example, pages, [row["fields"] for row in rows[TESTED]]


def swde(corpora, site_limit, seeds):
    scores, seconds, count = defaultdict(list), defaultdict(float), 0
    for site, first, example, pages, accepted in swde_sites(corpora, site_limit):
        versions = [("unchanged", pages)] + [
            (change, [redesign(page, change, f"{site}{seed}") for page in pages])
            for change in REDESIGNS
            for seed in range(seeds)
        ]
        count += len(pages)
        for system, train in SYSTEMS.items():
            extract = train(first, example)
            for change, shown in versions:
                if change not in SLOW.get(system, [change]):
                    continue
                if change == "unchanged":
                    gc.collect()  # So that no system pays for the garbage of another.
                start = time.process_time()
                results = list(zip(map(extract, shown), accepted, strict=True))
                seconds[system] += (time.process_time() - start) * (change == "unchanged")
                scores[system, change] += [field_f1(name, results) for name in example]
    changes = ["unchanged", *REDESIGNS]
    print(f"swde, {count} pages: mean field F1 (the redesigns are a simulation)")
    print(f"{'':24}" + "".join(f"{change:>17}" for change in changes) + "   pages/CPU-s  ours is")
    for system in SYSTEMS:
        cells = (f"{mean(s):.3f}" if (s := scores[system, change]) else "-" for change in changes)
        speed = f"{count / seconds[system]:14.1f}{seconds[system] / seconds['wcproject']:8.1f}x"
        print(f"{system:24}" + "".join(f"{cell:>17}" for cell in cells) + speed)


def deletions(corpora, site_limit):
    """A value is taken off two pages of each site, with and without its element."""
    outcomes = Counter()
    for _, first, example, pages, accepted in swde_sites(corpora, site_limit):
        extract = ours(first, example)
        for page, fields in zip(pages[:2], accepted, strict=False):
            for name, element in product(filter(fields.get, example), (False, True)):
                found = extract(without(page, fields[name], element=element)).get(name)
                kept = found and any(squeeze(value) in found for value in fields[name])
                outcomes["another mention" if kept else "wrong" if found else "missing"] += 1
    print(f"\nswde, {outcomes.total()} deleted values (a simulation): {dict(outcomes)}")


def boards(corpora):
    print("\nko-lists: rows exactly right, from the first row")
    for name in BOARDS:
        page, rows = board(corpora, name)
        found = [record.fields for record in learn([Example(page, rows[0])]).apply(page).records]
        right = sum(a == b for a, b in zip(found, rows, strict=False))
        print(f"{name:32}{right:4} of {len(rows)}, {len(found)} found")


def table(size):
    row = "<tr><td>{0}</td><td><a href='/{0}'>Book {0}</a></td><td>{1:,}원</td></tr>"
    rows = "".join(row.format(n, 1000 + 37 * n) for n in range(size))
    return f"<table><tr><th>No</th><th>Title</th><th>Price</th></tr>{rows}</table>"


def long_tables(size):
    rules = """<wrapper version="1"><rules><select>elem_w("tr")</select>
    <field name="title" select='elem("td", 1)'/><field name="price" select='elem("td", 2)'/>
    </rules></wrapper>"""
    example = {"title": "Book 3", "price": "1,111원"}
    tree = NodeTree(Page.from_html(table(9)))
    tied = (Section.pick(tree, f"0.1.0.0.1.{n}", f"c{n}", Weights(), strict=True) for n in (1, 2))
    wrappers = {
        "learnt": lambda page: learn([Example(table(9), example)]),
        "learnt on the table": lambda page: learn([Example(page, example)]),
        "rules": lambda page: from_xml(rules),
        "tied sections": lambda page, sections=(*tied,): Wrapper(Sections(sections, tied=True)),
    }
    print(f"\nCPU seconds for {size // 10:,} and {size:,} rows (linear is 10x)")
    for name, make in wrappers.items():
        seconds = []
        for rows in (size // 10, size):
            page, start = table(rows), time.process_time()
            assert len(make(page).apply(page).records) == rows
            seconds.append(time.process_time() - start)
        print(f"{name:24}{seconds[0]:8.2f}{seconds[1]:8.2f}{seconds[1] / seconds[0]:8.1f}x")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="?", type=Path, default=ROOT.parent / "shared" / "corpora")
    parser.add_argument("--sites", type=int, help="only the first N sites of swde")
    parser.add_argument("--rows", type=int, default=10_000)
    parser.add_argument("--seeds", type=int, default=1, help="redesigns of each kind for each site")
    options = parser.parse_args()
    logging.disable(logging.WARNING)
    swde(options.corpora, options.sites, options.seeds)
    deletions(options.corpora, options.sites)
    boards(options.corpora)
    long_tables(options.rows)


if __name__ == "__main__":
    main()
