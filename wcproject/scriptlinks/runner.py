"""Find the request of each script link, with as little use of the browser as is safe."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from typing import TYPE_CHECKING

from wcproject.pages.page import Page
from wcproject.pages.urls import site_of
from wcproject.scriptlinks.attempts import Attempt
from wcproject.scriptlinks.candidates import Candidate
from wcproject.scriptlinks.clickables import Clickables
from wcproject.scriptlinks.clicking import Clicker, agrees
from wcproject.scriptlinks.recipes import PageInputs, RecipeCache
from wcproject.scriptlinks.safety import RequestFilter
from wcproject.scriptlinks.sources import same_owner

if TYPE_CHECKING:
    from wcproject.scriptlinks.chromium import Chromium

_Groups = dict[Hashable, list[Candidate]]
_IDLE_PAGES = 2
_MOST_SITES = 200
_MOST_KINDS = 2_000


class _Site:
    """What has been learnt of one site's handlers in this run."""

    def __init__(self) -> None:
        self.recipes: defaultdict[Hashable, RecipeCache] = defaultdict(RecipeCache)
        self.menus: dict[str, Attempt] = {}
        self.idle: Counter[Hashable] = Counter()
        """On how many pages a kind of element led nowhere."""
        self.working: set[Hashable] = set()
        self.needs_foreign_scripts = False

    @property
    def size(self) -> int:
        return len(self.recipes) + len(self.menus) + len(self.idle)


class Runner:
    def __init__(self, chromium: Callable[[], "Chromium"]) -> None:
        """`chromium` gives the browser, or raises NoBrowserError when there is none."""
        self.chromium = chromium
        self._sites: dict[str, _Site] = {}
        self._turn = asyncio.Lock()
        self.counts: Counter[str] = Counter()

    async def run(self, page: Page, candidates: Sequence[Candidate], safety: RequestFilter) -> None:
        """Fill in `Clickables.attempts`. A BrowserError leaves those made without it."""
        clickables = Clickables.of(page)
        todo = [each for each in candidates if each not in clickables.attempts]
        clickables.attempts.update({each: Attempt((each.known,)) for each in todo if each.known})
        if todo := [each for each in todo if not each.known]:
            # Pages wait for each other, so that each profits from what the one before has taught.
            async with self._turn:
                await _PageRun(self, self._site(page), page, safety).run(todo)

    def _site(self, page: Page) -> _Site:
        name = site_of(page.url)
        site = self._sites.pop(name, None)
        self._sites[name] = site if site and site.size < _MOST_KINDS else _Site()
        if len(self._sites) > _MOST_SITES:
            del self._sites[next(iter(self._sites))]
        return self._sites[name]


class _PageRun:
    """The work on one page."""

    def __init__(self, runner: Runner, site: _Site, page: Page, safety: RequestFilter) -> None:
        self._runner, self._site, self._page, self._safety = runner, site, page, safety
        self._clickables = Clickables.of(page)
        self._where = PageInputs(page, self._clickables.sources)
        self._unlearnt: _Groups = {}
        self._to_check: _Groups = {}

    async def run(self, todo: list[Candidate]) -> None:
        attempts = self._clickables.attempts
        self._recall(todo)
        self._build([each for each in todo if each not in attempts])
        pending = [each for each in todo if each not in attempts]
        pending += [each for group in self._to_check.values() for each in group]
        if not pending:
            return
        chromium = self._runner.chromium()
        pressed = await chromium.run(lambda: self._press(chromium, pending))
        self._runner.counts["pressed"] += len(pressed)
        for shape, group in self._to_check.items():
            if not all(agrees(attempts[each], pressed[each], self._page) for each in group):
                self._site.recipes[shape].discard()
                self._clickables.misbuilt.append(group[0])
        attempts.update(pressed)
        self._remember(pressed)

    def _kind(self, candidate: Candidate) -> Hashable:
        return candidate.call.shape, self._clickables.item(candidate).column

    def _is_menu(self, candidate: Candidate) -> bool:
        item = self._clickables.item(candidate)
        is_fixed = item.in_landmark or item.label in ("목록", "목록보기", "목록으로", "List")
        return is_fixed and bool(candidate.code) and not item.turns

    def _recall(self, todo: list[Candidate]) -> None:
        site = self._site
        for candidate in todo:
            item, kind = self._clickables.item(candidate), self._kind(candidate)
            if candidate.code in site.menus and self._is_menu(candidate):
                self._clickables.attempts[candidate] = site.menus[candidate.code]
            elif site.idle[kind] >= _IDLE_PAGES and kind not in site.working:
                is_post = item.is_title and item.dated and not candidate.guessed
                if not (is_post or item.turns or candidate.href):
                    self._clickables.attempts[candidate] = Attempt()

    def _build(self, todo: list[Candidate]) -> None:
        groups: _Groups = defaultdict(list)
        for candidate in todo:
            if candidate.code:
                groups[candidate.call.shape, candidate.call.kinds].append(candidate)
        for shape, group in groups.items():
            cache = self._site.recipes[shape]
            if (recipe := cache.find(self._where)) is None:
                if cache.is_open:
                    self._unlearnt[shape] = group
                continue
            built = {c: sent for c in group if (sent := recipe.build(c.call, self._where))}
            self._clickables.attempts.update({c: Attempt((sent,)) for c, sent in built.items()})
            if built and cache.check_is_due():
                self._to_check[shape] = list(built)
            else:
                self._runner.counts["built"] += len(built)

    async def _press(
        self, chromium: "Chromium", pending: list[Candidate]
    ) -> dict[Candidate, Attempt]:
        tab, site = await chromium.tab(), self._site
        clicker = Clicker(tab, self._page, self._safety)
        tab.watch(chromium.limits.script_seconds)
        try:
            await clicker.open(site.needs_foreign_scripts)
            pressed = await clicker.press(pending, reload=True)
            lacking = any(not same_owner(url, self._page.url) for url in tab.missing)
            if lacking and not tab.foreign and any(self._failed(*each) for each in pressed.items()):
                site.needs_foreign_scripts = True
                await clicker.open(foreign=True)
                pressed = await clicker.press(pending, reload=True)
            files = chromium.gateway.known_text(self._clickables.sources.files)
            for shape, group in self._unlearnt.items():
                samples = {each: pressed[each] for each in group}
                works = any(attempt.sent for attempt in samples.values())
                if works and (recipe := await clicker.learn(samples, self._where, files)):
                    site.recipes[shape].add(recipe)
                else:
                    site.recipes[shape].refusals += 1
        finally:
            tab.unwatch()
        self._clickables.missing = dict(tab.missing)
        return pressed

    def _failed(self, candidate: Candidate, attempt: Attempt) -> bool:
        item = self._clickables.item(candidate)
        return attempt.silent and not item.in_landmark and (item.is_title or item.is_pager)

    def _remember(self, pressed: dict[Candidate, Attempt]) -> None:
        site = self._site
        site.idle.update({self._kind(candidate) for candidate in pressed})
        for candidate, attempt in pressed.items():
            item, sent, code = self._clickables.item(candidate), attempt.request, candidate.code
            link = sent.link(self._page) if sent and not attempt.question else None
            if sent and link and not self._safety.request(link, item, code, sent.background):
                site.working.add(self._kind(candidate))
            if self._is_menu(candidate):
                site.menus[candidate.code] = attempt
