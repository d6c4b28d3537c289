"""The report's page."""

import pytest

from tests.web.pages import KOREAN, document, stored_job
from wcproject.reasons import Reason


@pytest.mark.parametrize(
    ("headers", "phrases"),
    [
        ({}, ["2 pages cannot be had", "1 page failed for a cause that may pass", "has closed it"]),
        (KOREAN, ["2개 페이지는 비공개", "1개 페이지는 일시적", "글쓴이가 공개하지 않은"]),
    ],
)
def test_it_tells_what_cannot_be_had_from_what_may_pass(web, headers, phrases):
    store = web.shared.store
    job = stored_job(store, "j", [document(f"글 {n}") for n in range(4)], ["<p>글</p>"] * 4)
    requests = [result.task.id for result, _ in store.pages.of_job(job)]
    reasons = map(Reason, ("secret_post", "secret_post", "site_busy"))
    store.result_writer(job).withdraw(dict(zip(requests, reasons, strict=False)))
    shown = web.get(f"/jobs/{job.id}", headers=headers).text
    assert [phrase for phrase in phrases if phrase not in shown] == []
