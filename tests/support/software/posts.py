"""The posts that every program is given: long and short, pinned, closed, deleted, with files."""

import datetime as dt
import random
from dataclasses import dataclass
from itertools import permutations
from zoneinfo import ZoneInfo

ZONE = ZoneInfo("Asia/Seoul")
KEYWORD = "도서관"
PAGE_SIZE = 8
BOARDS = {"town": "동네 이야기", "news": "News", "staff": "운영진"}
"""Guests cannot read `staff`."""
AUTHORS = ("haneul", "보리차", "mkeller", "느티나무", "jun_88")
PICTURE = '<svg xmlns="http://www.w3.org/2000/svg" width="640" height="480"/>'

_SLUGS = tuple(permutations(("blue", "calm", "early", "fern", "hill", "oak", "reed"), 3))
_KOREAN = (
    (KEYWORD, "체육관", "전통시장", "보건소", "어린이집", "버스 정류장", "하천 산책로"),
    ("운영 시간이 바뀝니다", "공사는 언제 끝나나요?", "다녀온 후기", "주차 문제", "봉사자 모집"),
    (
        "{place} 앞에 아침부터 {n}명이 줄을 서 있어서 한참을 기다렸습니다.",
        "구청은 {place} 보수에 {n}억 원을 쓰겠다고 밝혔지만 주민들의 의견은 갈렸다.",
        "지난해보다 {place} 이용자가 {n}퍼센트 늘었다는 이야기를 들었어요.",
        "비가 오는 날에는 {place} 입구가 미끄러워서 벌써 {n}번이나 민원을 넣었습니다.",
        "{place}에서 일한 지 {n}달째인 직원은 일손이 모자란다고 말했다.",
        "아이와 함께 {place}까지 걸어가 보니 {n}분쯤 걸리더군요.",
        "설문에 답한 {n}가구 가운데 절반은 {place}의 안내판이 잘 보이지 않는다고 했습니다.",
    ),
)
_ENGLISH = (
    ("ferry pier", "night market", "town hall", "swimming pool"),
    ("opens again", "needs a new roof", "in winter: what changes?"),
    (
        "About {n} people were waiting at the {place} when the doors opened.",
        "The council expects work on the {place} to take {n} days, weather permitting.",
        "I have walked past the {place} for {n} weeks and never seen it this quiet.",
        "Of the {n} letters about the {place}, most asked for longer hours.",
        "A volunteer at the {place} counted {n} bicycles before noon.",
    ),
)


@dataclass(frozen=True)
class Reply:
    author: str
    at: dt.datetime
    text: str


@dataclass(frozen=True)
class Post:
    id: int
    slug: str
    board: str
    title: str
    author: str
    at: dt.datetime
    paragraphs: tuple
    replies: tuple
    file: str
    has_picture: bool
    is_pinned: bool
    is_deleted: bool

    @property
    def is_open(self):
        return self.board != "staff" and not self.is_deleted


def _post(number):
    pick = random.Random(number)
    places, topics, sentences = _ENGLISH if number % 4 == 0 else _KOREAN
    place = KEYWORD if number % 2 and number % 3 else places[1 + number % (len(places) - 1)]
    at = dt.datetime(2023, 11, 20, tzinfo=ZONE)
    at += dt.timedelta(days=3 * number, minutes=pick.randrange(24 * 60))

    def paragraph(count):
        chosen = pick.sample(sentences, count)
        return " ".join(each.format(place=place, n=pick.randrange(11, 99)) for each in chosen)

    lengths = () if number == 14 else (1,) if number % 5 == 2 else (3, 2, 4, 2)[: 2 + number % 3]
    replies = (
        Reply(
            AUTHORS[(number + n) % len(AUTHORS)],
            at + dt.timedelta(days=10 if number == 6 else 0, hours=n),
            f"댓글 {number}-{n}: " + "저도 같은 일을 겪어서 남의 일 같지가 않네요. " * (1 + n % 4),
        )
        for n in range(1, 1 + {6: 2, 7: 3, 9: 1, 13: 11, 20: 2, 25: 1}.get(number, 0))
    )
    return Post(
        id=number,
        slug="-".join(_SLUGS[number * 37 % len(_SLUGS)]),
        board="staff" if number > 30 else "news" if number % 6 == 4 else "town",
        title=f"{place.capitalize()} {topics[number % len(topics)]} ({number})",
        author=AUTHORS[number % len(AUTHORS)],
        at=at,
        paragraphs=tuple(map(paragraph, lengths)),
        replies=tuple(replies),
        file={5: "plan.pdf", 17: "budget_2024.xlsx"}.get(number, ""),
        has_picture=number in (14, 19),
        is_pinned=number == 3,
        is_deleted=number == 11,
    )


POSTS = tuple(map(_post, range(1, 33)))
