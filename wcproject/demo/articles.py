"""Generate the demo's articles from stock sentences, the same on every run."""

import datetime as dt
import random
from dataclasses import dataclass

FIRST_DAY = dt.date(2021, 3, 1)
LAST_DAY = dt.date(2021, 3, 31)
MISDATED = 101
_REPRINT = 200

_TOWNS = ("가람시", "누리시", "다솜군", "라온시", "마루구", "바다군", "새벽시", "아람구", "하늘군")
_SUBJECTS = {
    "백신": (
        ("예방접종센터 개소", "요양병원 접종 시작", "접종 예약 창구 확대", "이상 반응 점검 강화"),
        (
            "{town} 보건소는 {n}일부터 요양병원 입소자와 의료진에게 백신 접종을 시작한다고 밝혔다.",
            "이번에 들어온 아스트라제네카 백신은 {m}명이 맞을 수 있는 분량이다.",
            "방역 당국은 아스트라제네카가 공급하는 물량을 {town} 냉장 창고에 나누어 보관한다.",
            "{town} 예방접종센터에는 의사 {n}명과 간호사가 머물며 이상 반응을 살핀다.",
            "접종을 마친 주민 {m}명 가운데 발열이나 근육통을 알린 사람은 {n}명이었다.",
            "고령층의 예약을 돕기 위해 주민센터 {n}곳에 전화 상담 창구가 생겼다.",
            "{town} 의사회는 아스트라제네카의 임상 자료를 풀어 쓴 안내문 {m}부를 병원에 돌렸다.",
            "지난주 {town}의 확진자는 {n}명으로, 감염 경로는 대부분 가족 모임이었다.",
            "보건소는 마스크 착용과 거리두기를 앞으로 {n}주 동안 더 지켜 달라고 당부했다.",
            "아스트라제네카를 맞은 의료진 {m}명은 두 번째 접종 날짜를 문자로 안내받는다.",
            "{town}의 접종률은 {n}퍼센트로, 백신 공급이 늘면 더 빨리 오를 전망이다.",
        ),
    ),
    "기후": (
        ("탄소중립 계획 발표", "학교 옥상에 태양광", "전기버스 노선 확대", "폭염 대비 숲 조성"),
        (
            "{town} 환경과는 기후 위기에 대응해 온실가스 배출을 {n}퍼센트 줄이는 계획을 내놓았다.",
            "학교와 도서관 {n}곳의 옥상에는 올해 안에 태양광 발전 설비가 들어선다.",
            "{town} 도심을 달리는 경유 버스 {m}대는 차례로 전기버스로 바뀐다.",
            "기상 관측 자료를 보면 {town}의 폭염 일수는 십 년 사이 {n}일 늘었다.",
            "환경 단체는 탄소중립 예산 {m}억 원이 재생에너지에 먼저 쓰여야 한다고 주장했다.",
            "하천을 따라 나무 {m}그루를 심어 미세먼지와 열기를 함께 낮출 방침이다.",
            "농민 {m}명이 참여한 설문에서는 가뭄과 병해충이 가장 큰 기후 피해로 꼽혔다.",
            "{town} 의회는 {n}일 공청회를 열어 에너지 전환에 관한 주민 의견을 듣는다.",
            "전기차 충전소는 공영 주차장 {n}곳에 먼저 설치되고 요금은 절반만 받는다.",
            "보건소는 폭염에 약한 고령층 {m}가구를 찾아 건강 상태를 살피기로 했다.",
            "공장 {n}곳은 온실가스 감축 협약을 맺고 에너지 사용량을 달마다 공개한다.",
        ),
    ),
    "도서관": (
        ("작은도서관 새 단장", "야간 개관 시범 운영", "독서 모임 모집"),
        (
            "{town} 도서관은 {n}일부터 열람실을 밤 열 시까지 연다.",
            "새로 들인 책 {m}권 가운데 절반은 어린이와 청소년을 위한 것이다.",
            "독서 모임 {n}곳이 회원을 모으고 있으며 참가비는 없다.",
            "{town} 주민은 회원증 하나로 도서관 {n}곳에서 책을 빌릴 수 있다.",
            "지난해 대출은 {m}건 늘었고 전자책의 비중이 특히 커졌다.",
            "{town} 시장 골목의 빈 점포 {n}곳은 작은 서가로 꾸며졌다.",
            "사서 {n}명이 마을 회관을 돌며 큰 글자 책을 소개한다.",
            "자원봉사자 {m}명은 주말마다 낡은 책을 고치는 일을 맡았다.",
        ),
    ),
}


@dataclass(frozen=True)
class Article:
    number: int
    title: str
    published: dt.datetime
    paragraphs: tuple[str, ...]


def _write(number: int, subject: str, chance: random.Random) -> Article:
    headlines, stock = _SUBJECTS[subject]
    town = chance.choice(_TOWNS)
    sentences = [
        sentence.format(town=town, n=chance.randint(2, 28), m=chance.randint(40, 990))
        for sentence in (stock[0], *chance.sample(stock[1:], 5))
    ]
    if number % 9 == 0:  # Some articles are found under both keywords.
        sentences[-1] += f" 같은 날 {town}에서는 백신 수급과 기후 대책을 다루는 회의도 열렸다."
    day = FIRST_DAY + dt.timedelta(days=round(chance.triangular(0, 30, 9 if number % 2 else 22)))
    published = dt.datetime.combine(day, dt.time(chance.randint(6, 22), chance.randint(0, 59)))
    paragraphs = tuple(" ".join(sentences[at : at + 2]) for at in range(0, 6, 2))
    return Article(number, f"{town}, {chance.choice(headlines)}", published, paragraphs)


def articles() -> dict[int, Article]:
    """By number. One is a reprint, and one is older than the period that a search claims for it."""
    chance = random.Random(2021)
    subjects = ["기후", "백신"] * 27 + ["도서관"] * 10
    made = [_write(number, subject, chance) for number, subject in enumerate(subjects, 100)]
    first, second = made[:2]
    later = first.published + dt.timedelta(minutes=40)
    made.append(Article(_REPRINT, f"[다시 보기] {first.title}", later, first.paragraphs))
    made[1] = Article(second.number, second.title, dt.datetime(2020, 12, 9, 10), second.paragraphs)
    return {article.number: article for article in made}
