"""A batch's addresses. Pages wait in the ledger until they are in a shard, so a rerun does not ask for them again."""

import time
from collections.abc import Callable, Generator, Iterator, Mapping
from compression import zstd

from unhusk.batch.ledger import Ledger, from_blob, to_blob
from unhusk.batch.plan import UNTOUCHED
from unhusk.batch.shards import error_line
from unhusk.inputs.lists import without_password
from unhusk.inputs.pages import Failure, Origin, RawPage

_OPEN = f"kind = 'url' AND {UNTOUCHED} AND NOT EXISTS (SELECT 1 FROM downloads WHERE input = id)"


def download(ledger: Ledger, logins: Mapping[str, str], report: Callable[[int], None]) -> Generator[None]:
    """Fetch every open address, pausing each time a shard's worth is waiting. Sitemaps and feeds add addresses.

    `logins` has the addresses whose passwords the ledger leaves out. `report` gets the number still to fetch.
    """
    db, count, saved = ledger.db, 0, time.monotonic()
    if not (left := ledger.value(f"SELECT count(*) FROM inputs WHERE {_OPEN}")):
        return
    from unhusk.inputs.web.crawler import Address, Crawler

    with Crawler(ledger.job.reading) as crawler:
        while ledger.value(f"SELECT 1 FROM inputs WHERE {_OPEN}"):
            rows = ledger.rows("inputs", _OPEN, "location, trust, depth")
            addresses = (
                Address(logins.get(url := from_blob(location), url), trust, depth, number)
                for number, location, trust, depth in rows
            )
            for address, result in crawler.crawl(addresses):
                if isinstance(result, RawPage):
                    _keep(ledger, address.key, result)
                    count += 1
                else:
                    db.execute("INSERT INTO pieces VALUES (?, 0, NULL, NULL, NULL)", (address.key,))
                    if isinstance(result, Failure):
                        db.execute("INSERT INTO errors VALUES (NULL, ?, ?)", (result.outcome, error_line(result)))
                    else:
                        left += db.executemany(
                            """INSERT OR IGNORE INTO inputs (kind, name, location, size, modified, trust, depth)
                               VALUES ('url', :url, :url, 0, 0, :trust, :depth)""",
                            (new._asdict() | {"url": to_blob(without_password(new.url))} for new in result),
                        ).rowcount
                report(left := left - 1)
                is_full = count == ledger.job.shard_size
                if is_full or time.monotonic() - saved > 0.2:
                    db.commit()
                    saved = time.monotonic()
                if is_full:
                    count = 0
                    yield
    db.commit()


def downloaded(ledger: Ledger) -> Iterator[tuple[int, RawPage]]:
    """The pages that wait to be extracted."""
    number = 0
    while number := ledger.value("SELECT min(input) FROM downloads WHERE input > ?", number):
        name = from_blob(ledger.value("SELECT name FROM inputs WHERE id = ?", number))
        query = "SELECT body, url, content_type, fetched, truncated FROM downloads WHERE input = ? ORDER BY part"
        first, *rest = (
            RawPage(zstd.decompress(body), url, content_type, Origin(name, fetched=fetched, truncated=truncated))
            for body, url, content_type, fetched, truncated in ledger.db.execute(query, (number,))
        )
        yield number, RawPage(first.content, first.url, first.content_type, first.origin, tuple(rest))


def _keep(ledger: Ledger, number: int, page: RawPage) -> None:
    for index, part in enumerate((page, *page.later_parts)):
        assert isinstance(part.content, bytes)
        origin, body = part.origin, zstd.compress(part.content, 1)
        row = (number, index, part.url, part.content_type, origin.fetched, origin.truncated, body)
        ledger.db.execute("INSERT INTO downloads VALUES (?, ?, ?, ?, ?, ?, ?)", row)
