"""A page as the reference-path method sees it: leaves, each with a path and a fingerprint of its text."""

from typing import NamedTuple

import cython
import numpy as np
from numpy.typing import NDArray

from unhusk.page.model import Page

BITS = 40
"""The size of a fingerprint. A pattern is one integer: the number of a path, then a fingerprint."""
PROSE = 40
"""A line of this many characters is unlikely to be on two pages by chance."""

Markup = tuple[str, str, str]
"""An element's tag, its `class`, and its `id`, `role` and `itemprop`."""


class Leaves(NamedTuple):
    """A page's blocks, and the tree of their paths. Siblings with the same markup are one node of that tree."""

    parents: list[int]
    """Each node's parent, which comes before it; -1 for the root."""
    markup: list[Markup]
    nodes: NDArray[np.intc]
    """Each block's node."""
    prints: NDArray[np.int64]
    """Each block's fingerprint."""


def read_leaves(page: Page) -> Leaves:
    """Find the path and the fingerprint of every block."""
    tags: list[str] = page.tags
    parents: list[int] = page.parents
    classes: list[int] = page.classes
    names: list[str] = page.names
    marks: dict[int, str] = page.marks
    ends: list[int] = page.end_block
    node_of = np.zeros(len(tags), np.intc)
    nodes: cython.int[::1] = node_of
    known: dict[tuple[int, Markup], int] = {}
    node_parents: list[int] = [-1]
    markups: list[Markup] = [("html", "", "")]
    element: cython.Py_ssize_t
    for element in range(1, len(tags)):
        if not ends[element]:
            continue
        parent: cython.Py_ssize_t = parents[element]
        # The names on <body> describe the page, not a place in it.
        markup = (tags[element], names[classes[element]], marks.get(element, "")) if parent else (tags[element], "", "")
        above = int(nodes[parent])
        node: cython.int = known.setdefault((above, markup), len(markups))
        if node == len(markups):
            node_parents.append(above)
            markups.append(markup)
        nodes[element] = node
    return Leaves(node_parents, markups, node_of[page.owners], fingerprints(page.runs, page.starts, page.stops))


def openings(page: Page) -> list[str]:
    """The first characters of each block, as they are in the source."""
    runs: list[str] = page.runs
    return ["".join(runs[start:stop]).lstrip()[:100] for start, stop in zip(page.starts, page.stops, strict=True)]


def excerpt(opening: str) -> str:
    """The words that stand beside a fingerprint in a template, for people to read."""
    text = " ".join(opening.split())
    return text if len(text) <= 60 else text[:59] + "…"


@cython.boundscheck(False)
@cython.wraparound(False)
def fingerprints(runs: list[str], starts: list[int], stops: list[int]) -> NDArray[np.int64]:
    """Hash each block's characters, less white space, to 40 bits. Templates store these, so this must never change."""
    result = np.empty(len(starts), np.int64)
    prints: cython.int64_t[::1] = result
    block: cython.Py_ssize_t
    run: cython.Py_ssize_t
    letter: cython.Py_UCS4
    text: str
    mask: cython.longlong = (1 << BITS) - 1
    for block in range(len(starts)):
        state: cython.longlong = 1
        for run in range(cython.cast(cython.Py_ssize_t, starts[block]), cython.cast(cython.Py_ssize_t, stops[block])):
            text = runs[run]
            for letter in text:
                code: cython.longlong = ord(letter)
                if code > 32 and code != 0xA0 and code != 0x3000:
                    state = ((state ^ code) * 4194319) & mask  # within 63 bits, so C and Python integers agree
        prints[block] = state
    return result
