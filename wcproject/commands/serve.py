"""`serve`: run the web interface."""

import argparse
import os
import socket
import sys
import threading
import webbrowser
from contextlib import ExitStack

from wcproject.command import WcCommand, add_repeated
from wcproject.errors import InputError, WcError
from wcproject.workspace import setting

_USUAL_PORT = 8000


class Command(WcCommand):
    """Open the web interface: jobs, documents, analysis, channels and the picker.

    It listens on this computer only. Any other --host needs a password, in the environment
    variable WC_PASSWORD. Jobs go on when the server stops. Settings given with -s apply to them.
    """

    usage = "[--port N] [options]"

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        add = parser.add_argument
        add("--port", type=int, metavar="N", help=f"default: {_USUAL_PORT}, or else any free one")
        add("--host", default="127.0.0.1", metavar="ADDRESS", help="default: 127.0.0.1")
        meaning = "a host name by which others reach the server; may be repeated"
        add_repeated(parser, "--allow-host", "NAME", meaning)
        add("--no-browser", action="store_true", help="do not open the first page in a browser")
        meaning = "if a server has this workspace open already, show that one in the browser"
        add("--single", action="store_true", help=meaning)

    def execute(self, opts: argparse.Namespace) -> None:
        import uvicorn

        from wcproject.web.app import create_app
        from wcproject.web.first_server import first_server
        from wcproject.web.guard import Access
        from wcproject.web.state import AppState

        access = Access(opts.host, opts.allow_host, setting(self.settings, "WC_PASSWORD"))
        with ExitStack() as stack:
            listener = stack.enter_context(_listen(opts.host, opts.port))
            host, port = listener.getsockname()[:2]
            host = "localhost" if host in ("0.0.0.0", "::") else host
            url = f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"
            state = AppState(self.settings, dict(pair.split("=", 1) for pair in opts.set))
            first = stack.enter_context(first_server(state.workspace.home, url))
            if opts.single and first != url:
                print(f"wcproject is running already, at {first}", flush=True)
                if not opts.no_browser:
                    webbrowser.open(first)
                return
            print(f"wcproject is at {url}\nIts workspace is {state.workspace.home}")
            print("Ctrl-C stops the server. Jobs go on without it.", flush=True)
            if not opts.no_browser and (opts.single or _has_screen()):
                threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
            config = uvicorn.Config(
                create_app(state, access),
                log_level="warning",
                server_header=False,
                ws="none",
                timeout_graceful_shutdown=3,
            )
            try:
                uvicorn.Server(config).run([listener])
            except KeyboardInterrupt:
                print("Stopped.")


def _listen(host: str, port: int | None) -> socket.socket:
    if not 0 <= (port or 0) <= 65535:
        raise InputError(f"--port should be from 0 to 65535, not {port}")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server(
            (host, _USUAL_PORT if port is None else port), family=family
        )
    except OSError as error:
        if port is None:
            return _listen(host, 0)
        cause = str(error.strerror).partition(" (while")[0]
        raise WcError(f"cannot listen on {host}, port {port}: {cause}") from None
    # Connections inherit this. Without it, Nagle's algorithm delays each response body.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _has_screen() -> bool:
    """Whether there is a desktop. Without one, `webbrowser` starts a text browser here."""
    has_display = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    return sys.stdout.isatty() and bool(has_display or sys.platform in ("win32", "darwin"))
