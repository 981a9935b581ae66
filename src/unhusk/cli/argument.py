"""Read the PAGE argument of a command."""

import sys
from dataclasses import replace
from pathlib import Path

from unhusk.errors import LimitError, UnhuskError
from unhusk.inputs.files import read_file, read_stream
from unhusk.inputs.pages import Failure, Origin, RawPage
from unhusk.inputs.reading import Reading


def read_page(page: str, url: str | None, max_bytes: int, reading: Reading | None = None) -> RawPage:
    """Read a file, a URL, or stdin for `-`. `url` is the address that the user gave for it."""
    if page.lower().startswith(("http://", "https://")):
        raw = _fetch(page, replace(reading or Reading(), max_bytes=max_bytes))
    elif page == "-":
        raw = RawPage(read_stream(sys.stdin.buffer, max_bytes), origin=Origin("stdin"))
    elif Path(page).is_dir() or {".warc", ".jsonl", ".parquet"} & set(Path(page.lower()).suffixes[-2:]):
        Path(page).stat()
        raise UnhuskError(f"{page} holds many pages; read it with `unhusk batch`")
    else:
        try:
            raw = read_file(page, max_bytes)
        except LimitError as error:
            raise LimitError(f"{page}: {error}") from None
    return replace(raw, url=url) if url else raw


def _fetch(url: str, reading: Reading) -> RawPage:
    from unhusk.inputs.lists import without_password
    from unhusk.inputs.web.crawler import Address, Crawler

    with Crawler(reading, polite=False) as crawler:
        [(_, result)] = crawler.crawl([Address(url)])
    if isinstance(result, Failure):
        raise UnhuskError(str(result))
    if isinstance(result, list):
        raise UnhuskError(f"{without_password(url)} lists {len(result):,} pages; read it with `unhusk batch`")
    return result
