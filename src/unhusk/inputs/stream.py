"""One stream of pages from any mix of inputs."""

import os
from collections.abc import Generator, Iterable, Iterator

from unhusk.errors import UnhuskError
from unhusk.inputs.archives import read_archive
from unhusk.inputs.files import read_file
from unhusk.inputs.find import ARCHIVES, Input, find_inputs
from unhusk.inputs.pages import Failure, Origin, RawPage
from unhusk.inputs.reading import Reading

type PathOrUrl = str | os.PathLike[str]


def read_pages(inputs: PathOrUrl | Iterable[PathOrUrl], reading: Reading | None = None) -> Generator[RawPage | Failure]:
    """Read files, folders, globs, WARC, JSON Lines, Parquet, addresses, lists of them, sitemaps and feeds.

    Each page comes once, as a `RawPage` or, if it cannot be read, as a `Failure`. Addresses come after files.

    Raises:
        OSError: An input does not exist.
        UnhuskError: A glob matches nothing, or an input needs an extra that is not installed.
    """
    reading = reading or Reading()
    seen, urls = set(), []
    for source in find_inputs([inputs] if isinstance(inputs, str | os.PathLike) else inputs):
        if source.location in seen or source.kind == "skipped":
            continue
        seen.add(source.location)
        if source.kind == "url":
            urls.append(source.location)
        elif source.kind in ARCHIVES:
            yield from filter(None, (entry.load() for entry in read_archive(source, reading)))
        else:
            yield read_single(source, reading)
    if urls:
        yield from _fetch(urls, reading)


def read_single(source: Input, reading: Reading) -> RawPage | Failure:
    """Read an input that stands for one page on disk."""
    origin = Origin(source.name)
    if source.kind == "bad_line":
        return Failure(origin, "bad_address", "the line holds no address that starts with http:// or https://")
    try:
        return RawPage(read_file(source.location, reading.max_bytes).content, origin=origin)
    except (OSError, UnhuskError) as error:
        return Failure.of(error, origin)


def _fetch(urls: list[str], reading: Reading) -> Iterator[RawPage | Failure]:
    from unhusk.inputs.web.crawler import Address, Crawler

    seen, addresses = set(urls), [Address(url) for url in urls]
    with Crawler(reading) as crawler:
        while addresses:
            results, addresses = crawler.crawl(addresses), []
            for _, result in results:
                if isinstance(result, list):
                    for address in result:
                        if address.url not in seen:
                            seen.add(address.url)
                            addresses.append(address)
                else:
                    yield result
