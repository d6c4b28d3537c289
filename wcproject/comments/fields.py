"""Read the writer, the text and the place in the thread of each record in a list of comments."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Container, Iterator, Sequence
from functools import cached_property
from itertools import islice

from selectolax.lexbor import LexborNode

from wcproject.comments.entries import Entry
from wcproject.comments.names import Role, roles_of, signature_of, step_of
from wcproject.comments.pieces import Box, Piece, joined, pieces_of
from wcproject.comments.records import Mark
from wcproject.comments.stamps import attribute_stamps, beside_date, has_clock
from wcproject.comments.wordings import (
    bare_name,
    introduces_quote,
    is_control,
    is_placeholder,
    names_neighbour,
    without_edit_line,
)
from wcproject.pages.dom import lineage
from wcproject.pages.members import is_member_link

_LONGEST_NAME = 40
_NAME_HEIGHT = 4
_SHORTEST_TITLE = 16
"""In bytes, so that Hangul counts for more."""
_NAMED, _HEADING = 2.5, 0.2
"""Weights of a place for the text."""
_HEADINGS = frozenset(("h1", "h2", "h3", "h4", "h5", "h6"))
_EMPHATIC = frozenset(("a", "b", "strong", "cite", "th", *_HEADINGS))
_WRITERS_OWN = frozenset(("blockquote", "pre", "a", "code", "p"))
_ADDRESS = ("http://", "https://", "www.")
_INDENT = re.compile(r"(?:margin|padding)-left\s*:\s*(\d{1,4}(?:\.\d+)?)")
_DEPTH = re.compile(r"(?:depth|level|indent|dep)[-_]?(\d\d?)\b")
_KEY = re.compile(r"(?<!\d)\d{1,20}(?=\D*$)")
_KEY_ATTRIBUTES = ("id", "data-id", "data-no", "data-comment-id")
_CLOCK = re.compile(r"(?:at |오[전후] ?)?\d\d?:\d\d(?::\d\d)?(?: ?[ap]\.?m\.?)?", re.IGNORECASE)


class Record:
    """One comment's markup. `others` are the elements of all the list's records."""

    def __init__(self, mark: Mark, nodes: list[LexborNode], others: Container[int]) -> None:
        self.mark, self.nodes = mark, nodes
        own = {node.mem_id for node in (*mark.lineage, *nodes)}
        self.pieces = pieces_of(nodes, own, others)
        holder = mark.lineage[0].mem_id
        held = [each for each in self.pieces if each.box.node.mem_id == holder]
        self._marked = next((each for each in held if each.text == mark.text), None)
        self._stamp = self._marked if beside_date(mark.text) is not None else None
        self._name, self.author, self.is_signed = self._find_author()
        """`is_signed` says whether markup, and not only its position, shows the name to be one."""

    def _find_author(self) -> tuple[Piece | None, str, bool]:
        names = [
            (piece, name)
            for piece in self.pieces
            if piece is not self._stamp and len(piece.text) <= _LONGEST_NAME
            if (name := bare_name(piece.text)) and beside_date(name) is None
            if not is_control(name) or (name.isdecimal() and _is_named(piece, Role.AUTHOR))
        ]
        tests: tuple[Callable[[Piece], bool], ...] = (
            lambda piece: _is_named(piece, Role.AUTHOR) or _links_to_member(piece),
            lambda piece: _is_named(piece, Role.MEMBER),
        )
        for test in tests:
            if found := next((each for each in names if test(each[0])), None):
                return *found, True
        if pictured := self._pictured_name():
            return None, pictured, True
        beside = (beside_date(self.mark.text) or "").split("|")
        for name in (bare_name(each.strip(" -–—/([])")) for each in beside):
            if not is_control(name) and len(name) <= _LONGEST_NAME:
                return None, name, False
        return self._nearest_name([each for each in names if not _is_named(each[0], Role.TEXT, 1)])

    def _pictured_name(self) -> str:
        """Some communities let their members have a picture in place of their name."""
        for picture in self.nodes[0].css("img[alt]")[:_NAME_HEIGHT]:
            name, around = picture.attrs.sget("alt").strip(), list(islice(lineage(picture), 3))
            roles = [roles_of(node) for node in around]
            if any(e & Role.AUTHOR for e in roles) and not any(e & Role.UNSEEN for e in roles):
                return name[:_LONGEST_NAME]
        return ""

    def _nearest_name(self, names: list[tuple[Piece, str]]) -> tuple[Piece | None, str, bool]:
        place = {piece: at for at, piece in enumerate(self.pieces)}
        stamp = place[self._marked] if self._marked else 0

        def distance(each: tuple[Piece, str]) -> float:
            is_emphatic = any(b.node.tag in _EMPHATIC for b in islice(each[0].box.upward(), 2))
            is_sentence = each[1].count(" ") > 2 or each[1].endswith(("?", "!", "다.", "요."))
            return abs(place[each[0]] - stamp + 0.6) - 2 * is_emphatic + 4 * is_sentence

        piece, name = min(names, key=distance, default=(None, ""))
        said = (each for each in self.pieces if each not in (piece, self._stamp))
        return (piece, name, False) if any(map(_is_prose, said)) else (None, "", False)

    @property
    def guessed_place(self) -> int | None:
        """Which of its pieces is the name, if only its position tells that."""
        return self.pieces.index(self._name) if self._name and not self.is_signed else None

    def take_first_as_name(self) -> None:
        first = self.pieces[0]
        if first is not self._marked and len(first.text) <= _LONGEST_NAME:
            self._name, self.author = first, bare_name(first.text)

    @cached_property
    def places(self) -> dict[str, tuple[float, list[Piece]]]:
        """The places where the text may be, by signature, each with its weight and its pieces."""
        signs = [each for each in (self._marked, self._name) if each]
        mixed = {box for piece in signs for box in piece.box.upward()}
        mixed |= set(self._boxes_above_mark())
        apart = {piece.box for piece in signs if piece.box.roles & ~Role.TEXT & ~Role.COMMENT}
        by_box: dict[Box, list[Piece]] = defaultdict(list)
        for piece in self.pieces:
            if piece not in signs and piece.box not in apart:
                for box in _holders(piece, mixed):
                    by_box[box].append(piece)
        places: dict[str, tuple[float, list[Piece]]] = {}
        for box, pieces in by_box.items():
            key = signature_of(box.node) + "/" * (box in mixed) + "!" * bool(box.roles & Role.TEXT)
            _, known = places.setdefault(key, (_weight(box, mixed), []))
            known += (each for each in pieces if each not in known[-len(pieces) :])
        return places

    def _boxes_above_mark(self) -> Iterator[Box]:
        """An empty `time` has no piece. The box above the record's nodes is always among these."""
        above = {node.mem_id for node in self.mark.lineage}
        for piece in self.pieces:
            yield from (b for b in piece.box.upward() if not b.parent or b.node.mem_id in above)

    @property
    def has_prose(self) -> bool:
        return any(map(_is_prose, self.pieces))

    @property
    def has_title(self) -> bool:
        """Whether a headline in it leads to another page, as in a list of posts."""
        if any(names_neighbour(piece.text) for piece in self.pieces[:1]):
            return True
        for piece in self.pieces:
            link = piece.box.link
            if link is None or piece in (self._name, self._marked) or _works_in_place(link):
                continue
            is_heading = any(
                box.node.tag in _HEADINGS or box.roles & Role.TITLE for box in piece.box.upward()
            )
            is_first = not (self.is_signed or any(map(_is_prose, self._said_before(piece))))
            is_long = len(piece.text.encode()) >= _SHORTEST_TITLE
            if is_long and (is_heading or is_first) and not piece.text.startswith(_ADDRESS):
                return not is_control(piece.text)
        return False

    @property
    def has_heading(self) -> bool:
        """Whether it opens with a heading that is neither its writer's name nor its date."""
        return any(
            box.node.tag in _HEADINGS
            for piece in self.pieces[:1]
            if piece not in (self._name, self._marked)
            for box in piece.box.upward()
        )

    def _said_before(self, piece: Piece) -> list[Piece]:
        earlier = self.pieces[: self.pieces.index(piece)]
        return [each for each in earlier if each not in (self._name, self._marked)]

    def text_pieces(self, ranking: Sequence[str]) -> list[Piece]:
        """Return the pieces at the first of the list's places for text that this record has."""
        key = next((each for each in ranking if each in self.places), None)
        weight, pieces = self.places[key] if key else (0, [])
        if weight < _NAMED:  # Nothing sets the text apart from the controls around it.
            said = [at for at, each in enumerate(pieces) if not is_control(each.text)]
            pieces = pieces[said[0] : said[-1] + 1] if said else pieces[:1]
        return [each for each in pieces if not (_is_script_link(each) or _is_subject(each))]

    def entry(self, ranking: Sequence[str]) -> Entry:
        pieces = self.text_pieces(ranking)
        quoted = _quoted(pieces)
        text = without_edit_line(
            joined(each for each in pieces if each not in quoted) or joined(pieces)
        )
        own = self.mark.lineage[: self._height + 1]
        return Entry(
            "" if is_placeholder(text) else text,
            self.author,
            self._stamps(),
            key=next(filter(None, map(_key_of, reversed(own))), ""),
            parent=self._parent(own),
            quoted=joined(each for each in quoted[1:] if each.box.link is None),
            level=len(self.mark.lineage) + max(map(_indent_of, own[-3:])),
            is_best=any(roles_of(n) & Role.BEST for n in self.mark.lineage[: self._height + 4]),
        )

    @property
    def _height(self) -> int:
        own = {node.mem_id for node in self.nodes}
        return next(at for at, node in enumerate(self.mark.lineage) if node.mem_id in own)

    def _stamps(self) -> tuple[str, ...]:
        holder, shown = self.mark.lineage[0], self.mark.text
        if self._stamp is None and holder.tag != "time" and not attribute_stamps(holder):
            timed = (each for each in self.pieces if each.box.roles & Role.TIME)
            if (piece := next(timed, None)) is None:
                return ()
            holder, shown = piece.box.node, piece.text
        elif self._stamp:
            later = self.pieces[self.pieces.index(self._stamp) + 1 :][:1]
            if later and has_clock(later[0].text) and beside_date(later[0].text) == "|":
                shown = max(shown, later[0].text, key=len)  # A tooltip has the whole time.
            shown += "".join(f" {each.text}" for each in later if _CLOCK.fullmatch(each.text))
        return (*attribute_stamps(holder), shown)

    def _parent(self, own: list[LexborNode]) -> str:
        """The id of the comment that an attribute, or a link named for it, says this answers."""
        for node in own:
            for name, value in node.attributes.items():
                if "parent" in name and (key := _KEY.search(value or "")):
                    return key[0]
        for link in filter(None, (piece.box.link for piece in self.pieces)):
            attrs = link.attrs
            if re.search("parent|reply-?to|in-?reply", attrs.sget("class"), re.IGNORECASE):
                key = _KEY.search(attrs.sget("href").partition("#")[2])
                return key[0] if key else ""
        return ""


def agree_on_names(records: Sequence[Record]) -> None:
    """A comment of a word or two looks like a name. So where most start with a name, all do."""
    if 2 * sum(record.guessed_place == 0 for record in records) > len(records):
        for record in records:
            if record.guessed_place or (not record.author and len(record.pieces) > 2):
                record.take_first_as_name()


def rank_places(records: Sequence[Record]) -> list[str]:
    """Return the best place for the text, where most is said that differs from record to record.

    Other named places follow it, for a reply that is marked up in another way.
    """
    said: dict[str, dict[str, float]] = defaultdict(dict)
    named = set()
    for record in records:
        for key, (weight, pieces) in record.places.items():
            text = "".join(piece.text for piece in pieces if _is_prose(piece))
            said[key][text] = weight * math.sqrt(len(text) or weight >= _NAMED)
            named |= {key} if weight >= _NAMED else set()
    scores = {key: sum(texts.values()) for key, texts in said.items()}
    ranked = sorted(filter(scores.get, scores), key=lambda key: -scores[key])
    with_best = [record for record in records if ranked and ranked[0] in record.places]
    beside_best = {key for record in with_best for key in record.places}
    return ranked[:1] + [key for key in ranked[1:] if key in named and key not in beside_best]


def _holders(piece: Piece, mixed: Container[Box]) -> Iterator[Box]:
    """The boxes whose text `piece` would be part of.

    Of a box that also has the name or the stamp, only bare text and the writer's markup count.
    """
    boxes: list[Box] = []
    for box in piece.box.upward():
        if box in mixed:
            child = boxes[-1].node if boxes else None
            is_plain = child is None or ("." not in step_of(child) and child.tag not in _HEADINGS)
            if is_plain or (child and child.tag in _WRITERS_OWN and not boxes[-1].roles):
                boxes.append(box)
            break
        if box.node.tag == "blockquote":  # What lies in a quotation is never the whole text.
            boxes.clear()
        boxes.append(box)
    return iter(boxes)


def _quoted(pieces: Sequence[Piece]) -> list[Piece]:
    """The quotations that name whom they quote. Those words are another comment's."""
    by_quotation: dict[Box, list[Piece]] = defaultdict(list)
    for piece in pieces:
        around = [
            box
            for box in piece.box.upward()
            if box.node.tag == "blockquote" or box.roles & Role.QUOTE
        ]
        if around and not around[-1].roles & Role.TEXT:
            by_quotation[around[-1]].append(piece)
    return [
        piece
        for box, inside in by_quotation.items()
        if "data-username" in box.node.attrs or any(introduces_quote(e.text) for e in inside[:4])
        for piece in inside
    ]


def _weight(box: Box, mixed: Container[Box]) -> float:
    if box.node.tag in _HEADINGS:
        return _HEADING
    if box in mixed:
        return 1.05  # Its paragraphs together, rather than those of one kind.
    if not box.roles & Role.TEXT:
        return 1
    return _NAMED * 1.02 ** sum(bool(each.roles & Role.TEXT) for each in box.upward())


def _is_named(piece: Piece, role: int, height: int = _NAME_HEIGHT) -> bool:
    """Whether the nearest element that is named for any field is named for `role`."""
    for box in islice(piece.box.upward(), height):
        if box.roles & role:
            return box.parent is not None and box.parent.parent is not None
        if box.roles & Role.TEXT and box.roles & Role.COMMENT:
            return False
    return False


def _links_to_member(piece: Piece) -> bool:
    return piece.box.link is not None and is_member_link(piece.box.link)


def _is_prose(piece: Piece) -> bool:
    if piece.box.link is not None:
        return piece.text.startswith(_ADDRESS)
    beside = beside_date(piece.text)
    return not is_control(piece.text if beside is None else beside)


def _works_in_place(link: LexborNode) -> bool:
    return "#" in link.attrs.sget("href")


def _is_script_link(piece: Piece) -> bool:
    """Whether it is a control, or the name of the comment that is answered."""
    link = piece.box.link
    if link is None or piece.text.startswith(_ADDRESS):
        return False
    return "onclick" in link.attrs or link.attrs.sget("href").startswith("javascript:")


def _is_subject(piece: Piece) -> bool:
    """Whether it is a heading that links to its own comment."""
    link = piece.box.link
    is_heading = any(box.node.tag in _HEADINGS for box in islice(piece.box.upward(), 2))
    return is_heading and link is not None and _works_in_place(link)


def _key_of(node: LexborNode) -> str:
    values = filter(None, map(node.attributes.get, _KEY_ATTRIBUTES))
    return next((key[0] for key in map(_KEY.search, values) if key), "")


def _indent_of(node: LexborNode) -> float:
    attrs = node.attrs
    margin = _INDENT.search(attrs.sget("style"))
    depth = _DEPTH.search(f"{attrs.sget('class')} depth{attrs.sget('data-depth')}")
    is_reply = bool(roles_of(node) & Role.REPLY)
    return float(margin[1] if margin else 0) + int(depth[1] if depth else 0) + is_reply
