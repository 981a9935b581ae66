"""The parent's part of `--by-site`: find each page's site, collect samples, and have templates learned."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain

from unhusk.batch.downloads import downloaded
from unhusk.batch.ledger import Ledger
from unhusk.batch.plan import file_work, in_tasks
from unhusk.batch.pool import Pool
from unhusk.batch.schedule import Lane, Schedule
from unhusk.batch.sites import MIN_PAGES, SAMPLES, unpack
from unhusk.batch.tasks import Done, Step, Task

# Samples are spread over a site's pages by a hash of their place, since neighbours tend to be of one section.
_RANK = f"""
    INSERT INTO sites SELECT input, position, site, rank FROM (
        SELECT *, count(*) OVER (PARTITION BY site) AS pages, row_number() OVER (
            PARTITION BY site ORDER BY (input * 7919 + position) * 40503 % 65521, input, position
        ) AS rank FROM survey
    ) WHERE pages >= {MIN_PAGES}
"""


def learn_sites(ledger: Ledger, pool: Pool, report: Callable[[Task, Done], None]) -> None:
    """Write a template for each site with enough pages, unless an earlier run of the job did."""
    db = ledger.db
    if ledger.value("SELECT 1 FROM settings WHERE name = 'learned'"):
        return

    def run(step: Step, plan: Iterator[Task | Lane], insert: str | None = None) -> None:
        def on_done(task: Task, done: Done) -> None:
            if insert:
                db.executemany(insert, done.findings)
            report(task, done)

        Schedule(pool, plan, partial(prepare, ledger, step)).run(on_done)

    def pages(condition: str = "1") -> Iterator[Task | Lane]:
        return chain(file_work(ledger, condition), in_tasks(downloaded(ledger)))

    def samples() -> Iterator[Task]:
        site = ""
        while site := ledger.value("SELECT min(site) FROM samples WHERE site > ?", site):
            found = [unpack(data) for (data,) in db.execute("SELECT page FROM samples WHERE site = ?", (site,))]
            found.sort(key=lambda page: (page.origin.input, page.origin.position or 0))
            yield Task([(number, page) for number, page in enumerate(found)], sites={(0, 0): site})

    ledger.job.templates.mkdir(exist_ok=True)
    db.executescript("""
        DELETE FROM sites;
        CREATE TABLE survey (input, position, site);
        CREATE TABLE samples (site, page);
        CREATE INDEX samples_by_site ON samples (site);
    """)
    run("survey", pages(), "INSERT INTO survey VALUES (?, ?, ?)")
    db.execute(_RANK)
    has_sample = f"EXISTS (SELECT 1 FROM sites WHERE input = id AND rank <= {SAMPLES})"
    run("sample", pages(has_sample), "INSERT INTO samples VALUES (?, ?)")
    run("learn", samples())
    db.execute("INSERT INTO settings VALUES ('learned', 'true')")
    db.commit()


def prepare(ledger: Ledger, step: Step, task: Task) -> None:
    """Tell a task its step, and the sites of the pages that the step cares about."""
    task.step = step
    if ledger.job.by_site and step in ("sample", "extract"):
        if task.archive and task.stop:
            span = (task.archive[0], task.start.passed, task.archive[0], task.stop.passed)
        else:
            span = (task.singles[0][0], 0, task.singles[-1][0], 0)
        query = "SELECT input, position, site, rank FROM sites WHERE (input, position) BETWEEN (?, ?) AND (?, ?)"
        rows = ledger.db.execute(query, span)
        task.sites = {(number, at): site for number, at, site, rank in rows if step == "extract" or rank <= SAMPLES}
