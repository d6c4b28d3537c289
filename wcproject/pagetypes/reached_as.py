"""What a site crawl took a link for when it queued it. The task's data has that under "as"."""

from enum import StrEnum

from wcproject.store.values import Task


class ReachedAs(StrEnum):
    UNKNOWN = ""
    START = "start"
    """The address that the user gave, or a frame that holds its content."""
    LIST_PAGE = "page of a list"
    POST = "post"
    """A row of a list of posts."""
    ENTRY = "entry"
    """An item of an index, which may be a post or another list."""
    MENU = "menu"
    """A link in a blog's menus."""
    SITE_MAP = "site map"
    """A wiki's index of its pages."""

    @classmethod
    def of(cls, task: Task) -> "ReachedAs":
        return cls(task.data.get("as", ""))
