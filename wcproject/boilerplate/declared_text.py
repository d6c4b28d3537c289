"""Match a page's blocks against its declared titles and descriptions."""

from collections.abc import Sequence
from dataclasses import dataclass

from wcproject.pages.metadata.declared import read_declared
from wcproject.pages.page import Page

_PROBE = 24


def _squeezed(text: str) -> str:
    return text.replace(" ", "").casefold()


@dataclass(frozen=True, slots=True)
class DeclaredText:
    """The declared titles and descriptions, without spaces or case."""

    names: tuple[str, ...]
    descriptions: tuple[str, ...]

    @classmethod
    def of(cls, page: Page) -> "DeclaredText":
        declared = read_declared(page)
        return cls(
            tuple(map(_squeezed, declared.titles)), tuple(map(_squeezed, declared.descriptions))
        )

    def titles(self, texts: Sequence[str]) -> list[float]:
        """Return for each text the largest share of a title that it is."""
        found = [0.0] * len(texts)
        everything = "\n".join(self.names)
        too_short = max(3, min(map(len, self.names), default=0) // 6)
        for index, text in enumerate(texts):
            if too_short < len(text) < 250 and (text := _squeezed(text)) in everything:
                share = max((len(text) / len(n) for n in self.names if text in n), default=0)
                found[index] = share if share > 0.2 else 0
        return found

    def quoted(self, texts: Sequence[str]) -> list[float]:
        """Return for each text the share of a description that it may account for."""
        found = [0.0] * len(texts)
        if self.descriptions:
            everything, names = "\n".join(self.descriptions), "\n".join(self.names)
            shortest = min(map(len, self.descriptions))
            for index, text in enumerate(texts):
                probe = _squeezed(text[:_PROBE])
                if len(probe) > 7 and probe in everything and probe not in names:
                    found[index] = min(len(text) / shortest, 1)
        return found
