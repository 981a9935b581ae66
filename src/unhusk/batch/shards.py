"""Write records. A file gets its name in the output folder only when it is complete."""

import hashlib
import json
import os
import re
from pathlib import Path
from typing import IO, Any, Protocol

from unhusk.batch.job import Job
from unhusk.batch.records import Record, arrow_fields, origin_record
from unhusk.inputs.pages import Failure

OUTPUT_NAME = re.compile(r"part-\d{6,}\.(?:jsonl(?:\.gz|\.zst)?|parquet)|_?errors\.log|[\w-]*-[\da-f]{16}\.md")
"""The files that a run writes at the top of its folder."""

_to_json = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
_NOT_YAML = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
_PAGE_SUFFIX = re.compile(r"\.(?:[sx]?html?|mht(?:ml)?|php|aspx?|jsp)(?:\.gz)?\Z", re.IGNORECASE)
_ROW_GROUP_ROWS, _ROW_GROUP_LETTERS = 1000, 2**24


class Shard(Protocol):
    """A worker's open output."""

    def write(self, record: Record) -> None: ...
    def finish(self) -> str | None:
        """Make it durable, and give the name in the scratch folder that waits to be moved."""


def open_shard(job: Job) -> Shard:
    """Start a shard in the job's format."""
    kinds: dict[str, type[_Lines | _Parquet | _Pages]] = {"jsonl": _Lines, "parquet": _Parquet, "markdown": _Pages}
    return kinds[job.format](job)


def json_line(record: Record) -> bytes:
    """One line for any reader, also one that splits at Unicode's other line ends."""
    text = _to_json(record).replace("\u2028", r"\u2028").replace("\u2029", r"\u2029").replace("\x85", r"\u0085")
    return text.encode(errors="replace") + b"\n"


def error_line(failure: Failure) -> bytes:
    """A line of the error log."""
    origin = origin_record(failure.origin)
    return json_line({"outcome": failure.outcome, "reason": failure.reason, "url": failure.url, "origin": origin})


def scratch_file(job: Job) -> Path:
    """A name that no other process has, not even a killed run's last worker."""
    return job.scratch / f"{os.urandom(8).hex()}.partial"


def _seal(file: IO[bytes]) -> str:
    with file:
        file.flush()
        os.fsync(file.fileno())
    return Path(file.name).name


class _Lines:
    def __init__(self, job: Job) -> None:
        self._file = scratch_file(job).open("wb", buffering=2**18)
        self._stream: Any = self._file
        if job.compression == "gzip":
            import gzip

            self._stream = gzip.GzipFile("", "wb", 4, self._file, mtime=0)
        elif job.compression == "zstd":
            from compression import zstd

            self._stream = zstd.ZstdFile(self._file, "wb")

    def write(self, record: Record) -> None:
        self._stream.write(json_line(record))

    def finish(self) -> str:
        if self._stream is not self._file:
            self._stream.close()
        return _seal(self._file)


class _Parquet:
    def __init__(self, job: Job) -> None:
        import pyarrow.parquet

        self._file = scratch_file(job).open("wb")
        self._schema = pyarrow.schema(arrow_fields(job.extraction.field_names()))
        self._writer = pyarrow.parquet.ParquetWriter(self._file, self._schema, compression=job.compression or "zstd")
        self._rows: list[Record] = []
        self._letters = 0

    def write(self, record: Record) -> None:
        self._rows.append(record)
        self._letters += sum(len(value) for value in record.values() if isinstance(value, str))
        if len(self._rows) == _ROW_GROUP_ROWS or self._letters > _ROW_GROUP_LETTERS:
            self._flush()

    def finish(self) -> str:
        if self._rows:
            self._flush()
        self._writer.close()
        return _seal(self._file)

    def _flush(self) -> None:
        import pyarrow

        try:
            table = pyarrow.Table.from_pylist(self._rows, self._schema)
        except UnicodeEncodeError:  # a lone surrogate, from a JSON escape or a file name
            table = pyarrow.Table.from_pylist([json.loads(json_line(row)) for row in self._rows], self._schema)
        self._writer.write_table(table)
        self._rows, self._letters = [], 0


class _Pages:
    """A Markdown file a page. Its name depends on the page's origin alone, so doing it again replaces it."""

    def __init__(self, job: Job) -> None:
        self._job, self._scratch = job, scratch_file(job)

    def write(self, record: Record) -> None:
        # A JSON value is a YAML value, once the characters that YAML forbids or folds are escaped.
        front = "".join(f"{name}: {_to_json(value)}\n" for name, value in record.items() if name != "markdown")
        front = _NOT_YAML.sub(lambda char: f"\\u{ord(char[0]):04x}", front)
        body = record["markdown"].rstrip("\n")
        self._scratch.write_bytes(f"---\n{front}---\n\n{body}\n".encode(errors="replace"))
        self._scratch.replace(self._job.output / _page_name(record))

    def finish(self) -> None:
        return None


def _page_name(record: Record) -> str:
    from urllib.parse import unquote

    origin = record["origin"]
    place = unquote(record["url"]) if origin["position"] and record["url"] else origin["input"]
    stem = _PAGE_SUFFIX.sub("", re.split(r"[/\\]", place.partition("?")[0].rstrip("/"))[-1])
    slug = re.sub(r"[\W_]+", "-", stem).strip("-")[:50].rstrip("-") or "page"
    key = f"{origin['input']}\0{origin['position']}".encode(errors="surrogatepass")
    return f"{slug}-{hashlib.sha256(key).hexdigest()[:16]}.md"
