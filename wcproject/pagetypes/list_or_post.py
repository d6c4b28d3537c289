"""Tell a list from a post, by the page's shape and by what led to it."""

from wcproject.pages.fields import naming_fields, shape_of
from wcproject.pagetypes.archives import is_archive_address, is_home_page
from wcproject.pagetypes.reached_as import ReachedAs
from wcproject.pagetypes.shape import THIN, PageShape
from wcproject.store.values import Task

_BARE = 20


def is_list(task: Task, shape: PageShape, *, framed: bool) -> bool:
    """Return whether a site crawl takes the page for a list. `framed` is whether it has frames.

    What led to the page counts for much, as a short post can be mostly links.
    """
    reached_as = ReachedAs.of(task)
    if reached_as == ReachedAs.LIST_PAGE:
        is_thin = shape.prose < max(3 * THIN, 3 * shape.listed)
        return is_thin or shape.is_board or shape.is_archive or is_home_page(shape.page)
    if reached_as == ReachedAs.POST:
        return _is_list_behind_a_row(task, shape)
    if reached_as == ReachedAs.SITE_MAP:
        return True
    if is_home_page(shape.page) or shape.is_archive:
        return True
    is_expected = reached_as == ReachedAs.START or is_archive_address(shape.page.url)
    if is_expected and shape.is_mostly_rows and not _lists_its_like(task, shape):
        return True
    if framed and shape.prose < (_BARE if reached_as == ReachedAs.ENTRY else THIN):
        return True
    if reached_as == ReachedAs.ENTRY and "title" in task.data and not shape.is_board:
        return shape.is_index and len(shape.titles) > 2 and not _lists_its_like(task, shape)
    if shape.is_board or shape.is_index:
        is_bare_start = reached_as == ReachedAs.START and not naming_fields(task.link)
        return (is_bare_start and shape.prose < THIN) or not _lists_its_like(task, shape)
    return reached_as == ReachedAs.START and shape.prose < THIN / 4


def is_named_by_a_row(task: Task) -> bool:
    """Return whether a list showed the page as one of its posts."""
    return ReachedAs.of(task) == ReachedAs.POST or "title" in task.data


def _is_list_behind_a_row(task: Task, shape: PageShape) -> bool:
    """Return whether a row has led to another list, as those of an index of boards do.

    The page is a post unless it is a board whose rows lead on to pages of another kind, and has
    nothing of a post beside them. A board may describe itself in a sentence, but has no date.
    """
    if is_archive_address(shape.page.url) and shape.is_archive:
        return True
    if not shape.is_board or _lists_its_like(task, shape):
        return False
    if shape.is_empty_board:
        return True
    if not shape.onward_rows or shape.has_own_date:
        return False
    main = shape.index.main_list
    if shape.has_own_sentence:
        return main.is_framed and shape.dated_rows > 2
    is_long = main.is_framed or len(shape.onward_rows) > 2
    return (main.is_sure and is_long) or (shape.is_paged and shape.prose < 2 * _BARE)


def _lists_its_like(task: Task, shape: PageShape) -> bool:
    """Return whether the rows lead to pages like this one: many boards list posts under a post."""
    own, opened_by = shape_of(task.link), task.data.get("function")
    if "#" not in own:
        return False
    alike = {each.node.mem_id for each in shape.index.anchors if shape_of(each.link) == own}
    alike |= {item.node.mem_id for item in shape.scripted if item.handler == opened_by}
    rows = [item for item in shape.titles if item.dated] or shape.titles
    return sum(item.node.mem_id in alike for item in rows) >= max(len(rows) / 4, 1)
