"""Colours, fonts and SVG element helpers for the figures."""

import unicodedata
from collections.abc import Iterable
from html import escape

from wcproject.files.cells import xml_text

# Okabe and Ito's colour-blind-safe hues, with yellow darkened so that it can carry text.
COLOURS = ("#0072b2", "#d55e00", "#008a63", "#b5578b", "#b07c00", "#3d93c4", "#6b5ca5", "#666666")
INK, MUTED, RULE = "#1c1c1c", "#5f6368", "#dcdcdc"
FONTS = (
    "'Apple SD Gothic Neo','Malgun Gothic','Noto Sans KR','Noto Sans CJK KR',NanumGothic,"
    "Helvetica,Arial,sans-serif"
)
_LONGEST_LABEL = 16


def colour(index: int) -> str:
    return COLOURS[index % len(COLOURS)]


def element(name: str, content: str = "", /, **attributes: object) -> str:
    """Return an element around the markup `content`. `_` in an attribute name becomes `-`."""
    written = ""
    for key, value in attributes.items():
        shown = round(value, 2) if isinstance(value, float) else safe(value)
        written += f' {key.replace("_", "-")}="{shown}"'
    return f"<{name}{written}>{content}</{name}>" if content else f"<{name}{written}/>"


def safe(value: object) -> str:
    return escape(xml_text(str(value)))


def tooltip(words: str) -> str:
    return element("title", safe(words))


def text(
    x: float, y: float, words: str, size: float = 12, anchor: str = "start", **more: object
) -> str:
    """Return a text element, centred vertically on `y`."""
    baseline = y + 0.35 * size
    return element("text", safe(words), x=x, y=baseline, font_size=size, text_anchor=anchor, **more)


def line(x1: float, y1: float, x2: float, y2: float, stroke: str = RULE, **more: object) -> str:
    return element("line", x1=x1, y1=y1, x2=x2, y2=y2, stroke=stroke, **more)


def figure(title: str, width: float, height: float, parts: Iterable[str]) -> str:
    return element(
        "svg",
        "".join(parts),
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {width:.0f} {height:.0f}",
        width=round(width),
        height=round(height),
        role="img",
        aria_label=title,
        font_family=FONTS,
        fill=INK,
        style="max-width:100%;height:auto",
    )


def legend(labels: Iterable[str], left: float, top: float, right: float) -> tuple[str, float]:
    """Return a colour legend, wrapped into rows, and its height."""
    parts, x, y = [], left, top + 10
    for index, label in enumerate(labels):
        room = text_width(label, 12) + 36
        if x > left and x + room > right:
            x, y = left, y + 20
        parts.append(element("rect", x=x, y=y - 5, width=10, height=10, fill=colour(index)))
        parts.append(text(x + 15, y, label))
        x += room
    return "".join(parts), y + 14 - top


def short(label: str) -> str:
    return label if len(label) <= _LONGEST_LABEL else f"{label[: _LONGEST_LABEL - 1]}…"


def text_width(words: str, size: float) -> float:
    """Estimate the width on the high side, as the reader's font is unknown."""
    return size * sum(map(_letter_width, words))


def _letter_width(letter: str) -> float:
    if unicodedata.east_asian_width(letter) in ("W", "F", "A") or letter in "mwMW":
        return 1.0
    return 0.36 if letter in "ijlI .,:-()" else 0.76 if letter.isupper() else 0.62
