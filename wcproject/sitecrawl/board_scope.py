"""Tell from the start page which folder or board a site crawl is to stay in."""

import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from wcproject.pages.fields import naming_fields
from wcproject.pages.links import Link
from wcproject.pages.twins import plain_view
from wcproject.pages.urls import place_of
from wcproject.pagetypes.redirects import is_home
from wcproject.pagetypes.shape import PageShape
from wcproject.scriptlinks.clickables import Clickables
from wcproject.store.values import Task

_NAMES_A_BOARD = re.compile(
    r"(bbs|board|brd)_?(id|cd|code|name|master|mstr)?|bo_table|table|bid|cb_?idx", re.IGNORECASE
)


@dataclass(frozen=True)
class BoardScope:
    """The folder or board that the start page belongs to. Each task carries it."""

    folder: str
    """The site and the start of the path that pages must have."""
    board: str = ""
    """If only one board is meant: the site and path of its list."""
    names: Mapping[str, str] = field(default_factory=dict)
    """The fields of the start address that say which board it is."""
    is_blog: bool = False
    """Whether the start page is a blog's home or a forum's, whose posts all have dates."""

    @classmethod
    def of(cls, task: Task) -> "BoardScope":
        data = task.data
        return cls(data["folder"], data["board"], data["names"], data.get("is_blog", False))

    @property
    def carried(self) -> dict[str, Any]:
        """The values from which `of` reads it again."""
        return asdict(self)

    @classmethod
    def starting_at(cls, shape: PageShape) -> "BoardScope":
        url = shape.page.url
        place = place_text(url)
        names = board_names(Link(url))
        inner = (each.link.url for each in Clickables.of(shape.page).plain)
        is_folder = any(place_text(each).startswith(f"{place}/") for each in inner)
        folder = f"{place}/" if is_folder else f"{place.rpartition('/')[0]}/"
        if is_home(plain_view(url)):
            return cls(folder, "", names, shape.is_feed or (shape.is_board and shape.has_members))
        return cls(folder, place if shape.is_board or shape.is_feed else "", names)

    def holds(self, link: Link) -> bool:
        return place_text(link.url).startswith(self.folder) and not self.rules_out(link)

    def rules_out(self, link: Link) -> bool:
        """Whether `link` names another board."""
        pairs = naming_fields(link) if self.names else ()
        return any(self.names.get(name, value) != value for name, value in pairs)


def board_names(link: Link) -> dict[str, str]:
    """Return the fields of a request that say which board it is for."""
    return {name: value for name, value in naming_fields(link) if _NAMES_A_BOARD.fullmatch(name)}


def place_text(url: str) -> str:
    """Return `place_of` as text, as a scope stores it."""
    return place_of(url).decode("latin-1")
