"""Work a page's slow result out in the background, and reuse it until its inputs change."""

from collections.abc import Callable, Hashable
from typing import TypeVar

from wcproject.web.background import BackgroundTask
from wcproject.web.context import RequestContext

T = TypeVar("T")

QUICK_SECONDS = 2
"""How long a page waits for its result before it says that it is busy."""


def up_to_date(
    ctx: RequestContext, key: Hashable, basis: object, work: Callable[[], T]
) -> BackgroundTask[T]:
    """Return the task of `key`, started again if it failed or its `basis` has changed.

    `basis` is whatever the result is made from. A page that is already waiting for a task keeps
    that one, or it would never get a result while a crawl adds documents.
    """
    task = ctx.app.analyses.get(key)
    if task and (ctx.is_refresh or (task.basis == basis and not task.error)):
        return task
    return ctx.app.analyses.start(key, lambda _: work(), basis)
