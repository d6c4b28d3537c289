"""Build section templates from blocks chosen by node number."""

from collections.abc import Iterable, Iterator, Sequence

from wcproject.errors import InputError
from wcproject.pages.page import Page
from wcproject.pages.urls import without_session
from wcproject.wrappers.composite import Sections
from wcproject.wrappers.distances import Weights
from wcproject.wrappers.sections import TEXT, Section
from wcproject.wrappers.tree import NodeTree, squeeze
from wcproject.wrappers.wrapper import Wrapper


def node_lines(page: Page, text: str = "") -> Iterator[str]:
    """A line for each text leaf that has `text` in it: the node number, the tags, the text."""
    wanted = squeeze(text).casefold()
    for leaf in NodeTree(page).leaves:
        if wanted in leaf.text.casefold():
            tags = ">".join([elem.tag for elem in leaf.elem.lineage()][3::-1])
            yield f"{leaf.elem.number}\t{tags}\t{''.join(filter(str.isprintable, leaf.text[:70]))}"


def parse_weights(text: str) -> Weights:
    try:
        path, tags, url = map(float, text.split(","))
    except ValueError:
        raise InputError(
            "{text!r} is not three weights (path, tags, URL) such as 0,1,0", text=text
        ) from None
    return Weights(path, tags, url)


def pick(
    page: Page,
    blocks: Iterable[tuple[str, str]],
    fields: Sequence[str],
    weights: Weights,
    *,
    strict: bool,
) -> Wrapper:
    """Sections for blocks given by name and node number. `fields` names their texts in order."""
    sections, unused = [], list(fields)
    for name, node in blocks:
        section = Section.pick(
            page, node, name.strip() or "section", weights=weights, strict=strict
        )
        if fields:
            texts = [
                n
                for n, slot in enumerate(section.slots)
                if slot.path[-1:] and slot.path[-1][0] == TEXT
            ]
            names, unused = dict(zip(texts, unused, strict=False)), unused[len(texts) :]
            section = section.named({n: name for n, name in names.items() if name != "-"})
        sections.append(section)
    if unused:
        raise InputError(
            "there are only {fields} texts for {fields2} fields",
            fields=len(fields) - len(unused),
            fields2=len(fields),
        )
    tied = len({section.name for section in sections}) > 1
    return Wrapper(Sections(tuple(sections), tied), without_session(page.url))
