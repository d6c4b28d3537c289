"""Text only, links only and the hybrid, on image-heavy, text-heavy and mixed pages.

    python -m benchmarks.topics_hybrid [CORPORA_FOLDER] [--pages N]

Both parts are simulations: a generated web of 13 loopback hosts, where the hybrid is the real
`crawl urls`, and ache-ebola with text cut away, whose linked pages cannot be had.
Text only is Naive Bayes on whatever known words a page has. Links only is the two host votes.
A page that is left unclassified counts as wrong.
"""

import argparse
import random
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path
from statistics import mean

from benchmarks.topics import ache, classify_all, learn, split
from tests.classification.web import LOOPBACK, WORDS, generated_web
from tests.support.program import Program
from wcproject.boilerplate.extractor import Extractor
from wcproject.classification.features import page_features
from wcproject.classification.hosts import count_hosts
from wcproject.classification.hybrid import MAX_BORROWED, links_to_borrow
from wcproject.classification.model import Model
from wcproject.pages.page import Page

PICTURE_SHARES = {"image-heavy": 0.9, "mixed": 0.5, "text-heavy": 0.1}


def text_only(model, features):
    prediction = model.bayes.predict(features.content)
    return model.classes[prediction.probabilities.argmax()].name if prediction.known else ""


def links_only(model, features, load=None):
    won = model.hosts.vote(count_hosts([features]))
    if not won and load:
        linked = links_to_borrow(model, features)[:MAX_BORROWED]
        won = model.hosts.vote(count_hosts(load(each.link.url) for each in linked))
    return model.classes[won[0]].name if won else ""


def show(name, truth, *answers, remark=""):
    text, links, hybrid = (mean(map(str.__eq__, truth, each)) for each in answers)
    lead = hybrid - max(text, links)
    print(f"  {name:30}{text:7.3f}{links:7.3f}{hybrid:8.3f}{lead:+8.3f}  {remark}", flush=True)


def on_generated_web(wc, web, count):
    subjects = {site.url: subject for subject, each in web.sites.items() for site in each}
    extractor = Extractor()

    def load(url):
        site, kind, number = url.rsplit("/", 2)
        page = Page.from_html(web.page(subjects[site], kind, int(number)), url)
        article = extractor.extract(page)
        return page_features(page, article.title, article.text)

    lists = []
    for subject in WORDS:
        wc.write(subject, "\n".join(web.url(subject, "example", n, hosts=3) for n in range(30)))
        lists += ["--urls", f"{subject}={subject}"]
    fast = ("-s", "DOWNLOAD_DELAY=0", "-s", "AUTOTHROTTLE_ENABLED=0")
    wc("topic", "train", *lists, "--outward", 0, "-O", "model", *fast)
    model = Model.load(wc.folder / "model")
    for name, share in PICTURE_SHARES.items():
        rng = random.Random(name)
        truth = {}
        for number in range(count):
            subject, kind = rng.choice(list(WORDS)), "picture" if rng.random() < share else "text"
            truth[web.url(subject, kind, number)] = subject
        wc.write(name, "\n".join(truth))
        before = len(web.fetched())
        wc.crawl("urls", "-O", "out.jsonl", *LOOPBACK, file=name, model="model", nouns="off")
        rows = {row["url"]: row for row in wc.rows("out.jsonl")}
        steps = Counter(rows.get(url, {}).get("topic_step", "unclassified") for url in truth)
        pages = list(map(load, truth))
        show(
            name,
            truth.values(),
            [text_only(model, each) for each in pages],
            [links_only(model, each, load) for each in pages],
            [rows.get(url, {}).get("topic", "") for url in truth],
            remark=f"{(len(web.fetched()) - before) / count:.2f} fetches a page; {dict(steps)}",
        )


def on_ache(folder):
    training, tested = split(ache(folder))
    model = learn(training)
    cuts = {
        "no text": lambda page: replace(page, title="", text=""),
        "3 words": lambda page: replace(page, title="", text=" ".join(page.text.split()[:3])),
        "the title": lambda page: replace(page, text=""),
    }
    for left, cut in cuts.items():
        for name, share in PICTURE_SHARES.items():
            rng = random.Random(name)
            rows = tested * 10  # Each page is cut in some rounds and whole in others.
            pages = [cut(r["features"]) if rng.random() < share else r["features"] for r in rows]
            show(
                f"{name}, {left} left",
                [row["label"] for row in rows],
                [text_only(model, each) for each in pages],
                [links_only(model, each) for each in pages],
                [each.topic for each in classify_all(model, pages)],
            )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, nargs="?")
    parser.add_argument("--pages", type=int, default=400, help="of each mix, on the generated web")
    options = parser.parse_args()
    print(f"{'generated web':32}{'text':>7}{'links':>7}{'hybrid':>8}{'lead':>8}")
    with tempfile.TemporaryDirectory() as folder, generated_web() as web:
        on_generated_web(Program(folder), web, options.pages)
    if options.corpora:
        print("ache-ebola, cut")
        on_ache(options.corpora)


if __name__ == "__main__":
    main()
