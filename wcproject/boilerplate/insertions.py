"""Recognise what a site puts among a writer's paragraphs: captions, promotions, unseen text."""

import re
from collections.abc import Sequence

from selectolax.lexbor import LexborNode

from wcproject.boilerplate import cues
from wcproject.boilerplate.blocks import Block, Element
from wcproject.boilerplate.regions import LONGEST_ASIDE

_CAPTION = re.compile(
    r"^[▲△]|[(\[/<] ?사진 ?(?:제공)? ?[=:]|^사진 ?[=:]"
    r"|(?:^|[(\[|/] ?|\. )(?:(?:photo(?:graph)?|foto|image|picture|bild|illustration)s?"
    r"(?: credits?| source)?|credits?)(?: ?:| by | courtesy)|getty images\W*$|© ?\w[^.]{1,40}$",
    re.IGNORECASE,
)
_LONGEST_CAPTION = 300
_LABEL = re.compile(
    r"\W*(?:advert(?:isement|ising)?s?|sponsored(?: content| links?)?|anzeige|werbung|publicité"
    r"|publicidade?|pubblicità|реклама|reklama|광고|[广廣]告|広告|スポンサーリンク"
    r"|(?:advertisement\W+)?(?:(?:story|article|content) continues(?: below| after)?(?: this| the)?"
    r"(?: ad(?:vert(?:isement)?)?)?|(?:scroll to )?continue reading(?: below)?)"
    r"|(?:loading(?: \w+){0,2}|please wait|wird geladen|加载中)(?:\.\.\.|…)|loading"
    r"|(?:\w+ )?(?:로딩|불러오는) ?중(?:입니다)?)\W*",
    re.IGNORECASE,
)
_LONGEST_LABEL = 50
_OPENS_PROMOTION = re.compile(
    r"\W*(?:(?:did you )?(?:enjoy(?:ed)?|liked?|loved?) (?:reading )?(?:this|what you)"
    r"|if you (?:enjoy(?:ed)?|liked?|loved?) (?:reading )?this (?:story|article|post|piece)"
    r"|support (?:our|independent|local) (?:\w+ )?(?:journalism|reporting|news)"
    r"|(?:sign up|subscribe)\b.{0,80}\b(?:newsletters?|inbox|today|now|here)\b"
    r"|never miss (?:a|an|another|our) )",
    re.IGNORECASE,
)
_IN_PROMOTION = ("our", " us on", "become a ", "unser", "abonnez", "suscr", "제보", "구독")
"""Each wording below has one of these, which are far quicker to look for."""
_PROMOTION = re.compile(
    r"\b(?:sign(?:ing)? up|subscrib(?:e|ing)|join|get)\b[^.!?]{0,40}\bour\b[^.!?]{0,40}"
    r"\b(?:newsletters?|mailing list|e-?mail|briefing|channel|podcast)\b"
    r"|\b(?:straight|delivered|directly) (?:in)?to your inbox|\b(?:follow|like) us on\b"
    r"|\bdownload our (?:\w+ )?app\b"
    r"|\bbecome a (?:member|subscriber|supporter|patron) (?:today|now)"
    r"|abonnieren sie (?:\w+ )?unser|unseren? (?:\w+ )?newsletter|abonnez-vous|suscríbete"
    r"|제보를 기다립니다|제보는 카카오톡"
    r"|(?:뉴스레터|채널|네이버에서).{0,25}구독 ?(?:하세요|해 ?주세요|하기)",
    re.IGNORECASE,
)
_SUGGESTS = re.compile(
    r"(?:\brelated(?: \w+)?|\bread (?:more|also|next)|\balso read|\brecommended(?: \w+){0,2}"
    r"|\bmore (?:on|from) [\w ]{1,25}|\byou (?:may|might) (?:also )?(?:like|enjoy)|mehr zum thema"
    r"|lesen sie auch|lire aussi|(?:관련|추천|인기|주요) ?(?:기사|뉴스|글)"
    r"|함께 .{2,10}(?:기사|뉴스|글)|相[关關](?:阅读|閱讀|新闻|新聞))\W*$",
    re.IGNORECASE,
)
_LONGEST_PROMOTION = 300
_TEASER_LINES = 4
_CONTROLS = "button, label, [onclick], a[href^='#'], a[href^=javascript]"
_QUOTATION_MARKS = re.compile(r"[“„\"].{25}")


def is_caption(block: Block) -> bool:
    if block.element.cues & cues.CAPTION and len(block.text) < LONGEST_ASIDE:
        box = _box_with(block, cues.CAPTION)
        return box is not None and box.end - box.start <= 3
    if not block.pictures or len(block.text) > _LONGEST_CAPTION:
        return False
    return _CAPTION.search(block.text) is not None or _is_boxed_with_picture(block)


def _is_boxed_with_picture(block: Block) -> bool:
    """Whether a line is all the text of a picture's box, as its name, form or small type shows."""
    element: Element | None = block.element
    is_small = block.element.own_cues & (cues.ITALIC | cues.SMALL)
    while element and element.depth and element.end - element.start == 1:
        if element.own_cues & (cues.HEADING | cues.ITEM | cues.QUOTE):
            break
        is_box = is_small or element.own_cues & (cues.MEDIA | cues.FIGURE)
        if (is_box or element.node.tag == "dl") and element is not block.element:
            return element.node.css_first("img") is not None
        if element.node.tag == "table":
            return element.node.css_first("tr:first-child:not(:last-child) img") is not None
        element = element.parent
    return False


def is_label(block: Block) -> bool:
    """Whether a line only marks the place of an advertisement, or of something yet to load."""
    if len(block.text) > _LONGEST_LABEL or block.element.cues & (cues.CELL | cues.CODE | cues.ITEM):
        return False
    return _LABEL.fullmatch(block.text) is not None


def is_promotion(block: Block) -> bool:
    """Whether a line asks the reader to subscribe to, follow or support the site."""
    text = block.text
    if len(text) > _LONGEST_PROMOTION or block.element.cues & (cues.QUOTE | cues.CODE):
        return False
    is_likely = any(map(text.lower().__contains__, _IN_PROMOTION))
    found = _OPENS_PROMOTION.match(text) or (is_likely and _PROMOTION.search(text))
    return bool(found) and not _QUOTATION_MARKS.search(text)


def suggested_links(blocks: Sequence[Block], at: int) -> range:
    """The links that follow a line which ends in words such as "Related stories"."""
    end = at + 1
    while end < len(blocks) and blocks[end].linked > 0.8 and not blocks[at].linked:
        end += 1
    return (
        range(at + 1, end) if end > at + 1 and _SUGGESTS.search(blocks[at].text[-40:]) else range(0)
    )


def is_unseen(block: Block) -> bool:
    """Whether a block is hidden, with no sign that a reader can open it."""
    box = _box_with(block, cues.UNSEEN) if block.element.cues & cues.UNSEEN else None
    # What a control opens, it names by its id.
    if box is None or (box.node.id and not _is_amid_paragraphs(box.node)):
        return False
    above = box.parent or box
    around = above.own_cues | (above.parent or above).own_cues
    return not (block.element.cues & ~above.cues | box.own_cues | around) & cues.FOLDING


def _is_amid_paragraphs(node: LexborNode) -> bool:
    """Whether the elements on both sides are paragraphs, with nothing to click."""
    before, after = node.prev, node.next
    while before is not None and not before.is_element_node:
        before = before.prev
    while after is not None and not after.is_element_node:
        after = after.next
    return before is not None and all(
        each.tag == "p" and not each.css_first(_CONTROLS) for each in filter(None, (before, after))
    )


def teaser_around(blocks: Sequence[Block], at: int) -> range:
    """The lines of a small box, named as a teaser, that opens with another article's title."""
    block = blocks[at]
    box = _box_with(block, cues.RELATED) if block.element.cues & cues.RELATED else None
    if box is None or box.end - box.start > _TEASER_LINES or not 0 < box.start < at:
        return range(0)
    title, before = blocks[box.start], blocks[box.start - 1].element
    is_inserted = before.parent is box.parent and before.own_cues & cues.PARAGRAPH
    is_titled = title.linked > 0.9 and title.element.cues & cues.HEADING
    return range(box.start, box.end) if is_inserted and is_titled else range(0)


def _box_with(block: Block, cue: int) -> Element | None:
    element: Element | None = block.element
    while element and not element.own_cues & cue:
        element = element.parent
    return element
