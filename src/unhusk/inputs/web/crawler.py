"""Fetch addresses side by side, one at a time from each host."""

from collections import deque
from collections.abc import Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import ExitStack
from dataclasses import replace
from datetime import UTC, datetime
from itertools import islice
from typing import NamedTuple, Self

import httpx2
from anyio.from_thread import start_blocking_portal

from unhusk.errors import UnhuskError
from unhusk.inputs.lists import host_of, listed_urls, without_password
from unhusk.inputs.pages import Failure, Origin, RawPage
from unhusk.inputs.reading import Reading
from unhusk.inputs.web.client import Answer, Client
from unhusk.inputs.web.guard import Trust
from unhusk.options import Options

MAX_DEPTH = 3
MAX_PARTS = 50
_CONNECTIONS = 32
_LOOK_AHEAD = 50_000


class Address(NamedTuple):
    """An address to fetch."""

    url: str
    trust: Trust = "own"
    depth: int = 0
    """How many sitemaps or feeds led to it."""
    key: int = 0
    """For the caller's own use."""


type Result = RawPage | Failure | list[Address]
"""A sitemap or feed gives a list."""


class Crawler:
    """A context manager. The requests run on an event loop in a thread of its own."""

    def __init__(self, reading: Reading, polite: bool = True, transport: httpx2.AsyncBaseTransport | None = None):
        self._reading, self._client = reading, Client(reading, polite, transport)

    def __enter__(self) -> Self:
        self._stack = ExitStack()
        self._portal = self._stack.enter_context(start_blocking_portal())
        self._stack.callback(self._portal.call, self._portal.stop, True)
        self._stack.callback(self._portal.call, self._client.http.aclose)
        return self

    def __exit__(self, *error: object) -> None:
        self._stack.close()

    def crawl(self, addresses: Iterable[Address]) -> Generator[tuple[Address, Result]]:
        """Each address with its result, as they finish. No request starts while the caller is busy."""
        addresses = iter(addresses)
        queues: dict[str, deque[Address]] = {}
        ready: deque[str] = deque()
        running: dict[Future[Result], tuple[str, Address]] = {}
        waiting = 0
        try:
            while True:
                for address in islice(addresses, _LOOK_AHEAD - waiting):
                    if (host := host_of(address.url) or "") not in queues:
                        ready.append(host)
                    queues.setdefault(host, deque()).append(address)
                    waiting += 1
                while ready and len(running) < _CONNECTIONS:
                    address = queues[host := ready.popleft()].popleft()
                    running[self._portal.start_task_soon(self._fetch, address)] = (host, address)
                    waiting -= 1
                if not running:
                    return
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    host, address = running.pop(future)
                    if queues[host]:
                        ready.append(host)
                    else:
                        del queues[host]
                    yield address, future.result()
        finally:
            for future in running:
                future.cancel()

    async def _fetch(self, address: Address) -> Result:
        name = without_password(address.url)
        try:
            answer = await self._client.get(address.url, address.trust)
            page = _page(answer, name)
            urls = listed_urls(answer.content, str(answer.url), page.content_type, self._reading.max_bytes)
            if urls is None:
                return await self._with_later_parts(page, answer) if self._reading.follow else page
        except Exception as error:  # whatever one server provokes, the other addresses still get their turn
            return Failure.of(error, Origin(name), name)
        if address.depth >= MAX_DEPTH:
            return Failure(page.origin, "too_deep", f"sitemaps are nested more than {MAX_DEPTH} deep", name)
        if not urls:
            return Failure(page.origin, "no_pages", "the sitemap or feed lists no pages", name)
        return [Address(url, answer.trust, address.depth + 1) for url in urls]

    async def _with_later_parts(self, first: RawPage, answer: Answer) -> RawPage:
        from unhusk import extract

        options, parts, size = Options(max_bytes=self._reading.max_bytes), [first], len(first.content)
        document = extract(first.content, first.url, first.content_type, options=options)
        urls, texts, truncated = {first.origin.input, first.url}, {document.text}, None
        while (url := document.next_page) and url not in urls and host_of(url) == host_of(first.url):
            if len(parts) == MAX_PARTS or size > self._reading.max_bytes:
                truncated = f"the article goes on past {len(parts)} parts"
                break
            try:
                answer = await self._client.get(str(answer.url.join(url)), answer.trust)
                part = _page(answer, url)
                document = extract(part.content, part.url, part.content_type, options=options)
            except (UnhuskError, httpx2.InvalidURL) as error:
                truncated = f"part {len(parts) + 1}, {url}: {error}"
                break
            if document.text in texts:  # many sites answer any page number past the last with the last
                break
            parts.append(part)
            urls |= {url, part.url}
            texts.add(document.text)
            size += len(part.content)
        return replace(first, later_parts=tuple(parts[1:]), origin=replace(first.origin, truncated=truncated))


def _page(answer: Answer, name: str) -> RawPage:
    origin = Origin(name, fetched=f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}")
    return RawPage(answer.content, without_password(str(answer.url)), answer.headers.get("content-type"), origin)
