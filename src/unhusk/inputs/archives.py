"""Files that hold many pages, read from any point so that several processes can share one."""

from collections.abc import Generator
from pathlib import Path

from unhusk.inputs.entries import START, Entry, Mark, failed
from unhusk.inputs.find import Input
from unhusk.inputs.pages import Failure, Origin
from unhusk.inputs.reading import Reading
from unhusk.inputs.tables import read_jsonl, read_parquet


def read_archive(source: Input, reading: Reading, start: Mark = START) -> Generator[Entry]:
    """The entries after `start`. Trouble with the file itself is a last entry, which loads as a failure."""
    read = read_jsonl if source.kind == "jsonl" else read_parquet
    if source.kind == "warc":
        from unhusk.inputs.warc import read_warc as read
    position = 0 if start.offset is None else start.passed
    try:
        with Path(source.location).open("rb") as file:
            for entry in read(file, source.name, reading, start):
                position = entry.position
                if position > start.passed:
                    yield entry
    except Exception as error:  # each decompressor has exceptions of its own
        if (position or start.passed) and (isinstance(error, MemoryError) or getattr(error, "errno", None)):
            raise  # the machine failed, not the file, so a later run can still have these pages
        if position >= start.passed:  # or else an earlier stretch has this failure
            reason = f"the file cannot be read from here on: {getattr(error, 'strerror', None) or error}"
            yield failed(position + 1, Failure(Origin(source.name, position + 1), "unreadable", reason))
