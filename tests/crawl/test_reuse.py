import datetime as dt

from tests.support import paper
from tests.support.server import Answer
from wcproject.options import Options
from wcproject.pages.links import Link
from wcproject.pages.page import Page
from wcproject.reasons import Reason
from wcproject.store import schema
from wcproject.store.reusable import ReusablePages
from wcproject.store.store import Store
from wcproject.store.values import Document, Outcome, Part, Result, Task
from wcproject.store.workers import Worker

FRAMED = (
    "<html><head><title>블로그</title></head><body><iframe id='mainFrame' src='/frame/2'></iframe>"
)


class Archive:
    """It cannot search. Articles with an even number are about 백신, the others about 기후."""

    def __init__(self):
        self.size, self.broken = (
            6,
            {4: Answer("", 500), 5: paper.frame("알림", "삭제된 게시물입니다.")},
        )

    def __call__(self, asked):
        if asked.path == "/list":
            first = asked.query["page"] == "1"
            return paper.result_page([f"/a/{n}" for n in range(self.size) if first])
        if asked.path == "/a/2":
            return FRAMED
        if asked.path.startswith(("/a/", "/frame/")):
            number = int(asked.path.rpartition("/")[2])
            body = [*paper.paragraphs(number), f"{'기후' if number % 2 else '백신'} 이야기다."]
            return self.broken.get(number) or paper.article(number, body=body)
        return None


def test_a_second_study_over_an_archive_downloads_no_article_again(wc, serve):
    site = serve(archive := Archive())
    channel = f'site_name="A"\nsite_code="a"\nsearch_url="{site.url}/list?page={{page}}"\n'
    wc.write("wcdata/channels/a.toml", channel + 'reuse=true\nnouns="off"')
    wc.crawl("a", "-s", "RETRY_TIMES=0", job="first", keywords="백신", status=None)
    with Store.open(wc.home / "store.sqlite") as store, store.database.writing() as connection:
        for table in (schema.pages, schema.further_pages):
            connection.execute(table.update().values(fetched_at="2022-02-02T00:00:00+00:00"))

    archive.size, archive.broken = 7, {}
    site.asked.clear()
    said = wc("crawl", "a", "-a", "keywords=기후", "--estimate", "-s", "DOWNLOAD_DELAY=0").stdout
    assert "a: about 7 pages" in said
    assert "About 4 of the pages are in the store already" in said
    said = wc.crawl("a", job="second", keywords="기후 OR 백신").stdout
    assert sorted(site.targets("/a/") + site.targets("/frame/")) == ["/a/4", "/a/5", "/a/6"]
    assert "4 pages were taken from the store" in said

    with Store.open(wc.home / "store.sqlite") as store:
        assert [job.name for job in store.jobs.all()] == ["second", "first"]
        store.jobs.delete(store.jobs.named("first"))
        documents = {each.url[-3:]: each for each in store.documents.of_job(store.jobs.all()[0])}
        assert all(store.pages.of_document(each.id) for each in documents.values())
    assert sorted(documents) == [f"a/{n}" for n in range(7)]
    old = [name for name, each in documents.items() if each.fetched_at.startswith("2022-02-02")]
    assert sorted(old) == ["a/0", "a/1", "a/2", "a/3"]
    assert paper.text(2) in documents["a/2"].text


def test_only_articles_that_were_fetched_alike_are_held(store_url):
    endings = {
        "stored": (Outcome.STORED, ""),
        "late": (Outcome.OUT_OF_PERIOD, Reason("after_period")),
        "other": (Outcome.FILTERED, Reason("no_keyword")),
        "menu": (Outcome.FILTERED, Reason("menu_page")),
        "empty": (Outcome.EMPTY, Reason("no_body_text")),
        "notice": (Outcome.STORED, ""),
    }
    links = {name: Link(f"https://a.example/{name}") for name in endings}
    with Store.open(store_url) as store:
        for year in (2022, 2021):
            job, worker = store.jobs.ensure(str(year)), Worker(("c",))
            store.worker_registry(job, worker).join([Part("c", "urls")])
            frontier, writer = store.frontier(job, worker), store.result_writer(job)
            frontier.add(Task(link, depth=1, channel="c") for link in links.values())
            for task, name in zip(frontier.lease("c", 9), endings, strict=True):
                page = Page(task.link.url, b"x", fetched_at=dt.datetime(year, 1, 1, tzinfo=dt.UTC))
                document = Document(url=page.url, text=name)
                writer.record([Result(task, page, *endings[name], document=document)])
            writer.withdraw({task.id: Reason("post_gone")}, again=year == 2021)
        held = ReusablePages(store.database)
        found = [name for name, link in links.items() if held.has(link, "", Options())]
        assert found == ["stored", "late", "other"]
        assert held.get(links["late"], "", Options()).fetched_at.year == 2022
        assert not held.has(links["late"], "", Options(render="on"))
        assert not held.has(links["late"], "", Options(encoding="euc-kr"))


def test_a_look_up_does_not_read_the_requests_of_a_job(tmp_path):
    with Store.open(tmp_path / "store.sqlite") as store:
        job, worker, steps = store.jobs.ensure("j"), Worker(("c",)), []
        store.worker_registry(job, worker).join([Part("c", "urls")])
        links = [Link(f"https://a.example/{n}") for n in range(2000)]
        store.frontier(job, worker).add(Task(link, depth=1, channel="c") for link in links)
        with store.database.reading() as connection:
            connection.connection.set_progress_handler(lambda: steps.append(1), 1)
        assert not ReusablePages(store.database).has(links[-1], "", Options())
    assert 0 < len(steps) < 1000
