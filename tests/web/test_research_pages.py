"""Reading, preprocessing, analysis, channels and topics."""

import json
import threading
from dataclasses import replace

import pytest

from tests.support import paper
from tests.support.paper import Paper
from tests.web.pages import KOREAN, document, errors, nodes, settled, stored_job, texts, until
from wcproject.files.atomic import write_file
from wcproject.jobs.concordance import Uses
from wcproject.jobs.corrections import corrections_of
from wcproject.jobs.reextract import reextract

VACCINES = "보건소는 백신 접종을 시작했다. 코로나 백신과 사회적 거리두기가 함께 간다."
CLIMATE = "폭염과 가뭄은 기후 위기의 신호다. 온실가스 감축이 필요하다."


def test_each_line_of_one_element_is_marked_by_itself(web):
    lines = [*paper.paragraphs(1, 3), "저작권자 예시신문. 무단 전재 및 재배포 금지."]
    lines[1] += " <b>굵은</b> 글씨"
    html = paper.frame("제목", f"<h1>제목</h1><div>{'<br><br>'.join(lines)}</div>")
    job = stored_job(web.shared.store, "j", [document("글"), document("목록에서 온 글")], [html])
    original = web.get(f"/jobs/{job.id}/documents/1/original")
    assert " ".join(texts(original, ".kept")) == " ".join(lines[:3]).replace("<b>", "").replace(
        "</b>", ""
    )
    assert lines[3] in texts(original, ".dropped")
    assert len({each.attrs["data-block"] for each in nodes(original, ".kept")}) == 3
    assert "no page of its own" in web.get(f"/jobs/{job.id}/documents/2").text
    assert web.get(f"/jobs/{job.id}/documents/{10**30}").status_code == 404
    wrong = web.post(f"/jobs/{job.id}/documents/1/correct", data={"path": "x", "choice": "keep"})
    assert (wrong.status_code, web.shared.store.templates.sites()) == (422, [])


def test_a_correction_is_undone(web):
    job = stored_job(web.shared.store, "j", [document(paper.text(1))], [paper.article(1)])
    page, footer = f"/jobs/{job.id}/documents/1", "html>body>footer"
    web.post(f"{page}/correct", data={"path": footer, "choice": "keep"})
    assert texts(settled(web, page), ".prose p")[-1] == "예시신문 모든 권리 보유"
    assert texts(settled(web, f"/jobs/{job.id}/documents?q=권리"), "#total") == ["1 document"]
    web.post(f"{page}/correct", data={"path": footer, "choice": "undo"})
    assert texts(settled(web, page), ".prose p") == paper.paragraphs(1)
    assert not nodes(settled(web, f"/jobs/{job.id}/documents?q=권리"), ".hit")


@pytest.mark.parametrize("text", ["", "목록에 실린 요약"])
def test_a_line_kept_in_a_page_without_text_is_undone(web, monkeypatch, text):
    store = web.shared.store
    monkeypatch.setattr(web.shared.crawls, "redo", lambda job, _: reextract(store, job))
    job = stored_job(store, "j", [document(text)], [paper.frame("제목", "")])
    saved = {"version": 1, "layouts": [], "corrections": {"html>body>footer": False}}
    store.templates.put("news.example", json.dumps(saved))
    address = f"/jobs/{job.id}/documents/1/correct"
    kept = web.post(address, data={"path": "html>body>footer", "choice": "keep"})
    assert texts(kept, ".prose p") == ["예시신문 모든 권리 보유"]
    web.post(address, data={"correction": corrections_of(store, job)[0].key, "choice": "undo"})
    assert [each.text for each in store.documents.of_job(job)] == [text]


def test_a_large_jobs_lines_in_context_show_before_their_total(web, monkeypatch):
    job, counted = stored_job(web.shared.store, "j", [document(VACCINES)]), threading.Event()
    monkeypatch.setattr("wcproject.web.views.concordance._QUICK_SECONDS", 0)
    monkeypatch.setattr(Uses, "total", lambda _, total=Uses.total: counted.wait() and total(_))
    address = f"/jobs/{job.id}/context?word=백신"
    assert nodes(web.get(address), "#lines .busy")
    web.headers["X-Refresh"] = "1"
    assert not nodes(until(web, address, lambda answer: nodes(answer, ".uses mark")), "#total")
    counted.set()
    assert texts(settled(web, address), "#total")[0].startswith("Uses: 2.")


def test_a_broken_channel_file_is_explained_in_korean(web):
    write_file(web.shared.workspace.channels / "broken.toml", "site_name = x")
    assert "따옴표" in texts(web.get("/channels", headers=KOREAN), ".rows .error")[0]


def test_a_sites_correction_is_undone_in_every_job_that_it_touched(web, monkeypatch):
    store, redone = web.shared.store, []
    monkeypatch.setattr(web.shared.crawls, "redo", lambda job, _: redone.append(job.name))
    jobs = [stored_job(store, name, [document("글")], [paper.article(1)]) for name in "ab"]
    stored_job(store, "c", [document("글", url="http://other.example/1")], [paper.article(1)])
    saved = {"version": 1, "layouts": [], "corrections": {"html>body>footer": True}}
    store.templates.put("news.example", json.dumps(saved))
    [undo] = nodes(web.get(f"/jobs/{jobs[0].id}/documents/1"), ".original a.button")
    assert texts(web.get(undo.attrs["href"]), "#affected li") == ["b", "a"]
    assert not redone
    form = {"path": "html>body>footer", "choice": "undo"}
    web.post(f"/jobs/{jobs[0].id}/documents/1/correct", data=form)
    assert json.loads(store.templates.get("news.example"))["corrections"] == {}
    assert redone == ["b", "a"]


def test_a_correction_that_would_leave_no_text_is_refused(web):
    job = stored_job(web.shared.store, "j", [document(paper.text(1))], [paper.article(1)])
    form = {"path": "html>body>article>div.body>p", "choice": "drop", "reach": "place"}
    answer = web.post(f"/jobs/{job.id}/documents/1/correct", data=form)
    assert "no text left" in texts(answer, "#reach-place")[0]
    assert (answer.status_code, corrections_of(web.shared.store, job)) == (422, [])


def test_word_lists_are_previewed_then_applied_and_the_analysis_follows(web):
    store = web.shared.store
    job = stored_job(store, "j", [document(VACCINES), document(CLIMATE)])
    words, analysis = f"/jobs/{job.id}/words", f"/jobs/{job.id}/analysis"
    assert "보건소" in texts(settled(web, analysis), ".terms tbody th")
    lists = {"stopwords": "보건소", "synonyms": "코로나19, 코로나", "terms": "사회적 거리두기"}

    wrong = web.post(words, data=lists | {"synonyms": "코로나19, 코로나\n외톨이"})
    assert "line 2" in errors(wrong)["synonyms"]
    assert texts(wrong, "#stopwords") == ["보건소"]
    shown = web.post(words, data=lists | {"preview": 1})
    assert {"보건소", "코로나"} <= set(texts(shown, ".chips .gone"))
    assert texts(shown, ".chips .new") == ["코로나19", "사회적 거리두기"]
    assert texts(web.get(words), "#stopwords") == [""]

    web.post(words, data=lists)
    settled(web, words)
    nouns = store.documents.get(job, [1])[0].nouns
    assert {"코로나19", "사회적 거리두기"} <= set(nouns)
    assert "보건소" not in nouns + texts(settled(web, analysis), ".terms tbody th")
    assert texts(web.get(f"/jobs/{job.id}/context?word=코로나19"), ".uses mark") == ["코로나"]
    assert errors(web.get(f"{analysis}?top=1")) == {"top": "Write a number from 2 to 300"}
    assert len(nodes(settled(web, f"{analysis}?top=3"), "#network-figure a > circle")) == 3


def test_a_channel_is_pasted_previewed_saved_edited_and_deleted(wc, web, serve):
    site = serve(Paper(25))
    typed = {"keyword": "정책", "since": "2021.3.1", "until": "2021.3.31", "name": "예시신문"}
    address = f"{site.url}/search?q=정책&from=20210301&to=20210331&page=2"
    assert "url" in errors(
        web.post("/channels/new", data=typed | {"url": address, "keyword": "딴말"})
    )
    draft = web.post("/channels/new", data=typed | {"url": address})
    assert texts(draft, "#check .notice") == ["The channel works."]
    assert texts(draft, ".trial h3")[0] == "0번째 기사의 제목"
    assert not (wc.home / "channels").exists()

    text = nodes(draft, "#text")[0].text()
    web.post("/channels/edit", data={"text": text, "action": "save"})
    assert nodes(web.get("/jobs/new"), "[name=channels]")[0].attrs["value"] == "local"
    assert (
        "already"
        in errors(web.post("/channels/edit", data={"text": text, "action": "save"}))["text"]
    )

    edit = {"code": "local", "action": "save"}
    wrong = web.post("/channels/edit", data=edit | {"text": text + "result_capp = 5"})
    assert "result_cap'" in errors(wrong)["text"]
    assert nodes(wrong, "#text")[0].text().endswith("result_capp = 5")
    broken = web.post("/channels/edit", data={"code": "local", "text": text + 'results = ".no"'})
    assert "matches nothing" in texts(broken, "#check .bad")[0]
    web.post("/channels/edit", data=edit | {"text": text + "result_cap = 5"})
    [file] = (wc.home / "channels").iterdir()
    assert file.read_text("utf-8").endswith("result_cap = 5\n")
    web.post("/channels/delete", data={"code": "local"})
    assert not file.exists()
    assert web.post("/channels/delete", data={"code": "dblp"}).status_code == 404


def test_a_topic_is_trained_from_jobs_and_followed(web, serve):
    jobs = [
        stored_job(
            web.shared.store,
            name,
            [document(f"{text} {filler}") for filler in paper.paragraphs(1, 12)],
        )
        for name, text in (("보건", VACCINES * 3), ("환경", CLIMATE * 3))
    ]
    web.post("/topics", data={"name": "둘", "jobs": [job.id for job in jobs]})
    assert {"보건 12 documents", "환경 12 documents"} == set(texts(settled(web, "/topics"), "h3"))
    site = serve(
        {
            "/": paper.result_page(["/a", "/b"]),
            "/a": paper.article(1, body=[VACCINES * 3, VACCINES * 2]),
            "/b": paper.article(2, body=[CLIMATE * 3, CLIMATE * 2]),
        }
    )
    form = {"name": "j", "kind": "focused", "topic": "둘/환경", "starts": site.url, "budget": 10}
    assert "On the topic" in settled(web, web.post("/jobs/new", data=form).url.path).text
    found = web.shared.store.documents.of_job(web.shared.store.jobs.named("j"))
    assert {"/b"} == {each.url.removeprefix(site.url) for each in found} - {"", "/"}


def test_the_reader_shows_views_likes_and_category(web):
    counted = replace(document("글"), views=1234, likes=0, category="<b>질문</b>")
    job = stored_job(web.shared.store, "j", [counted, document("다른 글")])
    first, second = (texts(web.get(f"/jobs/{job.id}/documents/{n}"), ".facts span") for n in (1, 2))
    assert set(first) - set(second) == {"<b>질문</b>", "1,234 views", "0 likes"}
