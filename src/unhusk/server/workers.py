"""Worker processes, each at the far end of a socket.

`ProcessPoolExecutor` would pass each page through two more threads, and fail every waiting request if one worker died.
"""

import asyncio
import gc
import logging
import multiprocessing
import pickle
import signal
import socket
from collections.abc import Sequence
from contextlib import suppress
from multiprocessing.process import BaseProcess

from unhusk import UnhuskError
from unhusk.fields import FIELDS
from unhusk.server.jobs import Answer, Job, Settings, answer

_LENGTH = 8
"""The size of the number that leads each answer."""
_REHEARSAL = Job("json", FIELDS, None, None, "identity", "auto", None, {})
_REHEARSAL_PAGE = (
    b"<title>A new worker</title><h1>A new worker</h1><p>This page loads the model, and tries the settings."
)

_log = logging.getLogger(__name__)


class Pool:
    """Up to `size` workers. Each starts when it is first needed, and again if it dies."""

    def __init__(self, size: int, settings: Settings) -> None:
        self._workers = [_Worker(settings) for _ in range(size)]
        self._idle = self._workers.copy()
        self._turns = asyncio.Semaphore(size)

    async def start(self) -> None:
        """Start every worker now."""
        for outcome in await asyncio.gather(*(worker.start() for worker in self._workers), return_exceptions=True):
            if outcome is not None:
                raise outcome

    def stop(self) -> None:
        """End every worker."""
        for worker in self._workers:
            worker.stop()

    async def run(self, job: Job, body: Sequence[bytes]) -> Answer:
        """Wait for a free worker, and then for its answer."""
        async with self._turns:
            worker = self._idle.pop()
            try:
                result = await worker.run(job, body)
            except OSError, EOFError, UnhuskError:
                worker.stop()
                _log.error("A worker died; another takes its place")
                return Answer(500, b"the worker died on this page, perhaps for lack of memory")
            except asyncio.CancelledError:  # its answer would go to the next request
                worker.stop()
                raise
            finally:
                self._idle.append(worker)
        await asyncio.sleep(0)  # let the next request reach the worker before this one's answer is written
        return result


class _Worker:
    """The HTTP process's handle on one worker."""

    _reader: asyncio.StreamReader
    _writer: asyncio.StreamWriter

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._process: BaseProcess | None = None

    async def start(self) -> None:
        self.stop()
        ours, theirs = socket.socketpair()
        ours.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 2**20)  # most pages then go in one write
        self._reader, self._writer = await asyncio.open_connection(sock=ours, limit=2**20)
        with theirs:
            process = multiprocessing.get_context("spawn").Process(target=_work, args=(theirs,))
            process.start()
        self._process = process
        self._writer.write(pickle.dumps(self._settings))
        if (first := await self._ask(_REHEARSAL, [_REHEARSAL_PAGE])).status is None:
            raise UnhuskError(first.content.decode())

    def stop(self) -> None:
        if self._process is not None:
            self._process.kill()
            self._process.join()
            self._writer.close()
            self._process = None

    async def run(self, job: Job, body: Sequence[bytes]) -> Answer:
        if self._process is None or self._writer.is_closing() or self._reader.at_eof():
            await self.start()
        return await self._ask(job, body)

    async def _ask(self, job: Job, body: Sequence[bytes]) -> Answer:
        self._writer.writelines([pickle.dumps((job, sum(map(len, body)))), *body])
        length = int.from_bytes(await self._reader.readexactly(_LENGTH))
        result: Answer = pickle.loads(await self._reader.readexactly(length))
        return result


def _work(connection: socket.socket) -> None:
    """A worker's life: answer jobs until the HTTP process goes away."""
    for number in (signal.SIGINT, signal.SIGTERM):  # sent to the whole group, they must not cut a request short
        signal.signal(number, signal.SIG_IGN)
    with suppress(EOFError, ConnectionError, pickle.UnpicklingError), connection, connection.makefile("rb") as jobs:
        settings = pickle.load(jobs)
        # One small reference cycle can hold a whole parsed tree, whose size the collector cannot see. With automatic
        # collection off, all of a page's objects are still young when it is done, and cheap to collect.
        gc.disable()
        while True:
            job, size = pickle.load(jobs)
            try:
                result = answer(job, jobs.read(size), settings)
            except Exception:
                _log.exception("Extraction failed")
                result = Answer(500, b"extraction failed; the service's log has the cause")
            message = pickle.dumps(result)
            connection.sendall(len(message).to_bytes(_LENGTH) + message)
            del result, message
            gc.collect(0)
