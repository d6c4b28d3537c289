"""Read the picker's form into a wrapper, after the action that the user took."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import astuple, dataclass, field, replace
from string import ascii_uppercase, digits

from wcproject.errors import InputError
from wcproject.pages.urls import without_session
from wcproject.web.context import RequestContext
from wcproject.web.picker_pages import PickerPage
from wcproject.wrappers.composite import Sections
from wcproject.wrappers.distances import Weights
from wcproject.wrappers.pieces import Blocks
from wcproject.wrappers.records import Record
from wcproject.wrappers.sections import Section
from wcproject.wrappers.slots import Slot
from wcproject.wrappers.tree import Element, NodeTree
from wcproject.wrappers.wrapper import Wrapper

_LETTERS = ascii_uppercase
_MOST_SLOTS = 60
_WEIGHTS = ("path", "tags", "url")
_HEAVIEST = 10
_FIRST_WEIGHTS = Weights(tags=_HEAVIEST)


@dataclass(frozen=True)
class Pick:
    letter: str
    section: Section
    origin: str
    """The node that the user clicked, to which narrowing leads back."""
    saved: int = 0
    """Its number in the wrapper that is being edited, until its block is changed."""

    @property
    def slots(self) -> Iterator[tuple[int, Slot]]:
        """Those that the form shows, with their positions."""
        numbered = enumerate(self.section.slots)
        return (
            (at, slot) for at, slot in numbered if at < _MOST_SLOTS or slot.name or not slot.path
        )

    @property
    def sliders(self) -> dict[str, int]:
        weights = astuple(self.section.weights)
        are_whole = all(each in range(_HEAVIEST + 1) for each in weights)
        scale = 1 if are_whole else _HEAVIEST / max(weights)
        return {name: round(each * scale) for name, each in zip(_WEIGHTS, weights, strict=True)}


@dataclass
class Choice:
    picks: list[Pick] = field(default_factory=list)
    is_tied: bool = False
    again: str = ""
    """The letter of the pick that the next click replaces."""
    wrapper: Wrapper | None = None
    records: list[Record] = field(default_factory=list)
    matches: list[list[str]] = field(default_factory=list)
    """The node numbers that each section matches."""

    @property
    def sections(self) -> tuple[Section, ...]:
        return tuple(pick.section for pick in self.picks)


def read_choice(ctx: RequestContext, opened: PickerPage) -> Choice:
    verb, _, target = ctx.value("action").partition(":")
    edited = opened.edited
    if edited and isinstance(edited.finder, Sections) and not ctx.value("begun"):
        numbered = enumerate(zip(_LETTERS, edited.finder.sections, strict=False), 1)
        picks = [Pick(letter, section, section.node, n) for n, (letter, section) in numbered]
        choice = Choice(picks, edited.finder.tied)
        key, where = ",".join(edited.key), edited.where
    else:
        # A second section starts out tied to the first.
        is_tied = bool(ctx.value("tied")) or len(ctx.values("section")) < 2
        choice = Choice(_typed_picks(ctx, opened), is_tied, ctx.value("again"))
        key, where = ctx.value("key"), ctx.value("where")
    with ctx.checking("fields"):
        _act(choice, verb, target, opened.tree)
    if not choice.picks:
        return choice
    with ctx.checking("fields"):
        is_tied = choice.is_tied and len({each.name for each in choice.sections}) > 1
        finder = Sections(choice.sections, tied=is_tied)
        found = (section.matches(opened.tree) for section in choice.sections)
        choice.matches = [[match.elem.number for match in matches] for matches in found]
        base = edited or Wrapper(finder, without_session(opened.page.url))
        names = [key] if key in finder.names else key.split(",")
        choice.wrapper = Wrapper(
            finder, base.url, tuple(name for name in names if name in finder.names), "",
            base.mapping, tuple(name for name in base.ignored if name in finder.names),
        )  # fmt: skip
        with ctx.checking("where"):
            choice.wrapper = replace(choice.wrapper, where=where)
        choice.records = choice.wrapper.apply(opened.page).records
    return choice


def _typed_picks(ctx: RequestContext, opened: PickerPage) -> list[Pick]:
    finder = opened.edited and opened.edited.finder
    saved = dict(enumerate(finder.sections, 1)) if isinstance(finder, Sections) else {}
    picks = []
    for letter in (each for each in _LETTERS if each in ctx.values("section")):
        with ctx.checking("fields"):
            number, node = ctx.number(f"{letter}.saved"), ctx.value(f"{letter}.node")
            section = saved.get(number) or Section.pick(
                opened.tree,
                node,
                ctx.value(f"{letter}.name") or letter,
                _FIRST_WEIGHTS,
                strict=True,
            )
            pick = Pick(letter, section, ctx.value(f"{letter}.origin") or node, number)
            picks.append(replace(pick, section=_as_typed(ctx, pick)))
    return picks


def _as_typed(ctx: RequestContext, pick: Pick) -> Section:
    letter, section = pick.letter, pick.section
    sliders = {name: min(ctx.number(f"{letter}.{name}"), _HEAVIEST) for name in _WEIGHTS}
    if sliders != pick.sliders:
        with ctx.checking(f"{letter}.weights"):
            section = replace(section, weights=Weights(**sliders))
    slots = (
        replace(slot, name=ctx.value(f"{letter}.{at}"), column=ctx.number(f"{letter}.{at}.column"))
        for at, slot in enumerate(section.slots)
    )
    return replace(section, strict=bool(ctx.value(f"{letter}.strict")), slots=tuple(slots))


def _act(choice: Choice, verb: str, target: str, tree: NodeTree) -> None:
    picks = {pick.letter: pick for pick in choice.picks}
    if verb == "pick":
        _add(picks, choice.again, tree.at(target), tree)
    elif verb == "remove":
        picks.pop(target, None)
    elif verb in ("widen", "narrow") and (pick := picks.get(target)):
        block = _block_of(pick, tree)
        other = block.parent if verb == "widen" else _inner_block(pick, block, tree)
        if other and other.parent:
            picks[target] = _moved(pick, block, other, tree)
    if verb:
        choice.again = target if verb == "again" and target != choice.again else ""
    choice.picks = [picks[letter] for letter in sorted(picks)]
    _order_fields(choice, {"earlier": -1, "later": 1}.get(verb, 0), target)


def _add(picks: dict[str, Pick], again: str, elem: Element, tree: NodeTree) -> None:
    """Pick a block. It takes the first free letter, and so the place of one that was removed."""
    if elem.parent and elem in Blocks(tree).highlights:
        elem = elem.parent
    letter = again if again in picks else next((x for x in _LETTERS if x not in picks), "")
    if not letter or any(pick.section.node == elem.number for pick in picks.values()):
        return
    old = picks[letter].section if letter in picks else None
    section = Section.pick(tree, elem.number, letter, _FIRST_WEIGHTS, strict=True)
    pick = Pick(letter, section, elem.number)
    if old and (given := _given(old)):
        places = (at for at, slot in enumerate(section.slots) if slot.name)
        section = _with_fields(section, dict(zip(places, given, strict=False)))
    else:
        section = section.named({at: slot.name for at, slot in pick.slots if at < _MOST_SLOTS})
    picks[letter] = replace(pick, section=replace(section, name=old.name if old else letter))


def _block_of(pick: Pick, tree: NodeTree) -> Element:
    """The example's block. A saved one may have moved since, and its best match stands for it."""
    if not pick.saved:
        return tree.at(pick.section.node)
    matches = pick.section.matches(tree)
    if not matches:
        raise InputError("This block is no longer on the page. Choose another in its place.")
    return max(matches, key=lambda match: sum(map(bool, match.fields.values()))).elem


def _inner_block(pick: Pick, block: Element, tree: NodeTree) -> Element | None:
    """The child that holds what was clicked, or else the first field."""
    with suppress(InputError):
        origin = tree.at(pick.origin)
        if child := next((each for each in block.children if each.holds(origin)), None):
            return child
    steps = [slot.path[0] for slot in pick.section.slots if slot.name and slot.path]
    return next((each for each in block.children if (each.tag, each.index) in steps), None)


def _moved(pick: Pick, block: Element, other: Element, tree: NodeTree) -> Pick:
    """The pick of the block's parent or child. Once the user has named fields, only those stay."""
    old, blocks = pick.section, Blocks(tree)
    section = Section.pick(tree, other.number, old.name, old.weights, strict=old.strict)
    if given := _given(old):
        before = {piece.path: piece for piece in blocks.pieces(block)}
        places = {(p.leaves, p.text): at for at, p in enumerate(blocks.pieces(other))}
        fields = {}
        for slot in given:
            if not slot.path and (block.start, block.end) == (other.start, other.end):
                fields[len(section.slots) - 1] = slot
            elif piece := before.get(slot.path):
                fields[places.get((piece.leaves, piece.text), -1)] = slot
        if other is block.parent and (-1 in fields or len(fields) < len(given)):
            raise InputError(
                "A wider block would lose a named part. Choose a second block instead."
            )
        section = _with_fields(section, fields)
    else:
        section = section.named({at: s.name for at, s in enumerate(section.slots[:_MOST_SLOTS])})
    return Pick(pick.letter, section, pick.origin)


def _given(section: Section) -> list[Slot]:
    """The named slots, unless all still have the names that picking gave them."""
    named = [slot for slot in section.slots if slot.name]
    return named if any(slot.name.rstrip(digits) != section.name for slot in named) else []


def _with_fields(section: Section, fields: Mapping[int, Slot]) -> Section:
    unnamed = Slot(())
    slots = (
        replace(slot, name=fields.get(at, unnamed).name, column=fields.get(at, unnamed).column)
        for at, slot in enumerate(section.slots)
    )
    return replace(section, slots=tuple(slots))


def _order_fields(choice: Choice, step: int, name: str) -> None:
    """Move a field by `step`. Once fields have been moved, new ones go last."""
    slots = [slot for section in choice.sections for slot in section.slots if slot.name]
    if not (step or any(slot.column for slot in slots)):
        return
    ordered = sorted(slots, key=lambda slot: (not slot.column, slot.column))
    names = list(dict.fromkeys(slot.name for slot in ordered))
    if step and name in names:
        at = names.index(name)
        names.insert(max(at + step, 0), names.pop(at))
    columns = {each: number for number, each in enumerate(names, 1)}
    for at, pick in enumerate(choice.picks):
        placed = (replace(slot, column=columns.get(slot.name, 0)) for slot in pick.section.slots)
        choice.picks[at] = replace(pick, section=replace(pick.section, slots=tuple(placed)))
