"""The text that a page's own markup calls a byline or a date, wherever on the page it is."""

from typing import NamedTuple

import cython
import numpy as np

from unhusk.page.model import Page

_STEMS = (
    ("author", "byline", "autor", "auteur", "writer", "contributor", "creator", "username", "zuozhe"),
    ("date", "time", "publish", "posted", "datum", "fecha"),
)
AUTHOR = cython.declare(cython.int, 0)
DATE = cython.declare(cython.int, 1)
MOST_BLOCKS = cython.declare(cython.int, 12)
"""A larger element is named after something that it holds, as in `post author-ann`."""


class Marked(NamedTuple):
    """Where a marked element's text starts in a block."""

    block: int
    run: int
    element: int


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _roll(state: cython.uint, code: cython.uint) -> cython.uint:
    """A 16-bit hash of the last four letters, whatever their case."""
    return (state << 4 ^ code & 31) & 0xFFFF


def _endings() -> bytearray:
    table = bytearray(1 << 16)
    for stem in _STEMS[AUTHOR] + _STEMS[DATE]:
        state: cython.uint = 0
        for letter in stem:
            state = _roll(state, ord(letter))
        table[state] = 1
    return table


ENDINGS = cython.declare(cython.uchar[::1], _endings())


@cython.cfunc
@cython.boundscheck(False)
@cython.wraparound(False)
def _kinds(name: str) -> cython.int:
    """A bit for each kind of stem in a name. Few names pass the first test, which makes no Python object."""
    state: cython.uint = 0
    letter: cython.Py_UCS4
    for letter in name:
        state = _roll(state, ord(letter))
        if ENDINGS[state]:
            break
    else:
        return 0
    name = name.lower().replace("authori", "")
    kinds: cython.int = 0
    for stem in _STEMS[AUTHOR]:
        kinds |= (stem in name) << AUTHOR
    for stem in _STEMS[DATE]:
        kinds |= (stem in name) << DATE
    return kinds


def find_marked(page: Page) -> tuple[list[Marked], list[Marked]]:
    """The text marked as an author's and as a date, in order. Of nested elements the innermost counts."""
    names: list[str] = page.names
    classes: list[int] = page.classes
    tags: list[str] = page.tags
    parents: list[int] = page.parents
    first: list[int] = page.first_block
    end: list[int] = page.end_block
    named: cython.int[::1] = np.zeros(len(names), np.intc)
    owners: cython.int[:, ::1] = np.zeros((len(classes), 2), np.intc)
    index: cython.Py_ssize_t
    kind: cython.int
    for index in range(len(names)):
        named[index] = _kinds(names[index])
    for index, mark in page.marks.items():
        owners[index, 0] = _kinds(mark) if index else 0
    for index in range(1, len(classes)):
        kinds: cython.int = owners[index, 0] | named[cython.cast(cython.Py_ssize_t, classes[index])]
        if tags[index] == "time":
            kinds |= 1 << DATE
        if kinds and end[index] - first[index] > MOST_BLOCKS:
            kinds = 0
        parent: cython.Py_ssize_t = parents[index]
        for kind in range(2):
            owners[index, kind] = index if kinds >> kind & 1 else owners[parent, kind]

    found: tuple[list[Marked], list[Marked]] = ([], [])
    runs: list[str] = page.runs
    run_elements: list[int] = page.run_elements
    starts: list[int] = page.starts
    stops: list[int] = page.stops
    sizes: list[int] = page.sizes
    run: cython.Py_ssize_t
    for index in range(len(starts)):
        start: cython.Py_ssize_t = starts[index]
        stop: cython.Py_ssize_t = stops[index]
        for kind in range(2):
            last: cython.int = 0
            for run in range(start, stop):
                owner: cython.int = owners[cython.cast(cython.Py_ssize_t, run_elements[run]), kind]
                if owner and owner != last and sizes[index] < 300 and runs[run].strip():
                    found[kind].append(Marked(index, run, int(owner)))
                    last = owner
    return found
