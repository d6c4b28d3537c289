"""A page's title, author, outlet and publication date."""

import datetime as dt

from selectolax.lexbor import LexborNode

from wcproject.pages.metadata.merge import Metadata, MetadataReader
from wcproject.pages.metadata.profile import Profile
from wcproject.pages.page import Page

__all__ = ["Metadata", "read_metadata"]

_NO_PROFILE = Profile()


def read_metadata(
    page: Page, zone: dt.tzinfo, body: LexborNode | None = None, profile: Profile | None = None
) -> Metadata:
    """Read `page`, whose dates are in `zone` unless they name another.

    `body`, the element that holds the main text, tells the article's date from others. `profile`
    says where this layout keeps each field; a page that has nothing there is searched after all.
    """
    return MetadataReader(page, zone, body, profile or _NO_PROFILE).read()
