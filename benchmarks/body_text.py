"""Body text beside trafilatura, readability-lxml, resiliparse and turbohtml, set by set."""

import argparse
import gc
import logging
import tempfile
import time
from collections import defaultdict, deque
from contextlib import suppress
from pathlib import Path
from statistics import mean

import lxml.html
import readability
import trafilatura
import turbohtml
from resiliparse.extract.html2text import extract_plain_text
from selectolax.lexbor import LexborHTMLParser

from benchmarks.body_model.examples import SETS as TRAINED_ON
from benchmarks.body_model.examples import examples, fold_of
from benchmarks.body_model.training import train
from benchmarks.body_model.variations import scramble_names
from benchmarks.metric import score
from tests.support.corpora import gold, page_bytes
from wcproject.boilerplate.extractor import Extractor
from wcproject.boilerplate.pins import ranks_json
from wcproject.boilerplate.sites import extract_site
from wcproject.boilerplate.supervised import learn_published
from wcproject.errors import FetchError
from wcproject.options import Options
from wcproject.pages.links import Link
from wcproject.pages.page import Page
from wcproject.pagetypes.classify import check_alerts, check_content, check_page, own_text
from wcproject.store.values import Role, Task

HEADLINE_SETS = ("daniel", "zh-news", "cleanportal", "ko-blogs")
SITE_SETS = (*HEADLINE_SETS, "ko-kinds")
BOTH, ALONE = "wcproject, site learning", "wcproject, single page"


def by_readability(html):
    try:
        return " ".join(lxml.html.fromstring(readability.Document(html).summary()).itertext())
    except (ValueError, lxml.etree.LxmlError):
        return ""


PEERS = {
    "trafilatura": lambda html: trafilatura.extract(html, include_comments=False) or "",
    "readability-lxml": by_readability,
    "resiliparse": lambda html: extract_plain_text(html, main_content=True),
    "turbohtml": lambda html: turbohtml.parse(html).main_text(),
}
WITH_METADATA = "trafilatura, metadata"
PARSING = "wcproject, parsing"
NO_COMMENTS = f"{BOTH}, no comments"
PAGE_TYPES = "wcproject, page types"
SPEEDS = (
    ("Learnt site, text against resiliparse's text", BOTH, "resiliparse"),
    ("Learnt site, text against turbohtml's text", BOTH, "turbohtml"),
    ("Learnt site, all but comments against the same", NO_COMMENTS, "resiliparse"),
    ("Learnt site, every field against resiliparse's text", f"{BOTH}, metadata", "resiliparse"),
    ("Parsing alone, against turbohtml's", PARSING, "turbohtml, parsing"),
    ("Single page, text against trafilatura's text", ALONE, "trafilatura"),
    ("Single page, text and metadata against the same", f"{ALONE}, metadata", WITH_METADATA),
    ("Single page, text and metadata against its text", f"{ALONE}, metadata", "trafilatura"),
)


def by_trafilatura_with_metadata(html):
    return trafilatura.extract(html, include_comments=False, with_metadata=True)


class Results:
    """One set's scores and CPU seconds, by method."""

    def __init__(self):
        self.scores, self.seconds = defaultdict(list), defaultdict(list)
        self.by_type = defaultdict(lambda: defaultdict(list))

    def timed(self, method, function, *arguments):
        started = time.process_time()
        result = function(*arguments)
        self.seconds[method].append(time.process_time() - started)
        return result

    def add(self, method, text, row):
        found = score(text, row)
        self.scores[method].append(found)
        if "type" in row:
            self.by_type[method][row["type"]].append(found.f1)

    def error(self, method):
        return 1 - mean(each.f1 for each in self.scores[method])

    def speed(self, method, peer):
        return mean(self.seconds[peer]) / mean(self.seconds[method])

    def show(self, name):
        print(f"\n{name}, {len(self.scores['trafilatura'])} pages")
        print(f"  {'':36}precision  recall      F1  pages/CPU-s")
        for method in dict.fromkeys([*self.scores, *self.seconds]):
            columns = zip(*self.scores[method], strict=True)
            figures = "".join(f"{mean(column):8.3f}" for column in columns)
            speed = f"{1 / mean(times):13,.0f}" if (times := self.seconds[method]) else ""
            print(f"  {method:37}{figures:24}{speed}")
        for method, types in self.by_type.items():
            figures = ", ".join(f"{kind} {mean(types[kind]):.3f}" for kind in sorted(types))
            print(f"  {method}: {figures}")
        for what, method, peer in SPEEDS:
            if self.seconds[method]:
                print(f"  {what:52}{self.speed(method, peer):5.2f} times as fast", flush=True)
        if self.seconds[BOTH]:
            self.show_additions()

    def show_additions(self):
        text, fields, whole, types = (
            1e3 * mean(self.seconds[method])
            for method in (BOTH, NO_COMMENTS, f"{BOTH}, metadata", PAGE_TYPES)
        )
        print(f"  A learnt page's text takes {text:.2f} ms. To that,")
        added = {"metadata": fields - text, "comments": whole - fields, "page types": types}
        for what, cost in added.items():
            print(f"    {what:12}add {cost:5.2f} ms, or {cost / text:4.0%}", flush=True)


def check_page_type(page):
    """What a crawl asks of each post before its text is extracted."""
    task = Task(Link(page.url), Role.PAGE)
    with suppress(FetchError):
        check_page(page, task.link, is_post=True)
        if own := own_text(page, task):
            check_alerts(own, task)
            check_content(own, task)


def measure_learnt(results, page, extractor, template):
    """`page()` makes the page anew. The first to read it fills the caches, so they take turns."""
    turns = deque(
        [
            (BOTH, extractor.body),
            (NO_COMMENTS, Extractor(Options(read_comments=False)).extract),
            (f"{BOTH}, metadata", extractor.extract),
        ]
    )
    turns.rotate(len(results.seconds[BOTH]))
    for method, function in turns:
        results.timed(method, function, page(), template)
    parsed = page()
    parsed.tree  # noqa: B018  The text's cost includes the parsing.
    results.timed(PAGE_TYPES, check_page_type, parsed)


def html_of(corpora, name, row):
    return page_bytes(corpora, name, row).decode(row["encoding"], "replace")


def text_to_score(article, row):
    """A forum's label has the replies as well as the first message."""
    replies = article.comments if row.get("type") == "forum" else ()
    return "\n".join([article.text, *(reply["text"] for reply in replies)])


def measure_page(results, row, html, extractor, template=None):
    """The tools take turns on each page. Peers are handed it decoded; we decode it ourselves."""

    def page(body=html.encode(errors="replace")):  # noqa: B008
        return Page(row.get("url") or "", body)

    if template:
        measure_learnt(results, page, extractor, template)
    # The second to read a page finds its class names cached, so the two take turns at that too.
    turns = [(ALONE, extractor.body), (f"{ALONE}, metadata", extractor.extract)]
    step = -1 if len(results.seconds[ALONE]) % 2 else 1
    found = {method: results.timed(method, function, page()) for method, function in turns[::step]}
    results.add(ALONE, text_to_score(found[f"{ALONE}, metadata"], row), row)
    for peer, function in PEERS.items():
        results.add(peer, results.timed(peer, function, html), row)
    results.timed(WITH_METADATA, by_trafilatura_with_metadata, html)
    results.timed(PARSING, LexborHTMLParser, html)
    results.timed("turbohtml, parsing", turbohtml.parse, html)


def sites_of(corpora, name):
    """The rows of each site that has five pages or more."""
    sites = defaultdict(list)
    for row in gold(corpora, name):
        sites[row["site"]].append(row)
    return [rows for rows in sites.values() if len(rows) >= 5]


def measure_sites(corpora, name, every):
    results, extractor = Results(), Extractor()
    everywhere = Extractor(Options(content_tp_list=["html>*"]))
    for rows in sites_of(corpora, name):
        htmls = [html_of(corpora, name, row) for row in rows]
        articles, template = extract_site(enumerate(map(Page.from_html, htmls)), extractor)
        for at in range(0, len(rows), every):
            row, html = rows[at], htmls[at]
            results.add(BOTH, articles[at].text, row)
            results.add("frequency alone", everywhere.body(Page.from_html(html), template), row)
            measure_page(results, row, html, extractor, template)
        measure_published(results, rows, htmls, every)
    return results


def measure_published(results, rows, htmls, every):
    """The three pins, learnt from the labels of half of a site and tried on the other half."""
    found = learn_published(
        (Page.from_html(html), row["text"]) for html, row in zip(htmls[::2], rows[::2], strict=True)
    )
    with tempfile.TemporaryDirectory() as folder:
        ranks = Path(folder, "ranks.json")
        ranks.write_text(ranks_json(found.ranks), encoding="utf-8")
        pins = {"taf_boundary_rank": found.boundary, "taf_rank_dictionary": ranks}
        extractor = Extractor(Options(content_tp_list=found.paths, **pins))
    for at in range(1, len(rows), 2 * every):
        text = extractor.extract(Page.from_html(htmls[at])).text
        results.add("published way, on the unseen half", text, rows[at])


def measure_singles(corpora, name, every, extractors):
    """A page goes to the extractor whose model never saw its site."""
    results = Results()
    for row in gold(corpora, name)[::every]:
        html = html_of(corpora, name, row)
        extractor = extractors[fold_of(row["site"], len(extractors))]
        measure_page(results, row, html, extractor)
        scrambled = extractor.extract(Page.from_html(scramble_names(html)))
        results.add("wcproject, class names scrambled", text_to_score(scrambled, row), row)
    return results


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument(
        "--sets",
        nargs="*",
        default=[*SITE_SETS, "ko-mixed"],
        choices=[*SITE_SETS, "ko-mixed", *TRAINED_ON],
        help=f"default: all but {' and '.join(TRAINED_ON)}, for which models must be trained first",
    )
    parser.add_argument("--every", type=int, default=1, help="score only every Nth page")
    parser.add_argument("--folds", type=int, default=2, help="for the sets that train the model")
    options = parser.parse_args()
    logging.disable(logging.CRITICAL)
    corpora, done, held_out = options.corpora, {}, []
    untimed = "<p>Loading the model, and the peers' tables, is not timed. <time>last spring</time>"
    measure_page(Results(), {"text": ""}, untimed, Extractor())
    for name in options.sets:
        if name in TRAINED_ON and not held_out:
            found = examples(corpora)
            for fold in range(options.folds):
                model = train([e for e in found if fold_of(e.site, options.folds) != fold])
                held_out.append(Extractor(model=model))
            del found
        gc.collect()
        gc.freeze()  # Or a sweep of all that is imported here is charged to whichever tool runs.
        if name in SITE_SETS:
            done[name] = measure_sites(corpora, name, options.every)
        else:
            extractors = held_out if name in TRAINED_ON else [Extractor()]
            done[name] = measure_singles(corpora, name, options.every, extractors)
        done[name].show(name)
    if sets := [done[name] for name in HEADLINE_SETS if name in done]:
        theirs = sum(min(map(each.error, PEERS)) for each in sets)
        print(
            f"\nSum of errors on {len(sets)} sets, against the best peer's on each ({theirs:.3f})"
        )
        for method in (BOTH, ALONE, "frequency alone"):
            ours = sum(each.error(method) for each in sets)
            print(f"  {method:26}{ours:.3f}: {ours / theirs:.3f}")
    if left_out := [name for name in TRAINED_ON if name not in done]:
        print(f"\nTo cross-validate on the training sets: --sets {' '.join(left_out)}")


if __name__ == "__main__":
    main()
