"""Split a declared title into the headline and the names of the site and its sections."""

import re
from collections.abc import Iterable
from functools import lru_cache
from urllib.parse import urlsplit

_SEPARATOR = re.compile(
    r"( [-–—－:·•/»«><~]{1,2} | ?[|｜│ㅣ]{1,2} ?| ?:: ?| -$"
    r"|(?<=[\u4e00-\u9fff”）？！》]) ?(?:_|-{1,2}|——?)(?=[\u4e00-\u9fff])"
    r"|(?<=[가-힣])[><](?=[가-힣]))"
)
_COUNT = re.compile(r" ?[\[(]\d{1,4}[\])]$")
_NOT_LETTER = re.compile(r"[\W_]+")
_SECTION = re.compile(
    r"(?:[가-힣]{0,4}(?:공지사항|보도자료|게시판|자료실|마당|상세보기|상세화면)|[가-힣]{0,2}(?:공지|소식)"
    r"|알림|뉴스|고시공고|공고|커뮤니티|게시물|게시글|본문|제목|통합검색|첨부파일|홈)"
    r"(?:상세|보기|내용|읽기|조회|목록|화면){0,3}|(?:상세|보기|내용|읽기|글){1,3}"
    r"|[가-힣]{1,12}(?:대학교|[시군구도]청|교육청|광역시|특별시|재단|연구원|진흥원|공단|홈페이지|누리집)"
    r"|페이지정보|home|news|blog|notices?|untitled(?:document)?|首页|正文"
)
"""The keys of the usual names of boards and institutions."""
_NAME_LENGTH = 12


def key_of(text: str) -> str:
    """The letters and digits of `text`, in which two spellings of a title agree."""
    return _NOT_LETTER.sub("", text).lower()


def segments(title: str) -> list[str]:
    """The parts of a title such as "Headline | Section | Site"."""
    return [part for part in _SEPARATOR.split(title)[::2] if part]


def site_names(url: str, outlets: Iterable[str]) -> frozenset[str]:
    """The keys of the names that a site goes by."""
    host = (urlsplit(url).hostname or "").removeprefix("www.")
    names = [host, *host.split(".")[:-1]]
    for outlet in outlets:
        names += [outlet, *segments(outlet)]
    return frozenset(map(key_of, names)) - {""}


def is_name(key: str, names: frozenset[str]) -> bool:
    """Whether this is the key of a site's or a section's name, rather than of a headline."""
    return not key or key in names or _SECTION.fullmatch(key) is not None


def bare_title(title: str, names: frozenset[str]) -> str:
    """Return `title` without the names around it, or "" if it is all names."""
    parts = _SEPARATOR.split(title)
    if parts[-4:-3] == [" > "] and "|" in parts[-2] and is_name(key_of(parts[-3]), names):
        del parts[-4:]  # "Headline > Board | Site", whether or not the site's name is known.
    while parts and is_name(key_of(parts[-1]), names):
        del parts[-2:]
    while parts and is_name(key_of(parts[0]), names):
        del parts[:2]
    return "".join(parts).strip()


def longest_part(title: str) -> str:
    """Return `title` without short parts at its end, which are most likely undeclared names."""
    parts = _SEPARATOR.split(title)
    longest = max(parts[::2], key=len)
    return "".join(parts[: parts.index(longest) + 1]).strip()


def is_rewording(title: str, headline: str) -> bool:
    """Whether `title` is another wording of `headline`, not just more or less of it, or a name."""
    one, other = key_of(title), key_of(headline)
    cut_short = title.endswith(("...", "…")) or one in other or other in one
    return (
        not cut_short
        and len(segments(title)) == 1
        and len(one) * 2 > len(other)
        and bool(set(title.split()) & set(headline.split()))
    )


def is_listed_as(title: str, listed: str) -> bool:
    """Whether a list's row gives this title. It may cut it short, or add a count of comments."""
    key = _listed_key(listed)
    if not key or len(title) < len(key) or not key.startswith(key_of(title[:4])[: len(key)]):
        return title == listed  # Every piece of a page is asked, and few begin alike.
    own = key_of(title)
    return title == listed or (own.startswith(key) if listed.endswith(("..", "…")) else own == key)


@lru_cache(maxsize=16)
def _listed_key(listed: str) -> str:
    return key_of(_COUNT.sub("", listed))


def without_last_part(title: str) -> str:
    return "".join(_SEPARATOR.split(title)[:-2])


def agreement(key: str, title: str) -> float:
    """Return from 0 to 1 how surely a text is the declared title. Both are given as keys."""
    if key in title:
        share = min(1.0, 1.3 * len(key) / len(title))
    elif title in key:
        share = 0.9 * len(title) / len(key)
    else:
        shared = sum([key[at : at + 3] in title for at in range(len(key) - 2)])
        share = 0.8 * max(0.0, 2 * shared / (len(key) + len(title)) - 0.1)
    # A title of a few syllables is as often the name of the site or the board.
    return share if key.isascii() else share * min(1.0, len(key) / _NAME_LENGTH) ** 2
