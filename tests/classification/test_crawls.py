"""The classify pipeline and the focused spider, in real crawls."""

import random
import threading
from collections import Counter

import pytest

from tests.classification.web import LOOPBACK, WORDS, article, html, prose
from tests.support.server import wait_until
from wcproject.classification.features import Example, PageFeatures
from wcproject.classification.model import Model
from wcproject.classification.training import train

pytestmark = pytest.mark.usefixtures("model_file")
SUBJECTS = list(WORDS)


def pages_asked(*sites):
    return [target for site in sites for target in site.targets() if target != "/robots.txt"]


def focused(url, **more):
    return {"model": "model", "topic": "space", "url": url, "job": "j", "nouns": "off", **more}


def maze(asked):
    """An endless site. A third of its pages are on each subject, and labels hint at which."""
    if not asked.path.startswith("/p/"):
        return None
    number = int(asked.path[3:])
    targets = random.Random(number).sample(range(3000), 12)
    links = [(f"/p/{each}", prose(SUBJECTS[each % 3], each, 3)) for each in targets]
    return article(SUBJECTS[number % 3], number, links)


def test_the_pipeline_records_all_five_steps_and_fetches_nothing_twice(wc, serve):
    kitchen = serve({"/": html(pictures=2)}, "127.0.0.2")
    host = kitchen.url.removeprefix("http://")
    pages = (
        (s, PageFeatures(prose(s, n), site=host * (s == "cooking"))) for s in WORDS for n in (0, 1)
    )
    train(Example(*each) for each in pages).save(wc.folder / "model")
    assert Model.load(wc.folder / "model").hosts.owner(host) == 0
    expected = {
        "/text": (article("space", 5), "space", "text"),
        "/borrows": (html(links=["/private", "/logout", "/outside"]), "football", "borrowed_text"),
        "/borrows-too": (html(links=["/outside"]), "football", "borrowed_text"),
        "/borrows-listed": (html(links=["/text"]), "space", "borrowed_text"),
        "/votes": (html(links=[f"{kitchen.url}/"]), "cooking", "host_vote"),
        "/further": (html(links=["/votes"]), "cooking", "further_vote"),
        "/nothing": (html("", "Zyzzyva quux xyzzy. " * 20, pictures=1), "", "unclassified"),
    }
    unlisted = {"/outside": article("football", 5), "/robots.txt": "User-agent: *\nDisallow: /priv"}
    site = serve({path: page for path, (page, _, _) in expected.items()} | unlisted)
    wc.write("list.txt", "\n".join(site.url + path for path in expected))
    done = wc.crawl("urls", "-O", "out.jsonl", *LOOPBACK, file="list.txt", model="model")
    rows = {row["url"].removeprefix(site.url): row for row in wc.rows("out.jsonl")}
    assert {path: (row["topic"], row["topic_step"]) for path, row in rows.items()} == {
        path: each[1:] for path, each in expected.items()
    }
    assert all(bool(row["topic_confidence"]) == bool(row["topic"]) for row in rows.values())
    assert sorted(pages_asked(site, kitchen)) == sorted([*expected, "/outside", "/"])
    assert "2 linked pages were fetched" in done.stdout


def test_any_spider_can_keep_to_one_class(wc, serve):
    pages = {f"/{subject}": article(subject, 1) for subject in WORDS}
    site = serve(pages | {"/": article("cooking", 2, pages)})
    done = wc.crawl("site", "-O", "out.jsonl", url=site.url, model="model", topic="Space")
    assert [row["url"] for row in wc.rows("out.jsonl")] == [f"{site.url}/space"]
    assert "classed as football" in done.stdout


@pytest.mark.parametrize(
    ("spider", "arguments", "message"),
    [
        ("site", {"topic": "space"}, "topic needs a model"),
        ("focused", {"model": "model", "topic": "sport"}, "it has cooking, football, space"),
    ],
)
def test_wrong_arguments_stop_before_any_request(wc, serve, spider, arguments, message):
    site = serve({})
    assert message in wc.crawl(spider, url=site.url, status=2, **arguments).stderr
    assert not site.asked


def test_the_crawl_keeps_to_its_topic_and_budget_at_any_concurrency(wc, serve):
    site = serve(maze)
    eager = ("-s", "CONCURRENT_REQUESTS=64", "-s", "CONCURRENT_REQUESTS_PER_DOMAIN=64")
    done = wc.crawl("focused", "-O", "out.jsonl", *eager, **focused(f"{site.url}/p/0", budget=50))
    asked = pages_asked(site)
    on_topic = [path for path in asked if int(path[3:]) % 3 == 0]
    assert len(asked) == len(set(asked)) == 50
    assert len(on_topic) >= 42  # Breadth-first would get 17.
    assert {row["url"] for row in wc.rows("out.jsonl")} == {site.url + path for path in on_topic}
    assert f"{len(on_topic)} pages classed as on the topic in 50 fetches" in done.stdout
    assert wc.report("j")["harvest"]["curve"][-1] == [50, len(on_topic)]

    again = wc.crawl("focused", **focused(f"{site.url}/p/0", budget=60))
    assert "all 60 fetches are used" in again.stdout
    assert "all 50" not in again.stdout
    assert len(pages_asked(site)) == len(set(pages_asked(site))) == 60


def test_a_killed_crawl_resumes_within_its_budget(wc, serve):
    reached, killed = threading.Event(), threading.Event()

    def app(asked):
        if len(site.asked) > 30:
            reached.set()
            killed.wait(100)
        return maze(asked)

    site = serve(app)
    arguments = focused(f"{site.url}/p/0", budget=60)
    with wc.start(*wc.crawl_line("focused", **arguments)) as process:
        reached.wait(100)
        process.kill()
    killed.set()
    wc.crawl("focused", "-O", "out.jsonl", **arguments)
    asked = Counter(pages_asked(site))
    window = 4
    assert 60 - window <= asked.total() <= 60
    assert asked.total() - len(asked) <= window
    urls = [row["url"] for row in wc.rows("out.jsonl")]
    assert len(urls) == len(set(urls)) >= 45
    assert wc.report("j")["harvest"]["on_topic"] == len(urls)


def test_two_workers_share_one_budget(wc, serve):
    agents = set()

    def app(asked):
        agents.add(asked.headers["User-Agent"])
        if len(site.asked) > 8:  # The first worker's window fills, and it waits for the second.
            wait_until(lambda: len(agents) == 2)
        return maze(asked)

    site = serve(app)
    arguments = focused(f"{site.url}/p/0", budget=40)
    lines = [wc.crawl_line("focused", "-s", f"USER_AGENT={name}", **arguments) for name in "ab"]
    with wc.start(*lines[0]) as first:
        wc(*lines[1])
        assert "Traceback" not in first.communicate(timeout=200)[1]
    asked, report = pages_asked(site), wc.report("j")
    assert first.returncode == 0
    assert len(asked) == len(set(asked)) == report["harvest"]["fetched"] == 40
    assert report["harvest"]["on_topic"] == report["total"]["stored"] > 25


def test_an_off_topic_start_is_followed_up_to_the_limit_without_a_stale_note(wc, serve):
    start = article("cooking", 1, ["/p/0", "/p/3"])
    site = serve(lambda asked: start if asked.path == "/" else maze(asked))
    arguments = focused(f"{site.url}/", detour=0, limit=5)
    assert "budget: all 2" in wc.crawl("focused", budget=2, **arguments).stdout
    assert "budget:" not in wc.crawl("focused", "-O", "out.jsonl", **arguments).stdout
    assert [row["topic"] for row in wc.rows("out.jsonl")] == ["space"] * 5


def test_a_framed_page_is_one_document_and_a_dead_link_is_asked_for_once(wc, serve):
    pages = {
        "/": html(links=["/blog", "/gallery"]),
        "/blog": '<title>Blog</title><iframe id="mainFrame" src="/post" width="100%"></iframe>',
        "/post": article("space", 1, ["/next"]),
        "/next": article("space", 2),
        "/gallery": html(links=["/gone", "/story"], pictures=4),
        "/story": article("space", 3),
    }
    site = serve(pages)
    wc.crawl("focused", "-O", "out.jsonl", **focused(f"{site.url}/"))
    kept = {row["url"].removeprefix(site.url): row["topic_step"] for row in wc.rows("out.jsonl")}
    assert kept == dict.fromkeys(["/blog", "/next", "/story"], "text") | {
        "/gallery": "borrowed_text"
    }
    assert sorted(pages_asked(site)) == sorted([*pages, "/gone"])
    report = wc.report("j")
    assert (report["total"]["failed"], report["harvest"]["fetched"]) == (1, 6)


def test_it_crosses_hosts_and_short_detours_and_escapes_calendars(wc, serve):
    far = serve({"/": article("space", 9)}, "127.0.0.2")
    pages = {
        "/": article("space", 0, ["/a", "/x", "/gallery", "/dull?month=1", "/launches?month=1"]),
        "/a": article("cooking", 1, ["/b"]),
        "/b": article("football", 2, [f"{far.url}/"]),
        "/x": article("cooking", 3, ["/y"]),
        "/y": article("cooking", 4, ["/z"]),
        "/z": article("cooking", 5, ["/too-far"]),
        "/gallery": html(links=["/story"], pictures=4),
        "/story": article("space", 6),
    }

    def app(asked):
        if month := asked.query.get("month"):
            subject = "space" if asked.path == "/launches" else "cooking"
            return article(subject, 7, [(f"?month={int(month) + 1}", "Next month")])
        return pages.get(asked.path)

    site = serve(app)
    done = wc.crawl("focused", "-O", "out.jsonl", *LOOPBACK, **focused(f"{site.url}/"))
    asked = pages_asked(site)
    steps = {row["url"]: row["topic_step"] for row in wc.rows("out.jsonl")}
    assert steps[f"{far.url}/"] == steps[f"{site.url}/story"] == "text"
    assert steps[f"{site.url}/gallery"] == "borrowed_text"
    assert "/too-far" not in asked
    assert len(site.targets("/dull")) == 3
    assert len(site.targets("/launches")) <= 15
    assert "trap: turned back" in done.stdout
    assert len(asked) == len(set(asked))
    assert wc.report("j")["harvest"]["fetched"] == len(asked) + 1


def test_borrowed_pages_count_against_the_budget(wc, serve):
    def app(asked):
        return html(links=[f"{asked.path.rstrip('/')}/{name}" for name in "abcdef"], pictures=1)

    site = serve(app)
    wc.crawl("focused", **focused(f"{site.url}/", budget=11, window=1))
    harvest = wc.report("j")["harvest"]
    assert len(pages_asked(site)) == harvest["fetched"] == 11
    assert harvest["borrowed"] == 7


def test_a_link_that_many_good_pages_share_overtakes_the_others(wc, serve):
    pages = {
        f"/s{name}": article("space", name, [f"/only-{name}", *(["/shared"] * (name != "a"))])
        for name in "abcd"
    }
    site = serve(pages)
    starts = ",".join(site.url + path for path in pages)
    wc.crawl("focused", **focused(starts, budget=5, window=1))
    assert pages_asked(site) == [*pages, "/shared"]


def test_a_dead_host_does_not_use_up_the_budget(wc, serve):
    dead = serve(lambda asked: lambda connection: None, "127.0.0.2")
    links = [(f"{dead.url}/{number}", "rocket orbit comet") for number in range(5)]
    site = serve({"/": article("space", 0, [*links, "/next"]), "/next": article("space", 1)})
    brief = ("-s", "RETRY_TIMES=1", "-s", "WC_RETRY_DELAY=0")
    wc.crawl("focused", *brief, *LOOPBACK, **focused(f"{site.url}/", budget=3, window=1))
    report = wc.report("j")
    assert (report["total"]["stored"], report["harvest"]["fetched"]) == (2, 2)
