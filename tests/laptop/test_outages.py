"""A lost connection, and a computer that sleeps."""

import errno
import threading
import time
from itertools import chain, repeat
from urllib.error import URLError

import psutil
import pytest
from twisted.internet.error import getConnectError

from tests.support import paper
from tests.support.certificates import self_signed
from tests.support.server import Answer, wait_until
from wcproject.policy.network_errors import as_fetch_error

PAGES = 12
QUICK = ("-s", "WC_RETRY_DELAY=0.02", "-s", "RETRY_TIMES=1")


def hang_up(connection):
    """Close the connection without an answer."""


def failing_after(count, is_over):
    answered = []

    def site(asked):
        if len(answered) >= count and not is_over(asked):
            return hang_up
        if asked.path.startswith("/news/"):
            answered.append(asked)
            return paper.article(int(asked.path.rpartition("/")[2]))
        return None

    return site


def start(wc, site, *options):
    wc.write("urls.txt", "\n".join(f"{site.url}/news/{n}" for n in range(PAGES)))
    return wc.crawl_line("urls", *options, file="urls.txt", job="j", nouns="off")


def test_a_job_waits_for_its_connection_and_loses_nothing(wc, serve):
    probes = []

    def is_over(asked):
        probes.extend([asked] * (asked.path == "/robots.txt"))
        return len(probes) > 4

    wc(*start(wc, serve(failing_after(3, is_over)), *QUICK))
    report = wc.report("j")
    assert (report["total"]["stored"], report["complete"]) == (PAGES, True)


def test_a_job_waits_while_a_wifi_login_answers_for_its_site(wc, serve):
    own, portal = (self_signed(wc.folder / f"{name}.pem") for name in ("site", "portal"))
    wc.env["SSL_CERT_FILE"] = str(wc.folder / "site.pem")
    contexts = chain([own] * 4, [portal] * PAGES, repeat(own))

    def page(asked):
        found = asked.path.startswith("/news/")
        text = paper.article(int(asked.path[6:])) if found else ""
        return Answer(text, 200 if found else 404, headers={"Connection": "close"})

    site = serve(page)
    accept, site.url = site.get_request, site.url.replace("http:", "https:")
    site.get_request = lambda: (next(contexts).wrap_socket(accept()[0], server_side=True), ("", 0))
    assert "Complete" in wc(*start(wc, site, *QUICK[:2])).stdout


NO_NETWORK = """
import errno

class ForAWhile:
    failures = 6

    def process_request(self, request):
        self.failures -= 1
        if self.failures >= 0:
            raise OSError(errno.ENETUNREACH, "Network is unreachable")
"""


def test_a_job_that_is_resumed_without_a_network_waits_and_a_new_one_fails(wc, serve):
    wc.write("no_network.py", NO_NETWORK)
    offline = ("-s", 'DOWNLOADER_MIDDLEWARES={"no_network.ForAWhile": 990}')
    line = start(wc, serve(failing_after(PAGES, lambda asked: True)), *QUICK)
    wc(*line, *offline, status=1)
    wc(*line, "-a", "limit=2")
    assert "Complete" in wc(*line, *offline).stdout


def test_a_site_that_stays_away_is_given_up(wc, serve):
    wc(*start(wc, serve(failing_after(3, lambda asked: False)), *QUICK))
    report = wc.report("j")
    assert report["total"]["failed"] == PAGES - report["total"]["stored"] > 0
    assert not report["complete"]


@pytest.mark.parametrize("number", [errno.ENETUNREACH, errno.EADDRNOTAVAIL, 10051, 10065])
def test_a_lost_network_is_known_in_any_language(number):
    error = OSError(number, "연결할 수 없는 호스트로 소켓 작업을 시도했습니다")
    for wrapped in (getConnectError(error), URLError(error)):
        assert as_fetch_error(wrapped).reason.code == "network_unreachable"


@pytest.mark.skipif(not psutil.POSIX, reason="Wine cannot suspend a process")
def test_a_job_goes_on_after_sleep(wc, serve):
    asleep = threading.Event()

    def site(asked):
        if asked.path == "/news/5":
            asleep.wait(60)
        return paper.article(int(asked.path[6:])) if asked.path.startswith("/news/") else None

    served = serve(site)
    with wc.start(*start(wc, served, "-s", "DOWNLOAD_TIMEOUT=2")) as crawl:
        wait_until(lambda: served.targets("/news/5"))
        psutil.Process(crawl.pid).suspend()
        asleep.set()
        time.sleep(2.5)
        psutil.Process(crawl.pid).resume()
        assert "Complete" in crawl.communicate()[0]
    assert wc.report("j")["total"]["stored"] == PAGES
