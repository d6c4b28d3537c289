"""Comparison, topics and dictionaries on the Analysis tab."""

import io
import random
import threading
import zipfile

from tests.web.pages import KOREAN, document, errors, nodes, settled, stored_job, texts, until
from wcproject.console import progress

SUBJECTS = ("백신 접종 병원 감염 환자 방역 의료 치료", "금리 물가 은행 대출 주식 환율 수출 투자")


def analysis_page(web):
    chance, documents = random.Random(1), []
    for number in range(24):
        nouns = chance.choices(SUBJECTS[number >= 14].split(), k=12)
        text = f"{' '.join(nouns)} {'나빴다' if number >= 14 else '좋았다'}"
        documents.append(
            document(text, nouns=nouns, title=f"<b>{number}", channel="ab"[number >= 14])
        )
    return f"/jobs/{stored_job(web.shared.store, 'j', documents).id}/analysis"


def test_topics_are_named_and_groups_compared(web):
    page = analysis_page(web)
    shown = settled(web, f"{page}?top=3&lda=2&lda_iterations=50&compare=channel")
    assert {"Comparison by channel", "Topic model (LDA)"} <= set(texts(shown, "h2"))
    typical = nodes(shown, ".results a")[0]  # Its title is its number from 0.
    assert typical.attrs["href"].endswith(
        f"/documents/{int(typical.text().removeprefix('<b>')) + 1}"
    )
    signatures = [node.attrs["value"] for node in nodes(shown, "[name=topic]")]
    web.post(f"{page}/topic-names", data={"topic": signatures, "name": ["", "돈, <경제>"]})
    assert "2. 돈, <경제>" in texts(settled(web, page), "#lda_terms-figure text")
    files = zipfile.ZipFile(io.BytesIO(web.get(f"{page}/files?figures=svg").content))
    assert '\n2,"돈, <경제>",' in files.read("lda_topics.csv").decode()
    assert "keyness.csv" in files.namelist()

    faulty = settled(web, f"{page}?top=3&lda=many&compare_periods=soon..&compare_queries=(a OR")
    assert errors(faulty).keys() == {"lda", "compare_periods", "compare_queries"}


def test_a_dictionary_is_uploaded_replaced_and_deleted(web):
    page = analysis_page(web)
    settled(web, f"{page}?top=3")

    def upload(text, **more):
        file = "../감성.txt", text.encode("cp949")
        return web.post(f"{page}/dictionaries", files={"file": file}, **more)

    assert "top=3" in str(upload("좋다\t2\n나쁘다\t-1").url)
    assert {"14 (58.3%)", "10 (41.7%)"} <= set(texts(settled(web, page), "td"))
    faulty = upload("좋다\t2\n나쁘다\t-1\n싫다\t많이", headers=KOREAN)
    assert errors(faulty) == {"file": "_감성.txt 3번째 줄: 점수('많이')가 숫자가 아닙니다"}
    upload("좋다\t2\n나쁘다\t1")
    assert "24 (100.0%)" in texts(settled(web, page), "td")
    web.post(f"{page}/dictionaries/delete", data={"name": "_감성.txt"})
    assert "Sentiment" not in texts(settled(web, page), "h2")


def test_long_work_shows_its_step(web, monkeypatch):
    seen = threading.Event()

    def slow(*_, **__):
        for done in progress(range(500), "Finding topics", 500):
            seen.wait(60 if done == 120 else 0)

    monkeypatch.setattr("wcproject.web.views.analysis.analyze_job", slow)
    monkeypatch.setattr("wcproject.web.views.analysis.QUICK_SECONDS", 0)
    try:
        until(web, analysis_page(web), lambda a: texts(a, "#step") == ["Finding topics: 120 / 500"])
    finally:
        seen.set()
