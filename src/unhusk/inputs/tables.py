"""JSON Lines and Parquet files with a column of HTML."""

import json
from collections.abc import Iterator, Mapping
from functools import partial
from importlib import import_module
from typing import IO, Any

from unhusk.inputs.entries import Entry, Mark, failed
from unhusk.inputs.pages import Failure, Origin, RawPage, too_large
from unhusk.inputs.reading import Reading

_COMPRESSIONS = {b"\x1f\x8b": "gzip", b"\x28\xb5": "compression.zstd", b"BZ": "bz2", b"\xfd7": "lzma"}
_LONGEST_ESCAPE = 6
_ROWS = 32


def read_jsonl(file: IO[bytes], name: str, reading: Reading, start: Mark) -> Iterator[Entry]:
    """One entry a line."""
    compression = _COMPRESSIONS.get(file.read(2))
    position, offset = (0, 0) if start.offset is None else (start.passed, start.offset)
    file.seek(offset)
    lines = import_module(compression).open(file) if compression else file
    longest = _LONGEST_ESCAPE * reading.max_bytes + 2**20
    while line := lines.readline(longest):
        origin, size = Origin(name, position := position + 1), len(line)
        if size < longest or line.endswith(b"\n"):
            known = None if compression else offset
            yield Entry(position, partial(_from_line, line, origin, reading), size, partial(_same, known))
        else:
            while (rest := lines.readline(2**20)) and not rest.endswith(b"\n"):
                size += len(rest)
            size += len(rest)
            yield failed(position, Failure.of(too_large(reading.max_bytes), origin))
        offset += size


def read_parquet(file: IO[bytes], name: str, reading: Reading, start: Mark) -> Iterator[Entry]:
    """One entry a row. Row groups before `start` are not read."""
    import pyarrow.parquet

    table = pyarrow.parquet.ParquetFile(file, pre_buffer=False, buffer_size=2**20)
    names = table.schema_arrow.names
    if reading.html_column not in names:
        if start.passed == 0:
            yield failed(1, _no_column(names, Origin(name), reading))
        return
    columns = [column for column in names if column in (reading.html_column, reading.url_column, "id")]
    position = 0
    for group in range(table.num_row_groups):
        if position + (rows := table.metadata.row_group(group).num_rows) <= start.passed:
            position += rows
            continue
        for batch in table.iter_batches(_ROWS, [group], columns, use_threads=False):
            for row in range(batch.num_rows):
                position += 1
                yield Entry(position, partial(_from_batch, batch, row, Origin(name, position), reading))


def _same(offset: int | None) -> int | None:
    return offset


def _from_line(line: bytes, origin: Origin, reading: Reading) -> RawPage | Failure | None:
    if not line.removeprefix(b"\xef\xbb\xbf").strip():
        return None
    try:
        row = json.loads(line)
    except (ValueError, RecursionError) as error:
        return Failure(origin, "unreadable", f"the line is not JSON in UTF-8: {error}")
    if not isinstance(row, dict):
        return Failure(origin, "unreadable", "the line is not a JSON object")
    return _from_row(row, origin, reading)


def _from_batch(batch: Any, row: int, origin: Origin, reading: Reading) -> RawPage | Failure:
    try:
        return _from_row(batch.slice(row, 1).to_pylist()[0], origin, reading)
    except ValueError as error:
        return Failure(origin, "unreadable", f"the row cannot be read: {error}")


def _from_row(row: Mapping[str, Any], origin: Origin, reading: Reading) -> RawPage | Failure:
    if reading.html_column not in row:
        return _no_column(list(row), origin, reading)
    html, url, identifier = row[reading.html_column], row.get(reading.url_column), row.get("id")
    url = url if url and isinstance(url, str) else None
    origin = Origin(origin.input, origin.position, None if identifier is None else str(identifier))
    if not isinstance(html, str | bytes):
        return Failure(origin, "unreadable", f"the column {reading.html_column!r} holds no text", url)
    return RawPage(html, url, origin=origin)


def _no_column(names: list[str], origin: Origin, reading: Reading) -> Failure:
    reason = f"there is no column {reading.html_column!r}; choose one of {', '.join(names[:20])} with --html-column"
    return Failure(origin, "unreadable", reason)
