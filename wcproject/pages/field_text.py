"""Make text of a JSON or XML field, which may hold HTML."""

import html
import re

from selectolax.lexbor import LexborHTMLParser

_MARKUP = re.compile(
    r"</(p|div|span|a|b|em|strong|mark|li|h\d)>|<(br|p)\s*/?>|<!H[SE]>", re.IGNORECASE
)
LINE_BREAK = re.compile(r"<(br|/?(p|div|li|tr|h\d|blockquote|pre))\b[^<>]*>", re.IGNORECASE)


def field_text(text: str) -> str:
    """Text that may hold markup, such as a search's highlighting, as a paragraph a line."""
    if _MARKUP.search(text):
        tree = LexborHTMLParser(LINE_BREAK.sub("\n", text))
        tree.strip_tags(["script", "style"])
        text = tree.text()
    else:
        text = re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), text)
    return "\n".join(filter(None, (" ".join(line.split()) for line in text.splitlines())))
