"""Find which blocks of a page make up a known body text."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

_HAN = "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff"
_WORD = re.compile(rf"[{_HAN}]|[^\W{_HAN}]+")
_RUN = 4


def words(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(text.lower()))


def align(texts: Sequence[str], body: str) -> list[bool]:
    """Return for each block's text whether it is part of `body`."""
    known = words(body)
    run = min(_RUN, len(known))
    runs = {known[at : at + run] for at in range(len(known) - run + 1)} if known else set()
    blocks = [words(text) for text in texts]
    # Runs of words cross the ends of blocks, which is what places a block of one or two words.
    page = tuple(word for block in blocks for word in block)
    covered = bytearray(len(page))
    for at in range(len(page)):
        if page[at : at + run] in runs:
            covered[at : at + run] = b"\1" * run
    found, at = [], 0
    for block in blocks:
        found.append(sum(covered[at : at + len(block)]) > 0.6 * len(block))
        at += len(block)
    _drop_repeats(blocks, found, " ".join(known))
    return found


def _drop_repeats(blocks: list[tuple[str, ...]], found: list[bool], known: str) -> None:
    """Keep the likeliest copies of a text that the page shows more often than the body does."""
    places = defaultdict(list)
    for index, block in enumerate(blocks):
        if found[index]:
            places[block].append(index)
    alone = Counter({spots[0]: len(block) for block, spots in places.items() if len(spots) == 1})

    def neighbours(index: int) -> float:
        return sum(alone[index + step] / abs(step) for step in range(-8, 9) if step)

    for block, spots in places.items():
        if len(spots) > 1:
            times = max(known.count(" ".join(block)), 1)
            for index in sorted(spots, key=neighbours, reverse=True)[times:]:
                found[index] = False
