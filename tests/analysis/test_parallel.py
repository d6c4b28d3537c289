"""Long work is shared with worker processes."""

import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import count
from pathlib import Path

import psutil
import pytest

from tests.support import paper
from wcproject import parallel
from wcproject.analysis.discovery import discover
from wcproject.analysis.lexicon import Lexicon
from wcproject.analysis.nouns import NounExtractor

USES = [f"요즘 {word}{each} 살폈다." for word in ("챗지피티", "메타버스") for each in "가를의와"]
TEXTS = [*map(paper.text, range(12)), "", "Only English words. 두 문장이다.", *USES]
SCRIPT = """
from wcproject import parallel
parallel._SECONDS_ALONE, parallel._BATCH_ITEMS, parallel.cores = 0, 1, lambda: 2
print("started")
print(*parallel.in_batches(len, enumerate("ab")))
"""


def process_id(_):
    return os.getpid()


@pytest.fixture
def workers(monkeypatch):
    """Start two workers at once, and list the processes that are started."""
    started, popen = [], subprocess.Popen

    def start(*args, **options):
        started.append(popen(*args, **options))
        return started[-1]

    monkeypatch.setattr(subprocess, "Popen", start)
    monkeypatch.setattr(parallel, "_SECONDS_ALONE", 0)
    monkeypatch.setattr(parallel, "_BATCH_ITEMS", 3)
    monkeypatch.setattr(parallel, "cores", lambda: 3)
    return started


@pytest.fixture
def only_workers(workers, monkeypatch):
    """This process takes no call, so every answer comes through a pipe."""

    def answer(_, call):
        assert call.ended.wait(60)
        return call.answers[0]

    monkeypatch.setattr(parallel._Pool, "answer", answer)
    return workers


def test_workers_started_in_a_thread_give_what_one_process_gives(request):
    @parallel.keeping_workers()
    def read():
        lexicon = Lexicon(new_words=discover(lambda: TEXTS), pos=("verb",))
        return lexicon, list(NounExtractor(lexicon).of_each(enumerate(TEXTS), by_sentence=True))

    (lexicon, alone), interval = read(), sys.getswitchinterval()
    assert len(lexicon.new_words) >= 2
    assert alone == list(enumerate(map(NounExtractor(lexicon).by_sentence, TEXTS)))
    started = request.getfixturevalue("only_workers")
    with ThreadPoolExecutor() as thread:
        assert thread.submit(read).result() == (lexicon, alone)
    assert [child.returncode for child in started] == [0, 0]
    assert sys.getswitchinterval() == pytest.approx(interval, abs=1e-5)


def test_texts_and_answers_may_be_larger_than_a_pipe(only_workers):
    texts = [letter * 500_000 for letter in "가나다라마바"]
    assert [answer for _, answer in parallel.in_batches("".join, enumerate(texts))] == texts


def test_short_work_starts_no_worker(workers, monkeypatch):
    monkeypatch.setattr(parallel, "_SECONDS_ALONE", 60)
    assert [size for _, size in parallel.in_batches(len, enumerate("abcd"))] == [3, 1]
    assert not workers


def test_texts_are_read_little_ahead_and_workers_end_with_their_reader(workers):
    texts = enumerate("a" * 1000)
    answers = parallel.in_batches(len, texts)
    assert next(answers) == ([0, 1, 2], 3)
    answers.close()
    assert next(texts)[0] < 60
    assert [child.returncode for child in workers] == [0, 0]


def test_the_work_of_dead_workers_is_done_here(workers):
    answers = parallel.in_batches(process_id, ((number, "a") for number in count()))
    last = next(items[-1] for items, by in answers if by != os.getpid() and len(workers) == 2)
    for child in workers:
        worker = psutil.Process(child.pid)
        for process in (*worker.children(), worker):  # On Windows it is only a launcher.
            process.kill()
    rest = [next(answers) for _ in range(100)]
    answers.close()
    assert [n for items, _ in rest for n in items] == list(range(last + 1, last + 301))
    assert rest[-1][1] == os.getpid()


def test_work_beside_a_block_ends_with_it_and_its_error_is_raised_here(workers, tmp_path):
    def until_taken():
        while not parallel._KEPT.get().waiting.empty():
            time.sleep(0.01)

    with parallel.keeping_workers():
        with parallel.meanwhile(partial(Path.write_text, tmp_path / "file"), "text"):
            until_taken()
        assert (tmp_path / "file").read_text() == "text"
        missing = partial(Path.write_text, tmp_path / "no" / "file")
        with pytest.raises(FileNotFoundError), parallel.meanwhile(missing, "text"):
            until_taken()


def test_work_beside_a_block_that_fails_is_not_begun(tmp_path):
    write = partial(Path.write_text, tmp_path / "file")
    with pytest.raises(ZeroDivisionError), parallel.meanwhile(write, "text"):
        _ = 1 / 0
    assert not (tmp_path / "file").exists()


def test_a_script_without_a_main_guard_runs_once(wc):
    line = [sys.executable, os.fspath(wc.write("study.py", SCRIPT))]
    done = subprocess.run(line, env=wc.env, capture_output=True, text=True, check=True)
    assert (done.stdout, done.stderr) == ("started\n([0], 1) ([1], 1)\n", "")
