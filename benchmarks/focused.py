"""The focused spider's harvest rate on wikispeedia, beside breadth-first and plain best-first.

    python -m benchmarks.focused CORPORA_FOLDER [--topics NAME...] [--starts N]

The articles are served as HTML on loopback. The `train` articles teach and are never linked to.
A crawl starts from a page with the links of three on-topic ones. Its harvest rate is the share of
the first 100 articles that the server was asked for which the corpus labels with the topic.
The peers are simulated on the same graph, one request at a time, which is their best case.
"""

import argparse
import heapq
import random
import tempfile
from html import escape
from itertools import count
from pathlib import Path
from statistics import mean
from uuid import uuid4

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB

from tests.support.corpora import gold
from tests.support.program import Program
from tests.support.server import serving

FETCHES = 100
COLUMNS = ("breadth", "chances", "log-odds", "wcproject")


class Wiki:
    def __init__(self, folder):
        self.rows = {row["id"]: row for row in gold(folder, "wikispeedia")}
        self.taught = [row for row in self.rows.values() if row["split"] == "train"]
        self.topics = sorted({label for row in self.rows.values() for label in row["labels"]})

    def links(self, *rows):
        targets = dict.fromkeys(target for row in rows for target in row["links"])
        return [target for target in targets if self.rows[target]["split"] != "train"]

    def html(self, title, text, links):
        items = "".join(
            f'<li><a href="/a/{each}">{escape(self.rows[each]["title"])}</a></li>' for each in links
        )
        return (
            f"<!doctype html><meta charset=utf-8><title>{escape(title)}</title>"
            f"<h1>{escape(title)}</h1><p>{escape(text)}</p><ul>{items}</ul>"
        )

    def article(self, row):
        return self.html(row["title"], row["text"], self.links(row))

    def start(self, topic, seed):
        examples = [row for row in self.taught if topic in row["labels"]]
        return self.links(*random.Random(seed).sample(examples, 3))

    def harvest(self, topic, fetched):
        return sum(topic in self.rows[each]["labels"] for each in fetched[:FETCHES]) / FETCHES


def plain_scores(wiki, topic):
    """Two ways to score a text by plain Naive Bayes: its chance, and its mean log-odds a word."""
    vectorizer = CountVectorizer(stop_words="english")
    counts = vectorizer.fit_transform(row["text"] for row in wiki.taught)
    bayes = MultinomialNB(alpha=0.3).fit(counts, [topic in row["labels"] for row in wiki.taught])
    odds = bayes.feature_log_prob_[1] - bayes.feature_log_prob_[0]

    def chance(texts):
        return bayes.predict_proba(vectorizer.transform(texts))[:, 1]

    def log_odds(texts):
        found = vectorizer.transform(texts)
        return found @ odds / np.maximum(found.sum(axis=1).A1, 1)

    return chance, log_odds


def simulate(wiki, start, score):
    """Best first by the parent's score plus the anchor's. Equal scores give breadth-first."""
    queue, fetched, order = [], {}, count()

    def offer(links, parent):
        anchors = score([wiki.rows[each]["title"] for each in links]) if links else ()
        for link, anchor in zip(links, anchors, strict=True):
            heapq.heappush(queue, (-parent - anchor, next(order), link))

    offer(start, 0)
    while queue and len(fetched) < FETCHES:
        if (link := heapq.heappop(queue)[2]) not in fetched:
            fetched[link] = row = wiki.rows[link]
            offer(wiki.links(row), score([row["text"]])[0])
    return list(fetched)


def teach(wc, wiki, topic, as_text):
    for row in wiki.taught:
        name = f"examples/{'on' if topic in row['labels'] else 'off'}/{row['id']}"
        if as_text:
            wc.write(f"{name}.txt", row["text"])
        else:
            wc.write(f"{name}.html", wiki.article(row))
    wc("topic", "train", "examples", "-O", "model")


def crawl(wc, wiki, start, window):
    def app(asked):
        if asked.path == "/":
            return wiki.html("Start", "", start)
        row = wiki.rows.get(asked.path.removeprefix("/a/"))
        return row and wiki.article(row)

    with serving(app) as site:
        arguments = {"budget": FETCHES + 1, "nouns": "off"} | ({"window": window} if window else {})
        job = uuid4().hex  # Unnamed, it would resume an earlier crawl whose port came up again.
        done = wc.crawl("focused", model="model", topic="on", url=site.url, job=job, **arguments)
    fetched = [target.removeprefix("/a/") for target in site.targets("/a/")]
    assert len(fetched) >= FETCHES, f"only {len(fetched)} articles were fetched\n{done.stderr}"
    return fetched


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--topics", nargs="+")
    parser.add_argument("--starts", type=int, default=3, help="crawls for each topic")
    parser.add_argument("--window", type=int, help="in place of the spider's default")
    parser.add_argument("--text", action="store_true", help="teach with text, without links")
    options = parser.parse_args()
    wiki = Wiki(options.corpora)
    print(f"{'':26}" + "".join(f"{name:>11}" for name in COLUMNS))
    table = []
    for topic in options.topics or wiki.topics:
        scores = (lambda texts: [0] * len(texts), *plain_scores(wiki, topic))
        rates = []
        with tempfile.TemporaryDirectory() as folder:
            wc = Program(folder)
            teach(wc, wiki, topic, options.text)
            for seed in range(100, 100 + options.starts):
                start = wiki.start(topic, seed)
                crawls = [simulate(wiki, start, score) for score in scores]
                crawls.append(crawl(wc, wiki, start, options.window))
                rates.append([wiki.harvest(topic, fetched) for fetched in crawls])
        table.append([mean(column) for column in zip(*rates, strict=True)])
        print(f"{topic:26}" + "".join(f"{rate:11.3f}" for rate in table[-1]), flush=True)
    breadth, *best_first, ours = means = [mean(column) for column in zip(*table, strict=True)]
    print(f"{'mean':26}" + "".join(f"{rate:11.3f}" for rate in means))
    print(f"{ours / breadth:.2f} times breadth-first (target 2)")
    print(f"{ours / max(best_first):.2f} times the better plain best-first (target 1.2)")


if __name__ == "__main__":
    main()
