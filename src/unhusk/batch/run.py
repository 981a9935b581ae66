"""A whole batch run."""

import errno
import os
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from typing import Literal

from unhusk.batch.by_site import learn_sites, prepare
from unhusk.batch.downloads import download, downloaded
from unhusk.batch.job import Job
from unhusk.batch.ledger import Ledger
from unhusk.batch.plan import file_work, in_tasks
from unhusk.batch.pool import Pool, worker_count
from unhusk.batch.schedule import Lane, Schedule
from unhusk.batch.shards import OUTPUT_NAME
from unhusk.batch.tasks import Done, Task
from unhusk.batch.work import Work
from unhusk.errors import UnhuskError
from unhusk.inputs.find import Input, find_inputs
from unhusk.inputs.pages import RawPage


@dataclass
class Tally:
    """How far a run is. The counts by outcome are filled in at its end, and cover the job's earlier runs too."""

    stage: Literal["fetching", "learning", "extracting"] = "extracting"
    pages: int = 0
    """Pages that this run has dealt with."""
    addresses_left: int = 0
    bytes_done: int = 0
    bytes_in_all: int = 0
    earlier: int = 0
    """Pages that earlier runs dealt with."""
    skipped: list[str] = field(default_factory=list)
    """The first few files in folders that are no pages."""
    skipped_count: int = 0
    records: Counter[str] = field(default_factory=Counter)
    errors: Counter[str] = field(default_factory=Counter)


def run_batch(
    inputs: Iterable[str],
    job: Job,
    workers: int | None = None,
    overwrite: bool = False,
    report: Callable[[Tally], None] = lambda tally: None,
) -> Tally:
    """Do a job, or what is left of it."""
    tally, logins, ledger = Tally(), dict[str, str](), Ledger(job)
    try:
        try:
            with Pool(Work(job), worker_count(workers)) as pool:
                ledger.open(_usable(find_inputs(inputs), job, tally, logins), overwrite)
                _run(ledger, pool, tally, logins, partial(report, tally))
            tally.records, tally.errors = ledger.counts()
        except BaseException:
            with suppress(OSError, sqlite3.Error):  # the first error is the one to tell
                ledger.close()
            raise
        ledger.close()
    except (OSError, sqlite3.Error) as error:
        is_full = getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL
        if is_full or getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT):
            raise UnhuskError(f"no space is left for {job.output}; make room and run the same command again") from error
        if isinstance(error, OSError):
            raise
        raise UnhuskError(f"the progress file in {job.scratch} cannot be used: {error}") from error
    return tally


def _usable(inputs: Iterable[Input], job: Job, tally: Tally, logins: dict[str, str]) -> Iterator[Input]:
    output = os.path.realpath(job.output) + os.sep
    for source in inputs:
        if source.location.startswith(output) and OUTPUT_NAME.fullmatch(source.location.removeprefix(output)):
            continue  # the output folder may lie among the inputs
        if source.kind == "skipped":
            tally.skipped_count += 1
            tally.skipped = [*tally.skipped, source.name][:3]
        elif source.kind == "url" and source.name != source.location:
            logins[source.name] = source.location
            yield source._replace(location=source.name)
        else:
            yield source


def _run(ledger: Ledger, pool: Pool, tally: Tally, logins: dict[str, str], report: Callable[[], None]) -> None:
    def on_download(left: int) -> None:
        tally.stage, tally.addresses_left = "fetching", left
        report()

    def on_done(task: Task, done: Done) -> None:
        tally.stage = "extracting" if task.step == "extract" else "learning"
        if task.step == "extract":
            tally.pages += done.pages
            tally.bytes_done += _bytes_of(task)
        report()

    def extract(plan: Iterator[Task | Lane]) -> None:
        Schedule(pool, plan, partial(prepare, ledger, "extract")).run(on_done, ledger.save)

    tally.earlier = sum(counts.total() for counts in ledger.counts())
    tally.bytes_in_all = ledger.value("SELECT sum(size) FROM inputs")
    tally.bytes_done = ledger.value("""
        SELECT total(done) FROM (SELECT max(iif(stop IS NULL, size, stop_offset)) AS done
        FROM pieces JOIN inputs ON input = id GROUP BY id)""")
    with closing(download(ledger, logins, on_download)) as pauses:
        for _ in pauses:
            if not ledger.job.by_site:
                extract(in_tasks(downloaded(ledger)))
    if ledger.job.by_site:
        learn_sites(ledger, pool, on_done)
    extract(chain(file_work(ledger), in_tasks(downloaded(ledger))))


def _bytes_of(task: Task) -> int:
    """For the progress bar. An archive that can only be read from its start adds nothing."""
    if task.archive is None:
        return sum(single.size for _, single in task.singles if not isinstance(single, RawPage))
    stop = task.stop.offset if task.stop else task.archive[1].size
    return 0 if stop is None or task.start.offset is None else stop - task.start.offset
