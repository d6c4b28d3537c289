"""The catalogue against the source: nothing missing, nothing spare, and the same parameters."""

import ast
import re
import string
import tomllib
from collections import Counter
from functools import cache

from tests.support.program import ROOT
from wcproject.boilerplate.decisions import Why
from wcproject.reasons import catalogue
from wcproject.web.language import korean_phrases

HANGUL = re.compile("[가-힣]")
ERRORS = re.compile(r"(Wc|Input|Page|Store|Fetch|Refused|Blocked|Browser|Closing|Damaged)Error$")
VALIDATORS = re.compile(
    r"channels/(schema|key_checks|placeholders|paths)|options\.py|crawling/arguments"
)
COMMAND_LINE_ONLY = re.compile(
    r"commands/|command\.py|study\.py|cli\.py|kafka/|demo/|^pipelines/|spiders/(loader|queue)|settings_check|crawling/feeds"
    r"|analysis/(table_input|table_layout|output_names)|boilerplate/(known_texts|supervised)|store/transfer"
    r"|(classification|jobs|pages)/saved|jobs/(analysis_)?sources"
    r"|wrappers/(api|mapping|queries|recordfiles|sources|views|learnt/learning)|notifiers"
)
"""Modules whose errors the web interface never shows."""


@cache
def nodes():
    return [
        (path.relative_to(ROOT).as_posix(), node)
        for folder in ("spiders", "middlewares", "pipelines", "wcproject")
        for path in sorted((ROOT / folder).rglob("*.py"))
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
    ]


@cache
def named_calls():
    found = (each for each in nodes() if isinstance(each[1], ast.Call) and each[1].args)
    return [(path, node, ast.unparse(node.func)) for path, node in found]


def calls(name):
    """Each call's place, first argument and keywords."""
    for path, node, called in named_calls():
        if re.search(name, called):
            yield f"{path}:{node.lineno}", node.args[0], {each.arg for each in node.keywords}


def literals():
    return {node.value for _, node in nodes() if isinstance(node, ast.Constant)}


def fields(template):
    return {name for _, name, _, _ in string.Formatter().parse(template) if name}


def wordings(entry):
    for key, value in entry.items():
        yield from wordings(value) if isinstance(value, dict) else [(key, value)]


def parameters(entry):
    """Those of the English, and those that choose among wordings."""
    return fields(entry["en"]) | (entry.keys() - {"en", "ko", "plain", "advice"})


def codes():
    return {code: entry for code, entry in catalogue().items() if code != "text"}


def messages():
    """Each sentence and template that the web interface or `report --lang` can show."""
    validators = [each for each in calls("^ValueError$") if VALIDATORS.search(each[0])]
    for place, first, names in [*calls(ERRORS), *calls("^message$"), *validators]:
        if not COMMAND_LINE_ONLY.search(place):
            yield place, first, names - {"passing"}


def test_each_code_in_the_source_is_in_the_catalogue_with_its_parameters():
    used = [each for each in calls("^Reason$") if isinstance(each[1], ast.Constant)]
    assert len(used) > 120
    assert [
        (place, code.value, names)
        for place, code, names in used
        if code.value != "text"
        and (code.value not in codes() or parameters(codes()[code.value]) != names)
    ] == []


def test_each_kind_of_note_has_a_heading():
    kinds = [each for each in calls(r"^Note$|\.note$|\.gap$") if isinstance(each[1], ast.Constant)]
    assert len(kinds) > 20
    assert [(place, k.value) for place, k, _ in kinds if f"note_{k.value}" not in codes()] == []


def test_a_reason_is_never_spelt_out_as_a_sentence():
    spelt = [
        f"{path}:{node.lineno}"
        for path, node in nodes()
        if isinstance(node, ast.Call) and re.search(r"^Note$|\.end$", ast.unparse(node.func))
        for given in node.args[1:2]
        if isinstance(given, ast.JoinedStr | ast.Constant)
    ]
    assert spelt == []


def test_each_entry_has_korean_and_only_known_parameters():
    for code, entry in codes().items():
        assert re.fullmatch("[a-z_]+", code)
        is_wordless = not re.search("[a-z]", re.sub(r"\{.*?\}", "", entry["en"]))
        assert is_wordless or HANGUL.search(entry["ko"]) or code == "date_range", code
        assert entry.get("advice", {}).keys() in (set(), {"en", "ko"}), code
        for language, template in wordings(entry):
            assert language in ("en", "ko", "plain"), code
            assert fields(template) <= parameters(entry), code


def test_each_message_is_a_template_with_its_values_and_has_korean():
    known, faults = catalogue()["text"], []
    for place, first, names in messages():
        if isinstance(first, ast.JoinedStr):
            faults.append((place, "write a template and its values, not an f-string"))
        elif isinstance(first, ast.Constant):
            english = first.value
            korean = known.get(english, {}).get("ko") or korean_phrases().get(english, "")
            if names and fields(english) != names:
                faults.append((place, "the values differ from the template's"))
            if re.search("[a-z]{2} ", re.sub(r"\{.*?\}", "", english)) and not korean:
                faults.append((place, english))
            for _, template in wordings(known.get(english, {})) if names else ():
                assert fields(template) <= names, place
    assert faults == []


def test_the_decisions_on_blocks_have_korean():
    assert [why for why in Why if why.reason not in catalogue()["text"]] == []


def test_no_entry_is_unused():
    used = literals()
    used |= {f"note_{each}" for each in used}
    migrated = tomllib.loads((ROOT / "wcproject/store/version_1.toml").read_text("utf-8"))
    headings = {f"note_{kind}" for kind in migrated.pop("headings").values()}
    stored = headings.union(*(table.values() for table in migrated.values()))
    assert stored <= codes().keys()  # An old store may hold a code that nothing gives any more.
    assert codes().keys() - used - stored == set()
    for path in (ROOT / "wcproject/channels").glob("*/*.toml"):
        channel = tomllib.loads(path.read_text("utf-8"))
        used |= {channel.get("site_name"), channel.get("caveat")}
    assert catalogue()["text"].keys() - used == set()


def test_no_entry_is_in_two_files():
    keys = Counter()
    for path in (ROOT / "wcproject/locale").glob("*.toml"):
        entries = tomllib.loads(path.read_text("utf-8"))
        keys.update([*entries.pop("text", ()), *entries])
    assert [key for key, count in keys.items() if count > 1] == []
