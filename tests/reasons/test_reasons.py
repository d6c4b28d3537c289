"""Reasons: their words, their stored form, and their way to the report."""

import csv
import json
import pickle

from hypothesis import given
from hypothesis import strategies as st

from tests.support.server import wait_until
from wcproject.errors import FetchError, InputError
from wcproject.jobs.failure import run_failure
from wcproject.jobs.processes import Processes
from wcproject.pages.links import Link
from wcproject.reasons import NO_REASON, Reason, message
from wcproject.store.store import Store
from wcproject.store.values import Note, Outcome, Part, Result, Role, Status, Tally, Task
from wcproject.store.workers import Worker

NOT_FOUND = Reason("http_status", status=404)
reasons = st.recursive(
    st.text().map(Reason.of) | st.just(Reason.of(NOT_FOUND.dumps())),
    lambda inner: st.builds(
        lambda a, b: Reason("about", subject=a, cause=b), st.text() | st.integers(), inner
    ),
)


@given(reasons)
def test_a_reason_comes_back_from_each_of_its_forms(reason):
    assert Reason.loads(reason.dumps()) == reason
    assert Reason.from_json(json.loads(json.dumps(reason.to_json()))) == reason
    assert pickle.loads(pickle.dumps(FetchError(reason))).reason == reason
    assert bool(reason.words("ko")) == bool(reason)


def test_words_follow_the_language_and_the_parameters():
    assert (
        str(Reason("on_page", number=2, cause=FetchError(NOT_FOUND)))
        == "page 2: HTTP 404 Not Found"
    )
    assert str(Reason("rows_repeated", count=1)) == "1 row repeats an earlier address"
    assert str(Reason("rows_repeated", count=1200)) == "1,200 rows repeat an earlier address"
    assert (
        Reason("http_status", status=418).words("ko") == "사이트가 오류로 응답했습니다 (HTTP 418)"
    )
    assert "download_delay" in Reason("blocked", cause=Reason("http_status", status=429)).advice(
        "ko"
    )
    assert NOT_FOUND.advice() == ""


def test_sentences_templates_and_unknown_codes():
    assert str(Reason.of("a {brace")) == "a {brace"
    assert str(Reason("from_the_future", days=3)) == "from_the_future days=3"
    assert Reason.of(None) == Reason.of("") == NO_REASON
    error = InputError("there is no job {name!r}; {hint}", name="{x}", hint="")
    assert str(error) == "there is no job '{x}'; "
    assert error.reason.words("ko").startswith("'{x}' 작업이 없습니다")
    assert str(message("{text}!", text="a")) == "a!"


def test_a_key_is_masked_at_every_depth():
    reason = Reason("try_later", cause=Reason("xml_error", words="bad key s3cret"))
    assert "s3cret" not in reason.replace("s3cret", "***").dumps()


def test_a_run_fails_by_codes_and_not_by_words():
    def failure(reason):
        counts = [(Outcome.FAILED, reason), (Outcome.STORED, NO_REASON)]
        return run_failure([Tally("c", Role.PAGE, *each, 5) for each in counts])

    challenge = Reason("bot_challenge")
    assert failure(challenge) == Reason("blocked", cause=challenge)
    assert failure(Reason("site_halted", cause=challenge)) == Reason("blocked", cause=challenge)
    assert failure(Reason.of(str(challenge))) == NO_REASON
    login = Reason("login_required")
    assert failure(login) == Reason("mostly_closed", cause=login)


def test_the_report_gives_codes_and_korean(wc, tmp_path):
    wc("report")
    with Store.open(next(tmp_path.rglob("*.sqlite"))) as store:
        job, worker = store.jobs.ensure("j"), Worker(("c",))
        store.worker_registry(job, worker).join([Part("c", "urls")])
        frontier = store.frontier(job, worker)
        frontier.add(Task(Link(f"http://a.example/{n}")) for n in range(3))
        note = Note("still_capped", Reason("cap_reached", count=1000), gap=True)
        given = (NOT_FOUND, "our own words", Reason("xml_error", words="가" * 5000))
        store.result_writer(job).record(
            [
                Result(task, notes=[note]).end(Outcome.FAILED, reason)
                for task, reason in zip(frontier.lease("c", 3), given, strict=True)
            ]
        )
        failure = Reason("nothing_collected", cause=NOT_FOUND)
        store.worker_registry(job, worker).leave({"c": (Status.FAILED, failure)})
    printed = wc("report", "j", "--json", "--missed", tmp_path / "missed.csv").stdout
    [channel] = json.loads(printed)["channels"]
    assert channel["reasons"]["failed"]["HTTP 404 Not Found"] == 1
    counted = {"role": "page", "outcome": "failed", "count": 1}
    assert counted | {"code": "http_status", "params": {"status": 404}} in channel["reason_counts"]
    assert channel["error"] == "nothing could be collected: HTTP 404 Not Found"
    assert Reason.from_json(channel["error_reason"]) == failure
    assert channel["notes"] == [
        {"kind": "still capped", "text": "the cap of 1,000 was reached", "gap": True}
        | {"kind_code": "still_capped", "code": "cap_reached", "params": {"count": 1000}}
    ]
    rows = list(csv.reader((tmp_path / "missed.csv").read_text("utf-8-sig").splitlines()))
    assert [row[-2:] for row in rows[:3]] == [
        ["reason", "code"],
        ["HTTP 404 Not Found", "http_status"],
        ["our own words", "text"],
    ]
    korean = wc("report", "j", "--lang", "ko").stdout
    assert korean.startswith("작업 j: 실패")
    assert "검색 한도 도달: 검색 한 번의 한도인 1,000건에 도달했습니다" in korean
    assert "아무것도 수집하지 못했습니다: 페이지가 없습니다" in korean
    assert "실패" in wc("report", "--lang", "ko").stdout


def test_a_process_hands_its_error_over_as_data(wc, tmp_path):
    processes = Processes(tmp_path / "runs", [], wc.env)
    processes.start("one", "report", "absent")
    launch = wait_until(lambda: (each := processes.get("one")) and not each.is_alive and each)
    assert launch.error.params["name"] == "absent"
    assert launch.error.words("ko").startswith("'absent' 작업이 없습니다")
    (tmp_path / "runs" / "one.error").write_text("")  # As a crash leaves it.
    assert processes.get("one").error.code == "process_died"
