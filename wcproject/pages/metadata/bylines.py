"""Find the author's name: beside the headline, below the body, or where markup points it out."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from selectolax.lexbor import LexborNode

from wcproject.pages.datelines import has_date
from wcproject.pages.dom import VisibleText, branch, lineage, names_of, text_of
from wcproject.pages.landmarks import (
    Landmark,
    boxes_apart,
    in_same_post,
    in_teaser,
    is_aside,
    landmark_of,
    likely_landmark,
)
from wcproject.pages.metadata.headline import Headline
from wcproject.pages.metadata.names import (
    AND,
    BY,
    HANGUL,
    LABEL,
    LONGEST,
    REPORTERS,
    are_people,
    by_after_date,
    clean_author,
    is_person,
)
from wcproject.pages.metadata.shown_date import Credit
from wcproject.pages.metadata.titles import key_of
from wcproject.pages.page import Page

_AUTHOR_NAME = re.compile(
    r"author(?!i)|byline|writer|nickname|(?<![a-z])nick(?![a-z])|member[-_]?(?:\d|name)|journalist"
    r"|reporter|user-?name|aut(?:or|eur)(?:en|in|e?s)?(?![a-z])|verfasser|created-?by|creator"
    r"|posted-?by|(?<![\w-])(?:report|signature|firma)(?![\w-])"
)
_PROFILE = re.compile(
    r"/(?:authors?|autor(?:en|in|e|es)?|auteurs?|contributors?|journalists?|profile|staff|users?|u)"
    r"/[^/?#]|[?&]author=|/@\w+/?$"
)
_OTHER_CREDIT = re.compile(
    r"(?:review|edit|check|photo|image|illustrat|translat|design|power|sponsor|updat)\w*(?: by)?:?$"
    r"|(?:fotos?|bild(?:er)?|übersetz\w+|bearbeitet)(?: von)?:?$",
    re.IGNORECASE,
)
_MARKED = (
    "[itemprop~=author], [property$=':creator'], [property$=author]:not(meta), a[rel~=author],"
    " .author.vcard, .p-author, .wp-block-post-author__name, .wp-block-post-author-name"
)
_ABOUT = re.compile(
    r"(?:about the author|über d(?:en autor|ie autorin)|à propos de l.auteure?|sobre el autor):?",
    re.IGNORECASE,
)
_BIO = re.compile(r"(?<![a-z])bio(?![a-z])|author-?(?:box|info|card)")
_REPLIES = ("/Comment", "/Answer", "/Review")
_AGENCY = r"(?:dpa(?:-AFX)?|AFP|afp|AP|Reuters|rtr|epd|KNA|kna|SID|sid|APA|[Ss]da|SDA|EFE|ANSA|ANP)"
_CREDITED = re.compile(
    rf"(?:^(?:Quelle: |Source ?: |Fuente: |© )?|[.!?“”\"] \()({_AGENCY}(?:(?:/|, ){_AGENCY})*)"
    r"(?:/[a-z]{2,4})?\)?$"
)
_OPENS = re.compile(rf"[^.(]{{0,40}}\(({_AGENCY})(?:/\w{{2,4}})?\) ?[-–—.]")
_BETWEEN = re.compile(rf"[ ,;/|·]*(?:{AND} ?)?", re.IGNORECASE)
_EAST_ASIAN = re.compile(r"[가-힣作]")
_TOPIC = re.compile(r"/(?:category|tags?|topics?)/")
_BEFORE, _AFTER, _BELOW, _SAME_LINE = 5, 25, 12, 3
_LONGEST_LINE, _LONGEST_LIST = 160, 300
# How surely a piece of text is the author.
_NAMED, _POINTED, _SAID, _LABELLED = 1, 2, 3, 4


def shown_author(visible: VisibleText, headline: Headline, names: frozenset[str]) -> Credit | None:
    """The surest byline or labelled cell near `headline` or below the body.

    It scores 1 if it outranks a declared author: a Korean label, or "By" and a full name."""
    span, body = headline.span, visible.body or range(0)
    after = range(span.stop, min(len(visible.texts), span.stop + _AFTER))
    below = range(body.stop, min(len(visible.texts), body.stop + _BELOW)) if body else range(0)
    near = (*after, *range(max(0, span.start - _BEFORE), span.start))
    signed = None  # A reporter's name within the body, which a poster may have copied there.
    as_site = None  # A blog may bear its writer's name, but a guest's byline is the better one.
    best, most, best_at = None, 0, 0
    for index in dict.fromkeys((*near, *body[-3:], *below)):
        text, element, sureness = _candidate(visible, index, headline, is_near=index in near)
        if sureness <= most or (index in body and index not in near and sureness != _SAID):
            continue
        own = boxes_apart(element, headline.element)
        # Just under the headline, a name such as `side` says how a row is laid out.
        if any(is_aside(node) and (index not in after[:3] or landmark_of(node)) for node in own):
            continue
        if not (author := clean_author(text, _ruled_out(text, names))):
            continue
        if key_of(author) in names:
            as_site = as_site or Credit(author, element, 0)
            continue
        with_coauthors = _with_coauthors(element, author)
        has_label = bool(LABEL.match(visible.texts[index]))
        if sureness == _LABELLED and index in body and not has_label:
            signed = signed or Credit(author, element, 1)
        elif signed:
            if has_label and index in below:
                return Credit(author, element, 1)
        elif sureness == _LABELLED:
            return best if best and HANGUL.search(best.value) else Credit(author, element, 1)
        elif not best or _replaces(author, best.value, 0 < index - best_at <= _SAME_LINE):
            outranks = sureness == _SAID and index in near and are_people(author)
            best, most = Credit(with_coauthors, element, float(outranks)), sureness
            best_at = index
            if sureness == _SAID or HANGUL.search(author):
                return best
    return best or signed or as_site


def _ruled_out(text: str, names: frozenset[str]) -> frozenset[str]:
    """Korean sites put their own name where the writer's would be. Others mean it."""
    return names if HANGUL.search(text) else frozenset()


def _replaces(author: str, earlier: str, is_next: bool) -> bool:
    """Whether a surer name replaces a word in the same line, or the start of that name."""
    return (is_next and not is_person(earlier)) or author.startswith(earlier)


def _candidate(
    visible: VisibleText, index: int, headline: Headline, *, is_near: bool
) -> tuple[str, LexborNode, int]:
    """The text that a piece gives as the author, its element, and how surely. 0 is not at all."""
    texts = visible.texts
    text, element = texts[index], visible.holders[index]
    if len(text) > _LONGEST_LINE:
        return text, element, 0
    before = texts[index - 1][-30:] if index else ""
    is_credited = text.lower() == "by" or before.endswith(("by", "von", ":"))
    if is_credited and _OTHER_CREDIT.search(before):
        return text, element, 0
    label = LABEL.match(text)
    if word := label or by_after_date(text) or BY.match(text):
        rest, is_alone = text[word.end() :], word.end() == len(text)
        if is_alone:
            following = index + 1 + (texts[index + 1 : index + 2] == [":"])
            if following >= len(texts):
                return text, element, 0
            text = rest = texts[following]
            element = visible.holders[following]
        if label and _EAST_ASIAN.match(label[0]):
            return text, element, _LABELLED
        is_dated = has_date(" ".join(texts[max(0, index - 1) : index + 1]))
        is_marked = element.tag == "a" or _names_author(element)
        if label:
            is_said = is_alone or rest[:1].isupper() or is_marked
            is_said |= " " not in (clean_author(text) if is_dated else rest)
            is_said &= is_near or is_marked or "author" not in label[0].lower() or ":" in label[0]
        else:
            is_said = are_people(clean_author(text)) or (is_alone and is_marked)
            is_said |= is_dated and len(clean_author(text).split()) == 1
        return text, element, _SAID * is_said
    if len(text) > LONGEST:
        return text, element, 0
    if reporters := not text.isascii() and REPORTERS.match(text):
        return reporters[0], element, _LABELLED
    if text.partition(" | ")[0].count(" ") > 4 or _TOPIC.search(element.attrs.sget("href")):
        return text, element, 0
    around = list(islice(lineage(element), 3))
    if any(node.tag == "a" and _links_profile(node) for node in around) and text[0] != "@":
        return text, element, _POINTED * (is_near or _names_author(element) or is_person(text))
    if is_person(text) and _opens_biography(visible, index):
        return text, element, _NAMED
    if any(map(_names_author, around[: 1 + is_near])):
        own = branch(element, headline.element)[: 1 + is_near]
        return text, element, (_NAMED + is_person(text)) * any(map(_names_author, own))
    return text, element, _NAMED * (is_near and is_person(text) and _has_portrait(element, text))


def _names_author(element: LexborNode) -> bool:
    if element.tag == "address":  # In an article, HTML means it for the author.
        return in_same_post(element) and is_person(text_of(element))
    return element.attributes.get("rel") == "author" or _is_author_name(names_of(element))


@lru_cache(maxsize=4096)
def _is_author_name(names: str) -> bool:
    return bool(_AUTHOR_NAME.search(names))


def _opens_biography(visible: VisibleText, index: int) -> bool:
    """Whether a name heads a box about the author, which is named so or says so."""
    holder = visible.holders[index]
    if holder.tag not in ("h2", "h3", "h4", "h5", "strong", "b") or _names_author(holder):
        return False
    is_announced = index and _ABOUT.fullmatch(visible.texts[index - 1])
    return bool(is_announced or (holder.parent and _BIO.search(names_of(holder.parent))))


def _links_profile(link: LexborNode) -> bool:
    return "author" in link.attrs.sget("rel") or bool(_PROFILE.search(link.attrs.sget("href")))


def _has_portrait(element: LexborNode, name: str) -> bool:
    """Whether a picture beside a name is of that person, as its `alt` says."""
    if element.tag in ("h1", "h2", "h3", "li", "figcaption"):
        return False
    for node in islice(lineage(element.parent), 3):
        if len(text := node.text(strip=True)) > _LONGEST_LINE:
            break
        if _is_author_name(names_of(node)) or has_date(node.text(separator="\n")):
            return text != name and any(name in i.attrs.sget("alt") for i in node.css("img"))
    return False


def author_at(element: LexborNode, names: frozenset[str]) -> str:
    """The name in `element`, and those of the coauthors beside it."""
    text = text_of(element)
    return _with_coauthors(element, clean_author(text, _ruled_out(text, names)))


def _with_coauthors(element: LexborNode, author: str) -> str:
    """Add the names that follow in the same markup, with only commas or "and" in between."""
    found = [author]
    for box in islice(lineage(element.parent), 4 if is_person(author) else 1) if author else ():
        if len(box.text(strip=True)) > _LONGEST_LIST:
            break
        kind = names_of(element)
        alike = [node for node in box.css(element.tag or "a") if names_of(node) == kind]
        rest = text_of(box).partition(author)[2] if alike[1:] else ""
        for name in map(text_of, alike) if rest else ():
            between, is_there, after = rest.partition(name) if name else ("", "", "")
            is_listed = is_there and _BETWEEN.fullmatch(between) and name not in found
            is_joined = re.search(r"[\w&,·]", between) or element.tag == "a"
            if is_listed and is_joined and _is_coauthor(name, author, between):
                found.append(name)
                rest = after
        if found[1:]:
            break
    return ", ".join(found if found[1:] else _marked_alike(element, author))


def _marked_alike(element: LexborNode, author: str) -> list[str]:
    """The people in a row of like boxes, each of which the markup calls an author."""
    box = next(filter(_names_author, islice(lineage(element), 3)), None)
    if box is None or box.parent is None or not is_person(author):
        return [author]
    kind, found = names_of(element), []
    for each in islice(box.parent.iter(), 12):
        if each.tag == box.tag and names_of(each) == names_of(box):
            name = next((n for n in each.css(element.tag or "a") if names_of(n) == kind), each)
            text = text_of(name)
            if text and not _OTHER_CREDIT.search(text_of(each).partition(text)[0].strip()):
                found.append(text)
    is_row = found[:1] == [author] and all(map(is_person, found))
    return list(dict.fromkeys(found)) if is_row else [author]


def _is_coauthor(name: str, first: str, between: str) -> bool:
    if is_person(first):
        return is_person(name) and "|" not in between
    return bool(re.search(r"[\w&,]", between)) and clean_author(name) == name


def marked_author(page: Page) -> str:
    """The author that microdata, RDFa or a microformat names anywhere in the post's own part."""
    authors = [*islice(_marked(page), 4)]
    # A thread's first message is its author's. Posts by several people are otherwise a list.
    if authors and (len({name for name, _ in authors}) == 1 or _is_in_thread(authors[0][1])):
        return authors[0][0]
    return ""


def _marked(page: Page) -> Iterator[tuple[str, LexborNode]]:
    for element in page.tree.css(_MARKED)[:12]:
        around = list(lineage(element))
        kinds = {*map(landmark_of, around), *map(likely_landmark, around[:6])}
        is_apart = kinds & {Landmark.COMMENTS, Landmark.SIDE_BOX, Landmark.NAVIGATION}
        is_reply = any(node.attrs.sget("itemtype").endswith(_REPLIES) for node in around)
        if is_apart or is_reply or in_teaser(around[1:]):
            continue
        name = element.css_first("[itemprop~=name], .fn, .p-name") or element
        if author := clean_author(name.attrs.sget("content") or name.text()):
            yield author, element


def _is_in_thread(element: LexborNode) -> bool:
    kinds = (node.attrs.sget("itemtype") for node in lineage(element, body=True))
    return any(kind.endswith(("ForumPosting", "Question")) for kind in kinds)


def agency_of(visible: VisibleText) -> str:
    """The news agency that opens or signs the body: "Berlin (dpa) -", "... (dpa/AFP)"."""
    if not (body := visible.body):
        return ""
    closing = visible.texts[max(body.start, body.stop - 2) : body.stop + 2]
    credits_ = [
        *(_OPENS.match(text) for text in visible.texts[body.start : body.start + 2]),
        *(_CREDITED.search(text, max(0, len(text) - 40)) for text in closing),
    ]
    return next((credit[1].replace("/", ", ") for credit in credits_ if credit), "")
