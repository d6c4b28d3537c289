"""The target of a meta refresh or a frame passes the same safety filter as a link."""

from tests.support.board import paragraphs_of

PROSE = "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs_of(1))


def refresh(target):
    return f'<meta http-equiv="refresh" content="0; url={target}">'


def test_a_harmful_refresh_or_frame_sends_nothing(wc, serve):
    pages = {
        "/timed": f"{refresh('/logout')}<h1>읽을 글</h1>{PROSE}",
        "/bare": refresh("/board?act=delete&id=3"),
        "/twice": refresh("/second"),
        "/second": refresh("/closed/4"),
        "/framed": '<iframe src="/posts/5/delete"></iframe>',
        "/moved": refresh("/report/6"),
        "/report/6": f"<h1>옮긴 글</h1>{PROSE}<p>{paragraphs_of(2)[0]}</p>",
    }
    site = serve(pages)
    starts = ("timed", "bare", "twice", "framed", "moved")
    listed = wc.write("urls.txt", "\n".join(f"{site.url}/{name}" for name in starts))
    lists = {"deny": "/closed/", "allow": "/report/"}
    wc.crawl("urls", "-O", "out.jsonl", file=listed, job="j", nouns="off", **lists)

    assert set(site.targets()) == {"/robots.txt", *pages}
    assert {row["title"] for row in wc.rows("out.jsonl")} == {"읽을 글", "옮긴 글"}
    (channel,) = wc.report("j")["channels"]
    assert {
        note["text"]: note["gap"] for note in channel["notes"] if note["kind"] == "withheld"
    } == {
        "a refresh (logout): its address says log out": False,
        "a refresh (board): its form says delete": True,
        "a refresh (closed/N): the deny list names '/closed/'": True,
        "a frame (delete): its address says delete": True,
    }
