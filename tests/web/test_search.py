import datetime as dt
import random
import threading
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.pages.test_query import random_query
from tests.web.pages import document, nodes, settled, stored_job, texts
from wcproject.pages.query_parser import parse_query
from wcproject.store.search import VERSION, Search, SearchIndex, sweep
from wcproject.store.store import Store
from wcproject.store.values import Document

TEXTS = [
    "코로나19 백신은 19일에 들어온다",
    "예방백신을 맞은 뒤의 부작용",
    "Vaccines and side effects, 사회적 거리두기",
    "흰 백 개의 신발, 疫苗接种",
]


@pytest.fixture
def store(tmp_path):
    with Store.open(tmp_path / "store.sqlite") as store:
        yield store


def indexed(store, job, folder):
    index = SearchIndex(store, store.jobs.named(job.name), folder / "search")
    index.update()
    return index


def ids(index, text="", **filters):
    return sorted(hit.document for hit in index.find(Search(text, **filters), 1000))


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("백신", [1, 2]),
        (unicodedata.normalize("NFD", "백신"), [1, 2]),
        ("백", [1, 2, 4]),
        ("신", [1, 2, 4]),
        ("부작용", [2]),
        ("부용", []),
        ("코로나19", [1]),
        ("코로나１９", [1]),
        ("19일", [1]),
        ("백신 부작용", [2]),
        ("백신 - 부작용", [2]),
        ("백신 -부작용", [1]),
        ("-백신", [3, 4]),
        ('"사회적 거리두기"', [3]),
        ("“effects side”", []),
        ("VACCINES", [3]),
        ("vacci", []),
        ("vaccin*", [3]),
        ("疫苗", [4]),
        ("백신 (부작용|19일) -예방", [1]),
        ("疫苗 OR -백신*", [3, 4]),
        ("vaccine", [3]),
        ("NOT NEAR(a) {text}:^", []),
        ("?!", []),
    ],
)
def test_words_are_found_wherever_they_stand(store, tmp_path, typed, expected):
    job = stored_job(store, "j", list(map(document, TEXTS)))
    assert ids(indexed(store, job, tmp_path), typed) == expected


def test_any_run_of_syllables_finds_what_a_scan_finds(store, tmp_path):
    chance = random.Random(0)
    bodies = ["".join(chance.choices("가나다라 ", k=30)) for _ in range(60)]
    index = indexed(store, stored_job(store, "j", list(map(document, bodies))), tmp_path)

    @given(st.text("가나다라", min_size=1, max_size=5))
    def check(word):
        assert ids(index, word) == [at for at, body in enumerate(bodies, 1) if word in body]

    check()


def test_the_index_finds_exactly_what_the_matcher_matches(store, tmp_path):
    chance = random.Random(3)
    pieces = [*"가나다é㈜ж💉§%.-_#c15 \n", "++", "ai", "AI", "es", "s", "  ", "x25"]

    def text(count):
        return "".join(chance.choices(pieces, k=count))

    made = [
        document(text(25), title=text(4), attachments=[{"name": "a", "url": "a", "text": text(5)}])
        for _ in range(40)
    ]
    index = indexed(store, stored_job(store, "j", made), tmp_path)
    words = [text(chance.randint(1, 3)).strip(" \n-") or "c" for _ in range(300)]
    words += ["ai s", "c ai c", "1 5", "가 나", "c++", "c#", "5%", "a*", "c*", "가*", "1*"] * 5
    sizes = set()
    for depth in [0, 0, 2] * 120:
        typed, _ = random_query(chance, words, depth)
        query = parse_query(typed)
        expected = [at for at, each in enumerate(made, 1) if query.matches(each.searched_text)]
        assert (ids(index, typed), index.count(Search(typed))) == (expected, len(expected)), typed
        sizes.add(len(expected))
    assert len(sizes) > 20


def test_a_faulty_query_is_explained_beside_its_box(web):
    job = stored_job(web.shared.store, "j", list(map(document, TEXTS)))
    page = web.get(f"/jobs/{job.id}/documents?q=(백신 OR", headers={"Accept-Language": "ko"})
    assert "양쪽에는 단어가" in texts(page, "#q-error")[0]
    assert not nodes(page, ".hit")
    form = {"name": "n", "channels": "kci", "since": "2021-03-01", "keywords": '백신, "접종'}
    assert "not closed" in texts(web.post("/jobs/new", data=form), "#keywords-error")[0]


def test_filters_and_order_on_each_database(store_url, tmp_path):
    documents = [
        document("백신 하나", published="2021-03-01", channel="news"),
        document(
            "백신 둘", published="2021-03-02T16:00:00+00:00", channel="blogs"
        ),  # The 3rd in Seoul.
        document("백신 셋", channel="news"),
        document("기후 넷", published="2021-03-02", channel="news"),
    ]
    with Store.open(store_url) as store:
        index = indexed(store, stored_job(store, "j", documents), tmp_path)
    assert [hit.document for hit in index.find(Search(), 9)] == [2, 4, 1, 3]
    assert ids(index, channel="news") == [1, 3, 4]
    assert ids(index, "백신", channel="news") == [1, 3]
    assert ids(index, until=dt.date(2021, 3, 2)) == [1, 4]
    assert ids(index, "백신", since=dt.date(2021, 3, 3), until=dt.date(2021, 3, 3)) == [2]
    assert (index.count(Search("백신")), index.count(Search("백신"), 2)) == (3, 2)


def test_new_and_changed_documents_are_taken_in(store, tmp_path):
    job = stored_job(store, "j", list(map(document, TEXTS)))
    assert indexed(store, job, tmp_path).is_current()
    stored_job(store, "j", [document("새 백신")])
    assert not SearchIndex(store, job, tmp_path / "search").is_current()
    assert ids(indexed(store, job, tmp_path), "백신") == [1, 2, 5]

    store.documents.update(job, [Document(id=1, text="기후 위기")], ["text"])
    store.documents.update(job, [Document(id=5, duplicate_of=2)], ["duplicate_of"])
    index = indexed(store, job, tmp_path)
    assert (ids(index, "백신"), ids(index, "기후")) == ([2, 5], [1])
    assert ids(index, "백신", duplicates=False) == [2]
    assert index.progress().written == 6  # Only the changed text was written again.

    for round_ in range(12):  # Old words do not pile up.
        store.documents.update(job, [Document(id=1, text=f"기후 {round_}")], ["text"])
        index = indexed(store, job, tmp_path)
    assert index.progress().written <= 11
    assert ids(index, "기후") == ids(index, "11") == [1]


def test_a_stopped_or_damaged_index_is_completed(store, tmp_path):
    job = stored_job(store, "j", list(map(document, TEXTS)))
    index, stop = SearchIndex(store, job, tmp_path / "search"), threading.Event()
    stop.set()
    index.update(stop)
    assert not index.is_current()
    [path] = (tmp_path / "search").iterdir()
    path.write_bytes(b"not a database" * 100)
    assert not index.is_current()
    index.update()
    assert ids(index, "백신") == [1, 2]


def test_only_current_indexes_of_living_jobs_are_kept(store, tmp_path):
    jobs = [stored_job(store, name, [document(name)]) for name in ("하나", "둘")]
    kept = indexed(store, jobs[0], tmp_path)
    [path] = (tmp_path / "search").iterdir()
    path.with_name(path.name.replace(f"-v{VERSION}.", "-v0.")).write_bytes(b"")
    indexed(store, jobs[1], tmp_path)
    sweep(tmp_path / "search", jobs[:1])
    assert list((tmp_path / "search").iterdir()) == [path]
    assert ids(kept, "하나") == [1]


@pytest.mark.parametrize("query", ["", "?q=백신"])
def test_paging_there_and_back_meets_each_document_once(web, query):
    days = [f"2021-03-{1 + number % 7:02}" for number in range(47)]
    made = [document(f"백신 {at}", title=f"글 {at}", published=day) for at, day in enumerate(days)]
    job = stored_job(web.shared.store, "j", made)
    pages = [settled(web, f"/jobs/{job.id}/documents{query}")]
    while older := nodes(pages[-1], "[rel=next]"):
        pages.append(web.get(older[0].attrs["href"]))
    titles = [texts(page, ".hit h2") for page in pages]
    assert list(map(len, titles)) == [20, 20, 7]
    assert {title for page in titles for title in page} == {each.title for each in made}
    page = pages[-1]
    for expected in titles[-2::-1]:
        page = web.get(nodes(page, "[rel=prev]")[0].attrs["href"])
        assert texts(page, ".hit h2") == expected
    assert not nodes(page, "[rel=prev]")
    assert texts(page, "#total") == ["47 documents"]


def test_a_withdrawn_document_leaves_the_index(store, tmp_path):
    job = stored_job(store, "j", list(map(document, TEXTS)))
    assert ids(indexed(store, job, tmp_path)) == [1, 2, 3, 4]
    store.result_writer(job).withdraw({2: "a notice", 4: "a notice"})
    index = indexed(store, job, tmp_path)
    assert (ids(index), index.count(Search("백신"))) == ([1, 3], 1)
