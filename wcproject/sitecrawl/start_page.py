"""Tell whether a start page offers anything, or is a notice in place of the list.

Nothing else of the site is known yet, so a notice in unknown words is told by what it lacks.
"""

from collections import Counter
from collections.abc import Sequence

from wcproject.lists.counts import says_none
from wcproject.pages.fields import shape_of
from wcproject.pages.links import Link, plain_anchors
from wcproject.pages.page import Page
from wcproject.pages.urls import site_of
from wcproject.pagetypes.notices import MOST_TEXT
from wcproject.pagetypes.own_text import OwnText, size_of
from wcproject.pagetypes.redirects import is_home
from wcproject.pagetypes.shape import PageShape
from wcproject.scriptlinks.clickables import frames_of
from wcproject.sitecrawl.board_scope import BoardScope


def says_little(shape: PageShape, asked_for: Link) -> bool:
    """Return whether the page has no list, date, picture or script link, and only a few words."""
    if is_home(asked_for.url) or shape.is_board or shape.index.main_list.is_sure:
        return False
    own = OwnText(shape.page)
    if shape.scripted or frames_of(shape.page) or own.media or own.is_dated:
        return False
    return sum(size_of(line.text) for line in own.lines if not line.is_control) < MOST_TEXT / 3


def seems_empty(shape: PageShape) -> bool:
    """Return whether a list says that it has no posts, or shows only pinned ones."""
    rows = shape.index.main_list.fields
    return says_none(" ".join(shape.own_text)) or (bool(rows) and all(row.pinned for row in rows))


def is_section(asked_for: Link, scope: BoardScope, followed: Sequence[Link]) -> bool:
    """Return whether the page heads a folder of named pages, which every menu may list."""
    is_folder = "?" not in asked_for.url and scope.folder != f"{site_of(asked_for.url)}/"
    return is_folder and any("#" not in shape_of(link) for link in followed)


def has_own_links(page: Page, home: Page | None, followed: Sequence[Link]) -> bool:
    """Return whether one of the `followed` links is not of the frame that `home` has too."""
    frame = Counter(each.link.key for each in plain_anchors(home)) if home else Counter()
    shown = Counter(each.link.key for each in plain_anchors(page))
    return any(max(shown[link.key], 1) > frame[link.key] for link in followed)
