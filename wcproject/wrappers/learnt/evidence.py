"""Decide whether the best-scoring place holds the field. A missing value beats a wrong one."""

from functools import cached_property
from typing import TYPE_CHECKING

from wcproject.wrappers.learnt.cues import PageCues, Place, Similarity, compare
from wcproject.wrappers.learnt.labels import agreement, is_variant, label_before, plain
from wcproject.wrappers.learnt.shapes import kind

if TYPE_CHECKING:
    from wcproject.wrappers.learnt.locators import Locator

_ENOUGH = 3.2
_ENOUGH_WHEN_RESTYLED = 2.3


class Evidence:
    """The checks for and against one candidate place."""

    def __init__(
        self, locator: "Locator", place: Place, similarity: Similarity, cues: PageCues
    ) -> None:
        self._locator, self._place, self._similarity, self._cues = locator, place, similarity, cues
        self._known, self._seen = locator.cue, cues.cue(place)
        self._kinds = kind(self._known.sample) + kind(self._seen.sample)
        self._named = bool(similarity.named or (locator.cut and locator.cut.label))
        # The mark of a far ancestor, such as the page's content, says little by itself.
        self._anchored = any(self._known.path.levels[-3:]) or similarity.indexes >= 0.7
        marked = similarity.marks >= 0.9 and self._anchored
        self._in_place = similarity.tags == 1 and (similarity.indexes == 1 or marked)

    @cached_property
    def _identified(self) -> bool:
        """Whether it has one of the value's own marks, and nothing else on the page does."""
        shared = (mark for mark in self._locator.own if mark in self._seen.path.weights)
        return any(len(self._cues.marked(mark)) == 1 for mark in shared)

    @property
    def _headline(self) -> bool:
        """Whether both are the main heading, repeated in the title of a page of the same site."""
        both = all(cue.in_title and cue.path.heading == "h1" for cue in (self._known, self._seen))
        return both and self._similarity.marks >= 0.15

    @property
    def _missing_from_title(self) -> bool:
        """Whether the page's title repeated the example's value, but does not repeat this one."""
        return self._known.in_title and not self._seen.in_title

    @property
    def firm(self) -> bool:
        """Whether marks, context or a label support it, and not just its position."""
        like = self._similarity
        marked = like.marks >= 0.8 and like.tags >= 0.9 and self._anchored
        return marked or like.context >= 1.5 or self.proven

    @property
    def settled(self) -> bool:
        """Whether the match is good enough to stop searching."""
        close = self.firm and self._similarity.tags >= 0.85
        return close or self._named or self._in_place or self._identified

    @property
    def proven(self) -> bool:
        """Whether its label, its own mark or the page's title says what it is."""
        return self._named or self._headline or self._identified

    @property
    def framed(self) -> bool:
        """Whether its two neighbours on one side match the example's, and are rare on the page."""
        known, seen = self._known, self._seen
        sides = (known.before[:2], seen.before[:2]), (known.after[:2], seen.after[:2])
        return self._similarity.context >= 2 and any(ours == theirs for ours, theirs in sides)

    def is_something_else(self) -> bool:
        known, seen = self._known, self._seen
        if self._kinds[1] == "p" != self._kinds[0]:
            return True
        if seen.sample.endswith(":") and not known.sample.endswith(":"):
            return True
        if (self._mislabelled() or self._in_other_column()) and not self._identified:
            return True
        if not self._similarity.named and self._otherwise_marked() and not self._identified:
            return True
        if self._kinds == "nw" and not (self._locator.cut or self._may_be_words()):
            return True
        if self._is_the_next_label():
            return True
        if not self.proven and self._in_place_of_a_decoy():
            return True
        label = self._locator.cut.label if self._locator.cut else ""
        decoys = (decoy for decoy in self._locator.decoys if label in decoy.sample)
        if self.proven and seen.path == known.path:  # No decoy from elsewhere can be closer.
            decoys = (decoy for decoy in decoys if decoy.path == seen.path)
        totals = (compare(decoy, seen, self._cues).total for decoy in decoys)
        return any(total > self._similarity.total for total in totals)

    def suffices(self) -> bool:
        like = self._similarity
        if self._left_a_gap():
            return self._identified
        if (self._named and like.tags >= 0.7) or self._identified:
            return True
        if self._named:  # With its value gone, a label stands before whatever came next.
            return like.shape >= 0.5 and not self._missing_from_title
        if self._headline or (self._in_place and self._may_be_words()):
            return True
        if self._kinds[0] == "n" and not self._locator.cut and like.shape < self._least_shape():
            return False
        if self._in_place:
            return True
        if self._kinds == "wn":
            return False
        if self._cues.is_row:
            return like.tags >= 0.5 or like.marks >= 0.5
        return self._holds_after_a_move()

    def _holds_after_a_move(self) -> bool:
        like = self._similarity
        echoed = self._known.in_title and self._seen.in_title
        support = 2 * like.tags + 2 * like.marks + like.indexes + like.context + echoed
        kept = [mark for mark in self._known.path.weights if self._cues.marked(mark)]
        if not kept and like.shape >= 0.7:
            return support >= _ENOUGH_WHEN_RESTYLED
        # The page still has the block that held the value, and this place is outside it.
        outside = kept[:1] and kept[0] not in self._seen.path.weights and like.context < 1.5
        demoted = self._known.path.heading and not (self._seen.path.heading or echoed)
        demoted = demoted and like.marks < 0.7
        if outside or (kept and (demoted or self._is_only_nearby())):
            return False
        return like.tags >= 0.45 and support >= _ENOUGH

    def _is_only_nearby(self) -> bool:
        """Whether it merely lies in the same part of the page, as any link of an article does."""
        like, ours, theirs = self._similarity, self._known.path, self._seen.path
        if self._missing_from_title and ours.tags[-1] not in theirs.tags[-3:]:
            return True
        marked = like.marks >= 0.5 and any(ours.levels[-3:])
        return not (marked or ours.heading or like.context >= 1 or like.indexes >= 0.7)

    def _may_be_words(self) -> bool:
        """Whether the match is sure enough to accept words ("Sold out") for a number."""
        like, path = self._similarity, self._known.path
        own_element = like.marks >= 0.9 and bool(path.levels[-1])
        titled = bool(path.heading) or path.tags[-1] == "a"
        if self._in_place and like.indexes == 1 and (own_element or titled):
            return True
        return self._identified or (self._named and like.tags >= 0.8)

    def _least_shape(self) -> float:
        """Return the shape similarity required, which is higher if the class has changed."""
        ours, theirs = self._known.path.levels[-1], self._seen.path.levels[-1]
        return (
            0.6 if ours and theirs and ours.isdisjoint(theirs) and self._similarity.marks else 0.35
        )

    def _is_the_next_label(self) -> bool:
        """Whether it is the next field's label, as happens when the value is empty."""
        if not self._known.label or self._known.path.places[-1] == self._seen.path.places[-1]:
            return False
        label, _ = label_before(self._cues.tree, self._place.end)
        return bool(label) and label == plain(self._place.text)

    def _in_place_of_a_decoy(self) -> bool:
        """Whether it has a decoy's exact path, and other tags than the value had."""
        path = self._seen.path
        return path.tags != self._known.path.tags and any(
            decoy.path == path for decoy in self._locator.decoys
        )

    def _left_a_gap(self) -> bool:
        """Whether the value is gone, so that its two neighbours are now adjacent."""
        before, after, cues = self._known.before[:1], self._known.after[:1], self._cues
        if not (before and after) or not {kind(before[0]), kind(after[0])}.isdisjoint("pn"):
            return False
        found = cues.by_text.get(before[0], [])
        return (
            len(found) == 1
            and cues.texts[found[0] + 1 : found[0] + 2] == [*after]
            and not (self._place.start == found[0] + 1 or self._seen.sample == self._known.sample)
        )

    def _otherwise_marked(self) -> bool:
        """Whether the place lacks the example's marks, although the page still uses them."""
        ours, theirs = self._known.path, self._seen.path
        differs = bool(theirs.levels[-1]) or ours.tags[-1] not in theirs.tags[-3:]
        return (
            differs
            and ours.levels[-1].isdisjoint(theirs.weights)
            and any(map(self._cues.page.marked, ours.levels[-1]))
        )

    def _mislabelled(self) -> bool:
        known, seen, like = self._known, self._seen, self._similarity
        if not known.label or agreement(known.label, seen.label):
            return False
        if known.label in map(plain, seen.before[:1]) or (like.named and not known.sure):
            return False
        moved = like.tags < 1 or like.indexes < 1 or like.context < 1
        variant = like.tags >= 0.85 and is_variant(known.label, seen.label)
        variant = variant and self._kinds[0] == self._kinds[1]
        if known.sure and (seen.label or moved) and not variant:
            return True
        labels = {known.label}
        if not (known.sure or variant):  # Bare words are labels only if any of them recur.
            labels.update(decoy.label for decoy in self._locator.decoys if decoy.label)
        return not labels.isdisjoint(self._cues.plain_texts)

    def _in_other_column(self) -> bool:
        ours, theirs = self._known.column, self._seen.column
        if not ours or ours == theirs or agreement(self._known.label, self._seen.label):
            return False
        if "/" in ours:
            return ours.partition("/")[2] == theirs.partition("/")[2]
        return ours in self._cues.column(self._place.elem)[1]
