"""Where the pages of one layout give their title, date and author."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

DECLARED = "(declared)"
"""The source of a field that the meta tags or JSON-LD give rightly."""
NOWHERE = "(nowhere)"
"""The source of a field that the pages do not show."""


@dataclass(frozen=True, slots=True)
class Profile:
    """A field's source is DECLARED, NOWHERE, a place, or empty if each page must be searched.

    It is stored inside a site's template, whose version covers it.
    """

    title: str = ""
    published: str = ""
    author: str = ""
    outlet: str = ""
    """The site's name as its titles give it, for pages that declare none."""
    names: frozenset[str] = frozenset()
    """The keys of the titles and parts of titles that recur, and so are no page's headline."""
    false_dates: frozenset[str] = frozenset()
    """Dates that recur on pages of different days: a founding day, or the day of the visit."""
    head_only: bool = False
    """Whether all the declarations that matter are in `<head>`."""

    def to_dict(self) -> dict[str, Any]:
        return {
            "title": self.title,
            "published": self.published,
            "author": self.author,
            "outlet": self.outlet,
            "names": sorted(self.names),
            "false_dates": sorted(self.false_dates),
            "head_only": self.head_only,
        }

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> "Profile":
        """Raises TypeError if `data` is not what `to_dict` gives."""
        for key, blank in cls().to_dict().items():
            if not isinstance(data.get(key, blank), type(blank)):
                raise TypeError(f"{key} should be a {type(blank).__name__}")
        texts = (data.get(key, "") for key in ("title", "published", "author", "outlet"))
        title, published, author, outlet = texts
        names, dates = (frozenset(map(str, data.get(key, ()))) for key in ("names", "false_dates"))
        return cls(title, published, author, outlet, names, dates, data.get("head_only", False))
