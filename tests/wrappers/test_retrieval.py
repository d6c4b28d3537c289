from datetime import timedelta

import pytest

from tests.support.server import Answer
from wcproject.errors import FetchError, InputError
from wcproject.wrappers import Retriever, retrieval


class Clock:
    now = 1_700_000_000.0

    def time(self):
        return self.now


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    monkeypatch.setattr(retrieval, "_DELAY", 0)
    monkeypatch.setattr(retrieval, "time", Clock())
    return retrieval.time


def test_forms_are_sent_in_their_encoding_and_cached_apart(serve, tmp_path):
    site = serve(lambda asked: f"<p>{asked.method} {asked.fields('cp949').get('q')}</p>")
    for _ in range(2):
        web = Retriever(tmp_path)
        pages = [
            fetch(f"{site.url}/s?x=1", {"q": word}, encoding="euc-kr")
            for fetch in (web.getpage, web.postpage)
            for word in ("가", "나")
        ]
        assert [page.to_flat_string()[0] for page in pages] == [
            "GET 가",
            "GET 나",
            "POST 가",
            "POST 나",
        ]
    assert len(site.targets("/s")) == 4
    assert all("wcproject" in asked.headers["User-Agent"] for asked in site.asked)


def test_each_source_has_its_own_freshness(serve, tmp_path, clock):
    site = serve(lambda asked: "<p>")
    sources = {f"{site.url}/live": timedelta(seconds=10)}
    web = Retriever(tmp_path, freshness=timedelta(seconds=100), sources=sources)
    for step in (0, 5, 20, 80):
        clock.now += step
        web.getpage(f"{site.url}/live/1")
        web.getpage(f"{site.url}/slow")
    assert (len(site.targets("/live")), len(site.targets("/slow"))) == (3, 2)


def test_the_oldest_copy_is_evicted_and_a_damaged_one_fetched_again(serve, tmp_path, clock):
    site = serve(lambda asked: "x" * 1000)
    web = Retriever(tmp_path, maxcachesize=2500)
    for name in "abcbca":
        clock.now += 1
        web.getpage(f"{site.url}/p/{name}")
    assert site.targets("/p/") == ["/p/a", "/p/b", "/p/c", "/p/a"]
    assert sum(path.stat().st_size for path in tmp_path.iterdir()) <= 2500
    for path in tmp_path.iterdir():
        path.write_bytes(b"\xff")
    assert web.getpage(f"{site.url}/p/a").to_flat_string() == ["x" * 1000]


def test_conduct_and_failures(serve, tmp_path):
    elsewhere = serve({"/": "private"}, "127.0.0.2")
    site = serve({
        "/robots.txt": "User-agent: *\nDisallow: /closed",
        "/away": Answer(status=302, headers={"Location": elsewhere.url}),
    })  # fmt: skip
    web = Retriever(tmp_path)
    for path, message in (("/closed", "robots"), ("/away", "private"), ("/absent", "404")):
        with pytest.raises(FetchError, match=message):
            web.getpage(site.url + path)
    with pytest.raises(InputError, match="not an http"):
        web.getpage(tmp_path.as_uri())
    assert [*elsewhere.asked, *site.targets("/closed"), *tmp_path.iterdir()] == []
