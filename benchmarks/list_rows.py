"""Row F1 of `crawl site` and of a channel on the real list pages of the corpus ko-boards.

python -m benchmarks.list_rows CORPORA_FOLDER

A followed link is right if it is the first that leads where a labelled title does. The links are
those that the spiders get from the resolver, with no browser, and nothing is fetched. So pages that
link by script are scored only on "titles": the F1 of the rows' titles, exact but for white space.
"""

import argparse
import asyncio
import re
from collections import Counter
from pathlib import Path
from statistics import fmean

from tests.channels.pages import channel
from tests.support.corpora import gold, page_bytes
from wcproject.attachments.links import offers_file
from wcproject.channels.hits import ResultParser
from wcproject.channels.parsing import read_results
from wcproject.lists.addresses import ListAddress
from wcproject.pages.links import Link
from wcproject.pages.page import Page
from wcproject.pagetypes.list_or_post import is_list
from wcproject.scriptlinks.clickables import Clickables, frames_of, page_shape
from wcproject.scriptlinks.resolver import resolve
from wcproject.scriptlinks.safety import RequestFilter
from wcproject.sitecrawl.board_scope import BoardScope
from wcproject.sitecrawl.follower import Follower
from wcproject.store.values import Role, Task

SHORTEST_CUT_TITLE = 8


def anchors_of(page, wanted=lambda item: True):
    return asyncio.run(resolve(page, Link(page.url), None, RequestFilter(), wanted)).anchors


def followed_by_site(page):
    """The links that `crawl site` queues as documents when it starts at `page`."""
    task, shape = Task(Link(page.url), Role.LIST, data={"as": "start"}), page_shape(page)
    as_list = is_list(task, shape, framed=bool(frames_of(page)))
    follower = Follower(task, shape, BoardScope.starting_at(shape), as_list)
    anchors = anchors_of(page, lambda item: as_list or not offers_file(item))
    return {each.link.key for each in follower.tasks(anchors) if each.role != Role.LIST}


def followed_by_channel(page):
    """The hits of a channel that has the page's address and no keyword."""
    parser = ResultParser(channel(), page, ListAddress(Link(page.url)))
    return {hit.link.key for hit in read_results(parser, None, anchors_of(page)).hits}


def letters(text):
    return re.sub(r"[\W_]+", "", text) or text


def row_f1(page, titles, followed):
    shown = [(letters(anchor.label), anchor.link.key) for anchor in anchors_of(page)]
    unmatched = set(followed)
    for title in map(letters, titles):
        keys = (
            key
            for label, key in shown
            if key in unmatched
            and (title in label or (len(label) >= SHORTEST_CUT_TITLE and label in title))
        )
        unmatched.discard(next(keys, None))
    return 2 * (len(followed) - len(unmatched)) / (len(followed) + len(titles))


def title_f1(page, titles):
    read = Counter("".join(f.title.split()) for f in Clickables.of(page).index.main_list.fields)
    right = read & Counter("".join(title.split()) for title in titles)
    return 2 * right.total() / (read.total() + len(titles))


def scores(corpora):
    """For each page: its id, the F1 of the site spider and of a channel or None, and of titles."""
    for row in gold(corpora, "ko-boards"):
        url = row["url"] or f"https://{row['site']}/list"
        kind = f"text/html; charset={row['encoding']}"
        page = Page(url, page_bytes(corpora, "ko-boards", row), content_type=kind)
        followed = (
            row_f1(page, row["titles"], read(page)) if row["links"] == "plain" else None
            for read in (followed_by_site, followed_by_channel)
        )
        yield row["id"], *followed, title_f1(page, row["titles"])


def means(rows):
    _, *columns = zip(*rows, strict=True)
    return [fmean(score for score in column if score is not None) for column in columns]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder of labelled corpora")
    rows = list(scores(parser.parse_args().corpora))
    print(f"{'':30}{'site':>8}{'channel':>8}{'titles':>8}")
    for name, *figures in (*rows, ("mean", *means(rows))):
        print(f"{name:30}", *(f"{'-':>7}" if f is None else f"{f:7.3f}" for f in figures))


if __name__ == "__main__":
    main()
