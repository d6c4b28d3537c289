"""Keep only the first message of a forum's thread. The others are its comments."""

from wcproject.boilerplate.decisions import Selection, Why
from wcproject.pages.dom import lineage
from wcproject.pages.members import messages_around

_CHOSEN_BY_USER = (Why.PINNED, Why.KEPT_BY_USER)


def drop_replies(selection: Selection) -> None:
    blocks, whys, kept = selection.blocks, selection.whys, selection.kept()
    messages = messages_around(blocks[kept[0]].element.node) if kept else []
    if not messages:
        return
    places = {message.mem_id: place for place, message in enumerate(messages)}

    def place_of(at: int) -> int | None:
        around = (node.mem_id for node in lineage(blocks[at].element.node))
        return next((places[each] for each in around if each in places), None)

    replies = [at for at in kept if place_of(at) and whys[at] not in _CHOSEN_BY_USER]
    for at in replies:
        whys[at] = Why.REPLY
    # A short question looks less like a body than its answers do.
    paths = {blocks[at].element.path for at in replies}
    for at in range(replies[0] if replies else 0):
        if whys[at] is Why.UNLIKELY and blocks[at].element.path in paths and place_of(at) == 0:
            whys[at] = Why.LIKELY
