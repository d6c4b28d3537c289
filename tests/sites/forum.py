"""An English forum for a loopback server, whose list can fail, move and be dated in many ways."""

import datetime as dt
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from tests.support.board import page, paragraphs_of, title_of

FIRST_DAY = dt.date(2022, 1, 1)


def day_of(number):
    return FIRST_DAY + dt.timedelta(number)


def numbers(rows):
    return sorted(int(row["url"].rpartition("/")[2]) for row in rows)


@dataclass
class Forum:
    """Post n is written n days after `FIRST_DAY`. The list is at `/forum/`, five rows a page."""

    order: list
    pinned: tuple = ()
    shown_day: Callable = day_of
    date_format: str = "%b %d, %Y"
    instead: Callable = lambda number, asked_before: None
    """May give another answer for a page of the list, or change `order`."""
    asked: Counter = field(default_factory=Counter)
    read: list = field(default_factory=list)

    def __call__(self, asked):
        if asked.path == "/forum/":
            number = int(asked.query.get("start", 0)) // 5 + 1
            self.asked[number] += 1
            answer = self.instead(number, self.asked[number] - 1)
            return self.list_page(number) if answer is None else answer
        if not asked.path.startswith("/forum/topic/"):
            return None
        number = int(asked.path.rpartition("/")[2])
        self.read.append(number)
        body = "".join(f"<p>{each}</p>" for each in paragraphs_of(number))
        head = f'<meta property="article:published_time" content="{day_of(number)}">'
        return page(f"<h1>{title_of(number)}</h1><div>{body}</div>", "", head, title_of(number))

    def list_page(self, number, *, has_pager=True):
        rows = "".join(
            f'<tr class="{"sticky" if at < len(self.pinned) else "topic"}">'
            f'<td><a href="/forum/topic/{each}">{title_of(each)}</a></td><td>kim</td>'
            f"<td>{self.shown_day(each):{self.date_format}}</td></tr>"
            for at, each in enumerate((*self.pinned, *self.order[5 * number - 5 : 5 * number]))
        )
        near = range(max(number - 2, 1), min(number + 3, -(-len(self.order) // 5)) + 1)
        links = " ".join(
            f"<b>{each}</b>" if each == number else f'<a href="?start={5 * each - 5}">{each}</a>'
            for each in near
        )
        head = "<tr><th>Topic</th><th>Author</th><th>Date</th></tr>"
        return page(f"<table>{head}{rows}</table><div class='pages'>{links * has_pager}</div>")
