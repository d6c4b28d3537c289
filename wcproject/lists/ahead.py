"""How many results a list says are still to come, for estimates and the time left."""

from typing import NamedTuple


class Ahead(NamedTuple):
    """The results on the page that a task asks for and on all pages after it."""

    least: int = 0
    most: int | None = None
    """None where the site states no total."""

    @property
    def is_known(self) -> bool:
        return self.least == self.most


NOTHING_AHEAD = Ahead(0, 0)


def ahead_of(*, by_total: int | None, by_pager: int, is_all_wanted: bool) -> Ahead:
    """`is_all_wanted` is false for a list that reaches beyond the period."""
    if not is_all_wanted:
        return Ahead(0, by_total)
    return Ahead(max(by_pager, 0)) if by_total is None else Ahead(by_total, by_total)
