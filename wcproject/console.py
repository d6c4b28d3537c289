"""Print progress and one-line errors. Results go to standard output, the rest to standard error."""

import io
import os
import shutil
import stat
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import NamedTuple, TypeVar

from wcproject.errors import WcError
from wcproject.reasons import NO_REASON, Reason

T = TypeVar("T")

ERROR_FILE = "WC_ERROR_FILE"
"""The environment variable that names a file for the error. See `one_line_errors`."""

_INTERRUPTED = 130
_KOREAN_CODE_PAGE = 949
_LOG_INTERVAL = 10.0
_REDRAW_INTERVAL = 0.2


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


@contextmanager
def one_line_errors() -> Iterator[None]:
    """End the program with a line and the right status instead of a traceback.

    A parent process that names a file in `ERROR_FILE` finds the error's reason there. The file
    is empty after a crash.
    """
    error_file = os.environ.get(ERROR_FILE)

    def hand_over(reason: Reason) -> None:
        if error_file:
            with suppress(OSError):
                Path(error_file).write_text(reason.dumps(), "utf-8", "replace")

    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            if _is_piped_in_korean_console(stream):
                stream.reconfigure(encoding="cp949", errors="backslashreplace")
            else:
                stream.reconfigure(encoding=_encoding_for(stream), errors="replace")
    try:
        yield
    except WcError as error:
        hand_over(error.reason)
        say(f"error: {error}")
        sys.exit(error.exit_status)
    except KeyboardInterrupt:
        say("interrupted")
        sys.exit(_INTERRUPTED)
    except BrokenPipeError:  # As with `| head`.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except Exception:
        hand_over(NO_REASON)
        raise


def _is_piped_in_korean_console(stream: io.TextIOWrapper) -> bool:
    """PowerShell and `more` read a pipe in the console's code page, also for `> FILE`."""
    if sys.platform == "win32" and stream.encoding == "cp949":
        import ctypes

        is_pipe = stat.S_ISFIFO(os.fstat(stream.fileno()).st_mode)
        return is_pipe and ctypes.windll.kernel32.GetConsoleOutputCP() == _KOREAN_CODE_PAGE
    return False


def _encoding_for(stream: io.TextIOWrapper) -> str:
    """A file or a pipe gets UTF-8 and not Windows' code page, unless one for Hangul was chosen."""
    is_chosen = "PYTHONIOENCODING" in os.environ and "한".encode(stream.encoding, "ignore")
    return stream.encoding if stream.isatty() or is_chosen else "utf-8"


def counted(count: int, one: str, many: str = "") -> str:
    """`count` with its noun, as in "1 row" and "1,200 rows". `many` is an irregular plural."""
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def printable(text: str) -> str:
    """Return page text on one line, without control characters that a terminal would obey."""
    return "".join(filter(str.isprintable, " ".join(text.split())))


def aligned(rows: Sequence[Sequence[str]], *, numbers: bool = False) -> Iterator[str]:
    """Yield a table's lines. With `numbers`, all columns but the first are flush right."""
    from rich.cells import cell_len

    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        pads = [" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)]
        cells = enumerate(zip(row, pads, strict=True))
        yield "  ".join(pad + c if numbers and at else c + pad for at, (c, pad) in cells).rstrip()


class StatusLine:
    """One line that is redrawn on a terminal, and repeated now and then in a log."""

    def __init__(self) -> None:
        self._live = sys.stderr.isatty()
        self._drawn = False
        self._next = time.monotonic() + (_REDRAW_INTERVAL if self._live else 2.0)

    @property
    def due(self) -> bool:
        return time.monotonic() >= self._next

    def show(self, message: str) -> None:
        self._next = time.monotonic() + (_REDRAW_INTERVAL if self._live else _LOG_INTERVAL)
        if self._live:
            self._draw(message)
        else:
            say(message)

    def clear(self) -> None:
        if self._drawn:
            self._draw("")

    def _draw(self, message: str) -> None:
        from rich.cells import set_cell_size

        width = shutil.get_terminal_size().columns - 1
        print(f"\r{set_cell_size(message, width)}\r", end="", file=sys.stderr, flush=True)
        self._drawn = bool(message)


class Step(NamedTuple):
    label: str
    done: int
    total: int | None


WATCHER: ContextVar[Callable[[Step], None] | None] = ContextVar("watcher", default=None)
"""Is told of each step of `progress` in this thread, as the web interface needs."""


def progress(items: Iterable[T], label: str, total: int | None = None) -> Iterator[T]:
    """Yield `items`, showing how far the work has come if it takes a while."""
    line, watcher = StatusLine(), WATCHER.get()
    try:
        for done, item in enumerate(items):
            if watcher:
                watcher(Step(label, done, total))
            if line.due:
                line.show(f"{label}: {done:,}" + (f" of {total:,}" if total else ""))
            yield item
    finally:
        line.clear()
