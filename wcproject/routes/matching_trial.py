"""Try whether a search matches words as a query does: in titles and texts, and inside words."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress

from wcproject.channels.results import Hit
from wcproject.channels.search_spec import SearchSpec
from wcproject.pages.query import fold
from wcproject.pagetypes.blocked import StatusError
from wcproject.reasons import Reason
from wcproject.routes.post_search import finds, words_of
from wcproject.routes.probe import Probe, Span
from wcproject.routes.route import UnfitError
from wcproject.routes.trial_posts import TrialPosts

_WITH_PARTICLE = re.compile(r"\b([가-힣]{2,6}?)(?:에서|으로|은|는|을|를|의|에|이|가)\b")
_COMPOUND = re.compile("[가-힣]{4,}(?<![다요까죠])")  # A verb's ending is no word to search for.
_CUT_SHORT = re.compile(r"\.\.|…")
_LATIN_END = re.compile("[a-z]{2}$", re.IGNORECASE)
_SIBILANT_END = re.compile("([sxz]|[cs]h)$", re.IGNORECASE)
_TRIES = 2
_LONGEST_SHORT_WORD = 3
"""MySQL's full-text index, for one, leaves out words of up to three letters."""


def _is_beyond_title(hit: Hit, word: str) -> bool:
    title = hit.title or hit.label
    return bool(title) and fold(word) not in fold(title) and not _CUT_SHORT.search(title)


class MatchingTrial:
    """`found` has the first results of each of the job's words, and `word` is one that has some."""

    def __init__(
        self,
        probe: Probe,
        posts: TrialPosts,
        spec: SearchSpec,
        span: Span,
        word: str,
        found: Mapping[str, Sequence[Hit]],
    ) -> None:
        self._probe, self._spec, self._span = probe, spec, span
        self._word, self._found, self._hits = word, found, found[word]
        self._posts = posts

    async def run(self, *, offers_text: bool) -> None:
        """Raise UnfitError or FetchError if the search could miss a post that has a word."""
        await self._check_texts(offers_text=offers_text)
        if not offers_text:
            await self._check_titles()
        if re.search("[가-힣]", "".join((self._word, *self._spec.keywords))):
            await self._check_particles()
            await self._check_compounds()
        await self._check_plurals()
        await self._check_short_words()
        await self._check_case()

    async def is_miss_telling(self) -> bool:
        """A control for a miss: whether the search finds a result of its own by another word."""
        post = await self._posts.get(self._likeliest)
        parts = (post.text, post.title) if post else (self._likeliest.label,)
        for part in parts:
            others = [word for word in words_of(part) if fold(word) != fold(self._word)]
            if others and not await self._misses(others[0]):
                return True
        return False

    @property
    def _likeliest(self) -> Hit:
        """The result that the job is likeliest to want anyway."""
        zone = self._probe.channel.zone
        return min(
            self._hits,
            key=lambda hit: (
                _is_beyond_title(hit, self._word),
                self._spec.excludes(str(hit.shown_day or ""), "", zone),
            ),
        )

    async def _known_text(self) -> str:
        post = await self._posts.get(self._likeliest)
        return f"{post.title}\n{post.text}" if post else ""

    async def _misses(self, word: str) -> bool:
        return await finds(self._probe, word, self._span, self._likeliest) is False

    async def _check_texts(self, *, offers_text: bool) -> None:
        """The search must find a word that is in a post's text and not in its title."""
        beyond = [hit for hit in self._hits if _is_beyond_title(hit, self._word)]
        if beyond and offers_text:
            return
        word, tried = fold(self._word), []
        for hit in (*beyond[:_TRIES], self._likeliest):
            if not (post := await self._posts.get(hit)):
                continue
            title = f"{post.title} {hit.label}"
            if word in fold(post.text) and word not in fold(title):
                return
            tried += [(each, hit) for each in words_of(post.text) if each not in title][:_TRIES]
        for each, hit in tried[:_TRIES]:
            found = await self._probe.hits(each, self._span)
            if any(_is_beyond_title(other, each) or other.key == hit.key for other in found):
                return
        raise UnfitError(Reason("route_titles_only"))

    async def _check_titles(self) -> None:
        if post := await self._posts.get(hit := self._likeliest):
            shown, text = fold(hit.title or hit.label), fold(post.text)
            words = [w for w in words_of(post.title) if fold(w) in shown and fold(w) not in text]
            missed = [await self._misses(word) for word in words[:_TRIES]]
            if missed and all(missed) and await self.is_miss_telling():
                raise UnfitError(Reason("route_texts_only"))

    async def _check_particles(self) -> None:
        """Korean words take particles, so a search for whole words misses most of their uses."""
        alone = set(re.findall(r"\w+", text := await self._known_text()))
        joined = (each for each in _WITH_PARTICLE.finditer(text) if each[1] not in alone)
        word = max(joined, key=lambda each: len(each[1]), default=None)
        if word and await self._misses(word[1]) and not await self._misses(word[0]):
            raise UnfitError(Reason("route_whole_words", word=word[1], longer=word[0]))

    async def _check_compounds(self) -> None:
        """A search for the starts of words misses 국민건강보험 for 건강보험."""
        text = await self._known_text()
        compounds = [
            word
            for word in words_of(text)
            if _COMPOUND.fullmatch(word) and not re.search(rf"\b{word[2:]}", text)
        ]
        for word in compounds[:_TRIES]:  # Most compounds part after their second syllable.
            if not await self._misses(word[2:]) or await self._misses(word):
                return
        if compounds:
            longer = compounds[0]
            raise UnfitError(Reason("route_word_starts", word=longer[2:], longer=longer))

    async def _check_plurals(self) -> None:
        """A query's "vaccine" matches "vaccines", which a search for whole words leaves out."""
        for word in filter(_LATIN_END.search, self._found):
            plural = word + ("es" if _SIBILANT_END.search(word) else "s")
            with suppress(StatusError):
                for hit in await self._probe.hits(plural, self._span):
                    if await finds(self._probe, word, self._span, hit) is False:
                        raise UnfitError(Reason("route_whole_words", word=word, longer=plural))

    async def _check_short_words(self) -> None:
        """A short word without results may be one that the search does not take."""
        unfound = [word for word, hits in self._found.items() if not hits]
        word = min(unfound, key=len, default=self._word)
        is_short = len(word) <= _LONGEST_SHORT_WORD and len(word) < len(self._word)
        if is_short and not await self._probe.hits(self._word[: len(word)], self._span):
            raise UnfitError(Reason("route_short_word", word=word))

    async def _check_case(self) -> None:
        for word, hits in self._found.items():
            other = word.capitalize() if word.islower() else word.lower()
            if other == word:
                continue
            if hits:
                is_missed = await finds(self._probe, other, self._span, hits[0]) is False
            else:
                is_missed = bool(await self._probe.hits(other, self._span))
            if is_missed and await self.is_miss_telling():
                raise UnfitError(Reason("route_minds_case", word=word, other=other))
            if hits:
                return
