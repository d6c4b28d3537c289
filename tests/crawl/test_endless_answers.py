"""An answer that never ends is refused once, with the name of the limit that it met."""

import time

from tests.support.paper import listed


def stream(headers, piece, pause):
    def send(connection):
        connection.sendall(b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n" + headers + b"\r\n")
        for _ in range(100_000):
            connection.sendall(piece)
            time.sleep(pause)

    return send


def stall(connection):
    connection.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n<p>")
    connection.recv(1)


def test_endless_answers_are_asked_for_once_and_a_stalled_one_again(wc, serve):
    chunk = b"1000\r\n" + b"x" * 0x1000 + b"\r\n"
    answers = {
        "/chunks": stream(b"Transfer-Encoding: chunked\r\n", chunk, 0),
        "/live": stream(b"", b"<p>x</p>", 0.05),
        "/stall": stall,
    }
    site = serve(answers)
    limits = ("DOWNLOAD_MAXSIZE=200000", "DOWNLOAD_TIMEOUT=2", "RETRY_TIMES=1")
    options = [part for limit in limits for part in ("-s", limit)]
    file = listed(wc, [site.url + path for path in answers])
    done = wc.crawl("urls", *options, file=file, job="j", nouns="off", status=1)
    assert [len(site.targets(path)) for path in answers] == [1, 1, 2]
    counts = wc.report("j")["channels"][0]["reason_counts"]
    assert {each["code"]: each["outcome"] for each in counts} == {
        "too_large": "refused",
        "never_ended": "refused",
        "timeout": "failed",
    }
    assert "DOWNLOAD_MAXSIZE" in done.stdout
    assert "DOWNLOAD_TIMEOUT" in done.stdout
