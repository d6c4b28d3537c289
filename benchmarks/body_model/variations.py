"""The same page as another site might have written it, so that the model leans on no one habit."""

import hashlib
import re
from html import escape

from wcproject.boilerplate.alignment import align
from wcproject.boilerplate.blocks import split_blocks
from wcproject.pages.page import Page

_SEMANTIC = re.compile(r"<(/?)(?:article|main|nav|header|footer|aside|section|fig[a-z]+)(?=[\s>])")
_NAMES = re.compile(r"""\b(class|id|role|itemprop)\s*=\s*(["'])(.*?)\2""", re.I | re.S)
_DESCRIPTION = re.compile(r"<meta\b[^>]*description[^>]*>", re.I)
_PARAGRAPH = re.compile(r"<p(?:\s[^>]*)?>(.*?)</p>", re.S)
_CONSONANTS = str.maketrans("0123456789abcdef", "bcdfgjkmpqsvwxzh")


def scramble_names(html):
    """Give every class and id a name that means nothing, as CSS build tools do."""

    def scrambled(match):
        names = (hashlib.md5(name.encode()).hexdigest()[:7] for name in match[3].split())
        return f'{match[1]}="{" ".join(names).translate(_CONSONANTS)}"'

    return _NAMES.sub(scrambled, html)


def _shorten(html, text, random):
    """Keep only the first few blocks of the body."""
    page = Page.from_html(html)
    blocks = split_blocks(page.tree.body).blocks
    found = align([block.text for block in blocks], text)
    body = [block for block, is_body in zip(blocks, found, strict=True) if is_body]
    kept = random.choice([1, 2, 3, 4, 6])
    spared = {block.element for block in body[:kept]}
    doomed = {block.element for block in body[kept:]} - spared
    for element in sorted(doomed, key=lambda each: (-each.depth, each.start)):
        if element.end - element.start == 1:
            element.node.decompose()
    left = [b for b in body if b.element in spared or b.element.end - b.element.start > 1]
    lines = [block.text for block in left]
    if random.random() < 0.5:  # A post of a few words, with no full stops.
        for at, block in enumerate(left):
            if block.element.end - block.element.start == 1:
                lines[at] = " ".join(block.text.split()[: random.randint(4, 25)]).rstrip(".")
                block.element.node.inner_html = escape(lines[at])
    html = _DESCRIPTION.sub("", page.tree.html)
    if random.random() < 0.8:
        quoted = f'<meta name="description" content="{escape(" ".join(lines)[:160])}">'
        html = html.replace("</head>", f"{quoted}</head>", 1)
    return html, "\n".join(lines)


def vary(html, text, random, *, is_article):
    if not is_article or random.random() < 0.45:
        html, text = _shorten(html, text, random)
    if random.random() < 0.8:
        html = _SEMANTIC.sub(r"<\1div", html)
    if random.random() < 0.5:
        html = scramble_names(html)
    if random.random() < 0.35:
        html = _DESCRIPTION.sub("", html)
    if random.random() < 0.25:
        html = _PARAGRAPH.sub(r"<br>\1<br>", html)
    if random.random() < 0.3:
        html = re.sub(r"<(/?)h1(?=[\s>])", r"<\1div", html)
    return html, text
