"""The classifier's accuracy beside plain scikit-learn Naive Bayes, on ache-ebola and ynat.

python -m benchmarks.topics CORPORA_FOLDER
"""

import argparse
import asyncio
from pathlib import Path
from statistics import mean

from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from tests.support.corpora import gold, page_bytes
from wcproject.analysis.nouns import nouns_of
from wcproject.boilerplate.extractor import Extractor
from wcproject.classification.features import Example, PageFeatures, page_features
from wcproject.classification.hybrid import classify
from wcproject.classification.training import train
from wcproject.pages.page import Page


async def fetch_nothing(link):
    return None


def classify_all(model, pages, fetch_linked=fetch_nothing):
    async def each():
        return [await classify(model, features, fetch_linked) for features in pages]

    return asyncio.run(each())


def ache(folder):
    """The rows of ache-ebola, each with its `features` and all the text it `shows`."""
    extractor = Extractor()
    rows = gold(folder, "ache-ebola")
    for row in rows:
        page = Page(row["url"], page_bytes(folder, "ache-ebola", row))
        article = extractor.extract(page)
        row["features"] = page_features(page, article.title, article.text)
        page.tree.strip_tags(["script", "style"])
        row["shows"] = page.tree.text(separator=" ")
    return rows


def split(rows):
    return ([row for row in rows if row["split"] == name] for name in ("train", "dev"))


def learn(rows):
    return train(Example(row["label"], row["features"]) for row in rows)


def compare(name, rows, peers):
    training, tested = split(rows)
    model = learn(training)
    given = classify_all(model, [row["features"] for row in tested])
    right = mean(each.topic == row["label"] for each, row in zip(given, tested, strict=True))
    print(f"{name}: {len(training):,} examples, {len(tested):,} tested")
    print(f"  {right:.3f}  wcproject (its own cross-validation said {model.accuracy:.3f})")
    print(f"         mean confidence {mean(each.confidence or 0 for each in given):.3f}")
    for label, (text_of, options) in peers.items():
        peer = make_pipeline(CountVectorizer(**options), MultinomialNB())
        peer.fit(map(text_of, training), [row["label"] for row in training])
        score = peer.score(map(text_of, tested), [row["label"] for row in tested])
        print(f"  {score:.3f}  MultinomialNB, {label}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--sets", nargs="+", default=["ache-ebola", "ynat"])
    options = parser.parse_args()

    def text(row):
        return row["features"].content

    if "ache-ebola" in options.sets:
        peers = {
            "words of the extracted text": (text, {}),
            "words of the whole page": (lambda row: row["shows"], {}),
            "the same without stop words": (lambda row: row["shows"], {"stop_words": "english"}),
        }
        compare("ache-ebola", ache(options.corpora), peers)
    if "ynat" in options.sets:
        rows = [
            row | {"features": PageFeatures(row["text"])} for row in gold(options.corpora, "ynat")
        ]
        peers = {
            "words": (text, {}),
            "nouns": (text, {"analyzer": nouns_of}),
            "character 2- and 3-grams": (text, {"analyzer": "char_wb", "ngram_range": (2, 3)}),
        }
        compare("ynat", rows, peers)


if __name__ == "__main__":
    main()
