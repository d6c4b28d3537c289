"""Learn which addresses of a board are its posts', so that their links need not be read.

Telling a post from a list by its links costs more than extracting it.
"""

import datetime as dt
from collections import Counter

from wcproject.boilerplate.regions import Fit, Part
from wcproject.pages.fields import shape_of
from wcproject.pages.links import Link
from wcproject.pages.metadata.merge import MetadataReader
from wcproject.pages.page import Page
from wcproject.pagetypes.archives import is_archive_address
from wcproject.pagetypes.classify import row_title
from wcproject.pagetypes.own_text import OwnText
from wcproject.pagetypes.reached_as import ReachedAs
from wcproject.store.values import Task

ENOUGH_POSTS = 20
_MOST_LINKED = 0.05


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

    def is_posts_address(self, task: Task, page: Page) -> bool:
        """Return whether rows with such addresses have given many posts, and never a list."""
        shape = shape_of(task.link)
        if not _is_boards_row(task) or self._posts[shape] < ENOUGH_POSTS or shape in self._of_lists:
            return False
        return shape_of(Link(page.url)) == shape and not is_archive_address(page.url)


def is_plainly_post(task: Task, page: Page, fit: Fit | None) -> bool:
    """Return whether it has its row's title, a date at the learnt place, and no rows for a body."""
    if fit is None or any(_has_rows(part) for part in fit.parts):
        return False
    profile = fit.layout.profile
    is_dated = MetadataReader(page, dt.UTC, None, profile).published_from(profile.published)
    return bool(is_dated and OwnText(page, row_title(task)).shows_row_title)


def _has_rows(part: Part) -> bool:
    """Whether it may be a list. Even rows with long snippets have more of their text in links."""
    linked = sum(len(block.text) * block.linked for block in part.blocks)
    return linked > _MOST_LINKED * sum(len(block.text) for block in part.blocks)


def _is_boards_row(task: Task) -> bool:
    """On a board, the links of a post are not followed."""
    return ReachedAs.of(task) == ReachedAs.POST and bool(task.data.get("board"))
