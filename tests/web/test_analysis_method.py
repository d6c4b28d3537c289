"""The method of an analysis stays with its job."""

import json
import random
import zipfile
from io import BytesIO

from playwright.sync_api import expect

from tests.corpus.news import article, news
from tests.web.pages import document, errors, nodes, settled, stored_job, texts
from wcproject.jobs.exclusion import exclude
from wcproject.workspace import Workspace

WORDS = [
    "백신",
    "접종",
    "병원",
    "환자",
    "의사",
    "정부",
    "기후",
    "폭염",
    "가뭄",
    "학교",
    "학생",
    "교사",
    "예산",
    "국회",
]


def documents():
    chance = random.Random(1)
    return [document(", ".join(chance.sample(WORDS, 7)) + "입니다.") for _ in range(25)]


def test_the_method_lasts_through_a_stop_word_the_tabs_and_the_download(wc, tab):
    with Workspace(wc.home).open_store() as store:
        stored_job(store, "j", documents())
    tab.goto("/jobs/1/analysis")
    expect(tab.locator("#network-figure circle[data-term]")).to_have_count(14)
    expect(tab.locator("#network-complete")).to_have_count(0)

    tab.click("#method > summary")
    tab.fill("#top", "12")
    tab.select_option("#unit", "sentence")
    tab.select_option("#threshold", "none")
    tab.get_by_role("button", name="다시 분석").click()
    expect(tab.locator("#network-complete")).to_contain_text("거의 모든 단어 쌍")
    tab.click("#sparser")
    expect(tab.locator("#threshold")).to_have_value("nearest")
    tab.locator(".terms tbody a").first.click()
    tab.locator("form[action$='/words/stop'] button").click()
    expect(tab.locator("#network-figure circle[data-term]")).to_have_count(12)
    tab.goto("/jobs/1/documents/1")
    tab.locator("#reason").press_sequentially("xy")
    tab.locator("#reason").blur()
    tab.keyboard.press("x")
    expect(tab.locator("#exclusion [role=status]")).to_contain_text(": xy.")
    tab.wait_for_load_state()
    tab.dispatch_event("body", "keydown", {"key": "ㅌ", "code": "KeyX"})
    expect(tab.locator("#reason")).to_be_visible()
    tab.click("#tab-analysis")
    expect(tab.locator("#unit")).to_have_value("sentence")
    tab.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    tab.set_viewport_size({"width": 360, "height": 700})
    assert tab.evaluate("document.documentElement.scrollWidth") <= 360

    tab.click("#tab-download")
    with tab.expect_download() as download:
        tab.click("a[href$='/analysis/files']")
    with zipfile.ZipFile(download.value.path()) as archive:
        recipe = json.loads(archive.read("recipe.json"))
        assert "figures/network.png" in archive.namelist()
    method = [recipe["method"][name] for name in ("top", "unit", "threshold")]
    assert (method, recipe["style"]["lang"]) == ([12, "sentence", "nearest"], "ko")


def test_a_faulty_method_is_not_kept_and_each_job_has_its_own(web):
    first, second = (stored_job(web.shared.store, name, documents()).id for name in "ab")
    address = f"/jobs/{first}/analysis"
    settled(web, f"{address}?nodes=백신%0A병원,없는말&threshold=share&share=50%25")
    assert errors(web.get(f"{address}?share=half&alpha=7")).keys() == {"share", "alpha"}
    page = settled(web, address)
    assert len(nodes(page, "#network-figure [data-term]")) == 2
    assert "없는말" in texts(page, "#network-absent")[0]
    assert "The strongest 50%" in texts(page, "#methods-paragraph")[0]
    assert "cosine" in texts(settled(web, f"/jobs/{second}/analysis"), "#methods-paragraph")[0]
    files = web.get(f"{address}/files?lang=ko&grey=1&figures=svg").content
    recipe = json.loads(zipfile.ZipFile(BytesIO(files)).read("recipe.json"))
    assert (recipe["method"]["share"], recipe["style"]["grey"]) == (0.5, True)
    assert recipe["inputs"]["sources"] == ["a"]


def test_filters_and_exclusions_narrow_the_analysis_and_leave_the_method(web):
    made = documents()
    job = stored_job(web.shared.store, "j", made)
    address, having = f"/jobs/{job.id}/analysis", [d for d in made if "백신" in d.text]
    settled(web, f"{address}?top=5")
    page = settled(web, f"{address}?q=백신")
    assert texts(page, ".figures dd")[0] == str(len(having))
    assert len(nodes(page, "#network-figure [data-term]")) == 5
    assert "q=" in nodes(page, ".terms tbody a")[0].attributes["href"]
    exclude(web.shared.store, job, "advert", ids=[made.index(having[0]) + 1])
    page = settled(web, address)
    assert texts(page, ".figures dd")[0] == str(len(having) - 1)
    assert "1 excluded as ‘advert’" in texts(page, "#methods-paragraph")[0]
    assert "백신" in texts(page, "#filtered")[0]


def test_other_jobs_join_the_corpus_its_lines_in_context_and_its_files(web, monkeypatch):
    monkeypatch.setattr("wcproject.web.views.concordance._USES_A_PAGE", 2)
    store, more = web.shared.store, [article(n, "12", "", "백신", "철도") for n in (8, 9, 10)]
    stored_job(store, "a", news())
    second = stored_job(store, "b", [news()[1], *more[:2]])
    third = stored_job(store, "c", more[1:])
    settled(web, "/jobs/1/analysis?also=b&also=c&also=a&compare=job&lda=2")
    page = settled(web, "/jobs/1/analysis")
    assert (texts(page, "#joined"), texts(page, ".figures dd")[0]) == (
        ["Together with: b, c."],
        "8",
    )
    typical = {each.attributes["href"] for each in nodes(page, ".results a")}
    assert {link.split("/")[2] for link in typical} > {"1"}
    assert {web.get(link).status_code for link in typical} == {200}

    word, uses = nodes(page, ".terms tbody a")[0], texts(page, ".terms tbody td")[0]
    assert (word.text(), uses) == ("백신", "6")
    jobs, links = [], [word]
    while links:
        lines = web.get(links[0].attributes["href"])
        assert texts(lines, "#total")[0].startswith("Uses: 6.")
        jobs += [each.attributes["href"].split("/")[2] for each in nodes(lines, ".uses a")]
        links = nodes(lines, "[rel=next]")
    assert "".join(jobs) == "111223"

    exclude(store, second, "advert", ids=[8])  # The first job has this article too.
    files = web.get("/jobs/1/analysis/files?figures=svg").content
    recipe = json.loads(zipfile.ZipFile(BytesIO(files)).read("recipe.json"))
    assert (recipe["inputs"]["sources"], recipe["documents"]) == (["a", "b", "c"], 7)
    store.jobs.delete(third)
    assert errors(web.get("/jobs/1/analysis")).keys() == {"also"}
