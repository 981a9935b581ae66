"""Turn a page as it was served or saved into text."""

import codecs
import io
import re
import zlib
from contextlib import suppress
from typing import NamedTuple

import turbohtml.detect  # noqa: F401  (registers the whatwg-* codecs)

from unhusk.errors import LimitError, UnhuskError
from unhusk.page.characters import without_surrogates

_CHARSET = re.compile(r"""charset\s*=\s*["']?([\w.:-]+)""", re.IGNORECASE | re.ASCII)
_MIME_HEADER = re.compile(rb"(?:\xef\xbb\xbf)?[A-Za-z-]{2,40}:")
_MULTIPART = re.compile(rb"^content-type:\s*multipart/related", re.IGNORECASE | re.MULTILINE)
_SIGNATURES = (
    codecs.BOM_UTF8,
    codecs.BOM_UTF16_LE,
    codecs.BOM_UTF16_BE,
    b"%PDF-",
    b"\x89PNG",
    b"GIF8",
    b"\xff\xd8",
    b"PK\3",
)
"""First bytes that outrank the header."""
_BINARY_TYPES = ("image/", "audio/", "video/", "font/", "application/pdf", "application/zip", "application/vnd.")
_CODE_TYPES = ("application/json", "application/javascript", "text/javascript", "text/css")


class Source(NamedTuple):
    """A decoded page."""

    html: str | None
    """None when the input is some other kind of file."""
    url: str | None = None
    """The address that an MHTML archive recorded."""


def check_size(size: int, max_bytes: int) -> None:
    """Refuse a page of `size` bytes if it is over the limit."""
    if size > max_bytes:
        raise LimitError(f"the page is over the limit of {max_bytes:,} bytes; raise max_bytes to read it")


def decode(page: bytes | str, content_type: str | None, max_bytes: int) -> Source:
    """Unpack gzip and MHTML, and decode what is inside."""
    check_size(len(page), max_bytes)
    if isinstance(page, str):
        if len(page) * 4 > max_bytes and not page.isascii():
            check_size(len(page.encode(errors="replace")), max_bytes)
        if not _is_mhtml(page[:4096].encode(errors="replace")):
            return Source(
                None
                if _is_other_type(content_type) or page.startswith("%PDF-")
                else without_surrogates(page.lstrip("\ufeff"))
            )
        page = page.encode(errors="replace")
    if page.startswith(b"\x1f\x8b"):
        page = _gunzip(page, max_bytes)
    if _is_mhtml(page[:4096]):
        return _from_mhtml(page)
    return Source(None if _is_other_type(content_type) else _to_text(page, content_type))


def _is_other_type(content_type: str | None) -> bool:
    return content_type is not None and content_type.lstrip().lower().startswith(_BINARY_TYPES + _CODE_TYPES)


def _to_text(data: bytes, content_type: str | None) -> str | None:
    # As in the Encoding Standard, a label that it does not know is ignored.
    if (label := _CHARSET.search(content_type or "")) and not data.startswith(_SIGNATURES):
        with suppress(LookupError):
            return data.decode(f"whatwg-{label[1]}")
    import chardet

    # By default chardet reads 200 KB, which on many pages is nothing but ASCII scripts and styles.
    encoding = chardet.detect(data, prefer_superset=True, max_bytes=len(data) + 1)["encoding"]
    return None if encoding is None else without_surrogates(data.decode(encoding, "replace"))  # UTF-7 has them


def _gunzip(data: bytes, max_bytes: int) -> bytes:
    import gzip

    try:
        data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(max_bytes + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise UnhuskError(f"the gzip data is damaged: {error}") from error
    check_size(len(data), max_bytes)
    return data


def _is_mhtml(start: bytes) -> bool:
    return bool(_MIME_HEADER.match(start) and _MULTIPART.search(start))


def _from_mhtml(data: bytes) -> Source:
    """Read an archive's root part, which browsers write first (RFC 2557)."""
    import email

    try:
        parts = list(email.message_from_bytes(data.removeprefix(codecs.BOM_UTF8)).walk())
    except RecursionError as error:
        raise UnhuskError("the MHTML archive's parts are nested too deeply") from error
    for part in parts:
        if part.get_content_type() in ("text/html", "application/xhtml+xml"):
            payload = part.get_payload(decode=True)
            assert isinstance(payload, bytes)
            location = "".join(str(part.get("Content-Location", "")).split())
            url = location if location.startswith(("http://", "https://")) else None
            return Source(_to_text(payload, str(part.get("Content-Type"))), url)
    raise UnhuskError("the MHTML archive holds no HTML page")
