"""Tell whether two templates read a page alike, at a fraction of the cost of reading it."""

from dataclasses import replace

from wcproject.boilerplate.decisions import Selection, Why
from wcproject.boilerplate.later_pages import LATER
from wcproject.boilerplate.omissions import restore_omissions
from wcproject.boilerplate.pins import Pins
from wcproject.boilerplate.recurring import drop_recurring
from wcproject.boilerplate.regions import Fit, holds_other_layout
from wcproject.boilerplate.template import Layout, Template
from wcproject.options import Options
from wcproject.pages.page import Page

_NO_PINS = Pins.of(Options())
_SAME_EFFECT = {Why.BODY_PATH: Why.IN_BODY, Why.LINKS: Why.OTHER_PATH}
"""Reasons that no later step tells apart."""


def read_alike(page: Page, fit: Fit, old: Template) -> bool:
    """Whether `old` surely gives the article of `fit`, where the user has overruled neither."""
    if LATER in page.further or not (former := _refitted(page, fit, old)):
        return False
    now = fit.select()
    if _plainly(now) != _plainly(former.select()):
        return False
    restore_omissions(now, page)
    then = replace(now, whys=list(now.whys))
    drop_recurring(now, fit.layout, _NO_PINS)
    drop_recurring(then, former.layout, _NO_PINS)
    return now.whys == then.whys


def _refitted(page: Page, fit: Fit, template: Template) -> Fit | None:
    """The blocks of `fit` under `template`, if that takes the same ones and is otherwise equal."""
    found = ((each, roots) for each in template.layouts if (roots := each.containers(page.tree)))
    layout, roots = next(found, (None, []))
    if layout is None or _rest(layout) != _rest(fit.layout):
        return None
    regions = {id(new): old for new, old in zip(fit.layout.regions, layout.regions, strict=True)}
    parts = [replace(part, region=regions[id(part.region)]) for part in fit.parts]
    body = [part for part in parts if part.region is layout.regions[0]]
    is_same = [part.root.mem_id for part in body] == [root.mem_id for root in roots]
    if not is_same or roots[0].mem_id != fit.container.mem_id or any(map(holds_other_layout, body)):
        return None
    return Fit(layout, parts, fit.container)


def _rest(layout: Layout) -> Layout:
    """The layout without what is compared on each page."""
    extras = tuple(replace(region, paths={}) for region in layout.regions[1:])
    return replace(
        layout, regions=extras, ranks={}, boundary=1, habitual=1, pages=0, wrappers=frozenset()
    )


def _plainly(selection: Selection) -> list[Why]:
    return [_SAME_EFFECT.get(why, why) for why in selection.whys]
