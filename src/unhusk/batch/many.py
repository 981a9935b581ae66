"""`extract_many`."""

from collections import deque
from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, overload

from unhusk.batch.pool import Died, Pool, Send, Worker, worker_count
from unhusk.batch.records import Extraction
from unhusk.errors import LimitError, UnhuskError
from unhusk.inputs.pages import Failure, RawPage
from unhusk.options import Method, Options

if TYPE_CHECKING:
    from unhusk import Document, Template

type Page = bytes | str | RawPage | Failure
type Result = Document | UnhuskError

_CHUNK_PAGES, _CHUNK_BYTES = 16, 2**22
_TRIES = 3


@overload
def extract_many(
    pages: Iterable[Page],
    *,
    workers: int | None = ...,
    fields: Iterable[str] | None = ...,
    method: Method = ...,
    template: Template | None = ...,
    options: Options | None = ...,
    return_errors: Literal[False] = ...,
) -> Generator[Document]: ...
@overload
def extract_many(
    pages: Iterable[Page],
    *,
    workers: int | None = ...,
    fields: Iterable[str] | None = ...,
    method: Method = ...,
    template: Template | None = ...,
    options: Options | None = ...,
    return_errors: bool,
) -> Generator[Result]: ...
def extract_many(
    pages: Iterable[Page],
    *,
    workers: int | None = None,
    fields: Iterable[str] | None = None,
    method: Method = "auto",
    template: Template | None = None,
    options: Options | None = None,
    return_errors: bool = False,
) -> Generator[Result]:
    """Extract a stream of pages on every core. Documents come in the pages' order, and memory stays bounded.

    Args:
        pages: HTML as bytes or str, `RawPage(html, url)`, or what `read_pages` yields.
        workers: The number of processes. With 1 the work is done in this one.
        fields: What to compute ahead, by default everything. Any other field is computed on first use.
        method: As for `extract`.
        template: As for `extract`.
        options: As for `extract`.
        return_errors: Yield a bad page's `UnhuskError` in its place and go on, instead of raising it.
    """
    if isinstance(pages, str | bytes):
        raise TypeError("pages must be an iterable of pages; for files and folders pass read_pages(...)")
    if method == "paths" and template is None:
        raise UnhuskError("the paths method needs a template: learn one from two or more pages of the site")
    names = (fields,) if isinstance(fields, str) else None if fields is None else tuple(fields)
    extractor, count = _Extractor(Extraction(method, template, options or Options(), names)), worker_count(workers)
    return _results(extractor, pages, count, return_errors)


def _results(extractor: _Extractor, pages: Iterable[Page], workers: int, return_errors: bool) -> Generator[Result]:
    with Pool(extractor, workers) as pool:
        raw_pages = map(_raw, pages)
        for result in map(extractor.one, raw_pages) if workers == 1 else _in_order(pool, raw_pages, 3 * workers):
            if isinstance(result, UnhuskError) and not return_errors:
                raise result
            yield result


def _raw(page: Page) -> RawPage | Failure:
    if isinstance(page, bytearray | memoryview):
        return RawPage(bytes(page))
    if not isinstance(page, bytes | str | RawPage | Failure):
        raise TypeError(f"a page must be bytes, str or a RawPage, not {type(page).__name__}")
    return RawPage(page) if isinstance(page, bytes | str) else page


@dataclass(frozen=True)
class _Extractor:
    extraction: Extraction

    def __call__(self, pages: list[RawPage | Failure], send: Send) -> None:
        send([self.one(page) for page in pages])

    def one(self, page: RawPage | Failure) -> Result:
        from unhusk.batch.settled import settle

        if isinstance(page, RawPage):
            try:
                document = self.extraction.document(page)
                names = self.extraction.field_names() if self.extraction.fields is None else self.extraction.fields
                return settle(document, {name: getattr(document, name) for name in ("status", *names)})
            except Exception as error:
                page = Failure.of(error, page.origin)
        return (LimitError if page.outcome == "too_large" else UnhuskError)(str(page).removeprefix(": "))


@dataclass(eq=False)
class _Chunk:
    pages: list[RawPage | Failure]
    deaths: int = 0
    results: list[Result] = field(default_factory=list)


def _in_order(pool: Pool, pages: Iterator[RawPage | Failure], window: int) -> Iterator[Result]:
    chunks: deque[_Chunk] = deque()
    sent: dict[Worker, deque[_Chunk]] = {}

    def send(chunk: _Chunk) -> None:
        worker = min(sent, key=lambda worker: len(sent[worker]), default=None)
        if worker is None or (sent[worker] and not pool.is_full):
            worker = pool.start()
        sent.setdefault(worker, deque()).append(chunk)
        worker.send(chunk.pages)

    end: Exception | None = None
    while True:
        while end is None and len(chunks) < window:
            taken, end = _take(pages)
            if taken:
                chunks.append(_Chunk(taken))
                send(chunks[-1])
        if not chunks:
            break
        if chunks[0].results:
            yield from chunks.popleft().results
            continue
        worker, message = pool.receive()
        if not isinstance(message, Died):
            sent[worker].popleft().results = message
        elif lost := sent.pop(worker):
            # Only the first was being worked on. Its pages go again one by one, so that only a culprit fails.
            suspect = lost.popleft()
            singles = [_Chunk([page], suspect.deaths + 1) for page in suspect.pages]
            place = chunks.index(suspect)
            chunks = deque([*list(chunks)[:place], *singles, *list(chunks)[place + 1 :]])
            if suspect.deaths + 1 == _TRIES:
                singles.pop().results = [UnhuskError(f"the page ends its worker process, with status {message.status}")]
            for chunk in (*singles, *lost):
                send(chunk)
    if end is not None and not isinstance(end, StopIteration):
        raise end


def _take(pages: Iterator[RawPage | Failure]) -> tuple[list[RawPage | Failure], Exception | None]:
    """The next few pages, and what ended the stream. The pages before an error are still owed their documents."""
    taken: list[RawPage | Failure] = []
    size = 0
    try:
        while len(taken) < _CHUNK_PAGES and size < _CHUNK_BYTES:
            taken.append(page := next(pages))
            size += len(page.content) if isinstance(page, RawPage) else 0
    except Exception as error:
        return taken, error
    return taken, None
