"""Filters and exclusions, as export, analysis, lines in context and the report see them."""

import json

import pytest

from tests.corpus.news import article, news
from tests.web.pages import stored_job
from wcproject import Study
from wcproject.analysis.lexicon import Lexicon
from wcproject.analysis.method import Method
from wcproject.analysis.report.methods_paragraph import methods_paragraph
from wcproject.analysis.sources import analyze_sources
from wcproject.analysis.style import Style
from wcproject.analysis.table_input import Table
from wcproject.errors import InputError, WcError
from wcproject.files.rows import write_csv
from wcproject.jobs.analysis import JobSource, analyze_corpus, analyze_job
from wcproject.jobs.concordance import Uses
from wcproject.jobs.exclusion import bring_back, exclude
from wcproject.jobs.export import export_job
from wcproject.jobs.report import build_report
from wcproject.jobs.selected import selected_documents
from wcproject.jobs.summary import summary
from wcproject.options import Options
from wcproject.store.filters import Filters
from wcproject.store.store import Store
from wcproject.store.transfer import copy_store
from wcproject.store.values import Part, Status
from wcproject.store.workers import Worker

ALL = [1, 2, 3, 4, 5, 6, 7]
BIGKINDS = ["뉴스 식별자", "일자", "언론사", "제목", "키워드", "본문", "URL", "분석제외 여부"]


def ids(store, job):
    return [each.id for each in selected_documents(store, job)]


def counts(analysis):
    return {each.term: each.frequency for each in analysis.terms}


def table(path):
    return Table(path, Options().zone)


@pytest.mark.parametrize(
    ("given", "exported", "analysed"),
    [
        ({}, ALL, [1, 2, 3, 4, 7]),
        ({"since": "2021.3.5", "until": "20210310"}, [2, 3, 5, 6], [2, 3, 5]),  # 2 by Seoul's day
        ({"until": "2021-03-04"}, [1], [1]),
        ({"channel": "blog"}, [3, 7], [3, 7]),
        ({"outlet": "가 일보, 나신문"}, [2, 3, 5, 6], [2, 3, 5]),
        ({"outlet": ["daily, inc.", "news.example"]}, [4, 7], [4, 7]),
        ({"where": "(백신 OR 철도) -광고", "since": "2021-03-01"}, [1, 5, 6, 7], [1, 7]),
    ],
)
def test_every_reader_takes_the_same_documents(store, stored, tmp_path, given, exported, analysed):
    filters, path = Filters.of(**given), tmp_path / "out.jsonl"
    study = Study("j", tmp_path / "wcdata")
    for duplicates, expected in ((True, exported), (False, analysed)):
        export_job(store, stored, path, filters=filters, duplicates=duplicates)
        assert [json.loads(line)["id"] for line in path.read_text("utf-8").splitlines()] == expected
        assert [each.id for each in study.documents(duplicates=duplicates, **given)] == expected
    nouns = [noun for number in analysed for noun in news()[number - 1].nouns]
    export_job(store, stored, tmp_path / "all.csv")
    for analysis in (
        analyze_job(store, stored, filters=filters),
        analyze_sources([table(tmp_path / "all.csv")], Method(), Lexicon(), filters),
    ):
        assert counts(analysis) == {noun: nouns.count(noun) for noun in nouns}
        assert analysis.flow.analysed == analysis.documents == len(analysed)
    assert Uses(store, stored, "백신", filters=filters).total() == nouns.count("백신")


@pytest.mark.parametrize(
    ("given", "fault"),
    [
        ({"outlet": "가일보,나신믄"}, "outlet '나신믄'; the nearest are: 나신문"),
        ({"channel": "cafe"}, "no channel 'cafe'"),
        ({"since": "2021-03-02", "until": "2021-03-01"}, "is after until"),
        ({"since": "03/04/2021"}, "ambiguous"),
        ({"where": "(백신"}, "parenthesis"),
    ],
)
def test_a_faulty_filter_writes_nothing(store, stored, tmp_path, given, fault):
    with pytest.raises(InputError, match=fault):
        export_job(store, stored, tmp_path / "out.csv", filters=Filters.of(**given))
    assert not list(tmp_path.glob("*.csv"))


def test_the_flow_adds_up_and_agrees_with_the_analysis(store, stored):
    exclude(store, stored, "광고", filters=Filters(where="광고"))
    exclude(store, stored, ids=[6])
    report = build_report(store, stored)
    assert report["flow"] == analyze_job(store, stored).flow.to_json()
    assert report["flow"]["excluded_by_reason"] == {"광고": 1, "": 1}
    assert [report["flow"][name] for name in ("found", "duplicates", "analysed")] == [7, 1, 4]
    assert "-1    제외: 광고" in summary(report, language="ko")
    flow = analyze_job(store, stored, filters=Filters.of(since="2021-03-08")).flow
    assert (flow.filtered, flow.undated, flow.analysed) == (3, 1, 2)
    with pytest.raises(WcError, match="5 do not pass the filters and 2 are excluded"):
        analyze_job(store, stored, filters=Filters(where="없는말"))


def test_no_copy_takes_the_place_of_an_excluded_original(store, stored):
    assert list(exclude(store, stored, ids=[1]).copies) == [5, 6]
    assert ids(store, stored) == ALL[1:]
    for filters in (Filters(), Filters(outlet=("가일보",))):
        assert "접종" not in counts(analyze_job(store, stored, filters=filters))
    assert exclude(store, stored, ids=[1], with_copies=True).excluded == 2
    assert ids(store, stored) == [2, 3, 4, 7]
    assert bring_back(store, stored, ids=[1], with_copies=True) == 3
    exclude(store, stored, ids=[1], with_copies=True)
    assert bring_back(store, stored) == 3
    agency = {"filters": Filters(outlet=("통신사",)), "with_copies": True}
    assert exclude(store, stored, **agency).excluded == bring_back(store, stored, **agency) == 3


def test_a_query_goes_on_excluding_but_not_what_was_brought_back(store_url, tmp_path):
    with Store.open(store_url) as store:
        job, climate = stored_job(store, "j", news()), Filters(where="기후")
        assert exclude(store, job, "딴 주제", filters=climate).excluded == 2
        assert bring_back(store, job, ids=[4]) == 1
        stored_job(store, "j", [article(8, "12", "", "기후"), article(9, "12", "", "철도")])
        store.documents.mark_duplicates_again(job)
        with Store.open(tmp_path / "copy.sqlite") as copy:
            copy_store(store.database, copy.database)
            assert ids(copy, job) == ids(store, job) == [1, 2, 4, 5, 6, 7, 9]
        assert bring_back(store, job, filters=climate) == 2
        stored_job(store, "j", [article(10, "13", "", "기후")])
        assert len(ids(store, job)) == 10


def test_undoing_one_exclusion_leaves_the_others(store, stored):
    exclude(store, stored, "a", filters=Filters(where="기후"))
    exclude(store, stored, "b", filters=Filters(channel=("blog",)))
    exclude(store, stored, "c", ids=[1])
    exclude(store, stored, "c", ids=[2])
    assert [(each.reason, each.documents) for each in store.exclusions.all(stored)] == [
        *(("a", 2), ("b", 1), ("c", 2))
    ]
    assert (bring_back(store, stored), bring_back(store, stored, "a")) == (1, 1)
    assert store.exclusions.reasons(stored) == {1: "c", 3: "b", 7: "b"}
    assert bring_back(store, stored, filters=Filters(where="철도")) == 1


def test_one_wrong_id_excludes_nothing(store, stored):
    stored_job(store, "other", [article(8, "12", "", "기후")])
    with pytest.raises(InputError, match=f"no document 8, {10**30}"):
        exclude(store, stored, ids=[1, 8, 10**30])
    assert ids(store, stored) == ALL


def test_two_jobs_make_one_corpus(store, stored):
    edited = article(3, "10", "나신문", "기후", "수정", like=33)
    reprint = article(9, "12", "다뉴스", "철도", "항만", like=7)
    second = stored_job(store, "k", [edited, news()[1], reprint, article(10, "12", "", "산불")])
    exclude(store, second, "광고", ids=[9])
    sources = [JobSource(store, stored), JobSource(store, second)]
    lexicon = sources[0].kept.lexicon
    analysis = analyze_sources(sources, Method(), lexicon)
    assert counts(analysis) == dict.fromkeys(["접종", "위기", "철도", "항만", "산불"], 1) | {
        "백신": 2,
        "기후": 2,
    }
    flow = analysis.flow
    assert (flow.fetched, flow.duplicates, flow.excluded, flow.analysed) == (11, 4, {"광고": 2}, 5)
    # Near-duplicates are counted on request, but one article never twice.
    assert analyze_sources(sources, Method(duplicates=True), lexicon).documents == 8


def test_bigkinds_files_that_overlap(tmp_path):
    def row(number, nouns, url=""):  # Excel has rounded the ids, so that all are equal.
        return [
            "1100101.202",
            "20210301",
            "가일보",
            f"제목 {number}",
            nouns,
            f"앞 {number}",
            url,
            "",
        ]

    shared = [row(2, "백신,정부", "http://a.example/2"), row(3, "기후,정부")]
    write_csv(tmp_path / "a.csv", BIGKINDS, [row(1, "백신,접종"), *shared])
    write_csv(tmp_path / "b.csv", BIGKINDS, [*shared, row(4, "백신,효과")])
    tables = [table(tmp_path / name) for name in ("a.csv", "b.csv")]
    analysis = analyze_sources(tables, Method(duplicates=True), Lexicon())
    assert (analysis.documents, analysis.flow.duplicates, counts(analysis)["백신"]) == (4, 2, 3)
    # 본문 is cut short, so the query has to look in 키워드.
    assert analyze_sources(tables, Method(), Lexicon(), Filters(where="정부")).documents == 2


def test_the_paragraph_gives_the_period_and_owns_up_to_an_incomplete_job(store, stored):
    assert "not complete" not in methods_paragraph(analyze_job(store, stored), Style())
    workers = store.worker_registry(stored, Worker(("news", "blog")))
    asked = {
        "news": {"since": "2021-03-01", "until": "2021-03-31"},
        "blog": {"since": "2021-03-05"},
    }
    workers.join([Part(channel, "urls", period) for channel, period in asked.items()])
    workers.leave(dict.fromkeys(asked, (Status.STOPPED, "")))
    analysis = analyze_job(store, stored)
    assert methods_paragraph(analysis, Style()).startswith(
        "The collection covered the period from 2021-03-01 to 2021-03-31 and from 2021-03-05 on. "
        "The collection was not complete"
    )
    assert "수집이 완전하지 않아" in methods_paragraph(analysis, Style("ko"))


def test_a_tables_rows_keep_their_numbers_and_those_without_text_are_told(tmp_path):
    texts = ["백신 접종", "", "ㅋㅋ", "백신 접종", "기후 위기"]
    write_csv(tmp_path / "a.csv", ["title", "text"], [["제목", text] for text in texts])
    sources = [table(tmp_path / "a.csv")]
    analysis = analyze_corpus(sources, Method(), Lexicon(), Filters())
    assert analysis.ids == [1, 3, 5]
    assert methods_paragraph(analysis, Style()).startswith("Of 5 rows, 1 had no text. Of 4 doc")
    with pytest.raises(InputError, match="no document has a date"):
        analyze_corpus(sources, Method(compare="2021-03-01"), Lexicon(), Filters())
