"""Lists of addresses: text files, sitemaps and feeds."""

import csv
import io
import re
import zlib
from collections.abc import Iterator
from compression import zstd
from contextlib import suppress
from urllib.parse import urljoin, urlsplit

_URL = re.compile(r"https?://", re.IGNORECASE)
_PASSWORD = re.compile(r"(?<=://)[^/?#]*@")
_ROOT = re.compile(rb"<!--.*?(?:-->|\Z)|<([A-Za-z][\w.-]*:)?([A-Za-z][\w.-]*)", re.DOTALL)
_RSS_ROOT = re.compile(r"""<rss\b(?:([^<>]{0,1000}?)\sversion=["'][\d.]*["'])?""")
_ENTITY = re.compile(r"&(?:amp|lt|gt|quot|apos|#\d{1,7}|#x[\da-fA-F]{1,6});")
_SITEMAPS, _FEEDS = (b"urlset", b"sitemapindex"), (b"rss", b"feed", b"RDF")


def is_url(text: str) -> bool:
    """Whether an argument is a web address."""
    return _URL.match(text) is not None


def without_password(url: str) -> str:
    """An address that is fit to be written down."""
    scheme, mark, rest = url.partition("://")
    password = _PASSWORD.match(url, len(scheme + mark))
    return scheme + mark + rest.removeprefix(password[0]) if password else url


def host_of(url: str | None) -> str | None:
    """An address's host, without `www.`."""
    with suppress(ValueError):
        return (urlsplit(url or "").hostname or "").removeprefix("www.") or None
    return None


def unpacked_start(data: bytes) -> bytes:
    """The first few kilobytes of a file that may be compressed."""
    with suppress(zlib.error):
        return zlib.decompressobj(wbits=31).decompress(data, 4096)
    with suppress(zstd.ZstdError):
        return zstd.ZstdDecompressor().decompress(data, 4096)
    return data[:4096]


def is_url_list(name: str, start: bytes) -> bool:
    """Whether a file that starts so is a list of addresses and not a page."""
    letters = start.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n").lower()  # UTF-16 too
    if letters.startswith((b"<", b"warc/", b"par1", b"{", b"%pdf", b"from:")):
        return False
    if name.lower().endswith((".txt", ".csv", ".tsv")):
        return True
    return b"<" not in letters and (b"http://" in letters or b"https://" in letters)


def read_url_list(data: bytes) -> Iterator[tuple[int, str | None]]:
    """Each line's number and address, or None if it holds none. A line may be a spreadsheet's row."""
    from unhusk.page.decode import decode

    text = (decode(data, None, 2**40).html or "").lstrip("\ufeff")
    separator, started = None, False
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        line = line.strip()
        if not line.strip(',;\t"') or line.startswith("#"):
            continue
        if not started and not _URL.search(line) and not re.search(r"\w\.\w|://", line):
            separator = max("\t;,", key=line.count) if re.search(r"[\t;,]", line) else None
            continue  # a title or a header
        started = True
        yield number, _address_in(line, separator)


def _address_in(line: str, separator: str | None) -> str | None:
    # Commas and semicolons are legal in an address, so they end one only in a table.
    if not (found := _URL.search(line)):
        return None
    before = line[: found.start()].rstrip('" ')[-1:]
    if before and before in "\t;,":
        separator = before
    with suppress(csv.Error):
        cells = next(csv.reader([line], delimiter=separator or "\t", skipinitialspace=True))
        return next((cell.split(" #")[0].strip() for cell in cells if is_url(cell.strip())), None)
    return None


def is_listing(start: bytes) -> bool:
    """Whether a document that starts so is a sitemap or a feed."""
    return _root(start)[1] in _SITEMAPS + _FEEDS


def listed_urls(content: bytes, url: str, content_type: str | None, max_bytes: int) -> list[str] | None:
    """The addresses in a sitemap or feed; None for any other document."""
    from unhusk.page.decode import decode

    prefix, root = _root(start := unpacked_start(content))
    if root not in _SITEMAPS + _FEEDS and not is_url(
        start.removeprefix(b"\xef\xbb\xbf").lstrip()[:8].decode("latin-1")
    ):
        return None
    charset = (content_type or "").partition(";")[2]
    text = decode(content, f"text/xml;{charset}", max_bytes).html or ""
    if root in _FEEDS:
        from turbohtml.extract import feed

        text = _RSS_ROOT.sub(
            r'<rss version="2.0"\1', text, count=1
        )  # turbohtml passes by 0.9x, which links the same way
        links = [entry.link or "" for entry in parsed.entries] if (parsed := feed(text)) else []
    elif root in _SITEMAPS:
        links = [
            _text(raw) for raw in re.findall(rf"<{re.escape(prefix.decode())}loc>\s*((?:<!\[CDATA\[)?[^<]*)", text)
        ]
    else:  # the sitemap protocol's text format
        links = text.lstrip("\ufeff").split()
        if not all(map(is_url, links)):
            return None
    return [_absolute(link.strip(), url) for link in links if link.strip()]


def _root(start: bytes) -> tuple[bytes, bytes]:
    return next(((match[1] or b"", match[2]) for match in _ROOT.finditer(start) if match[2]), (b"", b""))


def _text(raw: str) -> str:
    import html

    if raw.startswith("<![CDATA["):
        return raw.removeprefix("<![CDATA[").partition("]]>")[0]
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), raw)  # a stray `&copy=1` stays as it is


def _absolute(link: str, base: str) -> str:
    try:
        return urljoin(base, link)
    except ValueError:
        return link  # it fails, with its reason, when it is fetched
