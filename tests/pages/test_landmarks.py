"""Menus, headers, footers, side boxes and comments are told from a page's content."""

import pytest

from wcproject.pages.landmarks import Landmark, in_landmark, landmark_of, likely_landmark
from wcproject.pages.page import Page


def element(html):
    return Page.from_html(html, "http://a.test/").tree.css_first("[lang]")


@pytest.mark.parametrize(
    ("html", "kind"),
    [
        ("<nav lang>", Landmark.NAVIGATION),
        ("<div id=lnb lang>", Landmark.NAVIGATION),
        ("<ul class='dark topMenu' lang>", Landmark.NAVIGATION),
        ("<header lang>", Landmark.HEADER),
        ("<div role=contentinfo lang>", Landmark.FOOTER),
        ("<dialog lang>", Landmark.SIDE_BOX),
        ("<article><header lang>", None),
        ("<div class=has-sidebar lang>", None),
        ("<div class='post tag-best' lang>", None),
        ("<div class='node-promoted left-side-content w-85ad2-bb' lang>", None),
        ("<div id=__next lang>", None),
        ("<div class=commentary lang>", None),
    ],
)
def test_declared_landmarks(html, kind):
    assert landmark_of(element(html)) is likely_landmark(element(html)) is kind


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("mostViewed", Landmark.SIDE_BOX),
        ("cmt_list", Landmark.COMMENTS),
        ("board-paging", Landmark.NAVIGATION),
    ],
)
def test_a_part_of_a_name_only_suggests_one(name, kind):
    box = element(f"<div class={name} lang>")
    assert (landmark_of(box), likely_landmark(box)) == (None, kind)


def test_all_inside_a_landmark_is_in_it():
    html = "<body class=menu><nav><p><a>1</a><a>2</a></p></nav><p><a>3</a><a>4</a>"
    links, cache = Page.from_html(html, "http://a.test/").tree.css("a"), {}
    assert [in_landmark(link, cache) for link in links * 2] == [True, True, False, False] * 2
