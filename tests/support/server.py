"""A loopback web server whose answers come from a function, and which records what it was asked."""

import socket
import threading
import time
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Asked:
    method: str
    target: str
    headers: object
    body: bytes
    at: float

    @property
    def path(self):
        return urlsplit(self.target).path

    @property
    def query(self):
        return self.fields()

    def fields(self, encoding="utf-8"):
        """The fields of the query and of a form in the body."""
        both = f"{urlsplit(self.target).query}&{self.body.decode('latin-1')}"
        return dict(parse_qsl(both, keep_blank_values=True, encoding=encoding))


@dataclass
class Answer:
    body: str | bytes = ""
    status: int = 200
    headers: dict = field(default_factory=dict)
    content_type: str = "text/html; charset=utf-8"


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def answer(self):
        body = self.rfile.read(int(self.headers.get("Content-Length") or 0))
        asked = Asked(self.command, self.path, self.headers, body, time.monotonic())
        self.server.asked.append(asked)
        answer = self.server.app(asked)
        if callable(answer):
            self.close_connection = True
            answer(self.connection)
            return
        if not isinstance(answer, Answer):
            answer = Answer("Not found", 404) if answer is None else Answer(answer)
        content = answer.body.encode() if isinstance(answer.body, str) else answer.body
        self.send_response(answer.status)
        for name, value in {"Content-Type": answer.content_type, **answer.headers}.items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST = do_PUT = do_DELETE = answer  # noqa: N815

    def handle(self):
        with suppress(ConnectionError):  # Tests kill the client on purpose.
            super().handle()

    def log_message(self, *args):
        pass


class Site(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, app, host):
        super().__init__((host, 0), _Handler)
        self.app = (lambda asked: app.get(asked.path)) if isinstance(app, dict) else app
        self.asked = []
        self.url = f"http://{host}:{self.server_port}"

    def targets(self, prefix=""):
        """The requested paths with their queries, in order."""
        return [asked.target for asked in self.asked if asked.target.startswith(prefix)]


@contextmanager
def serving(app, host="127.0.0.1"):
    """Serve `app`: a dict by path, or a function of `Asked`.

    An answer is text, bytes, an `Answer`, None (404), or a function that takes over the socket.
    """
    assert host.startswith("127.")
    with Site(app, host) as site:
        threading.Thread(target=site.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield site
        finally:
            site.shutdown()


def free_ports(count):
    with ExitStack() as stack:
        probes = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [probe.getsockname()[1] for probe in probes]


def free_port():
    return free_ports(1)[0]


def wait_until(condition, seconds=90):
    """Return the first true value of `condition`, or fail."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)
    return value
