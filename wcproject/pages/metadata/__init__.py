"""A page's title, author, outlet and publication date."""

import datetime as dt
from dataclasses import dataclass

from selectolax.lexbor import LexborNode

from wcproject.pages.metadata.merge import MetadataReader
from wcproject.pages.metadata.profile import Profile
from wcproject.pages.page import Page

_NO_PROFILE = Profile()


@dataclass(frozen=True, slots=True)
class Metadata:
    """What a page says about itself. A field is empty where it does not say."""

    title: str = ""
    author: str = ""
    outlet: str = ""
    published: str = ""
    """An ISO 8601 day, or a time with its offset."""


def read_metadata(
    page: Page, zone: dt.tzinfo, body: LexborNode | None = None, profile: Profile | None = None
) -> Metadata:
    """Read `page`, whose dates are in `zone` unless they name another.

    `body`, the element that holds the main text, tells the article's date from others. `profile`
    says where this layout keeps each field; a page that has nothing there is searched after all.
    """
    reader = MetadataReader(page, zone, body, profile or _NO_PROFILE)
    title = reader.title()
    return Metadata(title, reader.author(), reader.outlet(title), reader.published())
