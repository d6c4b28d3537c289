"""Samples, pseudonyms, and the documents that are offered for review."""

import json
import zipfile
from collections import Counter

import pytest

from tests.web.pages import document, stored_job
from wcproject.errors import InputError
from wcproject.jobs.exclusion import exclude
from wcproject.jobs.export import BIGKINDS, export_job
from wcproject.jobs.pseudonyms import Pseudonyms
from wcproject.jobs.sampling import Sample
from wcproject.jobs.suggestions import likely_kind
from wcproject.store.store import Store
from wcproject.store.transfer import copy_store


def rows(store, job, folder, **options):
    export_job(store, job, folder / "out.jsonl", **options)
    return list(map(json.loads, (folder / "out.jsonl").read_text("utf-8").splitlines()))


def comment(author, text):
    return {"text": text, "author": author, "published": "", "reply_to": None}


def test_a_sample_is_repeatable_and_keeps_its_members(store, stored, tmp_path):
    def drawn(size, seed=5):
        return {row["id"] for row in rows(store, stored, tmp_path, sample=Sample(size, seed))}

    three = drawn(3)
    assert len(three) == 3
    assert drawn(3) == three < drawn(5)
    assert any(drawn(3, seed) != three for seed in (6, 7))
    exclude(store, stored, ids=[min(three)])
    assert drawn(3) & three == three - {min(three)}
    assert len(drawn(100)) == 6


def test_each_item_has_the_same_chance():
    items = [(f"http://a.example/{number}", number) for number in range(20)]
    drawn = Counter(item for seed in range(2000) for item in Sample(5, seed).draw(items))
    assert sum((drawn[item] - 500) ** 2 / 375 for item in range(20)) < 45  # χ², p = .001


@pytest.fixture
def forum(store):
    said = [comment("moon_77", "김하늘님 고맙습니다"), comment("백신", "@moon_77 백신 맞았어요")]
    said += [comment("김하늘", "백신님, 백신이 중요하죠"), comment("", "익명")]
    posts = [
        document(
            "안녕하세요, 김하늘입니다. 백신 이야기",
            author="김하늘",
            title="김하늘의 일기",
            outlet="김하늘",
            nouns=["김하늘", "백신", "이야기"],
            comments=said,
        ),
        document("둘이 쓴 글", author="Ada Park, 김하늘"),
    ]
    return stored_job(store, "forum", posts)


def test_a_writer_has_one_code_and_ordinary_words_stay(store, forum, tmp_path):
    first, second = rows(store, forum, tmp_path, pseudonymise=True)
    moon, vaccine, kim, nobody = (each["author"] for each in first["comments"])
    assert (first["author"], second["author"].split(", ")[1], nobody) == (kim, kim, "")
    assert len({moon, vaccine, kim}) == 3
    assert [each["text"] for each in first["comments"][1:3]] == [
        f"@{moon} 백신 맞았어요",
        f"{vaccine}님, 백신이 중요하죠",
    ]
    assert first["nouns"] == ["백신", "이야기"]
    said = rows(store, forum, tmp_path, pseudonymise=True, comments=True, sample=Sample(3))
    assert len(said) == 3
    assert {each["author"] for each in said} < {moon, vaccine, kim, nobody}


@pytest.mark.parametrize("options", [{}, {"comments": True}, {"columns": [*BIGKINDS][1:4]}])
def test_no_format_holds_a_name(store, forum, tmp_path, options):
    for ending in ("csv", "xml", "jsonl", "xlsx"):
        for pseudonymise in (False, True):
            path = tmp_path / f"out.{ending}"
            export_job(store, forum, path, pseudonymise=pseudonymise, **options)
            content = path.read_bytes()
            if ending == "xlsx":
                with zipfile.ZipFile(path) as book:
                    content = b"".join(map(book.read, book.namelist()))
            names = [name for name in ("김하늘", "moon_77", "Ada") if name.encode() in content]
            assert bool(names) != pseudonymise
    with pytest.raises(InputError, match="cannot be pseudonymised"):
        export_job(store, forum, tmp_path / "out.warc.gz", pseudonymise=True)


def test_codes_need_the_store_and_move_with_it(store, tmp_path):
    code = Pseudonyms(store).code("김하늘")
    with Store.open(tmp_path / "other.sqlite") as other:
        assert Pseudonyms(other).code("김하늘") != code
        copy_store(store.database, other.database)
        assert Pseudonyms(other).code("김하늘") == code


@pytest.mark.parametrize(
    ("title", "text", "kind"),
    [
        ("[부고] 박나무 씨 별세", "", "obituaries"),
        ("＜부음＞ 박나무", "", "obituaries"),
        ("박나무(가나대 교수)씨 모친상", "", "obituaries"),
        ("박나무 씨", "박나무 씨 별세 = 2일, 가나병원, 발인 4일 오전 7시", "obituaries"),
        ("원로 화가 박나무 별세…향년 90세", "", "obituaries"),
        ("동정 박나무 총장 협약", "", "personnel"),
        ("노동정책 토론회", "", None),
        ("【인사】 가나은행", "", "personnel"),
        ("[인사·동정] 3월 2일", "", "personnel"),
        (
            "가나부",
            "◇ 과장급 전보 ▲ 기획과장 김가 ▲ 총무과장 이나 ▲ 감사관 박다 ▲ 홍보팀장 최라",
            "personnel",
        ),
        ("(광고) 봄맞이 할인", "", "adverts"),
        ("Sponsored: a better bed", "", "adverts"),
        ("맛집", "가" * 900 + "\n업체로부터 소정의 원고료를 받아 작성한 글입니다.", "adverts"),
        ("후기", "이 포스팅은 파트너스 활동의 일환으로 수수료를 받습니다", "adverts"),
        ("[인사이트] 금리의 앞날", "", None),
        ("[인사청문회] 후보자 답변", "", None),
        ("새해 인사", "", None),
        ("광고 시장 커진다", "유튜버가 제품을 제공받고 후기를 올려 논란이 됐다.", None),
        ("모친상 뒤에도 경기에 나섰다", "", None),
        ("내돈내산", "제품을 제공받지 않고 작성한 후기입니다", None),
    ],
)
def test_likely_kinds(title, text, kind):
    found = likely_kind(document(text, title=title))
    assert (found and found.kind) == kind
