"""Click a page's script links in the browser, and learn recipes from their requests."""

import asyncio
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from wcproject.pages.links import Link
from wcproject.pages.page import Page
from wcproject.scriptlinks.attempts import Attempt
from wcproject.scriptlinks.candidates import Candidate
from wcproject.scriptlinks.clickables import Clickables, places_of
from wcproject.scriptlinks.proof import prove
from wcproject.scriptlinks.recipes import PageInputs, Recipe, are_literal, marked_code
from wcproject.scriptlinks.safety import RequestFilter

if TYPE_CHECKING:
    from wcproject.scriptlinks.tab import Tab

_PRELIMINARY = re.compile(r"check|chk|auth|token|valid|perm|ticket|hit|count", re.IGNORECASE)
_STRAY_SECONDS = 0.15
_MOST_FUTILE_RELOADS = 2


class Clicker:
    """Clicks the links of one page, which `tab` shows."""

    def __init__(self, tab: "Tab", page: Page, safety: RequestFilter) -> None:
        self._tab = tab
        self._page = page
        self._safety = safety
        self._clickables = Clickables.of(page)

    async def open(self, foreign: bool) -> None:
        await self._tab.open(self._page, self._is_harmless, foreign)

    def _is_harmless(self, link: Link) -> bool:
        return self._safety.request(link) is None

    async def press(
        self, candidates: Sequence[Candidate], reload: bool
    ) -> dict[Candidate, Attempt]:
        """Click the links. With `reload`, load the page again for those that a click has spoilt."""
        item = self._clickables.item
        # A pager may rebuild the list, so the posts go first.
        ordered = sorted(candidates, key=lambda each: item(each).turns)
        places = dict(zip(ordered, places_of(ordered, self._page), strict=True))
        done = dict(zip(ordered, await self._tab.try_all(list(places.values())), strict=True))
        silent = [each for each in ordered if done[each].silent and self._matters(each)]
        if silent and self._page.tree.css_first("iframe, frame"):
            await asyncio.sleep(_STRAY_SECONDS)
            for candidate in silent if self._tab.strays else ():
                await self._tab.try_all([places[candidate]])
                await asyncio.sleep(_STRAY_SECONDS)
                done[candidate] = replace(done[candidate], sent=tuple(self._tab.strays))
        if reload and any(attempt.sent for attempt in done.values()):
            await self._press_afresh([each for each in silent if done[each].silent], places, done)
        for candidate in ordered:
            if self._asks_first(candidate, done[candidate]):
                self._tab.permit(self._is_harmless)
                (done[candidate],) = await self._tab.try_all([places[candidate]], live=True)
        await self._tab.hand_back_cookies()
        return done

    def _matters(self, candidate: Candidate) -> bool:
        item = self._clickables.item(candidate)
        return not item.in_landmark and (item.is_title or item.turns)

    async def _press_afresh(
        self,
        silent: list[Candidate],
        places: dict[Candidate, dict[str, object]],
        done: dict[Candidate, Attempt],
    ) -> None:
        """Click after a reload, since a guard against double clicks lets only one link work."""
        in_vain = 0
        for candidate in silent:
            inert = not self._is_like_a_working_one(candidate, done)
            if in_vain >= _MOST_FUTILE_RELOADS or (inert and (done[candidate].error or in_vain)):
                continue
            await self.open(self._tab.foreign)
            (done[candidate],) = await self._tab.try_all([places[candidate]])
            in_vain = in_vain + 1 if done[candidate].silent else 0

    def _is_like_a_working_one(self, candidate: Candidate, done: dict[Candidate, Attempt]) -> bool:
        column = self._clickables.item(candidate).column
        return any(a.sent and self._clickables.item(c).column == column for c, a in done.items())

    def _asks_first(self, candidate: Candidate, attempt: Attempt) -> bool:
        """Whether a post's link asks the server something harmless before it opens the post."""
        sent, item = attempt.request, self._clickables.item(candidate)
        if sent is None or not sent.background or attempt.question or not item.is_title:
            return False
        if self._safety.before(item, candidate.code):
            return False
        return _PRELIMINARY.search(sent.url.partition("?")[0].rpartition("/")[2]) is not None

    async def learn(
        self, samples: dict[Candidate, Attempt], where: PageInputs, files: str
    ) -> Recipe | None:
        """A recipe for handlers of one shape, if it is proven and gives every sample's request."""
        first = next(iter(samples))
        proof = prove(first.call.shape, await self._tab.ask("describe", first.code), where.elements)
        if proof is None or not are_literal(proof.constants, f"{where.inline}\n{files}"):
            return None
        marked = {"code": marked_code(first.handlers), "inputs": where.inputs}
        traced = Attempt.from_json(await self._tab.ask("trace", marked))
        if len(traced.sent) != 1 or traced.error:
            return None
        recipe = Recipe.learn(traced.sent[0], proof, where)
        built = {each: recipe.build(each.call, where) for each in samples}
        checked = [agrees(Attempt((b,)), samples[c], self._page) for c, b in built.items() if b]
        return recipe if checked and all(checked) else None


def agrees(built: Attempt, real: Attempt, page: Page) -> bool:
    """Whether a request that was built is, byte for byte, the one that the browser made."""
    if real.request is None or built.request is None or real.question:
        return False
    return built.request.link(page) == real.request.link(page)
