import random

import pytest

from tests.pages.test_query import WORDS, random_query
from tests.support import paper
from wcproject.errors import InputError
from wcproject.jobs.documents import decide_keywords
from wcproject.kafka.messages import TaskMessage
from wcproject.pages.links import Link
from wcproject.pages.query_parser import parse_query
from wcproject.pages.site_queries import confirmed, site_queries
from wcproject.store.store import Store
from wcproject.store.values import Document, Outcome, Result, Task
from wcproject.store.workers import Worker

ALL = ("and", "phrase", "not", "or")


@pytest.mark.parametrize(
    ("keyword", "understands", "sent"),
    [
        ("백신  접종", None, ["백신  접종"]),
        ("(주)삼성 COVID-19", None, ["(주)삼성 COVID-19"]),
        ("백신*", None, ["백신*", "백신"]),
        ("백신 부작용", (), ["부작용"]),
        ("백신|접종", None, ["백신", "접종"]),
        ("(백신 OR 접종) 사망 -광고", None, ["사망"]),
        ("(백신 OR 접종) 사망 -광고", ("and",), ["백신 사망", "접종 사망"]),
        ('백신 -광고 -"a b"', ("and", "not"), ["백신 -광고"]),
        ('"사회적 거리"', None, ["사회적 거리"]),
        ('"사회적 거리두기"', (), ["거리두기"]),
        ("“사회적 거리”", ("phrase",), ['"사회적 거리"']),
        ('(a|b) AND -"c d"', ALL, ['(a OR b) -"c d"']),
    ],
)
def test_a_site_is_sent_what_it_can_take(keyword, understands, sent):
    assert [each.sent for each in site_queries(keyword, understands)] == sent


@pytest.mark.parametrize("keyword", ["-광고", "백신 OR -광고"])
def test_exclusions_alone_are_no_search(keyword):
    with pytest.raises(InputError, match="exclusions alone"):
        site_queries(keyword, ALL)


def test_the_searches_and_the_check_together_give_what_the_query_means():
    chance = random.Random(4)
    for _ in range(300):
        keyword, should_match = random_query(chance, WORDS)
        understands = chance.sample(ALL, chance.randint(0, 4))
        searches = site_queries(keyword, understands)
        for _ in range(5):
            text = " ".join(held := chance.sample(WORDS, chance.randint(0, 6)))
            found_by = [each.dumps() for each in searches if parse_query(each.sent).matches(text)]
            assert confirmed(found_by, text) == [keyword] * should_match(held), understands


def test_many_groups_do_not_multiply_without_end():
    keyword = " ".join(f"(a{n}|b{n}|c{n})" for n in range(40))
    assert len(site_queries(keyword, ("and",))) == 9


def test_the_check_travels_through_kafka():
    found_by = ("접종", site_queries("백신 -광고", None)[0].dumps())
    sent = TaskMessage.of(Task(Link("https://a.example/1"), keywords=found_by), {})
    assert sent.keywords == ("접종", "백신 -광고")
    assert TaskMessage.model_validate_json(sent.model_dump_json()).task().keywords == found_by


def test_a_later_search_gets_its_own_verdict_on_a_page(store_url):
    def found(keyword):
        [search] = site_queries(keyword, None)
        frontier.add([Task(Link("https://a.example/1"), keywords=(search.dumps(),), channel="c")])

    def judge(tasks):
        [task] = tasks
        result = Result(task, outcome=Outcome.STORED, document=Document(text="백신 광고"))
        decide_keywords(result)
        store.result_writer(job).record([result])
        return result.outcome

    with Store.open(store_url) as store:
        job = store.jobs.ensure("j")
        frontier = store.frontier(job, Worker(("c",)))
        found("백신 -광고")
        under_way = frontier.lease("c", 9, None)
        found("광고 -백신")
        assert judge(under_way) == Outcome.WAITING
        assert judge(frontier.lease("c", 9, None)) == Outcome.FILTERED
        found("백신 -접종")
        assert judge(frontier.lease("c", 9, None)) == Outcome.STORED
        found('"광고 백신"')
        found('"백신 광고"')
        [document] = store.documents.of_job(job)
    assert document.keywords == ['"백신 광고"', "백신 -접종"]


def test_a_crawl_keeps_what_the_query_asks_for_and_counts_the_rest(wc, serve):
    words = ["백신", "백신 광고", "접종 후기", "후기 접종", "접종 광고", "날씨"]

    def app(asked):
        if asked.path == "/search":  # Like many boards, it looks for the very letters.
            hits = [f"/a/{n}" for n, each in enumerate(words) if asked.query["q"] in each]
            hits += ["/a/5"] * (asked.query["q"] == "접종 후기")  # By its tags, say.
            return paper.result_page(hits if asked.query["page"] == "1" else [])
        if asked.path.startswith("/a/"):
            number = int(asked.path[3:])
            return paper.article(
                number, body=[*paper.paragraphs(number), f"{words[number]} 이야기다."]
            )
        return None

    site = serve(app)
    wc.write("wcdata/channels/paper.toml", paper.channel(site.url))
    search = paper.SEARCH | {"keywords": '(백신|접종) -광고, "접종 후기"', "nouns": "off"}
    said = wc.crawl("paper", "-O", "out.jsonl", job="j", **search).stdout
    assert {row["url"][-1]: row["keywords"] for row in wc.rows("out.jsonl")} == {
        "0": ["(백신|접종) -광고"],
        "2": ['"접종 후기"', "(백신|접종) -광고"],
        "3": ["(백신|접종) -광고"],
    }
    [channel] = wc.report("j")["channels"]
    assert channel["complete"]
    assert channel["reasons"]["filtered"] == {
        "the site found it, but its text does not meet the query": 3
    }
    assert "the site was asked for 백신, 접종;" in said
