"""Result lists that need a browser."""

import json

import pytest

from tests.channels.newsroom import Newsroom, case, crawl_together, install, stories
from tests.support.program import missing
from tests.support.server import Answer
from wcproject.scriptlinks.browser import find_browser

LOAD = """
let page = 1;
async function more() {
  const rows = await (await fetch('/rows?page=' + ++page)).json();
  document.querySelector('#list').insertAdjacentHTML('beforeend', rows);
  if (!rows) document.querySelector('#more')?.remove();
}
"""
SCROLL = "onscroll = () => scrollY + innerHeight > document.body.scrollHeight - 200 && more();"
OPEN = "function view(id) { location.href = '/news/' + id; }"


def site(script, below="", link="href='/news/{}'", first=1):
    news = Newsroom(stories(12))

    def rows(number):
        return "".join(
            f"<li style='height:400px'><a {link.format(s.id)}>{s.title}</a> {s.day}</li>"
            for s in news.stories[(number - 1) * 4 : number * 4] * (number > 0)
        )

    def app(asked):
        if asked.path == "/rows":
            return Answer(
                json.dumps(rows(int(asked.query["page"]))), content_type="application/json"
            )
        if asked.path == "/search":
            shown = rows(int(asked.query.get("page", first)))
            return f"<body><ul id='list'>{shown}</ul>{below}<script>{script}</script></body>"
        return news(asked)

    return app


QUERY = "/search?q={keyword}"
BUTTON = "<button id='more' onclick='more()'>{}</button>".format
TURN = "function turn(n) { document.f.page.value = n; document.f.submit(); }"
PAGER = (
    "<form name='f' action=''><input name='q' value='백신'><input name='page'></form>"
    + "".join(f"<a href='javascript:turn({n})'>{n}</a> " for n in (1, 2, 3))
)
IN_PLACE = """
async function show(n) {
  list.innerHTML = await (await fetch('/rows?page=' + n)).json();
  pager.innerHTML = n < 3 ? '<b>2</b> <a href="javascript:show(3)">»</a>' : '<b>3</b>';
}
"""
FIRST_PAGER = "<div id='pager'><b>1</b> <a href='javascript:show(2)'>2</a></div>"
SLIDES = "<div><button class='next' onclick='this.blur()'>›</button></div>"
CASES = {
    "double_arrow_in_place": case(site(IN_PLACE, FIRST_PAGER), QUERY),
    "form_pager": case(site(TURN, PAGER), QUERY),
    "button": case(site(LOAD, BUTTON("더보기")), QUERY),
    "pinned_button": case(site(LOAD, BUTTON("계속")), QUERY, more="#more"),
    "scroll": case(site(LOAD + SCROLL), QUERY, more="scroll"),
    "scroll_beside_slides": case(site(LOAD + SCROLL, SLIDES), QUERY),
    "shell": case(site(LOAD + "page = 0; more().then(more).then(more);", first=0), QUERY),
    "script_links": case(site(OPEN, link="href='javascript:view({})'"), QUERY + "&page={page}"),
}


@pytest.fixture(scope="module")
def browser():
    return find_browser() or missing("Chromium")


@pytest.fixture(scope="module")
def job(tmp_path_factory, browser):
    return crawl_together(tmp_path_factory.mktemp("browser"), CASES, {"WC_BROWSER": browser})


@pytest.mark.parametrize("name", CASES)
def test_every_result_is_collected(job, name):
    assert job[name].ids == list(range(1, 13)), job[name].report
    assert job[name].report["complete"], job[name].report


def test_a_form_with_an_empty_action_replaces_the_query(job):
    assert {target.count("q=") for target in job["form_pager"].site.targets("/search")} == {1}


def test_check_turns_to_a_crawl_when_the_links_are_scripts(wc, serve, browser):
    install(wc, serve(CASES["script_links"][0]), QUERY + "&page={page}")
    shown = wc("channel", "check", "example", "--keyword", "백신", "-s", "DOWNLOAD_DELAY=0").stdout
    assert shown.count("title: 백신 현장에서") == 3
    assert not (wc.home / "store.sqlite").exists()
