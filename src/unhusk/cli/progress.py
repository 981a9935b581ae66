"""Show how a batch run is getting on: a live bar on a terminal, and an occasional line in a log."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from unhusk.cli.messages import say

if TYPE_CHECKING:
    from unhusk.batch.run import Tally


@contextmanager
def progress() -> Iterator[Callable[[Tally], None]]:
    """Gives the function to report to."""
    started = last = time.monotonic()

    def describe(tally: Tally) -> str:
        if tally.stage == "fetching":
            return f"fetching, {tally.addresses_left:,} addresses to go"
        if tally.stage == "learning":
            return "learning the sites' templates"
        return f"{tally.earlier + tally.pages:,} pages, {tally.pages / (time.monotonic() - started):,.0f} a second"

    def log(tally: Tally) -> None:
        nonlocal last
        if time.monotonic() - last > min(max(2, (last - started) / 2), 60):
            last = time.monotonic()
            share = _share(tally)
            say(describe(tally) + (f", {share:.0%} done" if share else ""))

    if not sys.stderr.isatty():
        yield log
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, refresh_per_second=3) as bar:
        line = bar.add_task("starting", total=None)

        def draw(tally: Tally) -> None:
            share = _share(tally)
            bar.update(line, description=describe(tally), completed=share, total=1 if share else None)

        yield draw


def _share(tally: Tally) -> float:
    return min(tally.bytes_done / tally.bytes_in_all, 1) if tally.bytes_in_all else 0
