"""Load the HTTP service on loopback, and compare each worker's rate with the library's. Linux only.

    python -m benchmarks.service CORPUS [--format text] [--workers 2]

Both sides get the same bytes and compute the same fields. An answer counts as an error unless it equals the library's.
The client is a bare socket loop, so that it leaves the cores to the service.
"""

import argparse
import asyncio
import json
import os
import re
import subprocess
import sys
import time
from dataclasses import dataclass, field
from itertools import cycle, islice
from pathlib import Path
from statistics import quantiles
from urllib.parse import quote

import unhusk
from benchmarks.corpus import load
from unhusk.threads import ONE_THREAD

CONTENT_TYPE = "text/html; charset=utf-8"
HEALTH = b"GET /health HTTP/1.1\r\nHost: localhost\r\n\r\n"
LENGTH = re.compile(rb"content-length: (\d+)")

type Sample = tuple[bytes, str]
"""A page and its address."""


@dataclass
class Tally:
    """What the clients saw."""

    answers: int = 0
    errors: int = 0
    health: list[float] = field(default_factory=list)
    """The seconds that each call of /health took."""
    memory: list[float] = field(default_factory=list)
    """The service's MiB, ten times a run."""


def by_library(sample: Sample, format: str) -> object:
    """What the service must answer, before it is encoded."""
    document = unhusk.extract(*sample, CONTENT_TYPE)
    return document.to_dict() if format == "json" else getattr(document, format)


def library_rate(samples: list[Sample], format: str, seconds: float) -> float:
    """Pages a second, over whole passes."""
    start, count = time.perf_counter(), 0
    while (elapsed := time.perf_counter() - start) < seconds:
        for sample in samples:
            by_library(sample, format)
        count += len(samples)
    return count / elapsed


def exchange_for(sample: Sample, format: str) -> tuple[bytes, bytes]:
    """A whole request, and the body of its answer."""
    page, url = sample
    head = f"POST /extract?format={format}&url={quote(url, safe='')} HTTP/1.1\r\nHost: localhost\r\n"
    head += f"Content-Type: {CONTENT_TYPE}\r\nContent-Length: {len(page)}\r\n\r\n"
    result = by_library(sample, format)
    expected = result if isinstance(result, str) else json.dumps(result, ensure_ascii=False)
    return head.encode() + page, expected.encode(errors="replace")


def resident_mib(pid: int) -> float:
    """The memory of a process and its children."""
    children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    pages = sum(int(Path(f"/proc/{each}/statm").read_text().split()[1]) for each in (pid, *children))
    return pages * os.sysconf("SC_PAGE_SIZE") / 2**20


async def ask(reader: asyncio.StreamReader, writer: asyncio.StreamWriter, request: bytes) -> bytes | None:
    """The body of the answer, if that is a 200."""
    writer.write(request)
    head = await reader.readuntil(b"\r\n\r\n")
    body = await reader.readexactly(int(LENGTH.findall(head)[0]))
    return body if head.startswith(b"HTTP/1.1 200") else None


async def press(port: int, pid: int, exchanges: list[tuple[bytes, bytes]], connections: int, seconds: float) -> Tally:
    """Keep every connection busy, while one more calls /health."""
    tally, turns, end = Tally(), cycle(exchanges), time.perf_counter() + seconds

    async def client() -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", port, limit=2**22)
        while time.perf_counter() < end:
            request, expected = next(turns)
            try:
                answer = await ask(reader, writer, request)
                tally.errors += answer != expected
                tally.answers += time.perf_counter() < end
            except OSError, EOFError:
                tally.errors += 1
                reader, writer = await asyncio.open_connection("127.0.0.1", port, limit=2**22)
        writer.close()

    async def watch_health() -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        while (start := time.perf_counter()) < end:
            failed = await ask(reader, writer, HEALTH) is None
            tally.errors += failed
            tally.health.append(time.perf_counter() - start)
            await asyncio.sleep(0.1)
        writer.close()

    async def watch_memory() -> None:
        for _ in range(10):
            await asyncio.sleep(seconds / 10)
            tally.memory.append(resident_mib(pid))

    await asyncio.gather(watch_health(), watch_memory(), *(client() for _ in range(connections)))
    return tally


def main() -> None:
    """Print the figures, and exit with 1 if any answer was wrong."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--format", default="json", choices=["json", "text", "markdown", "html"])
    parser.add_argument("--workers", type=int, default=1)
    parser.add_argument("--connections", type=int, default=32)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--pages", type=int, default=400, help="at most this many: every eighth page of the corpus")
    args = parser.parse_args()
    os.environ.update(ONE_THREAD)

    pages = islice(load(args.corpus), 0, 8 * args.pages, 8)
    samples = [(page["html"].encode(errors="replace"), page.get("url") or "https://example.com/") for page in pages]
    exchanges = [exchange_for(sample, args.format) for sample in samples]
    library = library_rate(samples, args.format, args.seconds / 6)

    command = [sys.executable, "-m", "unhusk", "serve", "--port", "0", "--workers", str(args.workers)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as service:
        try:
            assert service.stderr
            if not (found := re.search(r"listening on .*:(\d+)/", line := service.stderr.readline())):
                raise SystemExit(line)
            tally = asyncio.run(press(int(found[1]), service.pid, exchanges, args.connections, args.seconds))
        finally:
            service.terminate()
            sys.stderr.write(service.communicate()[1])

    rate = tally.answers / args.seconds
    print(f"{len(samples)} pages of {sum(len(page) for page, _ in samples) / len(samples) / 1000:.0f} KB on average")
    print(f"format {args.format}, {args.connections} connections, {args.seconds:g} s, workers: {args.workers}")
    print(f"library  {library:.0f} pages/s")
    print(f"service  {rate:.0f} pages/s; each worker has {rate / args.workers / library:.0%} of the library's rate")
    print(f"errors   {tally.errors} in {tally.answers} answers; exit status {service.returncode} on SIGTERM")
    print(f"memory   {' '.join(f'{mib:.0f}' for mib in tally.memory)} MiB, at each tenth of the run")
    print(f"/health  median {quantiles(tally.health)[1] * 1000:.1f} ms, worst {max(tally.health) * 1000:.1f} ms")
    sys.exit(bool(tally.errors or service.returncode))


if __name__ == "__main__":
    main()
