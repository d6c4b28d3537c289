"""Feeds and sitemap indexes that may not reach all of the period."""

import datetime as dt

import pytest

from tests.channels.in_process import Listing
from tests.channels.pages import channel
from tests.support.server import Answer
from wcproject.channels.search_spec import SearchSpec

MARCH = SearchSpec((), dt.date(2021, 3, 1), dt.date(2021, 3, 31))


def xml(root, rows):
    return Answer(f"<{root}>{''.join(rows)}</{root}>", content_type="application/xml")


def feed_gaps(tag, days):
    entries = [
        f"<entry><link href='/news/{n}'/><{tag}>2021-{day}T12:00:00+09:00</{tag}></entry>"
        for n, day in enumerate(days.split())
    ]
    return Listing(channel("http://news.test/feed"), MARCH, lambda _: xml("feed", entries)).faults


@pytest.mark.parametrize("tag", ["published", "updated"])
@pytest.mark.parametrize(
    "days",
    [
        "03-25 03-24 03-23 03-22 03-21 03-20",
        "03-20 03-21 03-22 03-23 03-24 03-25",
        "03-25 03-20 03-24 03-21 03-23 03-22",
        "01-05 03-25 03-24 03-21 03-23 03-22",
    ],
)
def test_a_feed_that_begins_within_the_period_is_a_gap_in_any_order(tag, days):
    (gap,) = feed_gaps(tag, days)
    assert "the feed reaches back only to 2021-03-2" in gap


@pytest.mark.parametrize("tag", ["published", "updated"])
@pytest.mark.parametrize("days", ["03-25 03-10 03-02 02-20", "02-10 02-20 03-10 03-25"])
def test_a_feed_that_begins_before_the_period_is_whole(tag, days):
    assert not feed_gaps(tag, days)


def test_a_feed_without_dates_is_a_gap():
    (gap,) = feed_gaps("summary", "03-25 03-10")
    assert "has no dates" in gap


def index(paths):
    return xml("sitemapindex", (f"<sitemap><loc>{path}</loc></sitemap>" for path in paths))


def posts(number):
    return xml("urlset", [f"<url><loc>/news/{number}</loc></url>"])


def test_every_page_of_a_sitemap_index_is_followed():
    def app(asked):
        if asked.path != "/index":
            return posts(asked.path[1:])
        page = int(asked.query["page"])
        return index([f"/{page}"] if 1 <= page <= 7 else [])

    listing = Listing(channel("http://news.test/index?page={page}"), MARCH, app)
    assert (len(listing.results), listing.faults) == (7, [])


@pytest.mark.parametrize(("levels", "count"), [(4, 1), (5, 0)])
def test_sitemaps_nested_too_deep_are_a_gap(levels, count):
    def app(asked):
        level = int(asked.path[1:])
        return index([f"/{level + 1}"]) if level < levels else posts(1)

    listing = Listing(channel("http://news.test/0"), MARCH, app)
    assert len(listing.results) == count
    assert ["nested" in each for each in listing.faults] == [True] * (1 - count)
