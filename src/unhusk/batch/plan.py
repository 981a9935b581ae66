"""The work that a ledger still has open."""

from collections.abc import Iterable, Iterator

from unhusk.batch.ledger import Ledger, from_blob
from unhusk.batch.schedule import Lane
from unhusk.batch.tasks import TASK_BYTES, TASK_PAGES, Task
from unhusk.inputs.entries import START, Mark
from unhusk.inputs.find import Input
from unhusk.inputs.pages import RawPage

UNTOUCHED = "NOT EXISTS (SELECT 1 FROM pieces WHERE input = id)"
_COLUMNS = "kind, name, location, size, modified"


def file_work(ledger: Ledger, condition: str = "1") -> Iterator[Task | Lane]:
    """Archives come first, so that the small tasks at the end even out the workers' loads."""
    for number, source in _inputs(ledger, f"kind IN ('warc', 'jsonl', 'parquet') AND {condition}"):
        start: Mark | None = START
        query = "SELECT start, stop, stop_offset FROM pieces WHERE input = ? ORDER BY start"
        lanes = []
        for passed, stop, offset in ledger.db.execute(query, (number,)):
            if start is None:
                break
            if start.passed < passed:
                lanes.append(Lane((number, source), start, Mark(passed, None)))
            start = None if stop is None else Mark(stop, offset)
        yield from lanes
        if start is not None:
            yield Lane((number, source), start)
    yield from in_tasks(_inputs(ledger, f"kind IN ('page', 'bad_line') AND {UNTOUCHED} AND {condition}"))


def in_tasks(singles: Iterable[tuple[int, Input | RawPage]]) -> Iterator[Task]:
    """Group single pages."""
    task, size = Task(), 0
    for number, single in singles:
        task.singles.append((number, single))
        size += len(single.content) if isinstance(single, RawPage) else single.size
        if len(task.singles) == TASK_PAGES or size >= TASK_BYTES:
            yield task
            task, size = Task(), 0
    if task.singles:
        yield task


def _inputs(ledger: Ledger, condition: str) -> Iterator[tuple[int, Input]]:
    for number, kind, name, location, size, modified in ledger.rows("inputs", condition, _COLUMNS):
        yield number, Input(kind, from_blob(name), from_blob(location), size, modified)
