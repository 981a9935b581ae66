"""Read the PAGE argument of a command."""

import sys
from dataclasses import replace

from unhusk.inputs.files import read_file, read_stream
from unhusk.inputs.pages import Origin, RawPage


def read_page(page: str, url: str | None, max_bytes: int) -> RawPage:
    """Read a file, a URL, or stdin for `-`. `url` is the address that the user gave for it."""
    if page == "-":
        raw = RawPage(read_stream(sys.stdin.buffer, max_bytes), origin=Origin("stdin"))
    else:
        raw = read_file(page, max_bytes)
    return replace(raw, url=url) if url else raw
