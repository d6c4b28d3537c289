import ast
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.program import ROOT
from tests.web.pages import KOREAN, nodes, texts
from wcproject.boilerplate.decisions import Why
from wcproject.pagetypes.blocked import StatusError
from wcproject.policy.network_errors import _CAUSES
from wcproject.web.language import PLACEHOLDER, Language, catalogue

WEB = ROOT / "wcproject" / "web"
HANGUL = re.compile("[가-힣]")
korean, english = Language("ko"), Language("en")


def sources(folder, *patterns):
    return "\n".join(p.read_text("utf-8") for each in patterns for p in Path(folder).rglob(each))


def test_every_phrase_has_its_korean_and_none_is_spare():
    source = sources(WEB, "*.html", "*.py")
    said = set(re.findall(r'(?:\b_|\.say|Error)\(\s*"([A-Z{$a-z][^"]*)"[,\s]*[,)]', source))
    assert len(said) > 200
    assert [each for each in said if not HANGUL.search(korean.tell(each))] == []
    for phrase, wording in catalogue("ko").items():
        assert f'"{phrase}"' in source
        assert set(PLACEHOLDER.findall(wording)) == set(PLACEHOLDER.findall(phrase))


def fixed_reasons():
    """Every reason and note heading that the crawl's source spells out."""
    for folder in ("spiders", "middlewares", "pipelines", "wcproject"):
        for path in (ROOT / folder).rglob("*.py"):
            for node in ast.walk(ast.parse(path.read_text("utf-8"))):
                name = (
                    ast.unparse(node.func).rpartition(".")[2] if isinstance(node, ast.Call) else ""
                )
                if name in ("end", "Note", "FetchError", "RefusedError", "BlockedError"):
                    given = node.args[:1] if name == "Note" else node.args
                    yield from (each.value for each in given if isinstance(each, ast.Constant))


def test_the_reasons_of_a_report_are_told_in_korean():
    reasons = {*fixed_reasons(), *(why.reason for why in Why), *(cause[1] for cause in _CAUSES)}
    reasons |= {str(StatusError(status)) for status in (400, 403, 404, 429, 500, 503)}
    assert len(reasons) > 50
    assert sorted(each for each in reasons - {""} if not HANGUL.search(korean.tell(each))) == []


@pytest.mark.parametrize("name", ["ko-messages", "en-messages"])
def test_each_message_can_be_filled_in(name):
    for message, wording in catalogue(name).items():
        assert wording.format_map(dict.fromkeys(PLACEHOLDER.findall(message), "x"))


def test_messages_within_messages():
    message = "nothing could be collected: HTTP 404 Not Found"
    assert korean.tell(message).startswith("아무것도 수집하지 못했습니다: 페이지가 없습니다.")
    assert english.tell(message).startswith("Nothing could be collected: the page is not there")
    assert korean.tell("classed as limit") == "‘limit’ 주제로 분류되었습니다"
    assert korean.tell("donga needs keywords, as in x").startswith("donga 채널")
    assert korean.tell("something {new}") == "Something {new}"
    assert english.say("{n} document|{n} documents", n=1) == "1 document"
    assert korean.say("{n} document|{n} documents", n=1200) == "문서 1,200건"


@given(st.lists(st.sampled_from(["HTTP 4", ": ", "{why}", "{", "; ", "x", "\n"]), max_size=400))
def test_any_message_can_be_told(pieces):
    assert bool(korean.tell("".join(pieces))) == bool(pieces)


def test_the_browser_chooses_until_the_user_does(web):
    assert texts(web.get("/channels", headers=KOREAN), "h1") == ["채널"]
    assert texts(web.get("/channels", headers={"Accept-Language": "fr"}), "h1") == ["Channels"]
    answer = web.post("/language", data={"code": "en", "next": "/channels"}, headers=KOREAN)
    assert (texts(answer, "h1"), nodes(answer, "html")[0].attrs["lang"]) == (["Channels"], "en")
