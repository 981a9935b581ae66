"""Work out which blocks lie inside each element."""

import cython

from unhusk.page.model import Page


def find_ranges(page: Page) -> None:
    """Fill in `page.first_block` and `page.end_block`."""
    parents: list[int] = page.parents
    owners: list[int] = page.owners
    first: list[int] = [0] * len(parents)
    end: list[int] = [0] * len(parents)
    block: cython.Py_ssize_t
    element: cython.Py_ssize_t
    parent: cython.Py_ssize_t
    for block in range(len(owners)):
        element = owners[block]
        if not end[element]:
            first[element] = block
        end[element] = block + 1
    for element in range(len(parents) - 1, 0, -1):
        if end[element]:
            parent = parents[element]
            if not end[parent] or first[element] < first[parent]:
                first[parent] = first[element]
            if end[element] > end[parent]:
                end[parent] = end[element]
    page.first_block, page.end_block = first, end
