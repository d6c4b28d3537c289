"""Invent a site's posts."""

import datetime as dt
from dataclasses import dataclass
from zoneinfo import ZoneInfo

from benchmarks.simulation.languages import one_of

ZONE = ZoneInfo("Asia/Seoul")


@dataclass(frozen=True)
class Post:
    id: int
    title: str
    writer: str
    published: dt.datetime
    paragraphs: tuple[str, ...]
    score: int
    """Its relevance in a search. Many posts share one."""

    def has(self, word):
        return any(word in text for text in (self.title, *self.paragraphs))


class Writer:
    """Writes posts in the order of time. No two have a sentence in common."""

    def __init__(self, language, chance):
        self.language, self.chance = language, chance
        self.last_id = chance.choice((0, 40, 1200, 583000))
        self.id_steps = chance.choice(((1,), (1, 1, 1, 2), (3, 17, 40)))
        self.short_share = chance.choice((0, 0, 0.2, 0.9))
        self.numbers = iter(chance.sample(range(11, 1900), 1800))

    def fill(self, frames, word=None):
        a, b, c = self.chance.sample(self.language.nouns.split(), 3)
        return one_of(frames, self.chance).format(a=word or a, b=b, c=c, n=next(self.numbers))

    def post(self, published, word=None):
        chance, language = self.chance, self.language
        self.last_id += chance.choice(self.id_steps)
        if chance.random() < 0.04:
            paragraphs = [self.fill(language.about_faults, word)]
        elif chance.random() < self.short_share:
            paragraphs = [self.fill(language.sentences, word)]
        else:
            paragraphs = [
                f"{self.fill(language.sentences, None if place else word)}"
                f" {self.fill(language.sentences)}"
                for place in range(chance.randint(2, 4))
            ]
        title = self.fill(language.titles, word if chance.random() < 0.6 else None)
        writer = one_of(language.writers, chance)
        return Post(self.last_id, title, writer, published, tuple(paragraphs), chance.randrange(4))


def moments(count, chance):
    """When the posts were published, oldest first. The last is at least a day ago."""
    today = dt.datetime.now(ZONE).replace(hour=0, minute=0, second=0, microsecond=0)
    end = today - dt.timedelta(days=chance.choice((1, 1, 30, 350, 1500)))
    minutes = int(chance.choice((0.4, 1, 3, 12)) * 1440 * (count + 1))
    return sorted(end - dt.timedelta(minutes=each) for each in chance.sample(range(minutes), count))
