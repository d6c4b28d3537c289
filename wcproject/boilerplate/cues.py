"""Cues: what an element's tag, names and style suggest about its text. None decides alone."""

import re
from functools import lru_cache

from selectolax.lexbor import LexborNode

# One bit for each kind of surroundings. An element also has the bits of its ancestors.
(
    LINK, HEADING, PARAGRAPH, ITEM, CELL, QUOTE, CODE, STRONG, ITALIC, SMALL, TERM, LABEL,
    FIGURE, FORM, ARTICLE, MAIN, MENU, HEADER, FOOTER, ASIDE, HIDDEN, CAPTION,
    BODY, CONTENT, COMMENT, SHARE, RELATED, ADVERT, DETAILS, AUTHOR, TITLE, LEAD, NOTICE, MEDIA,
    UNSEEN, RAISED, FORMULA, INITIAL, GUTTER, FOOTNOTE, STEPS, FOLDING,
) = (1 << bit for bit in range(42))  # fmt: skip
# HIDDEN is a name such as "popup", which what opens one may have too. UNSEEN is surely not shown.
# FOLDING is what a reader can open: a tab, an answer, the rest of an article.
STRUCTURE = HEADING | CELL | CODE | TERM
OF_TAGS = (HEADING, PARAGRAPH, ITEM, CELL, QUOTE, CODE, STRONG, SMALL, TERM, LABEL)
OF_AREAS = (
    FIGURE, FORM, ARTICLE, MAIN, MENU, HEADER, FOOTER, ASIDE, HIDDEN, CAPTION, BODY, CONTENT,
    COMMENT, SHARE, RELATED, ADVERT, DETAILS, AUTHOR, TITLE, LEAD, NOTICE, MEDIA,
)  # fmt: skip


def _table(groups: dict[int, str]) -> dict[str, int]:
    return {word: cue for cue, words in groups.items() for word in words.split()}


_TAGS = _table({
    HEADING: "h1 h2 h3 h4 h5 h6", PARAGRAPH: "p", ITEM: "li", CELL: "td th",
    QUOTE: "blockquote", CODE: "pre xmp", STRONG: "b strong",
    ITALIC: "i em", SMALL: "small cite time address", TERM: "dt dd", LABEL: "label legend caption",
    FIGURE: "figure", CAPTION: "figcaption", FORM: "form", ARTICLE: "article", MAIN: "main",
    MENU: "nav menu", HEADER: "header", FOOTER: "footer", ASIDE: "aside",
    HIDDEN | UNSEEN: "noscript dialog", RAISED: "sup sub", FORMULA: "math mjx-container",
})  # fmt: skip
_WORDS = _table({
    MAIN: "main",
    MENU: "nav navi gnb lnb snb toc pager paging prev next location skip tab tabs btn button path",
    HEADER: "header head masthead top hd",
    FOOTER: "footer foot bottom ft",
    ASIDE: "aside side rail widget widgets complementary",
    HIDDEN: "hidden hide blind sr modal popup pop layer tooltip",
    CAPTION: "credit credits cutline cap legende didascalia bijschrift",
    BODY: "body text txt view prose cont con",
    CONTENT: "post entry story news detail",
    COMMENT: "cmt reply replies respond re cbox",
    SHARE: "sns tools toolbar print like vote follow actions",
    RELATED: "more rel list latest recent rank ranking hot best teaser also other card",
    ADVERT: "ad ads adv banner cta signup",
    DETAILS: "meta date time info tag tags category source file files attach published",
    AUTHOR: "bio writer profile user by",
    TITLE: "title tit headline subject heading",
    LEAD: "lead intro summary dek deck excerpt desc description abstract",
    NOTICE: "copy legal consent gdpr",
    MEDIA: "img image photo pic video media player",
    FORMULA: "katex", INITIAL: "initial lettrine versal", GUTTER: "gutter ln lnt",
    STEPS: "step steps directions howto",
})  # fmt: skip
_STEMS = _table({
    MENU: "menu navbar navigation breadcrumb pagina", FOOTER: "footer contentinfo",
    ASIDE: "sidebar", CAPTION: "caption bildunter bildtext",
    BODY: "articlebody articletext storybody storytext",
    CONTENT: "content article", COMMENT: "comment disqus", SHARE: "share sharing social",
    RELATED: "relat relevant recommend popular trending outbrain taboola",
    ADVERT: "advert sponsor promo newsletter subscri",
    AUTHOR: "author byline reporter journalist", LEAD: "standfirst subtitle",
    NOTICE: "copyright disclaimer disclosure cookie", MEDIA: "gallery slide carousel",
    STEPS: "ingredient instruction zutaten zubereitung",
})  # fmt: skip
# Each alternative starts with a letter, which lets `re` pass over it at once where that differs.
_PHRASES = {
    cue: re.compile(pattern)
    for cue, pattern in {
        INITIAL: r"drop[-_]?cap|first[-_]?(?:letter|char|cap)|big[-_]?(?:letter|char|cap)",
        FORMULA: r"mathjax(?<!.mathjax)(?!_preview)|math-element",
        GUTTER: r"line[-_]?n(?:o|um|r)|blob-num|select-none|no-?select",
        FOOTNOTE: r"foot[-_]?note|end[-_]?note|ref(?<!.ref)(?:erences$|list)",
        FOLDING: r"accordi|collaps|expand|toggle|spoiler|more|fold|faq|answer|pane|paywall"
        r"|tab(?<![a-z]tab)(?!le)",
        LEAD: r"sub[-_]?(?:head|tit)|lede(?<!.lede)$|vorspann|chapo|perex|ingress|entradilla",
        HIDDEN: r"tooltip|popover",
    }.items()
}
_ANY_PHRASE = re.compile("|".join(each.pattern for each in _PHRASES.values()))
_ANY_STEM = re.compile("|".join(_STEMS))
_UNSEEN_NAMES = frozenset({
    *(prefix + name for prefix in ("", "is-", "u-") for name in ("hidden", "hide", "invisible")),
    "blind", "d-none", "sr-only", "sr_only", "sound_only", "visually-hidden", "visuallyhidden",
    "offscreen",
})  # fmt: skip
_FOR_SCREEN_READERS = re.compile(r"screen(?<!\Sscreen)[-_]?reader")
_SHOWN_WHEN_WIDE = re.compile(r"\b(?:sm|md|lg|xl)[:-](?:block|inline|flex|grid|table)")
_INVISIBLE = re.compile(
    r"display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse)|(?:left|top|indent)\s*:\s*-\d{4}",
    re.IGNORECASE,
)
_NO_SIZE = re.compile(
    r"(?:^|;)\s*(?:opacity|font-size|(?:max-)?height(?=.{0,60}overflow\s*:\s*hidden))"
    r"\s*:\s*0(?:px)?\s*(?:;|!|$)"
)
CUE_ATTRIBUTES = frozenset(("style", "hidden", "aria-hidden", "itemprop", "role"))
"""Those that `attribute_cues` reads."""
_NAME_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_NOT_IN_STEP = re.compile(r"[^A-Za-z_-]+")
# The id of anything else is as a rule a link target, named after the text.
KNOWN_BY_ID = frozenset({"div", "td", "table", "span", "font", "ul", "article", "main", "form"})
# That a list calls itself one is no sign that it lists other pages.
_LISTS = frozenset({"ul", "ol", "li", "dl"})
# Blog software lists a post's tags and categories among the classes of its container.
_TAXONOMY = ("tag-", "category-", "author-", "has-", "no-", "with-", "format-")


@lru_cache(maxsize=8192)
def _word_cues(word: str) -> int:
    word = word.lower()
    found = _WORDS.get(word, 0)
    for stem, cue in _STEMS.items() if _ANY_STEM.search(word) else ():
        if stem in word:
            found |= cue
    return found


@lru_cache(maxsize=16384)
def _one_name_cues(name: str) -> int:
    found = 0
    for word in _NAME_WORD.findall(name):
        found |= _word_cues(word)
    if _ANY_PHRASE.search(name := name.lower()):
        found |= sum(cue for cue, phrase in _PHRASES.items() if phrase.search(name))
    return found & ~CAPTION if found & INITIAL else found


def name_cues(names: str) -> int:
    found, is_list = 0, names.count(" ") > 2
    for name in names.split():
        if not (is_list and name.startswith(_TAXONOMY)):
            found |= _one_name_cues(name.rstrip("0123456789"))
    return found | CAPTION if found & MEDIA and found & LEAD else found


@lru_cache(maxsize=16384)
def describe(tag: str, classes: str | None, identifier: str | None) -> tuple[str, int]:
    """An element's step in a tag path, such as `>div.article`, and its cues.

    The step names the first class or else the id, without digits, which vary from page to page.
    """
    cues = _TAGS.get(tag, 0)
    if tag == "body":
        return ">body", cues
    name = ""
    if identifier and tag in KNOWN_BY_ID:
        cues |= name_cues(identifier)
        name = "#" + _NOT_IN_STEP.sub("", identifier)
    if classes and not classes.isspace():
        cues |= name_cues(classes.replace("list", "") if tag in _LISTS else classes)
        names = classes.split()
        name = "." + _NOT_IN_STEP.sub("", names[0])
        is_unseen = not _UNSEEN_NAMES.isdisjoint(names) or _FOR_SCREEN_READERS.search(classes)
        if is_unseen and not _SHOWN_WHEN_WIDE.search(classes):
            cues |= HIDDEN | UNSEEN
    if "footnote" in name:  # The writer's, though often marked up as an aside or a list.
        cues = TERM | FOOTNOTE | cues & (HIDDEN | UNSEEN | RAISED) | RAISED * (tag == "span")
    return f">{tag}{name[:40] if len(name) > 1 else ''}", cues


def attribute_cues(node: LexborNode, attributes: dict[str, str | None]) -> int:
    found = 0
    style = attributes.get("style")
    if "hidden" in attributes or (style and _hides(style, node)):
        found = HIDDEN | UNSEEN
        if attributes.get("hidden") == "until-found" or "aria-labelledby" in attributes:
            found |= FOLDING
    elif attributes.get("aria-hidden") == "true":
        found = UNSEEN  # Without HIDDEN: within a line it is shown, though not read aloud.
    elif style and "super" in style:
        found = RAISED
    elif style and "float" in style and "font-size" in style:
        found = INITIAL
    if meaning := attributes.get("itemprop") or attributes.get("role"):
        found |= name_cues(meaning)
    return found


def _hides(style: str, node: LexborNode) -> bool:
    if _INVISIBLE.search(style):
        return True
    # A child may set a size of its own, and what also moves is about to fade in.
    if not _NO_SIZE.search(style) or "trans" in style or "anim" in style:
        return False
    return next(node.iter(), None) is None
