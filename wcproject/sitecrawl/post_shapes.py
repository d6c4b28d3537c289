"""Learn which addresses of a board are its posts', so that their links need not be read.

Telling a post from a list by its links costs more than extracting it.
"""

from collections import Counter

from wcproject.pages.fields import shape_of
from wcproject.pages.links import Link
from wcproject.pages.page import Page
from wcproject.pagetypes.archives import is_archive_address
from wcproject.pagetypes.classify import row_title
from wcproject.pagetypes.own_text import OwnText
from wcproject.pagetypes.reached_as import ReachedAs
from wcproject.store.values import Task

ENOUGH_POSTS = 20


class PostShapes:
    """What the rows of a board have led to, by shape of address."""

    def __init__(self) -> None:
        self._posts: Counter[str] = Counter()
        self._of_lists: set[str] = set()

    def note(self, task: Task, *, is_list: bool) -> None:
        if not _is_boards_row(task):
            return
        if is_list:
            self._of_lists.add(shape_of(task.link))
        else:
            self._posts[shape_of(task.link)] += 1

    def is_post(self, task: Task, page: Page) -> bool:
        """Return whether such addresses gave only posts, and this one has its title and a date."""
        shape = shape_of(task.link)
        if not _is_boards_row(task) or self._posts[shape] < ENOUGH_POSTS or shape in self._of_lists:
            return False
        if shape_of(Link(page.url)) != shape or is_archive_address(page.url):
            return False
        own = OwnText(page, row_title(task))
        return bool(own.shows_row_title) and own.is_dated


def _is_boards_row(task: Task) -> bool:
    """On a board, the links of a post are not followed."""
    return ReachedAs.of(task) == ReachedAs.POST and bool(task.data.get("board"))
