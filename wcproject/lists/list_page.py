"""Sum up a list page: its rows with their fields, its pager, and what it says of its size."""

from collections.abc import Sequence
from dataclasses import dataclass

from selectolax.lexbor import LexborNode

from wcproject.lists import counts, pager
from wcproject.lists.items import LinkIndex, LinkItem
from wcproject.lists.main_list import MainList
from wcproject.lists.rows import Row
from wcproject.pages.dom import branch


@dataclass(frozen=True, slots=True)
class ListPage:
    """Controls may be script links, so each is given as an element, whose anchor has its link."""

    main: MainList
    numbered: dict[int, LinkItem]
    """The pager's controls by page number. The page itself often has none."""
    next: LinkItem | None
    last: LinkItem | None
    total: int | None
    """How many rows it claims for the whole list."""
    pages: int | None
    """How many pages it claims."""
    says_none: bool
    """Whether it says that there are no posts, and shows none but pinned ones."""


def read_list_page(index: LinkIndex, body: LexborNode, number: int = 1) -> ListPage:
    """Return the list of the page with this `index` and `body`, which is the `number`-th page."""
    main = index.main_list
    rows = main.rows if main.is_sure else ()
    text = counts.surrounding_text(body, {n.mem_id for row in rows for n in (row.node, *row.tail)})
    total, place = counts.stated_total(text), counts.stated_page(text)
    controls = _own_pager(index.turning, rows)
    has_posts = main.is_sure and not all(fields.pinned for fields in main.fields)
    return ListPage(
        main,
        pager.numbered_controls(controls),
        pager.next_control(controls, place[0] if place else number),
        pager.last_control(controls),
        total if total or not has_posts else None,
        place[1] if place else None,
        not has_posts and (total == 0 or (not total and counts.says_none(text))),
    )


def _own_pager(controls: Sequence[LinkItem], rows: Sequence[Row]) -> list[LinkItem]:
    """The controls that are nearest to the rows. A slide show has a "next" too."""
    if not rows:
        return list(controls)
    distances = {each: len(branch(rows[-1].node, each.node)) for each in controls}
    numbers = [distances[each] for each in pager.numbered_controls(controls).values()]
    nearest = min(numbers or distances.values(), default=0)
    return [each for each in controls if distances[each] <= nearest]
