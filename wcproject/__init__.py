"""Keywords, a period and channels in; clean text, nouns, XML and CSV out."""

from typing import TYPE_CHECKING

__version__ = "1.1.0"
__all__ = ["Study"]

if TYPE_CHECKING:
    from wcproject.study import Study


def __getattr__(name: str) -> "type[Study]":
    """Load `Study` at its first use, since it brings the store and its libraries."""
    if name != "Study":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from wcproject.study import Study

    return Study
