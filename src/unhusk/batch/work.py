"""A worker's side of a batch run: it reads, extracts and writes by itself."""

from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import replace
from functools import lru_cache, partial

from unhusk.batch import sites
from unhusk.batch.job import Job
from unhusk.batch.pool import Send
from unhusk.batch.records import Extraction
from unhusk.batch.shards import Shard, error_line, open_shard
from unhusk.batch.tasks import TASK_BYTES, At, Done, Key, Receipt, Stops, Task
from unhusk.inputs.archives import read_archive
from unhusk.inputs.entries import Entry, Mark
from unhusk.inputs.find import Input
from unhusk.inputs.pages import Failure, Origin, RawPage
from unhusk.inputs.reading import Reading
from unhusk.inputs.stream import read_single

type Pages = Iterator[tuple[Key, RawPage | Failure]]

_DEATHS = 2
"""One death on a page may be chance."""


class Cursor:
    """An archive kept open between tasks, since some can only be read from their start."""

    def __init__(self, source: Input, reading: Reading, start: Mark) -> None:
        self.source, self.passed = source, start.passed
        self._entries: Generator[Entry] = read_archive(source, reading, start)
        self.upcoming = next(self._entries, None)

    def reaches(self, source: Input, start: Mark) -> bool:
        """Whether reading on is the best way to `start`."""
        is_ahead = start.passed > self.passed and start.offset is None
        return source == self.source and (start.passed == self.passed or is_ahead)

    def take(self, start: Mark, stop: Mark | None, max_size: float = float("inf")) -> Iterator[Entry]:
        """The entries between two marks."""
        size = 0
        while (entry := self.upcoming) and (stop is None or entry.position <= stop.passed) and size < max_size:
            if entry.position > start.passed:
                size += entry.size
                yield entry
            self.passed, self.upcoming = entry.position, next(self._entries, None)


class Work:
    """The pool's handler. A task of None asks for the open shard to be finished."""

    def __init__(self, job: Job) -> None:
        self._job = job
        self._cursor: Cursor | None = None
        self._extraction_for: Callable[[str | None], Extraction] | None = None
        self._shard: Shard | None = None
        self._statuses: Counter[str] = Counter()
        self._errors: list[tuple[str, bytes]] = []

    def __call__(self, task: Task | None, send: Send) -> None:
        if task is None:
            send(Done(receipt=self._finish_shard()))
            return
        pages, count, findings = self._pages(task, send), 0, list[object]()
        match task.step:
            case "survey":
                findings = [(*key, site) for key, page in pages if (site := sites.site_of(page, self._job))]
            case "sample":
                findings = [(task.sites[key], sites.pack(page)) for key, page in pages if isinstance(page, RawPage)]
            case "learn":
                sites.learn_site(task.sites[0, 0], [page for _, page in pages if isinstance(page, RawPage)], self._job)
            case "extract":
                for key, page in pages:
                    self._extract(page, task.sites.get(key))
                    count += 1
        is_at_end = task.archive is not None and self._cursor is not None and self._cursor.upcoming is None
        is_full = max(self._statuses.total(), len(self._errors)) >= self._job.shard_size
        send(Done(count, is_at_end, findings, self._finish_shard() if is_full else None))

    def _pages(self, task: Task, send: Send) -> Pages:
        for key, origin, load in self._places(task, send):
            if task.step == "sample" and key not in task.sites:
                continue
            if task.deaths[key] >= _DEATHS:
                yield key, Failure(origin, "crashed", "the page ends its worker process")
                continue
            if task.deaths:
                send(At(key))
            if page := load():
                yield key, page
            if task.deaths:
                send(At(None))

    def _places(self, task: Task, send: Send) -> Iterator[tuple[Key, Origin, Callable[[], RawPage | Failure | None]]]:
        reading = self._job.reading
        for number, single in task.singles:
            if isinstance(single, RawPage):
                yield (number, 0), single.origin, partial(replace, single)
            else:
                yield (number, 0), Origin(single.name), partial(read_single, single, reading)
        if task.archive:
            number, source = task.archive
            if not (self._cursor and self._cursor.reaches(source, task.start)):
                self._cursor = Cursor(source, reading, task.start)
            entries: Iterable[Entry] = self._cursor.take(task.start, task.stop)
            if task.is_open:
                entries = list(self._cursor.take(task.start, task.stop, TASK_BYTES))
                upcoming = self._cursor.upcoming
                send(Stops(upcoming and Mark(self._cursor.passed, upcoming.offset())))
            for entry in entries:
                yield (number, entry.position), Origin(source.name, entry.position), entry.load

    def _extract(self, page: RawPage | Failure, site: str | None) -> None:
        if self._extraction_for is None:
            self._extraction_for = lru_cache(64)(partial(sites.extraction_for, self._job))
        result = page if isinstance(page, Failure) else self._extraction_for(site).record(page)
        if isinstance(result, Failure):
            self._errors.append((result.outcome, error_line(result)))
        else:
            status, record = result
            self._shard = self._shard or open_shard(self._job)
            self._shard.write(record)
            self._statuses[status] += 1

    def _finish_shard(self) -> Receipt:
        receipt = Receipt(self._shard.finish() if self._shard else None, self._statuses, self._errors)
        self._shard, self._statuses, self._errors = None, Counter(), []
        return receipt
