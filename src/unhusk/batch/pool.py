"""Worker processes that may die at any moment.

They are fresh interpreters that talk over their standard streams. Unlike those of `multiprocessing`, they do not import
the caller's script, one's death leaves the others running, and they end by themselves when the parent is killed.
"""

import gc
import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from queue import SimpleQueue
from threading import Thread
from typing import Any, NamedTuple, NoReturn, Self

from unhusk.errors import UnhuskError
from unhusk.threads import ONE_THREAD

type Send = Callable[[Any], None]
type Handler = Callable[[Any, Send], None]

_START = """
import signal; signal.signal(signal.SIGINT, signal.SIG_IGN)
import pickle, sys; sys.path[:] = pickle.load(sys.stdin.buffer)
from unhusk.batch.pool import serve; serve()
"""


class Died(NamedTuple):
    """A worker's last message."""

    status: int


def worker_count(workers: int | None) -> int:
    """By default, one for each core that this process may use."""
    if workers is not None and workers < 1:
        raise UnhuskError(f"workers must be at least 1, not {workers}")
    return workers or os.process_cpu_count() or 1


class Worker:
    """One process. Sending to it never blocks."""

    def __init__(self, handler: Handler, inbox: SimpleQueue[tuple[Worker, Any]]) -> None:
        self._outbox: SimpleQueue[bytes] = SimpleQueue()
        self.send(sys.path)
        self.send(handler)
        pipe, command = subprocess.PIPE, [sys.executable, "-P", "-c", _START]
        self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, env=os.environ | ONE_THREAD)
        Thread(target=self._write, daemon=True).start()
        Thread(target=self._read, args=(inbox,), daemon=True).start()

    def send(self, message: Any) -> None:
        """Queue a message for the handler."""
        self._outbox.put(pickle.dumps(message))

    def stop(self) -> None:
        """End the process now."""
        self._process.kill()
        self._process.wait()
        self._outbox.put(b"")

    def _write(self) -> None:
        assert self._process.stdin
        with suppress(OSError), self._process.stdin as pipe:
            while data := self._outbox.get():
                pipe.write(data)
                pipe.flush()

    def _read(self, inbox: SimpleQueue[tuple[Worker, Any]]) -> None:
        assert self._process.stdout
        try:
            with suppress(EOFError, pickle.UnpicklingError), self._process.stdout as pipe:
                while True:
                    inbox.put((self, pickle.load(pipe)))
        finally:
            self.stop()
            inbox.put((self, Died(self._process.returncode)))


class Pool:
    """A context manager for up to `size` workers, which are started when they are first needed."""

    def __init__(self, handler: Handler, size: int) -> None:
        self.workers: list[Worker] = []
        self._handler, self._size = handler, size
        self._inbox: SimpleQueue[tuple[Worker, Any]] = SimpleQueue()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        for worker in self.workers:
            worker.stop()

    @property
    def is_full(self) -> bool:
        """Whether no more workers may be started."""
        return len(self.workers) >= self._size

    def start(self) -> Worker:
        """Add a worker."""
        self.workers.append(worker := Worker(self._handler, self._inbox))
        return worker

    def receive(self) -> tuple[Worker, Any]:
        """The next message from any worker. An exception that escaped its handler is raised here."""
        worker, message = self._inbox.get()
        if isinstance(message, Exception):
            raise message
        if isinstance(message, Died):
            self.workers.remove(worker)
        return worker, message


def serve() -> NoReturn:
    """A worker's whole life."""
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a stray print must not land among the replies

    def send(message: Any) -> None:
        replies.write(pickle.dumps(message))
        replies.flush()

    try:
        handler = pickle.load(sys.stdin.buffer)
        for tasks_done in count():
            handler(pickle.load(sys.stdin.buffer), send)
            # The collector counts objects, so it would let a small cycle hold a large parsed tree for long.
            gc.collect()
            if tasks_done == 0:
                gc.freeze()  # modules and models, which later collections then pass by
    except EOFError, BrokenPipeError, pickle.UnpicklingError:  # the parent is gone
        pass
    except Exception as error:
        with suppress(BrokenPipeError):
            send(error)
    os._exit(0)
