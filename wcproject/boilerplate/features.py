"""Compute the features of each block of a page, for the single-page model.

Text is measured by classes of character. The only words known are a few labels of Korean boards.
"""

import re
import unicodedata
from bisect import bisect_right
from collections import Counter
from functools import cache, lru_cache
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from wcproject.boilerplate import cues
from wcproject.boilerplate.blocks import Element, PageBlocks
from wcproject.boilerplate.declared_text import DeclaredText

Numbers = NDArray[np.float64]
Indexes = NDArray[np.intp]
Table = NDArray[np.float32]
"""A row for each feature and a column for each block."""

_OTHER, _WIDE, _STOP, _COMMA, _DIGIT, _CAPITAL, _COLON, _SEPARATOR, _CLOSER, _SIGN = range(10)
_CLASSES = 10
_WIDE_SIZE = 2.5
"""A Hangul syllable or Han character says about as much as this many Latin letters."""
_FAR = 60
_TAG_BITS = np.array(cues.OF_TAGS)[:, None]
_ANY_AREA = sum(cues.OF_AREAS)
_ONES = np.ones(13)
_MARKERS = tuple(
    map(
        re.compile,
        (
            r"\d(?:\d[-./년年] ?\d\d?[-./월月] ?\d|,? 20\d\d|(?<=2)0\d\d[-./]\d)",
            r"작성[자일]|등록[자일]|게시[자일]|조회|글쓴이|부서\b|날짜\b",
            r"공공누리|이전 ?글|다음 ?글|윗 ?글|아랫 ?글|목(?<![^\n]목)록",
        ),
    )
)
"""A date; then the labels of a Korean board above a post and below it."""


@cache
def _character_classes() -> NDArray[np.uint8]:
    table = np.zeros(0x10000, np.uint8)
    table[0x3040:0xD7B0] = _WIDE
    table[[code for code in range(0x530) if unicodedata.category(chr(code)) == "Lu"]] = _CAPITAL
    for kind, characters in {
        _STOP: ".!?。！？।؟",
        _COMMA: ",;，、；،",
        _DIGIT: "0123456789",
        _COLON: ":：",
        _SEPARATOR: "|/>»›·•→▶…[]",
        _CLOSER: "\"'”’)）」』",
        _SIGN: "©ⓒ@",
    }.items():
        table[list(map(ord, characters))] = kind
    return table


def _running(values: Numbers) -> Numbers:
    """Return prefix sums: `result[..., end] - result[..., start]` is the sum over a range."""
    sums = np.zeros((*values.shape[:-1], values.shape[-1] + 1))
    np.add.accumulate(values, -1, out=sums[..., 1:])
    return sums


def _shifted(values: Numbers, by: int) -> Numbers:
    moved = np.empty(len(values))
    moved.fill(-1)
    if by > 0:
        moved[by:] = values[:-by]
    else:
        moved[:by] = values[-by:]
    return moved


@lru_cache(maxsize=4096)
def _area_rows(found: int) -> list[int]:
    return [row for row, cue in enumerate(cues.OF_AREAS) if found & cue]


def _marker_distances(texts: list[str]) -> list[Indexes]:
    """Count for each kind of marker the blocks since the last, until the next, and in all."""
    short = [text if len(text) < 70 else "" for text in texts]
    starts = list(accumulate([len(text) + 1 for text in short]))
    joined, everywhere = "\n".join(short), np.arange(len(texts))
    rows = []
    for pattern in _MARKERS:
        places = [bisect_right(starts, found.start()) for found in pattern.finditer(joined)]
        marks = np.array([-_FAR, *dict.fromkeys(places), len(texts) + _FAR])
        passed = marks.searchsorted(everywhere, "right")
        since, until = everywhere - marks[passed - 1], marks[passed] - everywhere
        rows += [np.minimum(since, _FAR), np.minimum(until, _FAR), passed]
    return rows


class BlockFeatures:
    """The features of a page's blocks, as arrays. It holds no part of the tree."""

    def __init__(self, page: PageBlocks, declared: DeclaredText) -> None:
        texts = [block.text for block in page.blocks]
        self.linked = np.array([block.linked for block in page.blocks], float)
        of_text = self._measure_text(texts)
        self.prose = self.size * (1 - self.linked) * np.minimum(self.size / 100, 1) + 1e-3
        self._measure_tree(page)
        times = Counter(texts)
        self.table: Table = np.array(
            [
                *of_text,
                [times[text] for text in texts],
                [block.pictures for block in page.blocks],
                [block.folded for block in page.blocks],
                *self._surroundings(page),
                *self._shape(),
                *self._landmarks(texts, declared),
                *_marker_distances(texts),
            ],
            np.float32,
        )

    def _measure_text(self, texts: list[str]) -> list[Numbers]:
        lengths = np.array(list(map(len, texts)))
        codes = np.frombuffer("".join(texts).encode("utf-32-le", "replace"), np.uint32)
        kinds = _character_classes().take(codes, mode="clip")
        slots = np.arange(0, len(texts) * _CLASSES, _CLASSES).repeat(lengths) + kinds
        counts = np.bincount(slots, minlength=len(texts) * _CLASSES).reshape(-1, _CLASSES).T
        ends = lengths.cumsum() - 1
        last = np.where(kinds[ends] == _CLOSER, kinds[ends - 1], kinds[ends])
        cut_short = (codes[ends] == ord(".")) & (codes[ends - 1] == ord("."))
        self.size: Numbers = lengths + counts[_WIDE] * (_WIDE_SIZE - 1)
        self.sentence: Numbers = ((last == _STOP) & ~cut_short).astype(float)
        return [
            self.size,
            self.linked,
            last == _COLON,
            counts[_SIGN],
            counts[_COLON],
            *(counts[[_STOP, _COMMA, _DIGIT, _SEPARATOR]] / self.size),
        ]

    def _measure_tree(self, page: PageBlocks) -> None:
        """Reduce the tree to groups: the elements that hold more blocks than any one child."""
        groups = [(0, len(page.blocks), 0, 0)]
        group_of: dict[Element | None, int] = {}
        paths: dict[str, int] = {}
        for element in page.elements:
            above = group_of.get(element.parent, 0)
            held = element.end - element.start
            if held > 1 and held < groups[above][1] - groups[above][0]:
                group_of[element] = len(groups)
                kind = paths.setdefault(element.path, len(paths) + 1)
                groups.append((element.start, element.end, above, kind))
            else:
                group_of[element] = above
        self._groups = groups
        self.start, self.end, self.above, self.kind = np.array(groups).T
        own = np.array([group_of.get(block.element, 0) for block in page.blocks])
        self.levels = np.array([own, above := self.above[own], self.above[above]])
        """Each block's own group, the group around that, and the next."""
        self.path = np.array(
            [paths.setdefault(block.element.path, len(paths) + 1) for block in page.blocks]
        )

    def _surroundings(self, page: PageBlocks) -> list[np.ndarray]:
        """Each cue of a tag; and for each cue of an area, the area's share of the page's prose."""
        bits = np.array([block.element.cues for block in page.blocks], np.int64)
        prose = (_running(self.prose) / self.prose.sum()).tolist()
        areas = list(np.full((len(cues.OF_AREAS), len(bits)), -1, np.float32))
        for element in page.elements:
            if own := element.own_cues & _ANY_AREA:
                start, end = element.start, element.end
                place = start if end - start == 1 else slice(start, end)  # An index is quicker.
                for row in _area_rows(own):
                    areas[row][place] = prose[end] - prose[start]
        lines = np.array([block.element.end - block.element.start for block in page.blocks], float)
        return [*np.sign(bits & _TAG_BITS), *areas, lines]

    def over_groups(self, values: Numbers) -> Numbers:
        sums = _running(values)
        result: Numbers = np.subtract(sums.take(self.end, -1), sums.take(self.start, -1))
        return result

    def _over_path(self, values: Numbers) -> Numbers:
        sums: Numbers = np.bincount(self.path, values).astype(float, copy=False)[self.path]
        return sums

    def _around(self, values: Numbers, reach: int) -> Numbers:
        sums: Numbers = np.correlate(values, _ONES[: 2 * reach + 1], "full")[reach:-reach]
        return sums

    def _shape(self) -> list[Numbers]:
        size, prose = self.size, self.prose / self.prose.sum()
        links = size * self.linked
        count = self.end - self.start
        sizes, link_sizes, shares, sentences = self.over_groups(
            np.array([size, links, prose, self.sentence])
        )
        # Comments, teasers and menus are runs of like groups; a body stands alone.
        twins = np.bincount(self.kind)[self.kind]
        among_twins = sizes / np.bincount(self.kind, sizes)[self.kind]
        direct = np.bincount(self.levels[0], prose, len(count))
        on_path, path_size = self._over_path(np.ones(len(size))), self._over_path(size)
        path_prose = self._over_path(prose)
        rows = [
            prose / prose.max(),
            prose.cumsum() - prose,
            on_path,
            path_size / on_path,
            path_prose / path_prose.max(),
            self._over_path(links) / path_size,
            self._over_path(self.sentence) / on_path,
            self._around(links, 3) / self._around(size, 3),
            self._around(prose, 3),
            direct[self.levels[0]] / direct.max(),
        ]
        rows += [_shifted(size, 1), _shifted(size, -1), _shifted(self.linked, 1)]
        of_groups = np.array(
            [
                sizes / count,
                link_sizes / sizes,
                shares,
                sentences / count,
                count,
                twins,
                among_twins,
            ]
        )
        return [*rows, *of_groups.take(self.levels, 1).reshape(-1, len(size))]

    def _landmarks(self, texts: list[str], declared: DeclaredText) -> list[Numbers]:
        """Measure each block's distance from the headline and from the declared description."""
        at = np.arange(len(texts))
        plain = _running(self.size * (1 - self.linked))
        prose = _running(self.prose) / self.prose.sum()
        rows, marks = [], list[int | None]()
        for matches in (declared.titles(texts), declared.quoted(texts)):
            likeness = np.array(matches)
            if not likeness.any():
                rows += [likeness, *[np.full(len(texts), -1e6)] * 4]
                marks.append(None)
                continue
            ahead = prose.take(at + 25, mode="clip") - prose[:-1]
            mark = int((likeness * (1.5 - self.linked) * (1 + ahead)).argmax())
            marks.append(mark)
            shared = self.over_shared(mark, (self.end - self.start) / len(texts))
            rows += [
                likeness,
                at - mark,
                plain[:-1] - plain[mark],
                prose[:-1] - prose[mark],
                shared,
            ]
        self.headline = marks[0]
        """The place of the block that is most like a declared title."""
        # A description that is all on the page is likely to be the whole of a short post.
        return [*rows, np.full(len(texts), min(likeness.sum(), 2))]

    def context(self, chance: Numbers) -> Table:
        """Return the second pass's features: the first pass's scores around each block."""
        size = self.size
        mass = chance * size + 1e-9
        total = mass.sum()
        masses, sizes = self.over_groups(np.array([mass, size]))
        fit = 2 * masses / (sizes + total)
        before, path_mass = mass.cumsum(), self._over_path(mass)
        last, next_ = _shifted(chance, 1), _shifted(chance, -1)
        rows = [
            chance,
            chance / chance.max(),
            last,
            next_,
            *(self._around(mass, reach) / self._around(size, reach) for reach in (2, 6)),
            before / total,
            np.maximum.accumulate(last),
            np.maximum.accumulate(next_[::-1])[::-1],
            path_mass / self._over_path(size),
            path_mass / path_mass.max(),
        ]
        of_groups = np.array([masses / sizes, masses / total, fit / fit.max()])
        rows += [
            *of_groups.take(self.levels, 1).reshape(-1, len(size)),
            *self._against_best(chance),
        ]
        return np.array(rows, np.float32)

    def _against_best(self, chance: Numbers) -> list[Numbers]:
        """Compare each block with the best-scoring part of the page, as a page has one body."""
        at = np.arange(len(chance))
        odds = chance / (1.05 - chance)
        evidence = odds**2 * np.sqrt(self.size) + 1e-12
        nearby = self._around(evidence, 1) + evidence
        peak = int(nearby.argmax())
        evidence /= evidence.sum()
        proof, doubt = _running(np.array([evidence, (1 - chance) ** 2]))
        share, doubts = proof[self.end] - proof[self.start], doubt[self.end] - doubt[self.start]
        best = int((share - doubts / (doubts + 60)).argmax())
        start, end = self.start[best], self.end[best]
        return [
            np.full(len(at), chance[peak]),
            nearby / nearby[peak],
            doubt[:-1] - doubt[peak],
            self.over_shared(peak, doubts),
            self.over_shared(peak, share),
            np.where(at < start, at - start, np.maximum(at + 1 - end, 0)),
            np.full(len(at), share[best]),
            self._over_path(evidence),
            share[self.levels[0]],
            share[self.levels[1]],
        ]

    def over_shared(self, mark: int, of_groups: Numbers) -> Numbers:
        """For each block, the value of the smallest group that also holds the block `mark`."""
        values = np.zeros(len(self.size))
        for group in ((self.start <= mark) & (mark < self.end)).nonzero()[0].tolist():
            start, end, _, _ = self._groups[group]
            values[start:end] = of_groups[group]
        return values
