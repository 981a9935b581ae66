"""List what the INPUTS of a command stand for, without reading the pages."""

import glob
import os
import re
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

from unhusk.errors import UnhuskError
from unhusk.extras import require
from unhusk.inputs.lists import (
    is_listing,
    is_url,
    is_url_list,
    listed_urls,
    read_url_list,
    unpacked_start,
    without_password,
)

type Kind = Literal["page", "warc", "jsonl", "parquet", "url", "bad_line", "skipped"]

ARCHIVES = ("warc", "jsonl", "parquet")
_KIND_BY_NAME = re.compile(
    r"""\.(?: (?P<page>[sx]?html?|mht(?:ml)?)(?:\.gz)?
            | (?P<warc>warc)(?:\.(?:gz|zstd?|lz4))?(?:\.open)?
            | (?P<jsonl>jsonl|ndjson)(?:\.(?:gz|zstd?|bz2|xz))?
            | (?P<parquet>parquet)
            | (?P<skipped>css|m?js|map|json|xml|rss|atom|txt|md|csv|tsv|log|cdxj?|ya?ml|toml|ini|py|sh|db|sqlite
                |png|jpe?g|gif|webp|avif|svg|ico|bmp|tiff?|woff2?|[ot]tf|eot|mp[34]|web[ma]|ogg|wav|mov|avi|flv|swf
                |pdf|docx?|xlsx?|pptx?|epub|zip|tar|tgz|rar|7z|exe|dmg|apk|wasm|download)(?:\.gz|[?@].*)?
        )\Z""",
    re.IGNORECASE | re.VERBOSE,
)


class Input(NamedTuple):
    """One file or address."""

    kind: Kind
    """`bad_line` is a line of a list that holds no address; `skipped` is a file in a folder that is no page."""
    name: str
    """What the user would call it."""
    location: str
    """Where to read it. Two names for one file have the same location."""
    size: int = 0
    modified: int = 0


def find_inputs(arguments: Iterable[str | os.PathLike[str]]) -> Iterator[Input]:
    """Expand folders, globs and lists of URLs, in a fixed order."""
    checked = set()
    for argument in arguments:
        for found in _expand(os.fspath(argument)):
            if found.kind not in checked and found.kind in ("warc", "parquet", "url"):
                require("urls" if found.kind == "url" else found.kind)
                checked.add(found.kind)
            yield found


def kind_by_name(name: str) -> Kind | None:
    """What a file's suffix says that it is."""
    match = _KIND_BY_NAME.search(name)
    return match and match.lastgroup  # type: ignore[return-value]


def _expand(argument: str) -> Iterator[Input]:
    if is_url(argument):
        yield _address(argument)
    elif argument == "-":
        yield from _listed("stdin", sys.stdin.buffer.read())
    elif os.path.lexists(argument) or not any(mark in argument for mark in "*?["):
        status = os.stat(argument)
        if stat.S_ISDIR(status.st_mode):
            yield from _walk(argument)
        elif stat.S_ISREG(status.st_mode):
            yield from _named_file(argument, status)
        else:
            yield from _listed(argument, Path(argument).read_bytes())
    elif matches := sorted(glob.iglob(os.path.expanduser(argument), recursive=True)):
        for match in matches:
            yield from _expand(match) if os.path.exists(match) else [Input("page", match, match)]
    else:
        raise UnhuskError(f"{argument}: no file matches")


def _named_file(name: str, status: os.stat_result) -> Iterator[Input]:
    """A file that the user named is read whatever its suffix, so look inside when the suffix does not help."""
    kind = kind_by_name(name)
    if kind in (None, "skipped"):
        with Path(name).open("rb") as file:
            start = unpacked_start(file.read(2**18))
        if is_url_list(name, start):
            yield from _listed(name, Path(name).read_bytes())
            return
        if is_listing(start):
            urls = listed_urls(Path(name).read_bytes(), "", None, sys.maxsize - 1) or ()
            yield from (_address(url) for url in urls if is_url(url))
            return
        kind = "page"
        if start.startswith(b"WARC/"):
            kind = "warc"
        elif start.startswith(b"PAR1"):
            kind = "parquet"
        elif start.removeprefix(b"\xef\xbb\xbf").startswith(b'{"'):
            kind = "jsonl"
    yield Input(kind, name, os.path.realpath(name), status.st_size, status.st_mtime_ns)


def _listed(name: str, data: bytes) -> Iterator[Input]:
    for number, url in read_url_list(data):
        yield _address(url) if url else Input("bad_line", f"{name}:{number}", f"{name}:{number}")


def _address(url: str) -> Input:
    return Input("url", without_password(url), url)


def _walk(top: str) -> Iterator[Input]:
    folders, linked = [(top, os.path.realpath(top))], set()
    while folders:
        folder, real_folder = folders.pop()
        prefix, real_prefix, below = os.path.join(folder, ""), os.path.join(real_folder, ""), []
        for entry in sorted(os.listdir(folder)):
            if entry.startswith("."):
                continue
            name, real = prefix + entry, real_prefix + entry
            status = os.lstat(real)
            if stat.S_ISLNK(status.st_mode):
                real = os.path.realpath(real)
                if real in linked:
                    continue
                with suppress(OSError):  # a broken link stays, and fails when it is read
                    status = os.stat(real)
                if stat.S_ISDIR(status.st_mode):
                    linked.add(real)
            if stat.S_ISDIR(status.st_mode):
                if _holds_assets(real):
                    yield Input("skipped", name, real)
                else:
                    below.append((name, real))
            elif stat.S_ISREG(status.st_mode) or stat.S_ISLNK(status.st_mode):
                yield Input(kind_by_name(entry) or "page", name, real, status.st_size, status.st_mtime_ns)
        folders += reversed(below)


def _holds_assets(folder: str) -> bool:
    """Browsers save `X.html` with its images and advertising frames in `X_files`."""
    return folder.endswith("_files") and any(os.path.isfile(folder[:-6] + suffix) for suffix in (".html", ".htm"))
