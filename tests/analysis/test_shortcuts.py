"""What spares the analyser and the rules their work changes no noun."""

import random
from dataclasses import replace

import pytest

from tests.support import paper
from wcproject.analysis import korean, line_memory
from wcproject.analysis.analysers import MeCabAnalyser, load_analyser
from wcproject.analysis.discovery import NewWord
from wcproject.analysis.lexicon import Lexicon
from wcproject.analysis.normalise import clean
from wcproject.analysis.nouns import NounExtractor, nouns_of
from wcproject.jobs.nouns import redo_nouns
from wcproject.store import schema
from wcproject.store.documents import document_row
from wcproject.store.values import Document
from wcproject.workspace import Workspace

USES = [f"요즘 챗지피티{particle} 살폈다." for particle in "가를의와"]


def redone(folder, text, lexicon, memory):
    """The nouns of a document that was read with `lexicon`, once the new words are known."""
    readings = {}
    document = Document(url="a", text=text, nouns=NounExtractor(lexicon).nouns(text, readings))
    memory.keep(document.url, readings)
    with Workspace(folder).open_store() as store:
        job = store.jobs.ensure("j")
        row = document_row(document) | {"job_id": job.id, "request_id": 1, "identity": "a"}
        with store.database.writing() as connection:
            connection.execute(schema.documents.insert(), row)
        final = redo_nouns(store, job, stale=[""], memory=memory).lexicon
        memory.close()
        return next(store.documents.of_job(job)).nouns, NounExtractor(final)


def test_a_new_word_sends_only_its_own_lines_to_the_analyser_again(tmp_path, monkeypatch):
    text, lexicon = "\n".join(["학교에 갔다.", *USES]), Lexicon(default_stopwords=True)
    tagged, tag = [], MeCabAnalyser.tag
    monkeypatch.setattr(MeCabAnalyser, "tag", lambda s, line: tagged.append(line) or tag(s, line))
    nouns, final = redone(tmp_path, text, lexicon, line_memory.LineMemory(lexicon))
    assert tagged.count("학교에 갔다.") == 1
    assert nouns == final.nouns(text)
    assert nouns.count("챗지피티") == 4


@pytest.mark.parametrize(
    "lexicon", [replace(Lexicon(), pos=("verb",)), Lexicon().with_decisions(reject=["대기업"])]
)
def test_remembered_lines_are_not_used_where_words_are_read_otherwise(tmp_path, lexicon):
    text = "대기업이 밥을 먹었다."
    nouns, _ = redone(tmp_path, text, lexicon, line_memory.LineMemory(lexicon))
    assert nouns == ["대기업", "밥"] != NounExtractor(lexicon).nouns(text)


def test_a_full_memory_keeps_what_it_has(monkeypatch):
    monkeypatch.setattr(line_memory, "_MOST_PAGES", 5)
    memory, readings = line_memory.LineMemory(Lexicon()), {1: ("말" * 1000,)}
    for url in "abcdefghij":
        memory.keep(url, readings)
    assert (memory.of("a"), memory.of("j")) == (readings, {})
    memory.close()


def test_a_memory_on_a_full_disk_forgets():
    resource = pytest.importorskip("resource")
    memory, readings = line_memory.LineMemory(Lexicon()), {1: ("말" * 1000,)}
    urls, usual = list(map(str, range(1000))), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, usual[1]))
    try:
        for url in urls:
            memory.keep(url, readings)
        remembered = list(map(memory.of, urls))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
        memory.close()
    assert all(each in (readings, {}) for each in remembered)


def test_plain_words_come_out_as_by_the_full_rules():
    chance = random.Random(1)
    stems = [*paper.text(1).split(), "그린", "워싱", "브이", "한편", "다양", "Qz", "3", "K", "學校"]
    ends = ["", "가", "들이", "적", "성", "로그", "했다.", "스트", "이다", ")", "즈가", "깅을"]
    for _ in range(400):
        words = (
            chance.choice(["", "(", "‘"]) + chance.choice(stems) + chance.choice(ends)
            for _ in "12345"
        )
        for word in load_analyser("mecab").tag(" ".join(words)):
            assert korean.nouns_in(word) == korean._assembled(word), word


def test_a_line_without_hangul_keeps_its_words_and_its_hanja():
    assert nouns_of("정부\nprint(total) 3.5\n學校") == ["정부", "print", "total", "學校"]


def test_a_new_word_in_any_script_is_still_tried():
    words = tuple(NewWord(word, 4, (), ()) for word in ("id값", "2금융권", "힣힣힣"))
    found = NounExtractor(Lexicon(new_words=words)).nouns("ID값과 2금융권의 힣힣힣을")
    assert found == ["id값", "2금융권", "힣힣힣"]


def test_what_normalising_makes_is_cleaned_too():
    assert clean("ｗｗｗ．a.kr 가\ufa6c나 \u1100\u200b\u1161") == " 가 나 가"
