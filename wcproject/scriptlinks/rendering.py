"""Render a page in the browser, and load every row of a list that grows."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import islice
from typing import TYPE_CHECKING

from selectolax.lexbor import LexborNode

from wcproject.lists import pager
from wcproject.lists.items import LinkItem
from wcproject.pages.dom import lineage
from wcproject.pages.links import Link
from wcproject.pages.page import Page
from wcproject.reasons import Reason
from wcproject.scriptlinks.attempts import Attempt, form_codec
from wcproject.scriptlinks.candidates import Candidate
from wcproject.scriptlinks.clickables import Clickables, places_of
from wcproject.scriptlinks.clicking import Clicker
from wcproject.scriptlinks.safety import RequestFilter

if TYPE_CHECKING:
    from wcproject.scriptlinks.tab import Tab

SCROLL = "scroll"
_ROWS_MARKER = "wcproject-rows-{}-"
_GRACE_SECONDS = 0.4


@dataclass(frozen=True, slots=True)
class RenderOptions:
    """What to do with a page once it has loaded."""

    safety: RequestFilter
    scripts: bool = True
    """Whether to try its script links."""
    steps: int = 0
    """How often, at most, to ask for more rows."""
    more: str = ""
    """A selector of what to press for more, or SCROLL. By default it is looked for."""
    enough: int | None = None
    """How many rows will do."""
    choose: Callable[[Page], str] | None = None
    """Is shown each view in place of all that, and returns the selector to press next, or ""."""


@dataclass(frozen=True, slots=True)
class Rendering:
    page: Page
    onward: Link | None
    """Where the page sent its visitor by itself."""
    is_cut_short: bool
    missing: dict[str, Reason]
    withheld: dict[str, Reason]
    """Why each of these addresses was not asked for."""


class Renderer:
    """Reads the page `source`, which `tab` shows. `on_step` is called before each press."""

    def __init__(
        self, tab: "Tab", source: Page, options: RenderOptions, on_step: Callable[[], None]
    ) -> None:
        self._tab, self._source, self._options, self._on_step = tab, source, options, on_step
        self._attempts: dict[str, Attempt] = {}
        self._seen: set[str] = set()
        self._added: list[tuple[str, str]] = []
        """The path and the markup of each row that came after the first view."""
        self._rows = 0
        self._number = 1
        self._withheld: dict[str, Reason] = {}

    def permits(self, link: Link) -> bool:
        if refusal := self._options.safety.request(link):
            self._withheld[link.url] = refusal.reason
        return refusal is None

    async def read(self) -> Rendering:
        tab, options = self._tab, self._options
        await tab.settle()
        if options.choose:
            return await self._press_chosen(options.choose)
        moves = [sent for sent in await tab.sent() if not sent.background]
        first = view = await self._snapshot()
        self._keep_new_rows(first)
        self._added.clear()
        steps, cut_short = 0, options.steps > 0
        while steps < options.steps and self._rows < (options.enough or self._rows + 1):
            await self._try_links(view, self._rows_only(view))
            self._on_step()
            if (grown := await self._grow(view)) is None:
                cut_short = False
                break
            view, steps = grown, steps + 1
        # A pager that brought no rows leads to other pages.
        await self._try_links(view, lambda item: not (steps and item.turns))
        return self._result(first, moves[-1].link(first) if moves else None, cut_short)

    async def _press_chosen(self, choose: Callable[[Page], str]) -> Rendering:
        tab = self._tab
        await tab.ask("scroll")
        await tab.settle()
        view = await self._snapshot()
        for _ in range(self._options.steps):
            if not (selector := choose(view)):
                break
            self._on_step()
            tab.permit(self.permits)
            await tab.ask("advance", {"selector": selector})
            await asyncio.sleep(_GRACE_SECONDS)
            await tab.settle()
            view = await self._snapshot()
        else:
            choose(view)
        return Rendering(view, None, False, dict(tab.missing), self._withheld)

    def _rows_only(self, view: Page) -> Callable[[LinkItem], bool]:
        """Select rows only: even a try of the "more" button may advance it, and so skip a page."""
        more = self._options.more
        pinned = {node.mem_id for node in view.tree.css(more)} if more else set()

        def is_row(item: LinkItem) -> bool:
            is_pinned = any(step.mem_id in pinned for step in lineage(item.node))
            return (item.among_titles or item.dated) and not (item.turns or is_pinned)

        return is_row

    async def _snapshot(self) -> Page:
        # In the page's own charset, which the addresses and forms on it are still meant in.
        source = self._source
        codec = form_codec(source)
        body = (await self._tab.html()).encode(codec, "xmlcharrefreplace")
        kind, pinned = f"text/html; charset={codec}", codec if source.charset else ""
        return replace(source, body=body, content_type=kind, charset=pinned)

    async def _try_links(self, view: Page, wanted: Callable[[LinkItem], bool]) -> None:
        clickables, safety = Clickables.of(view), self._options.safety
        new = [
            each
            for each in clickables.candidates
            if not each.known
            and clickables.signature(each) not in self._attempts
            and wanted(clickables.item(each))
            and not safety.before(clickables.item(each), each.code)
        ]
        if new and self._options.scripts:
            pressed = await Clicker(self._tab, view, safety).press(new, reload=False)
            self._attempts.update({clickables.signature(c): done for c, done in pressed.items()})

    async def _grow(self, view: Page) -> Page | None:
        """The next view, if asking for more brings new rows."""
        tab, more = self._tab, self._options.more
        tab.permit(self.permits)
        control = None if more else self._next_control(view)
        if control is not None:
            await tab.ask("advance", {"place": places_of([control], view)[0]})
        elif more and more != SCROLL and not await tab.ask("advance", {"selector": more}):
            return None
        for pause in (0, _GRACE_SECONDS):
            # A control that brought no rows may be a slide show's, beside a list that scrolls.
            if more == SCROLL or (not more and (pause or not control)):
                await tab.ask("scroll")
            await asyncio.sleep(pause)
            await tab.settle()
            if self._keep_new_rows(grown := await self._snapshot()):
                self._number += 1
                return grown
        return None

    def _next_control(self, view: Page) -> Candidate | None:
        clickables = Clickables.of(view)
        turning = {item: c for c in clickables.candidates if (item := clickables.item(c)).turns}
        onward = pager.next_control(turning, self._number)
        return turning[onward] if onward else None

    def _keep_new_rows(self, view: Page) -> bool:
        """Keep the rows of `view` that have a link not seen before. False if none has."""
        rows = {}
        for item in Clickables.of(view).items():
            marks = [v for n, v in item.node.attributes.items() if n not in ("class", "style")]
            if not item.turns and (key := f"{marks} {item.label}") not in self._seen:
                self._seen.add(key)
                rows[item.row.mem_id] = item.row
                self._rows += item.is_title and item.among_titles and not item.in_landmark
        self._added += [(_path(row), row.html or "") for row in rows.values()]
        return bool(rows)

    def _result(self, first: Page, onward: Link | None, cut_short: bool) -> Rendering:
        page = _joined(first, self._added)
        clickables = Clickables.of(page)
        clickables.source, clickables.missing = self._source, dict(self._tab.missing)
        clickables.is_expanded = bool(self._options.steps)
        for each in clickables.candidates:
            if not each.known:
                signature = clickables.signature(each)
                clickables.attempts[each] = self._attempts.get(signature, Attempt())
        return Rendering(page, onward, cut_short, clickables.missing, self._withheld)


def _path(row: LexborNode) -> str:
    around = (f"{step.tag}.{step.attrs.get('class')}" for step in islice(lineage(row), 1, 4))
    return f"{row.tag} {' '.join(around)}"


def _joined(first: Page, added: list[tuple[str, str]]) -> Page:
    """The first view, with each later row after the last one like it."""
    if not added:
        return first
    page = replace(first)  # A tree of its own, to be changed.
    last = {_path(item.row): item.row for item in Clickables.of(page).items()}
    by_path: dict[str, list[str]] = {}
    for path, markup in added:
        by_path.setdefault(path, []).append(markup)
    for number, path in enumerate(by_path):
        if path in last:
            last[path].insert_after(_ROWS_MARKER.format(number))
    html = page.tree.html or ""
    for number, (path, rows) in enumerate(by_path.items()):
        if path in last:
            html = html.replace(_ROWS_MARKER.format(number), "".join(rows))
        else:
            holder = "table" if path.startswith("tr ") else "div"
            html += f"<{holder}>{''.join(rows)}</{holder}>"
    return replace(first, body=html.encode(first.encoding, "xmlcharrefreplace"))
