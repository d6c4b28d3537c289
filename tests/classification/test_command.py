import unicodedata

import pytest

from tests.classification.web import LOOPBACK, WORDS, article, html, prose
from tests.support.program import FAST
from wcproject.classification.examples import (
    class_folders,
    example_files,
    file_examples,
    job_examples,
)
from wcproject.classification.model import Model
from wcproject.classification.saved import SavedPages
from wcproject.errors import InputError
from wcproject.pages.links import Link
from wcproject.store.store import Store
from wcproject.store.values import Document, Outcome, Result, Task
from wcproject.store.workers import Worker


def test_train_and_classify_saved_pages_by_all_five_steps(wc):
    for subject in WORDS:
        for n in range(6):
            links = [f"http://{subject}.test/{n}", "http://portal.test/"]
            wc.write(f"examples/{subject}/{n}.html", article(subject, n, links))
    wc.write("examples/space/notes.hwp", b"\0")
    wc.write("examples/space/blank.txt", "")
    trained = wc("topic", "train", "examples", "-O", "topics.model")
    assert "Cross-validated accuracy: 100.0% on 18 examples" in trained.stdout
    assert "hosts: cooking.test\n" in trained.stdout
    assert "notes.hwp" in trained.stderr
    assert "blank.txt" in trained.stderr

    pages = {
        "text.html": (article("space", 50), "space", "text"),
        "note.txt": (prose("cooking", 1, 5, 1).encode("utf-16"), "cooking", "text"),
        "borrows.html": (html(links=["text.html"], pictures=3), "space", "borrowed_text"),
        "votes.html": (html(links=["http://football.test/"]), "football", "host_vote"),
        "further.html": (html(links=["/votes.html"]), "football", "further_vote"),
        "nothing.html": (html(links=["http://portal.test/"]), "", "unclassified"),
        "picture.html": (b"\x89PNG\0", "", "unclassified"),
    }
    for name, (content, _, _) in pages.items():
        wc.write(f"saved/{name}", content)
    done = wc("topic", "classify", "topics.model", "saved", "-O", "rows.jsonl")
    rows = {row["source"][len("saved/") :]: row for row in wc.rows("rows.jsonl")}
    assert {name: (row["topic"], row["topic_step"]) for name, row in rows.items()} == {
        name: expected[1:] for name, expected in pages.items()
    }
    assert all((row["topic_confidence"] or 0) > 0.5 for row in rows.values() if row["topic"])
    assert "picture.html is not a web page" in done.stderr


def test_a_saved_page_is_found_by_the_address_it_was_saved_from(wc, model):
    origin = "<!-- saved from url=(0021)http://far.test/story -->"
    files = [
        wc.write("a.html", html(links=["https://far.test/story"])),
        wc.write("b.html", origin + article("cooking", 3)),
    ]
    result = next(SavedPages(files).classified(model)).result
    assert (result.topic, result.step) == ("cooking", "borrowed_text")


def test_training_from_addresses_crawls_outward_within_its_bound(wc, serve):
    hosts = (f"127.0.0.{number}" for number in range(2, 99))
    chain = [serve({"/": article("space", 0)}, next(hosts))]
    for number in (1, 2, 3):
        chain.insert(0, serve({"/": article("space", number, [chain[0].url])}, next(hosts)))
    pages = {f"/space/{n}": article("space", n, [chain[0].url]) for n in range(3)}
    site = serve(pages | {f"/cooking/{n}": article("cooking", n) for n in range(3)})
    for subject in ("space", "cooking"):
        wc.write(f"{subject}.txt", "\r\n".join(f"{site.url}/{subject}/{n}" for n in range(4)))
    sources = ("--urls", "space=space.txt", "--urls", "cooking=cooking.txt", "--outward", 2)
    done = wc("topic", "train", *sources, "-O", "model", *FAST, *LOOPBACK)
    model = Model.load(wc.folder / "model")
    assert [each.examples for each in model.classes] == [3, 3]
    assert {f"http://{host}" for host in model.hosts.distinctive(1)} == {
        each.url for each in chain[:3]
    }
    assert [len(each.asked) for each in chain] == [2, 2, 0, 0]  # robots.txt, and one page
    assert "/space/3 (HTTP 404" in done.stderr


def test_a_blog_post_in_a_frame_teaches_its_own_words(wc, serve):
    shell = '<title>Blog</title><iframe id="mainFrame" src="{}" width="100%"></iframe>'
    wc.write("saved/post.html", shell.format("post_files/view.html"))
    wc.write("saved/post_files/view.html", article("space", 1))
    site = serve({"/post": shell.format("/view"), "/view": article("cooking", 1)})
    sources = ("--pages", "space=saved", "--urls", f"cooking={site.url}/post")
    wc("topic", "train", *sources, "-O", "model", *FAST)
    for each in Model.load(wc.folder / "model").classes:
        assert each.examples == 1
        assert set(each.words) & set(WORDS[each.name].split())


@pytest.fixture
def store(wc):
    """A job "search" with four documents for each subject as a keyword, and one under all."""
    texts = [((subject,), prose(subject, n)) for subject in WORDS for n in range(4)]
    texts.append((tuple(WORDS), prose("space", 9)))
    with Store.open(wc.home / "store.sqlite") as store:
        job = store.jobs.ensure("search")
        frontier = store.frontier(job, Worker(("news",)))
        frontier.add(Task(Link(f"http://a.test/{n}"), keywords=k) for n, (k, _) in enumerate(texts))
        store.result_writer(job).record(
            [
                Result(task, None, Outcome.STORED, document=Document(url=task.link.url, text=text))
                for task, (_, text) in zip(frontier.lease("news", 99), texts, strict=True)
            ]
        )
        yield store


def test_a_jobs_keywords_are_classes_beside_other_sources(wc, store):
    wc.write("other.txt", "Nothing but weather, rain and wind.")
    wc("topic", "train", "--job", "search", "--pages", "other=other.txt", "-O", "model")
    classes = Model.load(wc.folder / "model").classes
    assert {each.name: each.examples for each in classes} == dict.fromkeys(WORDS, 4) | {"other": 1}


def test_a_whole_job_is_one_class_and_an_empty_one_an_error(store):
    assert len(list(job_examples(store, store.jobs.named("search"), "news"))) == 13
    with pytest.raises(InputError, match="the class 'news' is empty"):
        list(job_examples(store, store.jobs.ensure("bare"), "news"))


def test_folders_as_people_make_them(wc):
    name = unicodedata.normalize("NFD", "경제")
    wc.write(f"examples/{name}/기사.TXT", "똠방 금리\r\n".encode("cp949"))
    wc.write(f"examples/{name}/기사_files/frame.html", "<p>an advertisement")
    wc.write("examples/.git/HEAD", "")
    [(topic, folder)] = class_folders(wc.folder / "examples").items()
    files, others = example_files(topic, folder)
    [example] = file_examples({topic: files})
    assert (example.topic, example.features.text, others) == ("경제", "똠방 금리\n", [])


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a/1.txt": "rocket"}, "'a' is the only class"),
        ({"a/1.txt": "rocket", "b/.keep": ""}, "the class 'b' is empty"),
        ({"a/1.txt": "rocket", "b/1.html": b"%PDF-1.4"}, "1.html is not a web page"),
    ],
)
def test_bad_examples_get_one_line(wc, files, message):
    for name, content in files.items():
        wc.write(f"examples/{name}", content)
    error = wc("topic", "train", "examples", "-O", "model", status=2).stderr
    assert message in error.splitlines()[-1]
    assert not (wc.folder / "model").exists()


def test_a_damaged_model_gets_one_line(wc, model_file):
    model_file.write_bytes(model_file.read_bytes()[:500])
    error = wc("topic", "classify", "model", wc.write("a.txt", "x"), "-O", "o.csv", status=2).stderr
    assert error.startswith("error: model is damaged")
    assert error.count("\n") == 1
