"""Read what a user types about a topic model: its numbers of topics, and their names."""

import re
import unicodedata

from wcproject.errors import InputError

AUTO_TOPICS = (2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20)
MOST_TOPICS = 100
_MOST_TRIALS = 30
_LONGEST_NAME = 60


def topic_counts(typed: str) -> tuple[int, ...]:
    if typed in ("", "auto"):
        return AUTO_TOPICS if typed else ()
    counts: set[int] = set()
    for part in unicodedata.normalize("NFKC", typed).split(","):
        found = re.fullmatch(r" *([0-9]{1,3}) *(?:(?:[-~–]|\.\.) *([0-9]{1,3}) *)?", part)
        first, last = map(int, found.groups(found[1])) if found else (0, 0)
        if not 2 <= first <= last <= MOST_TOPICS:
            raise InputError(
                "the number of topics should be from 2 to {most}, a range such as 5-15, or"
                " auto; not {value!r}",
                most=MOST_TOPICS,
                value=typed[:20],
            )
        counts.update(range(first, last + 1))
    if len(counts) > _MOST_TRIALS:
        raise InputError("try at most {most} numbers of topics at once", most=_MOST_TRIALS)
    return tuple(sorted(counts))


def split_names(typed: str) -> list[str]:
    return re.split("[,，]", typed)


def check_names(names: tuple[str, ...], topics: int) -> None:
    if any(names[topics:]):
        raise InputError(
            "there are {names} names for {topics} topics", names=len(names), topics=topics
        )
    if any(len(name) > _LONGEST_NAME for name in names):
        raise InputError("a topic's name may have at most {most} characters", most=_LONGEST_NAME)
