"""Drop the blocks whose text recurs on the site, short of its writers' stock phrases."""

from wcproject.boilerplate import cues
from wcproject.boilerplate.decisions import Selection, Why
from wcproject.boilerplate.pins import Pins
from wcproject.boilerplate.regions import SUBSTANTIAL
from wcproject.boilerplate.template import Layout


def rank_of(text: str, layout: Layout, pins: Pins) -> int:
    return pins.ranks.get(text) or layout.ranks.get(text, 1)


def drop_recurring(selection: Selection, layout: Layout, pins: Pins) -> None:
    blocks, whys = selection.blocks, selection.whys
    ranks = {at: rank_of(blocks[at].text, layout, pins) for at in selection.kept()}
    recurring = [at for at, rank in ranks.items() if rank > (pins.boundary or layout.boundary)]
    for at in recurring:
        whys[at] = Why.RECURS
    if recurring and not (pins.boundary or pins.ranks):
        _keep_stock_phrases(
            selection, recurring, {at for at in recurring if ranks[at] <= layout.habitual}
        )


def _keep_stock_phrases(selection: Selection, recurring: list[int], habitual: set[int]) -> None:
    """Keep the blocks that recur only because writers repeat themselves."""
    blocks, whys, own = selection.blocks, selection.whys, selection.kept()
    paths = {blocks[at].element.path for at in own}
    is_short = sum(len(blocks[at].text) for at in own) < SUBSTANTIAL
    for at in reversed(recurring):
        element = blocks[at].element
        body_follows = at + 1 < len(blocks) and whys[at + 1].kept
        is_amid = is_short or (own[0] < at and body_follows)
        if body_follows and element.cues & cues.STRUCTURE:
            whys[at] = Why.AMID_BODY  # "Summary" heads a section of many posts.
        elif at in habitual and is_amid and (element.path in paths or not own):
            whys[at] = Why.HABITUAL
