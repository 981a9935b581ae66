"""Files that hold one page."""

import os
from pathlib import Path
from typing import IO

from unhusk.inputs.pages import Origin, RawPage, too_large


def read_file(path: str, max_bytes: int) -> RawPage:
    """Read a page, or refuse it by its size alone."""
    with Path(path).open("rb") as file:
        if os.fstat(file.fileno()).st_size > max_bytes:
            raise too_large(max_bytes)
        return RawPage(read_stream(file, max_bytes), origin=Origin(path))


def read_stream(stream: IO[bytes], max_bytes: int) -> bytes:
    """Read to the end, but stop soon after the limit."""
    chunks, size = [], 0
    while chunk := stream.read(2**20):
        chunks.append(chunk)
        if (size := size + len(chunk)) > max_bytes:
            raise too_large(max_bytes)
    return b"".join(chunks)
