import io
from decimal import Decimal
from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from wcproject.errors import InputError
from wcproject.wrappers import XmlMapping

THESIS = XmlMapping(".thesis*.item(.id^.authorlist*.author.title)")


@given(st.data())
def test_the_dtd_validates_whatever_fits(data):
    names = (f".n{number}" for number in count())

    def part(depth):
        kind = data.draw(st.sampled_from(["leaf", "list", "record"][: 3 if depth < 3 else 1]))
        if kind == "leaf":
            return next(names), st.text()
        if kind == "list":
            template, values = part(depth + 1)
            return f"{next(names)}*{template}", st.lists(values, max_size=3)
        parts = [
            (f"{next(names)}^", st.text()) if is_attribute else part(depth + 1)
            for is_attribute in data.draw(st.lists(st.booleans(), min_size=1, max_size=3))
        ]
        return f"{next(names)}({''.join(t for t, _ in parts)})", st.tuples(*(v for _, v in parts))

    template, values = part(0)
    mapping = XmlMapping(template)
    root = etree.fromstring(mapping.to_xml(data.draw(values)).encode())
    dtd = etree.DTD(io.StringIO(mapping.dtd))
    assert dtd.validate(root), dtd.error_log
    etree.SubElement(root[0], "stranger")
    assert not dtd.validate(root)


def test_text_stays_text():
    item = {"id": '"<\n', "authorlist": [], "title": "a\x00 & <b>"}
    root = etree.fromstring(THESIS.to_xml([item]).encode())
    assert (root[0][0].get("id"), root.findtext(".//title")) == ('"<\n', "a & <b>")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("text", r"^data: \.thesis needs a list"),
        ([[0, [], "a"], [1, []]], r"^data\[1\]: \.item needs 3 values \(id, authorlist, title\)"),
        ([[0, ["a", ["b"]], "t"]], r"^data\[0\]\[1\]\[1\]: \.author needs a text"),
        ([[None, [], "t"]], r"^data\[0\]\[0\]: \.id needs a text"),
        ([{"id": 1, "title": "t"}], r"^data\[0\]: .* a value for 'authorlist'"),
    ],
)
def test_data_that_does_not_fit_is_located(data, message):
    with pytest.raises(InputError, match=message):
        THESIS.to_xml(data)


@pytest.mark.parametrize(
    ("template", "column"),
    [
        ("", 1),
        (".a(.b", 6),
        (".a*", 4),
        (".a*.b^", 4),
        (".a.b", 3),
        (".1a", 1),
        (".a(.b.b*.c)", 6),
        (".a()", 4),
        ("  .a.b", 5),
    ],
)
def test_a_faulty_template_is_located(template, column):
    with pytest.raises(InputError, match=f"column {column}:"):
        XmlMapping(template)


def test_any_kind_of_number_is_a_text():
    assert "<a>9.90</a>" in XmlMapping(".a").to_xml(Decimal("9.90"))


def filling(part):
    members = [filling(each) for each in part.parts]
    return members * 2 if part.kind == "list" else members or "x"


NAMES = st.sampled_from([".a", ".b", ".값", ".xml", ".xmlns", ".XWS_DOC", ".-", ".é", ".ª"])
TEMPLATES = st.recursive(
    NAMES
    | NAMES.map("{}^".format)
    | st.text(".*^() a", max_size=2)
    | st.text(max_size=1).map(".".__add__),
    lambda inner: (
        st.builds("{}*{}".format, NAMES, inner)
        | st.builds("{}({})".format, NAMES, st.lists(inner, min_size=1, max_size=3).map("".join))
    ),
    max_leaves=5,
)


@settings(max_examples=600)
@given(TEMPLATES)
def test_any_template_is_refused_or_gives_valid_xml(template):
    try:
        mapping = XmlMapping(template)
    except InputError:
        return
    tree = etree.fromstring(mapping.to_xml(filling(mapping._top)).encode()).getroottree()
    assert tree.docinfo.internalDTD.validate(tree)
