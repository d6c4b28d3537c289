"""Name the parts of a document that an analysis can count."""

import re
from collections.abc import Iterable

from wcproject.analysis.option_checks import check_choice

PARTS = ("title", "body", "files", "comments")
USUAL_PARTS = ("body", "files")
"""Those that a document's stored nouns are taken from."""


def parse_parts(given: str | Iterable[str]) -> tuple[str, ...]:
    """Return the parts that are named, as in "title,body", in the order of `PARTS`."""
    written = given if isinstance(given, str) else ",".join(given)
    names = re.findall(r"[^\s,+]+", written.lower()) or [""]
    for name in names:
        check_choice("parts", name, PARTS)
    return tuple(part for part in PARTS if part in names)
