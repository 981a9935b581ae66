"""A run's progress: one SQLite file in the output folder, which only the parent process writes.

A shard is entered here while it still has its scratch name, and is moved afterwards. So at any moment of a crash either
the shard is unknown and its pages are done again, or it is known and the next run finishes the move.
"""

import json
import os
import shutil
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from unhusk.batch.job import Job
from unhusk.batch.shards import OUTPUT_NAME, scratch_file
from unhusk.batch.tasks import Receipt, Task
from unhusk.errors import UnhuskError
from unhusk.inputs.find import Input

FORMAT = 1
# A piece without a stop reaches its input's end.
_TABLES = {
    "settings": "(name TEXT PRIMARY KEY, value TEXT)",
    "inputs": """(id INTEGER PRIMARY KEY, kind TEXT, name BLOB, location BLOB UNIQUE, size INT, modified INT,
                  trust TEXT DEFAULT 'own', depth INT DEFAULT 0)""",
    "shards": "(id INTEGER PRIMARY KEY, name TEXT, scratch_name TEXT, statuses TEXT)",
    "pieces": "(input INT, start INT, stop INT, stop_offset INT, shard INT, PRIMARY KEY (input, start)) WITHOUT ROWID",
    "errors": "(shard INT, outcome TEXT, line BLOB)",
    "downloads": """(input INT, part INT, url TEXT, content_type TEXT, fetched TEXT, truncated TEXT, body BLOB,
                     PRIMARY KEY (input, part))""",
    "sites": "(input INT, position INT, site TEXT, rank INT, PRIMARY KEY (input, position)) WITHOUT ROWID",
}
_RESULT_SUFFIXES = (".jsonl", ".jsonl.gz", ".jsonl.zst", ".parquet")


def to_blob(name: str) -> bytes:
    """Store a path or an address. A file's name need not be valid text."""
    return name.encode(errors="surrogatepass")


def from_blob(blob: bytes) -> str:
    """The reverse of `to_blob`."""
    return blob.decode(errors="surrogatepass")


class Ledger:
    """`db` has the stored tables, and room for tables that last one run. Both spill to disk, so memory stays flat."""

    def __init__(self, job: Job) -> None:
        self.job, self.db = job, sqlite3.connect("")
        self._is_ours = False

    def open(self, inputs: Iterable[Input], overwrite: bool) -> None:
        """Take the output folder for a new job, or for the rest of the same one."""
        db, job, identity = self.db, self.job, self.job.identity()
        db.execute("CREATE TABLE found (kind, name, location UNIQUE, size, modified)")
        rows = ((kind, to_blob(name), to_blob(location), *rest) for kind, name, location, *rest in inputs)
        with db:
            if not db.executemany("INSERT OR IGNORE INTO found VALUES (?, ?, ?, ?, ?)", rows).rowcount:
                raise UnhuskError("the inputs hold no pages")
        path = job.scratch / "progress.sqlite"
        if not path.exists():
            self._check_unused(overwrite)
        job.scratch.mkdir(parents=True, exist_ok=True)
        self._lock(os.fsencode(path))
        if (version := self.value("PRAGMA job.user_version")) > FORMAT:
            raise UnhuskError(f"{job.output} was written by a later release of unhusk")
        if not version:
            self._check_unused(overwrite)
        if overwrite or not version or not self._has_results():
            self._start(identity)
        elif difference := self._difference(identity):
            raise UnhuskError(
                f"{job.output} holds the results of another job: {difference}; "
                "choose another folder, or replace them with --overwrite"
            )
        self._is_ours = True
        self._recover()

    def close(self) -> None:
        """Leave the folder tidy and its error log current. The workers must have stopped."""
        try:
            if self._is_ours:
                self.db.rollback()
                self._recover()
                with (scratch := scratch_file(self.job)).open("wb") as log:
                    log.writelines(line for (line,) in self.db.execute("SELECT line FROM errors ORDER BY rowid"))
                scratch.replace(self.job.error_log)
        finally:
            self.db.close()

    def value(self, query: str, *parameters: Any) -> Any:
        """The first column of a query's first row, if it has one."""
        return (self.db.execute(query, parameters).fetchone() or (None,))[0]

    def rows(self, table: str, condition: str, columns: str) -> Iterator[tuple[Any, ...]]:
        """Rows with their `id` first, a few at a time, so that the tables may change meanwhile."""
        last = 0
        query = f"SELECT id, {columns} FROM {table} WHERE id > ? AND {condition} ORDER BY id LIMIT 500"
        while rows := self.db.execute(query, (last,)).fetchall():
            yield from rows
            last = rows[-1][0]

    def save(self, tasks: list[Task], receipt: Receipt) -> None:
        """Enter a finished shard, and then give it its name."""
        db, pieces = self.db, list[tuple[int | None, ...]]()
        with db:
            shard = (self.value("SELECT max(id) FROM shards") or 0) + 1
            name = self.job.shard_name(shard) if receipt.scratch_name else None
            row = (shard, name, receipt.scratch_name, json.dumps(receipt.statuses))
            db.execute("INSERT INTO shards VALUES (?, ?, ?, ?)", row)
            for task in tasks:
                pieces += [(number, 0, None, None, shard) for number, _ in task.singles]
                if task.archive:
                    pieces.append((task.archive[0], task.start.passed, *(task.stop or (None, None)), shard))
            db.executemany("INSERT INTO pieces VALUES (?, ?, ?, ?, ?)", pieces)
            db.executemany("INSERT INTO errors VALUES (?, ?, ?)", [(shard, *error) for error in receipt.errors])
            if self.value("SELECT 1 FROM downloads"):
                db.executemany("DELETE FROM downloads WHERE input = ?", [piece[:1] for piece in pieces])
        if name and receipt.scratch_name:
            (self.job.scratch / receipt.scratch_name).replace(self.job.output / name)

    def counts(self) -> tuple[Counter[str], Counter[str]]:
        """Records by status, and lines of the error log by outcome."""
        statuses: Counter[str] = Counter()
        for (row,) in self.db.execute("SELECT statuses FROM shards"):
            statuses.update(json.loads(row))
        return statuses, Counter(dict(self.db.execute("SELECT outcome, count(*) FROM errors GROUP BY outcome")))

    def _lock(self, path: bytes) -> None:
        """SQLite's exclusive mode keeps its lock until the process ends, however it ends."""
        self.db.execute("PRAGMA busy_timeout = 1000")
        try:
            self.db.execute("ATTACH CAST(? AS TEXT) AS job", (path,))
            self.db.execute("PRAGMA job.locking_mode = EXCLUSIVE")
            self.db.execute("PRAGMA job.auto_vacuum = FULL")  # downloads come and go
            self.db.executescript("BEGIN EXCLUSIVE; COMMIT")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise UnhuskError(f"another run is writing to {self.job.output}") from error
            raise

    def _check_unused(self, overwrite: bool) -> None:
        """Without a ledger, nothing in the folder is known to be ours."""
        for path in self.job.output.glob("*"):
            if OUTPUT_NAME.fullmatch(path.name) and overwrite:
                continue
            is_taken = self.job.by_site and path == self.job.templates
            if is_taken or OUTPUT_NAME.fullmatch(path.name) or path.name.endswith(_RESULT_SUFFIXES):
                raise UnhuskError(f"{self.job.output} already holds {path.name}; choose another folder")

    def _has_results(self) -> bool:
        """A job that got nowhere, perhaps for a mistaken option, has nothing to protect."""
        has_saved = self.value("SELECT 1 FROM shards WHERE statuses != '{}' UNION ALL SELECT 1 FROM downloads")
        has_shards = any(OUTPUT_NAME.fullmatch(path.name) for path in self.job.output.glob("*.md"))
        return bool(has_saved or has_shards)

    def _difference(self, identity: dict[str, Any]) -> str | None:
        stored = json.loads(self.value("SELECT value FROM settings WHERE name = 'identity'"))
        for name, value in identity.items():
            if stored.get(name) != value:
                return f"it had another --{name.replace('_', '-')}"
        queries = {
            "{} was not among its inputs": """SELECT name FROM found
                WHERE location NOT IN (SELECT location FROM inputs WHERE depth = 0)""",
            "it also read {}": """SELECT name FROM inputs
                WHERE depth = 0 AND location NOT IN (SELECT location FROM found)""",
            "{} has changed since": """SELECT found.name FROM found JOIN inputs USING (location)
                WHERE found.size != inputs.size OR found.modified != inputs.modified""",
        }
        for message, query in queries.items():
            if (name := self.value(query)) is not None:
                return message.format(from_blob(name))
        return None

    def _start(self, identity: dict[str, Any]) -> None:
        """Old results go first. If that is cut short, the old job is still whole, with shards to do again."""
        db, job = self.db, self.job
        if self.value("PRAGMA job.user_version"):
            old = json.loads(self.value("SELECT value FROM settings WHERE name = 'identity'"))
            with db:
                db.execute("DELETE FROM settings WHERE name = 'learned'")
                if old["format"] == "markdown":
                    for table in ("shards", "pieces", "errors"):
                        db.execute(f"DELETE FROM {table}")
            if old["by_site"]:
                shutil.rmtree(job.output / ("_templates" if old["format"] == "parquet" else "templates"), True)
        if job.by_site and job.templates.exists():
            raise UnhuskError(f"{job.output} already holds {job.templates.name}; choose another folder")
        for path in job.output.iterdir():
            if OUTPUT_NAME.fullmatch(path.name):
                path.unlink()
        with db:
            db.execute("BEGIN")
            for table, columns in _TABLES.items():
                db.execute(f"DROP TABLE IF EXISTS job.{table}")
                db.execute(f"CREATE TABLE job.{table} {columns}")
            db.execute("INSERT INTO settings VALUES ('identity', ?)", (json.dumps(identity),))
            db.execute("INSERT INTO inputs (kind, name, location, size, modified) SELECT * FROM found ORDER BY rowid")
            db.execute(f"PRAGMA job.user_version = {FORMAT}")

    def _recover(self) -> None:
        """Finish the moves that were cut short, forget shards that are gone, and drop unfinished files."""
        job, gone = self.job, []
        for shard, name, scratch_name in self.rows("shards", "name NOT NULL", "name, scratch_name"):
            if not (job.output / name).exists():
                try:
                    (job.scratch / scratch_name).replace(job.output / name)
                except FileNotFoundError:
                    gone.append(shard)
        if gone:
            with self.db:
                for table, column in (("shards", "id"), ("pieces", "shard"), ("errors", "shard")):
                    query = f"DELETE FROM {table} WHERE {column} IN (SELECT value FROM json_each(?))"
                    self.db.execute(query, (json.dumps(gone),))
        for path in job.scratch.glob("*.partial"):
            with suppress(FileNotFoundError):
                path.unlink()
