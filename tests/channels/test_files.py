"""Channel files: finding them, checking them, and the requests that they describe."""

import datetime as dt
import json
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.channels.pages import MARCH, SEARCH, channel, page, read, rows, toml
from tests.support.program import ROOT
from wcproject.channels.catalogue import ChannelFile, channel_codes, load_channel, parse_channel
from wcproject.channels.position import Position
from wcproject.channels.reference import reference_page
from wcproject.channels.requests import Requests
from wcproject.channels.schema import Channel
from wcproject.channels.windows import Step, Window
from wcproject.errors import InputError
from wcproject.workspace import Workspace

SAMPLES = Path(__file__).parent / "samples"


@pytest.fixture
def workspace(tmp_path):
    (tmp_path / "channels").mkdir()
    return Workspace(tmp_path)


def test_a_version_1_file_keeps_opening():
    path = SAMPLES / "version-1.toml"
    sample = ChannelFile.at(path).load()
    assert (sample.query_encoding, sample.variables) == ("cp949", ["SAMPLE_KEY"])
    assert sample.html_save_path == path.parent / "pages"


def test_a_stored_place_in_a_search_keeps_opening():
    """A job that was stopped holds these in its frontier."""
    saved = json.loads((SAMPLES / "position-1.json").read_bytes())
    position = Position(**saved)
    assert saved.items() <= position.to_json().items()
    assert (str(position.window.label), position.missing) == ("2021-03-01 to 2021-03-16", 41)
    assert position.key == "23946e41b0715f583c6ebdae"


def test_the_reference_page_is_current():
    """Write it again with: python -m wcproject.channels.reference docs/channel-keys.md"""
    assert (ROOT / "docs" / "channel-keys.md").read_text(encoding="utf-8") == reference_page()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp949", "utf-16"])
def test_a_file_opens_as_notepad_saves_it(workspace, encoding):
    text = toml(site_name="똠방일보").replace("\n", "\r\n")
    (workspace.channels / "my notes.toml.txt").write_bytes(text.encode(encoding))
    assert load_channel("example", workspace).site_name == "똠방일보"


def test_a_file_copied_from_a_web_page_opens():
    copied = "```toml\n" + toml().replace(" = ", "\xa0=\xa0") + "```\n"
    assert parse_channel(copied, "a.toml").site_code == "example"


def test_a_broken_file_stops_only_itself(workspace):
    (workspace.channels / "first.toml").write_text(toml(code="bad") + "oops", encoding="utf-8")
    (workspace.channels / "second.toml").write_bytes(b"\0\xff\xfe\x80")
    (workspace.channels / "mine.toml").write_text(toml(code="donga"), encoding="utf-8")
    assert {"bad", "second", "donga", "naver_blog"} <= set(channel_codes(workspace))
    assert load_channel("donga", workspace).site_name == "Example News"
    for code, cause in [
        ("bad", "first.toml is not valid TOML"),
        ("first", "first.toml is not valid TOML"),
        ("second", "second.toml"),
        ("mine", "has the site_code 'donga'"),
        ("naver_blgo", "the nearest is 'naver_blog'"),
    ]:
        with pytest.raises(InputError, match=cause):
            load_channel(code, workspace)


def test_two_files_cannot_share_a_code(workspace):
    for name in ("a.toml", "b.toml"):
        (workspace.channels / name).write_text(toml(), encoding="utf-8")
    with pytest.raises(InputError, match=r"a\.toml and b\.toml"):
        load_channel("example", workspace)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (toml().replace("search_url", "serach_url"), "nearest known one is 'search_url'"),
        ('site_name = "a"\nsite_code = "a"', "'search_url' is missing"),
        (toml(fields={"titel": "h3"}), "nearest known one is 'title'"),
        (toml() + "[fields]\nresult_cap = 5", "must stand above the line [fields]"),
        (toml(format_version=2, novelty=1), "update wcproject"),
        (toml("http://a.test/?q={keywords}"), "nearest known one is {keyword}"),
        (toml("http://a.test/?q={keyword"), "belongs to no placeholder"),
        (toml("http://a.test/?d={since:YYYYMMDD}"), "not a date format"),
        (toml("http://a.test/?c={cursor}"), "needs the key 'next'"),
        (toml("file:///etc/hosts"), "not an http or https address"),
        (toml(code="site"), "built-in spider"),
        (toml(code="my news"), "one word"),
        (toml(result_cap=0), "result_cap: should be greater"),
        (toml(query_encoding="korean-ish"), "not a charset"),
        (toml(results="div >) a"), "not a CSS selector"),
        (toml(rewrite={"(": "x"}), "rewrite: "),
        (toml(rewrite={"a{9999999999}": "x"}), "rewrite: "),
        (toml(next="re:a{9999999999}"), "not a regular expression"),
        (toml(total="re:(\\d+)"), "only the key 'next'"),
        (toml(results="\0{id}"), "invisible character"),
        (toml(more="button >)"), "neither a CSS selector"),
        (toml(date_format="%Y%Y"), "not a date format"),
        pytest.param("a = " + "[" * 5000, "too large", id="nested"),
        pytest.param("a = " + "9" * 5000, "too large", id="digits"),
        (toml(headers={"A": "b\nc"}), "on one line"),
        (toml().replace('"example"', "“example”"), "straight quotes"),
        (toml().replace('"example"', "example"), "needs quotes"),
        (toml() + 'html_save_path = "C:\\pages"', "single quotes"),
    ],
)
def test_a_fault_is_one_line_that_names_the_file_and_the_cause(text, cause):
    with pytest.raises(InputError) as raised:
        parse_channel(text, "news.toml")
    assert str(raised.value).startswith("news.toml")
    assert cause in str(raised.value)
    assert "\n" not in str(raised.value)


@pytest.mark.parametrize(
    ("pattern", "keys", "expected"),
    [
        ("{keyword}", {}, "%EB%98%A0%20%26%2F"),
        ("{keyword}", {"query_encoding": "EUC-KR"}, "%8Cc%20%26%2F"),
        ("{since}~{until:%-m/%-d}", {}, "2021-03-01~3/31"),
        ("{after:%Y%m%d}-{before:%Y%m%d}", {}, "20210228-20210401"),
        ("{since:%s}-{until:%H%M%S}", {}, "1614524400-235959"),
        ("{since:%Y-%m-%dT%H:%MZ}", {}, "2021-02-28T15:00Z"),
        ("{page}.{offset}", {"first_page": 0}, "0.0"),
        ("1&c={cursor}&d=2", {"next": "c"}, "1&d=2"),
    ],
)
def test_placeholders(pattern, keys, expected):
    link = Requests(channel(f"http://a.test/?x={pattern}", **keys)).page(Position("똠 &/", MARCH))
    assert link.url == f"http://a.test/?x={expected}"


PIECES = (
    *("{keyword}", "{since}", "{until:%Y}", "{after:%s}", "{date:%H}", "{page}", "{cursor}", "{x}"),
    *(
        "%Y",
        "%-",
        "re:",
        "\\1",
        "li",
        "똠",
        "😀",
        "-1",
        "::attr(href)",
        "//",
        "{9999999999}",
        "hex",
    ),
    *'{}%:/[]()\\\0\n $.|@*&=?#"~a',
)
TEXTS = st.lists(st.sampled_from(PIECES), max_size=4).map("".join)
NAMES = st.sampled_from(["link", "published", "text", "A"]) | TEXTS
VALUES = TEXTS | st.integers() | st.lists(TEXTS, max_size=2) | st.dictionaries(NAMES, TEXTS)
ANSWERS = (
    page(rows("cards", range(2))),
    '{"a": [{"url": "/news/1", "li": "2021"}], "total": 4}',
    "<rss><item><link>/news/1</link><pubDate>2021</pubDate></item></rss>",
)


@settings(max_examples=400)
@given(TEXTS, st.sampled_from([*Channel.model_fields]), VALUES)
def test_any_file_is_refused_or_can_be_used(query, key, value):
    for address, keys in ((f"http://news.test/?q={query}", {}), (SEARCH, {key: value})):
        try:
            source = parse_channel(toml(**{"search_url": address} | keys), "news.toml")
        except InputError:
            continue
        assert Requests(source).page(Position("백신", MARCH)).url.startswith("http")
        assert {read(answer, source).kind for answer in ANSWERS} == {"HTML", "JSON", "feed"}


DAYS = st.dates(dt.date(1990, 1, 1), dt.date(2030, 1, 1))


@given(DAYS, DAYS, st.sampled_from(Step), st.randoms(use_true_random=False))
def test_halving_covers_the_period_and_ends_at_one_step(one, other, step, random):
    window = Window.of_days(min(one, other), max(one, other))
    while halves := window.halves(step):
        edges = [window.start, halves[0].end, window.end]
        assert [(half.start, half.end) for half in halves] == list(pairwise(edges))
        assert edges == sorted(set(edges))
        assert step.index(halves[0].last) < step.index(halves[1].start)
        window = random.choice(halves)
    assert step.index(window.start) == step.index(window.last)


def test_the_manuals_examples_are_valid_channels():
    manual = (ROOT / "docs" / "new-channel.md").read_text(encoding="utf-8")
    examples = [part.partition("```")[0] for part in manual.split("```toml")[1:]]
    assert [parse_channel(text, "manual").site_code for text in examples] == [
        "example",
        "example_api",
    ]
