"""Read request bodies within bounded memory, and hand them to the workers."""

import asyncio
import re
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress

from fastapi import HTTPException, Request
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from unhusk.server.jobs import Answer, Job, Settings, too_large
from unhusk.server.workers import Pool

LARGE = 2 * 2**20
"""A larger body goes to workers of its own, so that it holds up no ordinary page."""
_BODIES = 128
"""The number of bodies in memory at once. Further requests wait unread."""
_STALL_SECONDS = 30
_LINGER_SECONDS = 5
_FORM_FIELDS = re.compile(rb"[\w.-]++=[^<\s]*+\s*+")

SEND_THE_PAGE = "send the page itself as the request body, as curl's --data-binary @page.html does"


class Intake:
    """The way from a request to a worker."""

    def __init__(self, settings: Settings, workers: int) -> None:
        self.settings, self.workers = settings, workers
        self._ordinary, self._large = Pool(workers, settings), Pool(workers, settings)
        self._bodies, self._large_bodies = asyncio.Semaphore(_BODIES), asyncio.Semaphore(workers + 1)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """The workers' lifetime."""
        try:
            await self._ordinary.start()
            yield
        finally:
            self._ordinary.stop()
            self._large.stop()

    async def run(self, request: Request, job: Job) -> Answer:
        """Read the request's body and have the job done on it."""
        declared = int(request.headers.get("content-length", 0))
        self._check(declared)
        async with AsyncExitStack() as places:
            large = declared > LARGE
            await places.enter_async_context(self._large_bodies if large else self._bodies)
            body, size, chunks = [], 0, request.stream()
            while chunk := await _next(chunks):
                size += len(chunk)
                self._check(size)
                if size > LARGE and not large:  # a chunked body declares no length
                    large = True
                    await places.enter_async_context(self._large_bodies)
                body.append(chunk)
            if not body:
                raise HTTPException(400, f"the body is empty, and this service fetches no URLs: {SEND_THE_PAGE}")
            if "x-www-form-urlencoded" in (job.content_type or "") and _FORM_FIELDS.fullmatch(body[0]):
                raise HTTPException(415, f"the body holds form fields: {SEND_THE_PAGE}")
            return await (self._large if large else self._ordinary).run(job, body)

    def _check(self, size: int) -> None:
        if size > (limit := self.settings.options.max_bytes):
            raise HTTPException(413, too_large(limit))


async def _next(chunks: AsyncIterator[bytes]) -> bytes:
    try:
        async with asyncio.timeout(_STALL_SECONDS):
            return await anext(chunks, b"")
    except TimeoutError, ClientDisconnect:
        raise HTTPException(408, "the request body stopped coming", {"Connection": "close"}) from None


class Linger:
    """Middleware that, after an early refusal, discards the rest of the body for a few seconds.

    Many clients write their whole body before they read. Closing the connection under them would give them a reset
    in place of the answer (RFC 9112, section 9.6).
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        unread = scope.get("method") == "POST"

        async def read() -> Message:
            nonlocal unread
            message = await receive()
            unread = message.get("more_body", False)
            return message

        async def write(message: Message) -> None:
            if unread and message["type"] == "http.response.body" and not message.get("more_body"):
                await send({**message, "more_body": True})
                with suppress(TimeoutError):
                    async with asyncio.timeout(_LINGER_SECONDS):
                        while unread:
                            await read()
                message = {"type": "http.response.body"}
            await send(message)

        await self._app(scope, read, write)
