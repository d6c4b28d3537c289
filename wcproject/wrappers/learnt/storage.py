"""Read and write the `<learnt>` element of a wrapper file."""

from wcproject.wrappers.learnt.cues import LEAF, Cue
from wcproject.wrappers.learnt.cuts import Cut
from wcproject.wrappers.learnt.locators import Field, Locator
from wcproject.wrappers.learnt.model import Learnt
from wcproject.wrappers.learnt.paths import parse_path
from wcproject.wrappers.learnt.rows import RowCue, RowStructure
from wcproject.wrappers.xmlfile import Reader, XmlElement, add


def write_learnt(parent: XmlElement, learnt: Learnt) -> None:
    root = add(parent, "learnt")
    for cue in learnt.rows:
        row = add(root, "row", route=cue.path.text)
        for tag, structure in (("head", cue.structure), *(("tail", tail) for tail in cue.tails)):
            marks = " ".join(sorted(structure.marks))
            add(row, tag, tags=" ".join(structure.tags), marks=marks, kinds=structure.kinds)
    for field in learnt.fields:
        element = add(root, "field", name=field.name)
        for locator in field.locators:
            _write_locator(element, locator)


def _write_locator(parent: XmlElement, locator: Locator) -> None:
    element = add(
        parent, "spot", source=locator.source, weight=locator.weight, own=" ".join(locator.own),
        alone=locator.alone, rise=locator.rise or None, separator=locator.separator,
    )  # fmt: skip
    if locator.cut:
        add(
            element,
            "cut",
            before=locator.cut.before,
            value=locator.cut.value,
            after=locator.cut.after,
        )
    for tag, cue in (("place", locator.cue), *(("decoy", decoy) for decoy in locator.decoys)):
        place = add(
            element, tag, sample=cue.sample, label=cue.label, sure=cue.sure, column=cue.column,
            ordinal=cue.ordinal or None, flanks=cue.flanks, titled=cue.in_title,
            route=cue.path.text,
        )  # fmt: skip
        for side, texts in (("before", cue.before), ("after", cue.after)):
            for text in texts:
                add(place, side, text=text)


def read_learnt(root: Reader) -> Learnt:
    root.allow("", "row field")
    fields = (
        Field(each.allow("name", "spot").need("name"), tuple(map(_locator, each.all("spot"))))
        for each in root.all("field")
    )
    return Learnt(tuple(fields), tuple(map(_row, root.all("row"))))


def _row(element: Reader) -> RowCue:
    element.allow("route", "head tail")
    head, *tails = (
        RowStructure(
            tuple(each.get("tags").split()), frozenset(each.get("marks").split()), each.get("kinds")
        )
        for each in (element.one("head"), *element.all("tail"))
    )
    with element.locate_errors():
        return RowCue(parse_path(element.need("route")), head, tuple(tails))


def _locator(element: Reader) -> Locator:
    element.allow("source weight own alone rise separator", "cut place decoy")
    cut = element.optional("cut")
    return Locator(
        cue=_cue(element.one("place")),
        source=element.get("source") or LEAF,
        decoys=tuple(map(_cue, element.all("decoy"))),
        own=tuple(element.get("own").split()),
        cut=Cut(cut.get("before"), cut.need("value"), cut.get("after")) if cut else None,
        alone=element.flag("alone"),
        rise=element.whole("rise"),
        separator=element.get("separator"),
        weight=element.number("weight", 1.0),
    )


def _cue(element: Reader) -> Cue:
    element.allow("sample label sure column ordinal flanks titled route", "before after")
    with element.locate_errors():
        return Cue(
            path=parse_path(element.need("route")),
            sample=element.get("sample"),
            ordinal=element.whole("ordinal"),
            label=element.get("label"),
            sure=element.flag("sure"),
            column=element.get("column"),
            before=tuple(each.get("text") for each in element.all("before")),
            after=tuple(each.get("text") for each in element.all("after")),
            flanks=element.get("flanks"),
            in_title=element.flag("titled"),
        )
