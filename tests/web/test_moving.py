"""Jobs that the interface started go on after the workspace has been moved."""

import json

import pytest

from tests.support import paper
from tests.support.paper import Paper
from tests.web.pages import settled, texts


@pytest.mark.parametrize("kind", ["urls", "records", "focused"])
def test_a_job_goes_on_in_a_moved_workspace(wc, open_app, serve, kind):
    site = serve(Paper(3))
    if kind == "urls":
        form = {"addresses": "\n".join(f"{site.url}/a/{number}" for number in range(3))}
    elif kind == "records":
        wc.write("one.html", paper.article(1))
        example = {"source": "one.html", "fields": {"title": "1번째 기사의 제목"}}
        wc.write("one.jsonl", json.dumps(example))
        wc("wrapper", "learn", "one.jsonl", "-O", "wcdata/wrappers/titles.xml")
        form = {"wrapper": "titles", "page": site.url}
    else:
        for number in range(6):
            wc.write(f"examples/policy/{number}.html", paper.article(1000 + number))
            wc.write(f"examples/food/{number}.txt", f"김치 찌개 국수 요리 {number}인분 " * 20)
        wc("topic", "train", "examples", "-O", "wcdata/topics/news.npz")
        form = {"topic": "news/policy", "starts": site.url}
    first = open_app(overrides={"WC_ALLOW_NETWORKS": "nonsense"})  # The crawl cannot begin.
    job = first.post("/jobs/new", data={"name": "j", "kind": kind, **form}).url.path
    assert texts(settled(first, job), "h1 .state") == ["Failed"]

    for place in ("before the first run", "after it"):
        wc.home = wc.home.rename(wc.folder / place)
        web = open_app()
        web.post(f"{job}/start")
        answer = settled(web, job)
        assert texts(answer, "h1 .state") == ["Finished"]
        assert "earlier run" not in answer.text
    assert len(site.targets("/a/")) == 3
