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
_OPENERS = frozenset(("button", "summary", "dt", "label"))
_NOTES = re.compile(r"(?:^|[\s_-])(?:foot|end)notes(?:$|[\s_-])")


def complete(page: Page, scores: NDArray[np.float64], mask: NDArray[np.bool_]) -> None:
    """Add to `mask`."""
    kept: list[int] = mask.nonzero()[0].tolist()
    if not kept:
        return
    chances: cython.double[::1] = scores
    keep: cython.uchar[::1] = mask.view(np.uint8)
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
            elif inner and block + 1 == after and _is_question(page, block):
                keep[block] = True
            elif block == before + 1 and block > kept[0]:
                _add_notes(page, block, keep)
        before = after
    for table in tables:
        _add_table(page, table, keep, kept[0], kept[-1], chances)


@cython.cfunc
def _is_question(page: Page, block: int) -> cython.bint:
    """Whether a block is the control that opens an answer."""
    owner = page.owners[block]
    tags = (page.tags[owner], page.tags[page.parents[owner]], page.tags[page.boxes[block]])
    return not _OPENERS.isdisjoint(tags) and page.text(block).endswith(("?", "？"))


@cython.cfunc
def _table_around(page: Page, element: int) -> int:
    while element > 0 and page.tags[element] != "table":
        element = page.parents[element]
    return element


@cython.cfunc
def _add_table(
    page: Page, table: int, keep: cython.uchar[::1], first: int, last: int, chances: cython.double[::1]
) -> None:
    """A table of data, with a line or two in a cell, is kept whole if much of it is or if the body surrounds it."""
    start: cython.Py_ssize_t = page.first_block[table]
    stop: cython.Py_ssize_t = page.end_block[table]
    size, linked = sum(page.sizes[start:stop]), sum(page.link_sizes[start:stop])
    cells = {box for box in page.boxes[start:stop] if page.tags[box] in ("td", "th")}
    if len(cells) < 4 or len(cells) < 0.6 * (stop - start) or linked > 0.6 * size:
        return
    if len({page.parents[page.parents[cell]] for cell in cells}) > 3:  # more than a head, a body and a foot: nested
        return
    kept: cython.Py_ssize_t = 0
    chance: cython.double = 0
    block: cython.Py_ssize_t
    for block in range(start, stop):
        kept += 1 if keep[block] else 0
        chance += chances[block]
    surrounded = first < start and stop <= last and (keep[start - 1] or keep[max(start - 2, 0)])
    if kept >= 0.4 * (stop - start) or (surrounded and chance > 0.1 * (stop - start)):
        keep[start:stop] = 1


@cython.cfunc
def _add_notes(page: Page, block: cython.Py_ssize_t, keep: cython.uchar[::1]) -> None:
    element: cython.Py_ssize_t = page.boxes[block]
    for _ in range(5):
        if element <= 0:
            return
        name: str = page.names[page.classes[element]]
        mark: str = page.marks.get(element, "")
        if ("notes" in name or "notes" in mark) and _NOTES.search(f"{name} {mark}"):
            for block in page.blocks_in(element):
                keep[block] = 1
            return
        element = page.parents[element]
