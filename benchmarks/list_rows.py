"""Row F1 of `crawl site` and of a channel on the real list pages of the corpus ko-boards.

python -m benchmarks.list_rows CORPORA_FOLDER

A followed link is right if it is the first that leads where a labelled title does. Only pages with
plain links are scored, and nothing is fetched.
"""

import argparse
import re
from pathlib import Path
from statistics import fmean

from tests.channels.pages import channel
from tests.support.corpora import gold, page_bytes
from wcproject.channels.hits import ResultParser
from wcproject.channels.parsing import read_results
from wcproject.lists.addresses import ListAddress
from wcproject.pages.links import Link, plain_anchors
from wcproject.pages.page import Page
from wcproject.pagetypes.list_or_post import is_list
from wcproject.scriptlinks.board_scope import BoardScope, Follower, frames_of
from wcproject.scriptlinks.clickables import page_shape
from wcproject.store.values import Role, Task

SHORTEST_CUT_TITLE = 8


def followed_by_site(page):
    """The links that `crawl site` queues as documents when it starts at `page`."""
    task, shape = Task(Link(page.url), Role.LIST, data={"as": "start"}), page_shape(page)
    as_list = is_list(task, shape, framed=bool(frames_of(page)))
    follower = Follower(task, shape, BoardScope.starting_at(shape), as_list)
    tasks = follower.tasks(plain_anchors(page), turn_pages=False)
    return {each.link.key for each in tasks if each.role != Role.LIST}


def followed_by_channel(page):
    parser = ResultParser(channel(), page, ListAddress(Link(page.url)))
    return {hit.link.key for hit in read_results(parser, None).hits}


def letters(text):
    return re.sub(r"[\W_]+", "", text)


def row_f1(page, titles, followed):
    shown = [(letters(anchor.label), anchor.link.key) for anchor in plain_anchors(page)]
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


def scores(corpora):
    """For each page: its id, and the F1 of the site spider and of a channel."""
    for row in gold(corpora, "ko-boards"):
        if row["links"] == "plain":
            url = row["url"] or f"https://{row['site']}/list"
            kind = f"text/html; charset={row['encoding']}"
            page = Page(url, page_bytes(corpora, "ko-boards", row), content_type=kind)
            readers = (followed_by_site, followed_by_channel)
            yield row["id"], *(row_f1(page, row["titles"], read(page)) for read in readers)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder of labelled corpora")
    rows = list(scores(parser.parse_args().corpora))
    rows.append(("mean", fmean(row[1] for row in rows), fmean(row[2] for row in rows)))
    print(f"{'':30}{'site':>8}{'channel':>8}")
    for name, by_site, by_channel in rows:
        print(f"{name:30}{by_site:8.3f}{by_channel:8.3f}")


if __name__ == "__main__":
    main()
