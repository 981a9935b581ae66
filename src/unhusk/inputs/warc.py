"""WARC files (ISO 28500) as crawlers really write them."""

import gzip
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import IO, Any

from fastwarc.stream_io import BrotliReader, ChunkedReader, GzipReader, WarcReader, ZstdReader
from fastwarc.warc import ArchiveIterator, WarcRecord, WarcRecordType

from unhusk.inputs.entries import Entry, Mark, failed
from unhusk.inputs.pages import Failure, Origin, RawPage, too_large
from unhusk.inputs.reading import Reading

_PAGE_RECORDS = (WarcRecordType.response, WarcRecordType.resource, WarcRecordType.revisit)
_HTML_TYPES = ("text/html", "application/xhtml+xml")
_VAGUE_TYPES = ("", "text/plain", "text/xml", "application/xml", "application/octet-stream", "unknown", "*/*")
_HTML_START = re.compile(rb"<(?:!doctype html|html|head|body|meta|title|div|p)[\s>]", re.IGNORECASE)
_CHUNK_START = re.compile(rb"[\da-fA-F]{1,16}[ \t]*(?:;[^\r\n]{0,200})?\r?\n")
_GZIP, _ZSTD = b"\x1f\x8b\x08", b"\x28\xb5\x2f\xfd"
_MAX_HEADER = 2**18


def read_warc(file: IO[bytes], name: str, reading: Reading, start: Mark) -> Iterator[Entry]:
    """One entry for each response. Damage is an entry too, and reading goes on at the next sound record."""
    position, offset = (0, 0) if start.offset is None else (start.passed, start.offset)
    magic = next((magic for magic in (_GZIP, _ZSTD) if _peek(file, 0).startswith(magic)), b"WARC/1.")
    resume: int | None = offset
    while resume is not None:
        file.seek(offset := resume)
        origin, url = Origin(name), None
        try:
            for record in _records(file):
                offset, length, headers = record.stream_pos, record.content_length, record.headers
                url = (headers.get("WARC-Target-URI") or "").strip("<>") or None  # wget keeps WARC 1.0's brackets
                if "Content-Length" not in headers:
                    raise OSError("a record's header breaks off")
                if record.record_type in _PAGE_RECORDS and not (url or "").startswith(("dns:", "metadata:", "urn:")):
                    origin = Origin(
                        name, position + 1, record.record_id, headers.get("WARC-Date"), headers.get("WARC-Truncated")
                    )
                    entry = _entry(record, position + 1, origin, url, reading)
                    position += 1
                    yield entry._replace(offset=partial(_confirm, file, offset, headers.to_tuples()))
                elif record.consume() < length:
                    raise OSError("the file ends inside a record")
                origin, url = Origin(name), None
            if magic == _GZIP:
                _check_last_member(file, offset)
            return
        except (OSError, EOFError) as error:
            if getattr(error, "errno", None):  # the disk or the network failed, not the archive
                raise
            position += 1
            reason = f"the WARC is damaged at or after byte {offset}: {error}"
            yield failed(position, Failure(replace(origin, position=position), "damaged", reason, url))
            resume = _next_record(file, offset + 1, magic)


def _records(file: Any) -> ArchiveIterator:
    return ArchiveIterator(file, parse_http=False, max_header_len=_MAX_HEADER)


def _entry(record: WarcRecord, position: int, origin: Origin, url: str | None, reading: Reading) -> Entry:
    """Take what is needed from the stream; unpacking it can wait."""

    def refuse(outcome: str, reason: str) -> Entry:
        length = record.content_length
        if record.consume() < length:
            raise OSError("the file ends inside a record")
        return failed(position, Failure(origin, outcome, reason, url))

    if record.record_type == WarcRecordType.revisit:
        return refuse("revisit", "the crawler stored no body, because it had the page already")
    content_type, chunked, codings = record.headers.get("Content-Type"), False, ""
    if record.is_http:
        record.parse_http(auto_decode="none", max_header_len=_MAX_HEADER, quirks_mode=True)
        http = record.http_headers
        if (status := http.status_code) is None or not 200 <= status < 300:
            outcome = "redirect" if 300 <= (status or 0) < 400 else "http_error"
            return refuse(outcome, f"the server answered {(http.status_line or '')[:80]}")
        types = http.get_multiple("Content-Type")
        content_type = next((each for each in reversed(types) if "charset" in each.lower()), http.get("Content-Type"))
        chunked = "chunked" in (http.get("Transfer-Encoding") or "").lower()
        codings = ",".join((*http.get_multiple("Content-Encoding"), *http.get_multiple("Transfer-Encoding"))).lower()
    if not _media_type(content_type).startswith(_HTML_TYPES) and _media_type(content_type) not in _VAGUE_TYPES:
        return refuse("not_html", f"its type is {_media_type(content_type)[:80]}")
    if (length := record.content_length) > reading.max_bytes:
        return refuse("too_large", str(too_large(reading.max_bytes)))
    if len(body := record.reader.read()) < length:
        raise OSError("the file ends inside a record")
    page = RawPage(body, url, content_type, origin)
    return Entry(position, partial(_unpack, page, chunked, codings, reading.max_bytes), length)


def _media_type(content_type: str | None) -> str:
    return (content_type or "").partition(";")[0].strip().lower()


def _unpack(page: RawPage, chunked: bool, codings: str, max_bytes: int) -> RawPage | Failure:
    """Undo the HTTP codings. Many crawlers store the decoded body under the old headers, so those are only hints."""
    body, origin = page.content, page.origin
    assert isinstance(body, bytes)
    steps = ["chunked"] if chunked else []
    for coding in steps + [coding.strip() for coding in reversed(codings.split(",", 5)) if coding.strip() != "chunked"]:
        if (reader := _decoder(coding, body)) is None:
            continue
        unpacked, error = _read(reader, 2**16, max_bytes)
        if error:  # a read that fails gives nothing, so get closer to the break in small steps
            unpacked, _ = _read(_decoder(coding, body), 256, max_bytes)
            if not unpacked:
                return Failure(origin, "damaged", f"the {coding} body cannot be read: {error}", page.url)
        # FastWARC takes a gzip body that breaks off for a whole one. A whole one ends with its length.
        if error or (coding.endswith("gzip") and (len(unpacked) % 2**32).to_bytes(4, "little") not in body[-64:]):
            origin = replace(origin, truncated=origin.truncated or f"the {coding} body breaks off")
        if len(body := unpacked) > max_bytes:
            return Failure.of(too_large(max_bytes), origin, page.url)
    if _media_type(page.content_type) in _VAGUE_TYPES and not _HTML_START.search(body, 0, 4096):
        return Failure(origin, "not_html", f"its type is {_media_type(page.content_type) or 'unknown'}", page.url)
    return RawPage(body, page.url, page.content_type, origin)


def _read(reader: WarcReader | None, step: int, max_bytes: int) -> tuple[bytes, OSError | None]:
    data = bytearray()
    try:
        while reader and len(data) <= max_bytes and (part := reader.read(step)):
            data += part
    except OSError as error:
        return bytes(data), error
    return bytes(data), None


def _decoder(coding: str, body: bytes) -> WarcReader | None:
    stream = io.BytesIO(body)
    match coding:
        case "chunked" if _CHUNK_START.match(body):
            return ChunkedReader(stream)
        case "gzip" | "x-gzip" if body.startswith(_GZIP):
            return GzipReader(stream)
        case "zstd" if body.startswith(_ZSTD):
            return ZstdReader(stream)
        case "br" if not _HTML_START.search(body, 0, 4096):
            return BrotliReader(stream)
        case "deflate" if not _HTML_START.search(body, 0, 4096):
            is_wrapped = body[:1] and body[0] & 0x0F == 8 and int.from_bytes(body[:2]) % 31 == 0  # RFC 1950
            return GzipReader(stream if is_wrapped else io.BytesIO(_GZIP + bytes(7) + body), zlib=bool(is_wrapped))
    return None


def _peek(file: IO[bytes], offset: int, size: int = 2**17) -> bytes:
    before = file.tell()
    file.seek(offset)
    data = file.read(size)
    file.seek(before)
    return data


def _headers_at(file: IO[bytes], offset: int) -> tuple[tuple[str, str], ...] | None:
    with suppress(OSError, StopIteration):
        return next(iter(_records(io.BytesIO(_peek(file, offset))))).headers.to_tuples()
    return None


def _confirm(file: IO[bytes], offset: int, headers: tuple[tuple[str, str], ...]) -> int | None:
    """A record's offset means nothing if the file was compressed as a whole or with a dictionary, so try it."""
    return offset if _headers_at(file, offset) == headers else None


def _check_last_member(file: IO[bytes], offset: int) -> None:
    """FastWARC takes a gzip member that breaks off early for the file's end."""
    if offset == 0 or _headers_at(file, offset):
        file.seek(offset)
        with gzip.GzipFile(fileobj=file) as rest, suppress(zlib.error, gzip.BadGzipFile):
            rest.seek(0, io.SEEK_END)


def _next_record(file: IO[bytes], offset: int, magic: bytes) -> int | None:
    while len(data := _peek(file, offset, 2**20)) >= len(magic):
        for found in re.finditer(re.escape(magic), data):
            if _headers_at(file, offset + found.start()):
                return offset + found.start()
        offset += len(data) - len(magic) + 1
    return None
