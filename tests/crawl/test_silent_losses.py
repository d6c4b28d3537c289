"""What a crawl could not read is either read later or reported, also by the next run."""

import json

from tests.comments.test_crawls import PROSE, post
from tests.support.server import Answer
from wcproject import settings

BROCHURE = '<a href="/guide.pdf">guide.pdf</a>'
SHELL = '<title>소식</title><div id="root"></div><script src="/app.js"></script>'


def crawl(wc, site, paths, *flags, **arguments):
    wc.write("urls.txt", "\n".join(site.url + path for path in paths))
    wc.crawl("urls", "-O", "a.jsonl", *flags, file="urls.txt", job="j", nouns="off", **arguments)
    return wc.report("j")["channels"][0]


def gaps(channel):
    return sorted(note["code"] for note in channel["notes"] if note["gap"])


def test_each_loss_is_reported_by_a_second_run_too(wc, serve):
    def app(asked):
        if asked.path == "/moved":
            hop = int(asked.query.get("hop", 0)) + 1
            return f'<meta http-equiv="refresh" content="0; url=/moved?hop={hop}">'
        if asked.path == "/view" and "cpage" in asked.query:
            return "<h1>접속자가 많아 서비스가 지연되고 있습니다. 잠시 후 다시 시도해 주세요.</h1>"
        if asked.path == "/view":
            return post(1, [1, 2], after='<a href="/view?no=1&cpage=2">2</a>')
        return {"/app": SHELL, "/app.js": "draw()"}.get(asked.path)

    site, paths = serve(app), ["/moved", "/view?no=1", "/app"]
    for _ in range(2):
        channel = crawl(wc, site, paths, "-s", "WC_BROWSER=none")
        assert gaps(channel) == ["browser_needed", "comments_not_read"]
        assert "too_many_redirects" in [each["code"] for each in channel["reason_counts"]]


def test_attachments_are_found_among_other_signs_of_files(wc, serve):
    def page(number, inside="", above=""):
        return (
            f"<title>소식 {number}</title>{above}<h1>소식 {number}</h1><p>2024.02.2{number}</p>"
            f"<article><p>{number}번째 소식이다. {PROSE * 3}</p>{inside}</article>"
            f"<footer>{BROCHURE}</footer>"
        )

    names = ",".join(f'"{number}.pdf"' for number in range(150))
    pages = {
        "/a": page(1),
        "/b": page(2, BROCHURE),
        "/c": page(3, '<a href="/plan.pdf">plan.pdf</a>', f"<script>files = [{names}]</script>"),
    }
    crawl(wc, serve(pages), pages, "-s", "CONCURRENT_REQUESTS=1", read_files="off")
    rows = {
        row["url"][-1]: [each["name"] for each in row["attachments"]] for row in wc.rows("a.jsonl")
    }
    assert rows == {"a": [], "b": ["guide.pdf"], "c": ["plan.pdf"]}


FAULTY = '''
from wcproject.crawling import attachment_downloads
from wcproject.crawling.run import Run
from wcproject.signals import pipelines_closing

save = attachment_downloads.save
attachment_downloads.save = lambda to, name, data: 1 / 0 if "1" in name else save(to, name, data)


class Late:
    """Stores the third post only as the pipelines close, as the last reading of a site may."""

    @classmethod
    def from_crawler(cls, crawler):
        self = cls()
        self.run = Run.of(crawler)
        crawler.signals.connect(self.close, pipelines_closing)
        return self

    def process_item(self, item):
        if item.task.link.url.endswith("/3"):
            self.late = item, item.document
            item.outcome, item.document = type(item.outcome).EMPTY, None
        return item

    def close(self):
        item, item.document = self.late
        self.run.store.result_writer(self.run.job).withdraw({item.task.id: ""}, again=True)
        self.run.save(item.end(type(item.outcome).STORED))
        raise RuntimeError("while closing")
'''


def test_faults_in_saving_files_and_in_closing_are_reported(wc, serve):
    def app(asked):
        if asked.path.endswith(".pdf"):
            return Answer(b"%PDF-1.4\0", content_type="application/pdf")
        if (number := asked.path[1:]).isdecimal():
            link = f'<a href="/{number}.pdf">{number}.pdf</a>'
            return f"<h1>소식 {number}</h1><p>2024.02.2{number}<p>{number}호. {PROSE * 3}</p>{link}"
        return None

    site = serve(app)
    wc.write("faulty.py", FAULTY)
    wc.write("urls.txt", "\n".join(f"{site.url}/{number}" for number in (1, 2, 3)))
    pipelines = json.dumps(settings.ITEM_PIPELINES | {"faulty.Late": 700})
    given = {"file": "urls.txt", "job": "j", "nouns": "off", "read_files": "off"}
    flags = "-s", f"ITEM_PIPELINES={pipelines}", "-s", "LOG_FILE=log.txt"
    wc.crawl("urls", *flags, **given, file_save_path="files", status=1)
    notes = [note["text"] for note in wc.report("j")["channels"][0]["notes"] if note["gap"]]
    assert [path.name for path in (wc.folder / "files").iterdir()] == ["2.pdf"]
    assert [("1.pdf" in text, "3.pdf" in text) for text in notes] == [(True, False), (False, True)]
