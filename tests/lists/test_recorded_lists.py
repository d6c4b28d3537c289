"""The lists of recorded gnuboard5 and WordPress sites agree with those sites' databases."""

import json
from urllib.request import urlopen

import pytest

from benchmarks.list_rows import followed_by_channel, followed_by_site, letters
from wcproject.pages.links import Link
from wcproject.pages.page import Page
from wcproject.scriptlinks.clickables import Clickables

BOARD = "/bbs/board.php?bo_table="


@pytest.mark.parametrize(
    ("name", "path", "count", "pinned"),
    [
        ("gnuboard5", f"{BOARD}notice", 15, 1),
        ("gnuboard5", f"{BOARD}free", 15, 2),
        ("gnuboard5", f"{BOARD}talk", 15, 0),
        ("gnuboard5", f"{BOARD}gallery", 8, 0),
        ("wordpress", "/", 11, 1),
    ],
)
def test_rows_are_posts_with_their_titles_and_writers(shared, replay, name, path, count, pinned):
    site = replay(name)
    with (shared / "sites" / name / "gold.jsonl").open(encoding="utf-8") as file:
        posts = {Link(site.url + post["path"]).key: post for post in map(json.loads, file)}
    with urlopen(site.url + path) as answer:
        page = Page(site.url + path, answer.read(), answer.headers["Content-Type"])
    main = Clickables.of(page).index.main_list
    keys = [row.main.link.key for row in main.rows]
    assert (len(keys), sum(fields.pinned for fields in main.fields)) == (count, pinned)
    assert followed_by_channel(page) == set(keys)
    if name == "gnuboard5":  # WordPress lists its posts on the home page, which is not one board.
        assert followed_by_site(page) == set(keys)
    for key, fields in zip(keys, main.fields, strict=True):
        post = posts[key]
        assert letters(post["title"]).startswith(letters(fields.title))
        assert (fields.stamp or fields.date) in post["published"]
        assert fields.date
        assert fields.writer == (post["author"] if name == "gnuboard5" else "")
