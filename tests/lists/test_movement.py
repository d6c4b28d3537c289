"""Lists that move while they are read: no row is lost under the verdict WHOLE."""

import datetime as dt
import json
import random
from dataclasses import asdict, dataclass, field
from itertools import count

import pytest

from wcproject.lists.movement import Listed, Readings, Snapshot, Verdict


@dataclass
class Board:
    """Post ids, newest first. `events` are called with the board before each request."""

    posts: list
    size: int = 10
    total: str = "none"
    numbers: str = "none"
    past_the_end: str = "empty"
    pinned: tuple = ()
    pinned_on: str = "first"
    dated: bool = True
    order: object = None
    events: object = None
    asked: int = 0
    removed: set = field(default_factory=set)

    def __post_init__(self):
        self.at_first, self.ids = set(self.posts), count(1000)

    def arrive(self, many=1):
        self.posts[:0] = [next(self.ids) for _ in range(many)][::-1]

    def delete(self, index):
        self.removed.add(self.posts.pop(index))

    def page(self, number, reading):
        self.asked += 1
        if self.events:
            self.events(self)
        posts = self.order(self.posts, number) if self.order else self.posts
        start = (number - 1) * self.size
        if start >= len(posts):
            last = (len(posts) - 1) // self.size * self.size
            start = {"last": last, "first": 0}.get(self.past_the_end, start)
        shown = posts[start : start + self.size]
        top = self.pinned if shown and (not start or self.pinned_on == "all") else ()
        rows = [Listed(str(post), None, self.day(post)) for post in top]
        for place, post in enumerate(shown, start):
            shown_number = {"id": post, "down": len(posts) - place, "up": place + 1}
            if post not in top:
                rows.append(Listed(str(post), shown_number.get(self.numbers), self.day(post)))
        totals = {"true": len(posts), "stale": len(self.at_first), "high": 2 * len(posts), "low": 7}
        return Snapshot(tuple(rows), totals.get(self.total), reading)

    def day(self, post):
        return str(dt.date(2020, 1, 1) + dt.timedelta(post // 3)) if self.dated else ""


def posts(many):
    return list(range(many, 0, -1))


def read(board):
    """Return the last verdict, the number of readings, and the lasting posts that were missed."""
    readings, seen = Readings(), set()
    reading = 0
    while True:
        reading += 1
        for number in count(1):
            page = board.page(number, reading)
            seen.update(map(int, page.keys))
            if not page.rows or readings.is_past_the_end(page):
                break
            readings.add(page)
        if (verdict := readings.verdict()) in (Verdict.WHOLE, Verdict.UNSTABLE):
            return verdict, reading, board.at_first - board.removed - seen


def before_request(number, act):
    return lambda board: board.asked == number and act(board)


def ties(width, seed=None):
    """Rows tie in groups of `width`. Without `seed`, a page is the same on every request."""
    shared = random.Random(seed)

    def order(rows, number):
        pick = shared if seed is not None else random.Random(number)
        return sorted(rows, key=lambda post: (-(post // width), pick.random()))

    return order


@pytest.mark.parametrize("end", ["empty", "last", "first"])
@pytest.mark.parametrize(
    ("shows", "readings"),
    [
        ({"total": "true"}, 1),
        ({"numbers": "id"}, 1),
        ({"numbers": "down"}, 1),
        ({}, 2),
        ({"numbers": "up"}, 2),
        ({"total": "low"}, 2),
        ({"total": "true", "dated": False}, 2),
    ],
)
def test_a_still_list_is_read_twice_only_if_nothing_shows_that_it_stood_still(shows, readings, end):
    assert read(Board(posts(34), past_the_end=end, **shows)) == (Verdict.WHOLE, readings, set())


@pytest.mark.parametrize("shows", [{}, {"total": "true"}, {"total": "stale"}, {"numbers": "down"}])
@pytest.mark.parametrize(
    "act",
    [
        lambda board: board.delete(14),
        lambda board: board.arrive(10),
        lambda board: board.arrive(15),
        lambda board: board.arrive(40),
        lambda board: board.posts.insert(0, board.posts.pop(30)),
        lambda board: [board.delete(0) for _ in range(20)],
    ],
)
def test_a_row_that_slipped_past_is_found(act, shows):
    verdict, _, missed = read(Board(posts(45), events=before_request(3, act), **shows))
    assert (verdict, missed) == (Verdict.WHOLE, set())


def test_a_new_last_row_does_not_hide_a_deletion_from_the_total():
    def act(board):
        board.delete(2)
        board.posts.append(99)

    board = Board(posts(35)[::-1], total="true", events=before_request(2, act))
    assert read(board)[::2] == (Verdict.WHOLE, set())


@pytest.mark.parametrize("dated", [True, False])
@pytest.mark.parametrize("pinned_on", ["first", "all"])
@pytest.mark.parametrize("many", [16, 45])
def test_pinned_rows_are_no_movement(many, pinned_on, dated):
    board = Board(posts(many), pinned=(2, 5), pinned_on=pinned_on, dated=dated)
    assert read(board) == (Verdict.WHOLE, 2, set())


def test_ties_are_read_until_every_place_is_accounted_for():
    verdict, readings, missed = read(Board(posts(57), order=ties(4, seed=1), dated=False))
    assert (verdict, missed) == (Verdict.WHOLE, set())
    assert readings > 2


def test_ties_that_always_hide_the_same_rows_are_given_up():
    verdict, readings, missed = read(Board(posts(57), order=ties(14), dated=False))
    assert (verdict, readings) == (Verdict.UNSTABLE, 3)
    assert missed


def test_a_snapshot_survives_json():
    page = Board(posts(12), numbers="id", total="true").page(1, 2)
    assert Snapshot.from_json(json.loads(json.dumps(asdict(page)))) == page


def random_board(seed, churn, tied):
    chance = random.Random(seed)
    pick = chance.choice

    def events(board):
        while chance.random() < churn and len(board.posts) > 3:
            place = chance.randrange(len(board.posts))
            board.delete(place) if pick([False, True]) else board.arrive()

    many = chance.randrange(11, 90)
    return Board(
        posts(many),
        size=pick([5, 10, 10, 15]),
        total=pick(["none", "none", "true", "true", "stale", "high", "low"]),
        numbers=pick(["none", "none", "id", "down", "up"]),
        past_the_end=pick(["empty", "last", "first"]),
        pinned=pick([(), (), (500,), (500, 501)]),
        pinned_on=pick(["first", "all"]),
        dated=pick([True, False]),
        order=ties(pick([2, 4, 14]), pick([None, seed])) if tied else None,
        events=events,
    )


@pytest.mark.parametrize(
    ("churn", "tied", "most_unstable"),
    [(0, False, 0), (0.1, False, 3), (0.4, False, 10), (0, True, 110)],
)
def test_random_lists_lose_no_row_silently(churn, tied, most_unstable):
    ends = {seed: read(random_board(seed, churn, tied)) for seed in range(150)}
    assert [seed for seed, end in ends.items() if end[0] == Verdict.WHOLE and end[2]] == []
    assert sum(end[0] == Verdict.UNSTABLE for end in ends.values()) <= most_unstable
