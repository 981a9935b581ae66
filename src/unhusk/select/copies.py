"""Keep one copy of a passage that a page holds once for each width of screen, and shows once by its style sheet."""

from typing import Any

import cython
import numpy as np
from numpy.typing import NDArray

from unhusk.page.model import Page
from unhusk.page.words import Count, Words

WORDS = cython.declare(cython.int, Count.WORDS)
FEWEST_WORDS = cython.declare(cython.int, 30)
"""An author may well repeat a shorter passage."""
_BOXES = frozenset(("div", "section", "article", "main", "p", "ul"))


@cython.boundscheck(False)
@cython.wraparound(False)
def drop_copies(page: Page, words: Words, mask: NDArray[np.bool_]) -> None:
    """Take from `mask` each element that has the text of an earlier, kept one, and another class.

    A refrain has the same markup each time. Layouts need different classes for the style sheet to choose between them.
    """
    keep: cython.uchar[::1] = mask.view(np.uint8)
    counts: cython.int[:, ::1] = words.counts
    before: cython.int[::1] = np.zeros(len(mask) + 1, np.intc)  # kept words
    block: cython.Py_ssize_t
    for block in range(keep.shape[0]):
        before[block + 1] = before[block] + (counts[block, WORDS] if keep[block] else 0)

    firsts: list[int] = page.first_block
    ends: list[int] = page.end_block
    parents: list[int] = page.parents
    classes: list[int] = page.classes
    seen: dict[Any, Any] = {}
    dropped: cython.Py_ssize_t = 0  # where the last copy ends
    element: cython.Py_ssize_t
    for element in range(1, len(parents)):
        first: cython.Py_ssize_t = firsts[element]
        end: cython.Py_ssize_t = ends[element]
        if before[end] - before[first] < FEWEST_WORDS or page.tags[element] not in _BOXES:
            continue
        parent: cython.Py_ssize_t = parents[element]
        if firsts[parent] == first and ends[parent] == end:
            continue
        measures = (end - first, before[end] - before[first], page.sizes[first], page.sizes[end - 1])
        original: cython.Py_ssize_t = seen.setdefault(measures, element)
        if first >= dropped and classes[original] != classes[element] and _is_same(page, firsts[original], first, end):
            keep[first:end] = 0
            dropped = end


@cython.cfunc
def _is_same(page: Page, original: int, first: int, end: int) -> cython.bint:
    """Whether the blocks from `first` to `end` repeat those from `original` on."""
    return page.sizes[original : original + end - first] == page.sizes[first:end] and all(
        page.text(original + step) == page.text(first + step) for step in range(end - first)
    )
