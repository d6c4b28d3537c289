"""A job's rows do not depend on the order in which its pages arrive."""

import random

from tests.boilerplate.websites import news_html, paragraphs, phrase, tagged
from tests.support.server import Answer

APPEAL = "이 기사는 지역신문발전기금의 지원을 받아 취재하였으며 독자 여러분의 후원을 기다립니다."
COUNT = 50


def paper(request):
    """The last 30 articles end in the same appeal, which the first 20 cannot teach."""
    if request.path == "/list":
        rows = (f"<li><a href='/{n}'>{phrase(n)}</a> 2021.03.{n % 28 + 1:02}" for n in range(COUNT))
        return Answer(f"<p>총 {COUNT}건</p><ul class='board'>{''.join(rows)}</ul>")
    if not request.path[1:].isdigit():
        return Answer("", 404)
    number = int(request.path[1:])
    return Answer(news_html(number, tagged([*paragraphs(number), *[APPEAL] * (number >= 20)])))


def rows_of(wc, site, order, name):
    wc.env["WC_HOME"] = str(wc.folder / name)
    wc.write("urls.txt", "\n".join(f"{site.url}/{number}" for number in order))
    serial = ("-s", "CONCURRENT_REQUESTS=1", "-O", "out.jsonl")
    wc.crawl("urls", *serial, file="urls.txt", job="j")
    return {
        int(row["url"].rpartition("/")[2]): {k: row[k] for k in ("title", "text", "nouns")}
        for row in wc.rows("out.jsonl")
    }


def test_pages_read_with_an_early_template_are_read_again(wc, serve):
    site = serve(paper)
    in_turn = rows_of(wc, site, range(COUNT), "first")
    assert [in_turn[n]["text"].splitlines() for n in range(COUNT)] == list(
        map(paragraphs, range(COUNT))
    )
    assert len([target for target in site.targets() if target[1:].isdigit()]) == COUNT
    assert rows_of(wc, site, random.Random(1).sample(range(COUNT), COUNT), "shuffled") == in_turn


def test_a_keyword_that_was_only_in_boilerplate_keeps_no_document(wc, serve):
    channel = f'site_name = "C"\nsite_code = "c"\nsearch_url = "{serve(paper).url}/list"\n'
    wc.write("wcdata/channels/c.toml", channel)
    wc.crawl("c", "-s", "CONCURRENT_REQUESTS=1", job="j", keywords="지역신문발전기금", nouns="off")
    report = wc.report("j")
    assert (report["total"]["stored"], report["total"]["filtered"]) == (0, COUNT)
