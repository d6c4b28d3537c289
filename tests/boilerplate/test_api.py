"""The public API. What is pinned here may be added to, but never changed or removed."""

import re

import pytest

import wcproject.boilerplate as api
from tests.boilerplate.websites import APPEAL, blog, news, phrase
from tests.support.program import ROOT


def test_the_names_are_those_released():
    assert set(api.__all__) == {"Article", "Template", "WcError", "extract", "learn"}


@pytest.mark.parametrize("encode", [str, lambda html: html.encode("cp949")])
def test_text_or_bytes_are_learnt_from_and_extracted(encode):
    template = api.learn(pages=(encode(news(n)[0].text) for n in range(5)), known=None)
    page, text = news(8)
    again = api.Template.from_json(template.to_json())
    article = api.extract(html=encode(page.text), template=again, url="https://garam.example/8")
    assert (article.text, article.title, article.fitted) == (text, phrase(8), True)
    assert (article.published, article.outlet) == ("2021-03-09T09:00:00+09:00", "가람일보")
    assert article.author == ""
    assert not api.extract(encode(page.text)).fitted


def test_what_was_known_is_kept():
    known = api.learn(news(n)[0].body for n in range(5))
    both = api.learn((blog(n)[0].body for n in range(5)), known)
    assert all(api.extract(site(9)[0].body, both).fitted for site in (news, blog))


def test_misuse_is_named():
    with pytest.raises(TypeError, match="several pages"):
        api.learn("<p>One page</p>")
    with pytest.raises(api.WcError, match="nests"):
        api.extract("<div>" * 20_000)


def test_the_example_in_the_manual_runs(tmp_path, monkeypatch, capsys):
    (tmp_path / "saved").mkdir()
    for n in range(5):
        (tmp_path / "saved" / f"{n}.html").write_bytes(news(n)[0].body)
    monkeypatch.chdir(tmp_path)
    manual = (ROOT / "docs" / "body-text.md").read_text(encoding="utf-8")
    exec(re.search(r"```python\n(.*?)```", manual, re.S)[1], {})
    printed = capsys.readouterr().out
    assert all(news(n)[1] in printed for n in range(5))
    assert APPEAL not in printed
