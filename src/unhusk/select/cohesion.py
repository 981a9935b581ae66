"""Keep the headings, code, formulas, tables and notes that lie inside the body.

They hold few words, so a choice made for F1 alone is careless of them, while a reader is not.
"""

import re

import cython
import numpy as np
from numpy.typing import NDArray

from unhusk.page import roles
from unhusk.page.model import Page

HEADING = cython.declare(cython.int, roles.HEADING)
PRE = cython.declare(cython.int, roles.PRE)
MATHS = cython.declare(cython.int, roles.MATHS)

GAP = cython.declare(cython.int, 3)
"""How many dropped blocks may lie between a block and the body, for the block to count as inside it."""
_NOTES = re.compile(r"(?:^|[\s_-])(?:foot|end)notes(?:$|[\s_-])")


def complete(page: Page, scores: NDArray[np.floating], keep: NDArray[np.bool_]) -> None:
    """Add to `keep`."""
    kept: list[int] = np.flatnonzero(keep).tolist()
    if not kept:
        return
    chances: cython.double[::1] = scores.astype(np.float64)
    tags: list[str] = page.tags
    flags: list[int] = page.flags
    boxes: list[int] = page.boxes
    tables: set[int] = set()
    before: cython.Py_ssize_t = max(kept[0] - GAP, 0) - 1
    after: cython.Py_ssize_t
    block: cython.Py_ssize_t
    for after in [*kept, min(kept[-1] + GAP + 1, len(boxes))]:
        for block in range(before + 1, after):
            if block - before > GAP and after - block > GAP:
                continue
            box: cython.Py_ssize_t = boxes[block]
            role: cython.int = flags[box]
            inner: cython.bint = kept[0] < block < kept[-1]
            if role & PRE or flags[page.owners[block]] & MATHS:
                keep[block] = inner or chances[block] > 0.05
            elif role & HEADING:
                introduces: cython.bint = after - block <= 2 and block - before <= GAP and chances[block] > 0.05
                keep[block] = inner and introduces and not page.link_sizes[block]
            elif tags[box] in ("td", "th", "caption"):
                tables.add(_table_around(page, box))
            elif block == before + 1 and block > kept[0]:
                _add_notes(page, block, keep)
        before = after
    for table in tables:
        _add_table(page, table, keep, kept[0], kept[-1], chances)


@cython.cfunc
def _table_around(page: Page, element: int) -> int:
    while element > 0 and page.tags[element] != "table":
        element = page.parents[element]
    return element


@cython.cfunc
def _add_table(
    page: Page, table: int, keep: NDArray[np.bool_], first: int, last: int, chances: cython.double[::1]
) -> None:
    """A table of data, whose cells hold a line or two each, is kept whole if much of it is or if the body surrounds it."""
    start, stop = page.first_block[table], page.end_block[table]
    size, linked = sum(page.sizes[start:stop]), sum(page.link_sizes[start:stop])
    cells = {box for box in page.boxes[start:stop] if page.tags[box] in ("td", "th")}
    if len(cells) < 4 or len(cells) < 0.6 * (stop - start) or linked > 0.6 * size:
        return
    if len({page.parents[page.parents[cell]] for cell in cells}) > 3:  # more than a head, a body and a foot: nested
        return
    surrounded = (
        first < start and stop <= last and keep[max(start - 2, 0) : start].any() and keep[stop : stop + 2].any()
    )
    if keep[start:stop].mean() >= 0.4 or (surrounded and np.mean(chances[start:stop]) > 0.1):
        keep[start:stop] = True


@cython.cfunc
def _add_notes(page: Page, block: cython.Py_ssize_t, keep: NDArray[np.bool_]) -> None:
    element: cython.Py_ssize_t = page.boxes[block]
    for _ in range(5):
        if element <= 0:
            return
        name: str = page.names[page.classes[element]]
        mark: str = page.marks.get(element, "")
        if ("notes" in name or "notes" in mark) and _NOTES.search(f"{name} {mark}"):
            keep[page.first_block[element] : page.end_block[element]] = True
            return
        element = page.parents[element]
