"""`unhusk batch`."""

from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from unhusk.batch.job import Compression, Format, Job
from unhusk.batch.records import Extraction
from unhusk.cli.flags import DEFAULT_FETCHING, DEFAULT_SETTINGS, Fetching, Settings
from unhusk.cli.messages import say
from unhusk.cli.progress import progress
from unhusk.errors import UnhuskError

_FRONT_MATTER = ("title", "authors", "date", "source", "site_name", "description", "language", "image", "status")


def batch(
    inputs: Annotated[list[str], Parameter(negative=())],
    /,
    *,
    output: Annotated[Path, Parameter(alias="-o")],
    workers: int | None = None,
    format: Format = "jsonl",
    compression: Compression | None = None,
    fields: str | None = None,
    by_site: Annotated[bool, Parameter(negative=())] = False,
    overwrite: Annotated[bool, Parameter(negative=())] = False,
    shard_size: int = 1000,
    html_column: str = "html",
    url_column: str = "url",
    delay: float = 1,
    settings: Settings = DEFAULT_SETTINGS,
    fetching: Fetching = DEFAULT_FETCHING,
) -> int:
    """Extract folders, WARC files, tables or lists of URLs on every core.

    If a run is cut short, the same command finishes it.

    Args:
        inputs: Files, folders, globs, WARC, JSON Lines or Parquet files, URLs, files of URLs, sitemaps or feeds.
        output: The folder to write to.
        workers: The number of processes. By default, one for each core.
        format: Shards of JSON Lines or Parquet, or one Markdown file a page.
        compression: How to compress the shards.
        fields: The fields to write, such as `title,date,text`. By default, all. Fewer are faster.
        by_site: Learn a template for each site that has enough pages, and apply it.
        overwrite: Replace the results that the output folder holds.
        shard_size: About how many records go in a shard.
        html_column: The column of a JSON Lines or Parquet input that holds the page.
        url_column: The column that holds its address.
        delay: Seconds between requests to one host.
    """
    # Before anything loads NumPy: in conda's builds sqlite3 needs a newer C++ runtime than NumPy would bring in.
    from unhusk.batch.run import run_batch

    names = None if fields is None else tuple(fields.replace(",", " ").split())
    if names == ():
        raise UnhuskError("--fields names no field")
    if format == "markdown":
        names = (*(names or _FRONT_MATTER), "markdown")
    reading = fetching.reading(settings.max_bytes)
    job = Job(
        output=output,
        extraction=Extraction(settings.method, settings.load_template(), settings.options(), names),
        template_file=settings.template,
        reading=replace(reading, html_column=html_column, url_column=url_column, delay=delay),
        format=format,
        compression=compression,
        by_site=by_site,
        shard_size=shard_size,
    )
    with progress() as report:
        tally = run_batch(inputs, job, workers, overwrite, report)
    if tally.skipped_count:
        say(f"passed by {_count(tally.skipped_count, 'file')} by name, such as {', '.join(tally.skipped)}")
    if tally.earlier:
        say(f"an earlier run had done {_count(tally.earlier, 'page')}")
    if by_site:
        say(f"{_count(sum(1 for _ in job.templates.glob('*.json')), 'template')} in {job.templates}")
    say(f"{_count(tally.records.total(), 'record')} in {output}{_by_outcome(tally.records)}")
    if tally.errors:
        say(f"{_count(tally.errors.total(), 'error')} in {job.error_log}{_by_outcome(tally.errors)}")
    return 0 if tally.records else 1


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _by_outcome(counts: Counter[str]) -> str:
    return ": " + ", ".join(f"{count:,} {outcome}" for outcome, count in counts.most_common()) if counts else ""
