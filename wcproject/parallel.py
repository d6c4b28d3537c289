"""Share long work among the processor's cores, and keep its order.

This process works too, whenever it would wait, and it does again whatever a worker fails at. So a
worker that dies costs only time, and an error is raised here as on one core.

The workers run this module. Those of `multiprocessing` would import the user's main script, and so
run a script that uses `Study` once more.
"""

import gc
import os
import pickle
import signal
import subprocess
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import ExitStack, closing, contextmanager, suppress
from contextvars import ContextVar
from queue import Empty, SimpleQueue
from threading import Event, Thread
from typing import IO, Any, Generic, TypeVar

Item = TypeVar("Item")
Given = TypeVar("Given", bound=Sized)
Answer = TypeVar("Answer")

_MOST_CORES = 4
"""More would wait for this process, which reads the texts and takes the answers."""
_SECONDS_ALONE = 0.2
"""CPU time. Work that is done by then would not repay the start of the workers."""
_BATCH_SIZE = 50_000
"""The summed lengths of what is given: characters, for texts."""
_BATCH_ITEMS = 500
_BATCHES_AHEAD = 16
_SWITCH_INTERVAL = 0.0005
"""Seconds. At Python's 0.005, a worker runs dry while the thread that feeds it awaits its turn."""


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def child_environment() -> dict[str, str]:
    """Scrapyd puts the project's egg on the path of this process only."""
    return os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}


class _Call(Generic[Answer]):
    def __init__(self, work: Callable[[Any], Answer], given: object) -> None:
        self.work, self.given = work, given
        self.ended = Event()
        self.answers: list[Answer] = []
        """It stays empty if a worker failed."""

    def make(self) -> None:
        self.answers = [self.work(self.given)]
        self.ended.set()


class _Pool:
    """The calls that nobody has begun, and the workers that take them once the work proves long."""

    def __init__(self, seconds_alone: float | None) -> None:
        self.waiting: SimpleQueue[_Call[Any] | None] = SimpleQueue()
        self.feeders: list[Thread] = []
        self._alone_for = _SECONDS_ALONE if seconds_alone is None else seconds_alone
        self._usual_interval = sys.getswitchinterval()

    def offer(self, work: Callable[[Any], Answer], given: object) -> _Call[Answer]:
        self.waiting.put(call := _Call(work, given))
        if not self.feeders and self._alone_for <= 0:
            for _ in range(min(cores(), _MOST_CORES) - 1):
                sys.setswitchinterval(_SWITCH_INTERVAL)
                self.feeders.append(Thread(target=_feed, args=(work, self.waiting), daemon=True))
                self.feeders[-1].start()
        return call

    def answer(self, call: _Call[Answer]) -> Answer:
        started = time.thread_time()
        while not call.ended.is_set() and (other := _next(self.waiting)):
            other.make()
        call.ended.wait()
        if not call.answers:
            call.make()
        self._alone_for -= time.thread_time() - started
        return call.answers[0]

    def withdraw(self) -> None:
        """End the calls that nobody has begun, without an answer."""
        while call := _next(self.waiting):
            call.ended.set()

    def close(self) -> None:
        if not self.feeders or sys.is_finalizing():  # Threads no longer run then.
            return
        self.withdraw()
        self.waiting.put(None)
        for feeder in self.feeders:
            feeder.join()
        if self._usual_interval > _SWITCH_INTERVAL:  # Or another thread's pool will restore it.
            sys.setswitchinterval(self._usual_interval)


_KEPT: ContextVar[_Pool | None] = ContextVar("pool", default=None)


@contextmanager
def keeping_workers(seconds_alone: float | None = None) -> Iterator[None]:
    """Let all the steps within use the same workers. It may decorate a function."""
    with _pool(seconds_alone) as pool, ExitStack() as stack:
        stack.callback(_KEPT.reset, _KEPT.set(pool))
        yield


@contextmanager
def _pool(seconds_alone: float | None = None) -> Iterator[_Pool]:
    with ExitStack() as stack:
        yield _KEPT.get() or stack.enter_context(closing(_Pool(seconds_alone)))


def in_batches(
    work: Callable[[list[Given]], Answer],
    given: Iterable[tuple[Item, Given]],
    *,
    alone: bool = False,
) -> Iterator[tuple[list[Item], Answer]]:
    """Yield each batch's items, with what `work` makes of the texts that are given beside them.

    `work`, the texts and the answers must pickle. `given` is read in the calling thread, a few
    batches ahead. With `alone`, no worker takes part.
    """
    if alone:
        yield from ((items, work(batch)) for items, batch in _batches(given))
        return
    with _pool() as pool:
        calls: deque[tuple[list[Item], _Call[Answer]]] = deque()
        for items, batch in _batches(given):
            calls.append((items, pool.offer(work, batch)))
            if len(calls) > _BATCHES_AHEAD * bool(pool.feeders):
                earliest, call = calls.popleft()
                yield earliest, pool.answer(call)
        yield from ((items, pool.answer(call)) for items, call in calls)


@contextmanager
def meanwhile(work: Callable[[Given], object], given: Given) -> Iterator[None]:
    """Have `work` done by the end of the block: beside it, if workers are being kept."""
    with _pool() as pool:
        call = pool.offer(work, given)
        try:
            yield
        except BaseException:
            pool.withdraw()
            call.ended.wait()  # A worker may be writing a file that the caller is about to remove.
            raise
        pool.answer(call)


def _batches(given: Iterable[tuple[Item, Given]]) -> Iterator[tuple[list[Item], list[Given]]]:
    items: list[Item] = []
    batch: list[Given] = []
    size = 0
    for item, each in given:
        items.append(item)
        batch.append(each)
        size += len(each)
        if size >= _BATCH_SIZE or len(items) == _BATCH_ITEMS:
            yield items, batch
            items, batch, size = [], [], 0
    if items:
        yield items, batch


def _next(waiting: SimpleQueue[_Call[Any] | None], *, block: bool = False) -> _Call[Any] | None:
    """Take a call. The None that closes the queue stays in it, for every worker to find."""
    try:
        call = waiting.get(block)
    except Empty:
        return None
    if call is None:
        waiting.put(None)
    return call


def _feed(work: Callable[[Any], Any], waiting: SimpleQueue[_Call[Any] | None]) -> None:
    """Start a worker, and keep a second call ready for it until the queue is closed."""
    sent: deque[_Call[Any]] = deque()
    try:
        with suppress(OSError, EOFError, pickle.UnpicklingError), _start_worker() as child:
            assert child.stdin is not None
            assert child.stdout is not None
            _send((work, []), child.stdin)  # It takes no call until it has imported what it needs.
            pickle.load(child.stdout)
            while (call := _next(waiting, block=not sent)) or sent:
                if call:
                    sent.append(call)
                    _send((call.work if call.work is not work else None, [call.given]), child.stdin)
                    work = call.work
                if not call or len(sent) > 1:
                    sent[0].answers = pickle.load(child.stdout)
                    sent.popleft().ended.set()
    finally:
        for call in sent:
            call.ended.set()


def _start_worker() -> "subprocess.Popen[bytes]":
    """It ends with its input, so also when this process is killed."""
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=child_environment(),
        start_new_session=True,  # Ctrl-C is this process's to handle.
    )


def _send(value: Any, pipe: IO[bytes]) -> None:
    pipe.write(pickle.dumps(value))
    pipe.flush()


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # On Windows, Ctrl-C reaches it too.
    gc.set_threshold(10_000)
    sys.setswitchinterval(_SWITCH_INTERVAL)
    unsent: SimpleQueue[list[Any]] = SimpleQueue()

    def reply() -> None:
        """In a thread, as the next call may be sent before this answer is read."""
        try:
            with suppress(OSError):
                while True:
                    _send(unsent.get(), sys.stdout.buffer)
        finally:
            os._exit(1)

    Thread(target=reply, daemon=True).start()
    work: Any = None
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            changed, given = pickle.load(sys.stdin.buffer)
            work, answers = changed or work, []
            with suppress(Exception):
                answers = list(map(work, given))
            unsent.put(answers)
    os._exit(0)  # Or it would flush into a closed pipe, and take long to free its caches.


if __name__ == "__main__":
    _serve()
