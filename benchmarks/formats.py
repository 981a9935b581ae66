"""The CPU time of writing each format, apart from parsing and selection, and how it grows with the page.

Run as `python -m benchmarks.formats CORPUS`.
"""

import argparse
import time
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from statistics import fmean, median

from benchmarks.corpus import load
from unhusk.options import Options
from unhusk.page.model import Page
from unhusk.page.walk import read
from unhusk.render.html import to_html
from unhusk.render.markdown import to_markdown
from unhusk.render.text import to_text
from unhusk.select.body import find_body

type Writer = Callable[[Page, list[int]], str]

WRITERS: dict[str, Writer] = {"text": to_text, "markdown": to_markdown, "html": to_html}
SHAPES = {
    "table rows": ("<table><tr><th>a<th>b", "<tr><td>1<td>2"),
    "huge spans": ("<table><tr><th>a<th>b", "<tr><td rowspan=65534 colspan=1000>1<td>2"),
    "list items": ("<ol>", "<li>a"),
    "deep lists": ("", "<ul><li>a"),
    "deep tables": ("", "<table><tr><th>a<td>"),
    "one line": ("<p>", "<b>a*</b> <a href=/b><i>b</i></a>"),
    "open formulas": ("<p>", r"\( \[ $a \begin{align} "),
    "formulas": ("<p>", "<math><mi>a</mi></math> <img src=/a.png alt=b>"),
    "code lines": ("<pre>", "<span class=line><i>a</i></span>"),
    "pictures": ("<p>a", "<p><img src=/a.jpg><p>b"),
    "footnotes": ("", "<p>a<sup><a href=#n>1</a></sup><p id=n>b"),
}
"""The start of a page, and the markup to repeat after it."""


def milliseconds(write: Writer, page: Page, blocks: list[int]) -> float:
    """The CPU time of one call."""
    start = time.process_time()
    write(page, blocks)
    return 1000 * (time.process_time() - start)


def main() -> None:
    """Print both tables."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--every", type=int, default=5, help="take one page in this many")
    parser.add_argument("--repeats", type=int, default=20_000, help="the size of the smaller page of each shape")
    arguments = parser.parse_args()

    times: dict[str, list[float]] = {name: [] for name in WRITERS}
    counts = []
    for labelled in islice(load(arguments.corpus), 0, None, arguments.every):
        body = find_body(read(labelled["html"], labelled.get("url")), "auto", Options())
        counts.append(len(body.kept))
        for name, write in WRITERS.items():
            times[name].append(milliseconds(write, body.page, body.kept))
    print(f"{len(counts)} pages, with a mean of {fmean(counts):.0f} blocks in the body")
    for name, values in times.items():
        print(f"{name:14} mean {fmean(values):.3f} ms, median {median(values):.3f} ms")

    print("\nTen times the input costs this many times the time:")
    for shape, (start, unit) in SHAPES.items():
        pages = [read(start + unit * arguments.repeats * scale) for scale in (1, 10)]
        ratios = []
        for name, write in WRITERS.items():
            small, large = (milliseconds(write, page, list(range(len(page)))) for page in pages)
            ratios.append(f"{name} {large / max(small, 1e-3):5.1f} ({large:6.0f} ms)")
        print(f"{shape:14}", "  ".join(ratios))


if __name__ == "__main__":
    main()
