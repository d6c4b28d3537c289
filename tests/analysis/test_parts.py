"""`analyze --parts` counts the chosen parts, and the lines in context agree with it."""

from dataclasses import asdict

import pytest

from wcproject.analysis.lexicon import Lexicon
from wcproject.analysis.method import Method
from wcproject.analysis.sources import analyze_sources
from wcproject.analysis.table_input import Table
from wcproject.errors import InputError
from wcproject.files.rows import write_rows
from wcproject.jobs.counted import counted_texts
from wcproject.options import Options
from wcproject.store.values import Document


def said(*texts):
    return [{"text": text, "author": "독자", "published": "", "reply_to": None} for text in texts]


POST = Document(
    url="https://a.example/1",
    title="백신 소식",
    text="병원이 환자를 받았다.",
    nouns=["병원", "환자"],
    attachments=[{"url": "https://a.example/1.hwp", "text": "예산을 늘린다."}],
    comments=said("학교는 어떻게 되나요", "학교도 쉽니다"),
)


def test_a_copy_of_an_article_counts_for_its_own_comments():
    same = Document(text=POST.text, duplicate_of=1, comments=POST.comments)
    other = Document(text=POST.text, duplicate_of=1, comments=said("학교도 쉽니다", "공항은요"))
    _, second, third = counted_texts([POST, same, other], ("body", "comments"))
    assert second.is_duplicate
    assert (third.is_duplicate, third.text) == (False, "공항은요")
    assert [each.is_duplicate for each in counted_texts([other], ("body",))] == [True]


@pytest.mark.parametrize("ending", [".csv", ".xlsx"])
def test_the_parts_of_an_export(tmp_path, ending):
    path = tmp_path / f"out{ending}"
    write_rows(path, [asdict(POST)], ["url", "title", "text", "nouns", "attachments", "comments"])

    def terms(parts):
        method = Method(parts=parts)
        found = analyze_sources(
            [Table(path, Options().zone, parts=method.parts)], method, Lexicon()
        )
        return {term.term: term.frequency for term in found.terms}

    assert terms("comments") == {"학교": 2}
    assert terms("files, Title") == {"백신": 1, "소식": 1, "예산": 1}
    assert terms("body") == {"병원": 1, "환자": 1}


def test_a_part_that_is_unknown_or_missing_is_named(tmp_path):
    with pytest.raises(InputError, match="title, body, files, comments, not 'replies'"):
        Method(parts="body,replies")
    write_rows(tmp_path / "a.csv", [{"text": "병원"}], ["text"])
    with pytest.raises(InputError, match="no column for the part 'comments'"):
        Table(tmp_path / "a.csv", Options().zone, parts=("comments",))
