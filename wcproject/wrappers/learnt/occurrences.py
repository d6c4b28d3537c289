"""Find where an example's values occur on its page, and build a locator for each place."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from rapidfuzz import fuzz, process

from wcproject.wrappers.learnt.cues import ELEMENT, LEAF, Cue, PageCues, Place, compare
from wcproject.wrappers.learnt.cuts import Cut
from wcproject.wrappers.learnt.labels import plain
from wcproject.wrappers.learnt.locators import Locator
from wcproject.wrappers.learnt.paths import marks_of
from wcproject.wrappers.learnt.shapes import kind
from wcproject.wrappers.tree import Element, common_ancestor, squeeze

_ATTRIBUTES = (
    "href", "src", "data-src", "content", "datetime", "title", "alt", "value", "aria-label",
)  # fmt: skip
_ASIDE = re.compile(
    r"nav|menu|crumb|footer|side|related|similar|recommend|recent|pop|hidden|tooltip|review|comment",
    re.I,
)
_NEIGHBOURS = 2
_LOOK_ALIKES = 3
_PLACES_COMPARED = 3_000


@dataclass(frozen=True, slots=True)
class Occurrence:
    place: Place
    source: str
    cut: Cut | None = None
    rise: int = 0
    separator: str = ""


def occurrences(cues: PageCues, value: str | Sequence[str]) -> list[Occurrence]:
    """Return the places of `value`: as a whole text if possible, else inside a longer one."""
    if not isinstance(value, str):
        return _of_list(cues, value)
    whole = [*_whole(cues, value)]
    if any(each.place.elem.tag != "title" for each in whole):
        return whole
    # A machine-readable copy may be cut short or absent, so visible text goes first.
    parts = [*_parts(cues, value)]
    if any(each.place.elem.tag != "title" for each in parts):
        return whole + parts
    return [*whole, *_in_attributes(cues, value), *parts]


def _whole(cues: PageCues, value: str) -> Iterator[Occurrence]:
    yield from (Occurrence(place, LEAF) for place in cues.places(LEAF) if place.text == value)
    packed = value.replace(" ", "")
    for place in _composites(cues):
        begins = packed.startswith(place.text.replace(" ", ""))
        if begins and cues.tree.text_of(place.elem).replace(" ", "") == packed:
            yield Occurrence(place, ELEMENT)


def _composites(cues: PageCues) -> Iterator[Place]:
    """The innermost element of each run of several leaves."""
    for place in cues.places(ELEMENT):
        spans = ((child.start, child.end) for child in place.elem.children)
        if place.end - place.start > 1 and (place.start, place.end) not in spans:
            yield place


def _parts(cues: PageCues, value: str) -> Iterator[Occurrence]:
    # Not the 9 in 19 or in 9.5, nor the "art" in "party"; a Korean particle may follow a word.
    opening = r"(?<!\d)(?<!\d[.,])" if value[0].isdigit() else "(?<![A-Za-z])" * value[0].isalpha()
    closing = r"(?![.,]?\d)" if value[-1].isdigit() else "(?![A-Za-z])" * value[-1].isalpha()
    search = re.compile(opening + re.escape(value) + closing).search
    holders: list[Element] = []
    for source, places in ((LEAF, cues.places(LEAF)), (ELEMENT, [*_composites(cues)][::-1])):
        for place in places:
            found = search(place.text) if place.text != value else None
            if found and not (source == ELEMENT and any(map(place.elem.holds, holders))):
                holders.append(place.elem)
                yield Occurrence(place, source, Cut.around(place.text, *found.span()))


def _in_attributes(cues: PageCues, value: str) -> Iterator[Occurrence]:
    for elem in cues.tree.elements:
        for name, written in elem.node.attributes.items():
            if written and (name in _ATTRIBUTES or name.startswith("data-")):
                text = cues.tree.attribute(elem, name)
                # A saved page has no address, so its links are known only by their ending.
                copied = name in ("href", "src") and value.startswith("http") and len(text) > 3
                if value in (text, squeeze(written)) or (
                    copied and value.endswith("/" + text.lstrip("./"))
                ):
                    yield Occurrence(Place(elem, elem.start, elem.end, text), name)


def _of_list(cues: PageCues, values: Sequence[str]) -> list[Occurrence]:
    found = []
    seconds = occurrences(cues, values[1]) if values[1:] else []
    for first in occurrences(cues, values[0]):
        elem = first.place.elem
        tags = cues.path(elem).tags
        others = [each.place for each in seconds if each.place != first.place]
        shared = (common_ancestor(elem, o.elem) for o in others if cues.path(o.elem).tags == tags)
        if depths := [ancestor.depth for ancestor in shared if ancestor]:
            found.append(replace(first, rise=elem.depth - max(depths) + 1))
        elif not values[1:]:
            item = next((b for b in [*elem.lineage()][:2] if b.tag == "li"), elem)
            found.append(replace(first, rise=elem.depth - item.depth + 2))
    for separator in ",;|/·":
        for spacing in (f"{separator} ", separator, f" {separator} ") if values[1:] else ():
            joined = occurrences(cues, spacing.join(values))
            found += [replace(each, separator=separator) for each in joined]
    return found


def nearest_text(cues: PageCues, value: str) -> str:
    texts = [leaf.text for leaf in cues.tree.leaves]
    found = process.extractOne(
        value, texts, scorer=fuzz.ratio, processor=str.lower, score_cutoff=60
    )
    return found[0][:80] if found else ""


def prior_score(name: str, occurrence: Occurrence, cues: PageCues) -> float:
    """Score how likely this place is to be the field, and not a menu or a passing mention."""
    place, cut = occurrence.place, occurrence.cut
    cue = cues.cue(place)
    near = list(place.elem.lineage())[:3]
    words = [plain(word) for word in re.split(r"[\W_]+", name) if len(word) > 1]
    naming = cue.label + cue.column + plain(cut.label if cut else "")
    marked = plain(" ".join(list(cue.path.weights)[:3]))
    weight = 1.0 + 2.0 * any(word in naming for word in words) + any(w in marked for w in words)
    weight += 1.0 if cue.sure or (cut and cut.label) else 0.5 * bool(cue.label)
    weight += max({"h1": 2.0, "h2": 0.7, "h3": 0.3}.get(elem.tag, 0.0) for elem in near)
    weight += 0.5 * bool(_own_marks(place, cues))
    if cues.is_row:
        return weight
    tags = cue.path.tags
    if _ASIDE.search(" ".join(list(cue.path.weights)[:5])) or {"nav", "aside", "footer"} & {*tags}:
        weight *= 0.6
    leaves = cues.tree.leaves[max(place.start - 2, 0) : place.end + 2]
    in_menu = "a" in tags[-2:] and sum(cues.path(leaf.elem).tags == tags for leaf in leaves) > 2
    if (in_menu and not cue.sure) or "option" in tags or "noscript" in tags:
        weight *= 0.3
    in_prose = (
        any(len(text) > 60 for text in (*cue.before[:1], *cue.after[:1])) and "p" in tags[-2:]
    )
    if in_prose or (cut and not cut.label and len(cut.before + cut.after) > 40):
        weight *= 0.5
    return weight * (0.7 if "head" in tags else 1.0)


def _own_marks(place: Place, cues: PageCues) -> tuple[str, ...]:
    """Return the marks unique to this place. Skip those with digits, which may be positions."""
    tight = (elem for elem in place.elem.lineage() if (elem.start, elem.end) == place[1:3])
    marks = (mark for elem in tight if elem.parent for mark in marks_of(elem.node))
    return tuple(m for m in marks if len(cues.marked(m)) == 1 and kind(m) == "w")


def locator_for(
    occurrence: Occurrence, all_places: Sequence[Occurrence], cues: PageCues
) -> Locator:
    """Build the locator of an occurrence. `all_places` of its value are never decoys."""
    place, source = occurrence.place, occurrence.source
    cue = cues.cue(place)
    same = {each.place for each in all_places}
    holder = list(place.elem.lineage())[: occurrence.rise or 1][-1]
    others = [
        other
        for other in cues.places(source)
        if other not in same
        and abs(other.start - place.start) < _PLACES_COMPARED
        and (source != LEAF or kind(other.text) != "p")
    ]
    if occurrence.rise:
        others = [o for o in others if not (holder.holds(o.elem) and o.elem.tag == place.elem.tag)]
    before = [other for other in others if other.end <= place.start][-_NEIGHBOURS:]
    after = [other for other in others if other.start >= place.end][:_NEIGHBOURS]
    others.sort(key=lambda other: -compare(cue, cues.cue(other), cues).total)
    chosen = dict.fromkeys([*before, *after, *others[: _LOOK_ALIKES * (1 + cues.is_row)]])
    decoys: tuple[Cue, ...] = tuple(cues.cue(other) for other in chosen)
    alone = source == LEAF and place.elem.end - place.elem.start == 1
    own = _own_marks(place, cues)
    return Locator(
        cue, source, decoys, own, occurrence.cut, alone, occurrence.rise, occurrence.separator
    )
