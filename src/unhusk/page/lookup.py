"""Hash tables over arrays of word hashes, which make no Python object for a word."""

import cython
import numpy as np
from numpy.typing import NDArray

PROBES = cython.declare(cython.int, 64)
"""Words crafted to collide are treated as one word after this many steps, which keeps the work linear."""


def _slots(count: int) -> int:
    return 1 << (2 * count + 1).bit_length()


@cython.cfunc
@cython.inline
@cython.boundscheck(False)
@cython.wraparound(False)
@cython.exceptval(check=False)
def _find(keys: cython.int[:, ::1], key: cython.int) -> cython.Py_ssize_t:
    """The slot that holds `key`, or the empty one where it belongs."""
    mask: cython.Py_ssize_t = keys.shape[0] - 1
    slot: cython.Py_ssize_t = key & mask
    for _ in range(PROBES):
        if keys[slot, 0] == key or not keys[slot, 0]:
            break
        slot = (slot + 1) & mask
    return slot


class Table:
    """A fixed mapping from positive hashes to integers."""

    def __init__(self, hashes: NDArray[np.intc], values: NDArray[np.intc]) -> None:
        self._slots = np.zeros((_slots(len(hashes)), 2), np.intc)
        slots: cython.int[:, ::1] = self._slots
        keys: cython.int[::1] = hashes
        items: cython.int[::1] = values
        index: cython.Py_ssize_t
        for index in range(len(hashes)):
            slot: cython.Py_ssize_t = _find(slots, keys[index])
            slots[slot, 0], slots[slot, 1] = keys[index], items[index]

    @cython.boundscheck(False)
    @cython.wraparound(False)
    def __call__(self, hashes: NDArray[np.intc]) -> NDArray[np.intc]:
        """The value for each hash, or 0."""
        result = np.empty(len(hashes), np.intc)
        slots: cython.int[:, ::1] = self._slots
        keys: cython.int[::1] = hashes
        values: cython.int[::1] = result
        index: cython.Py_ssize_t
        for index in range(keys.shape[0]):
            values[index] = slots[_find(slots, keys[index]), 1]
        return result

    @cython.boundscheck(False)
    @cython.wraparound(False)
    def translate(self, pairs: NDArray[np.intc]) -> NDArray[np.intc]:
        """The rows of `pairs` whose second number is a hash in the table, with that hash replaced by its value."""
        result = np.empty_like(pairs)
        slots: cython.int[:, ::1] = self._slots
        old: cython.int[:, ::1] = pairs
        new: cython.int[:, ::1] = result
        count: cython.Py_ssize_t = 0
        index: cython.Py_ssize_t
        for index in range(old.shape[0]):
            new[count, 0], new[count, 1] = old[index, 0], slots[_find(slots, old[index, 1]), 1]
            count += new[count, 1] != 0
        return result[:count]


@cython.boundscheck(False)
@cython.wraparound(False)
def number(hashes: NDArray[np.intc]) -> tuple[NDArray[np.intc], NDArray[np.intc]]:
    """Number the distinct hashes in order of appearance. Return each one's number, and the distinct hashes."""
    numbers, distinct = np.empty(len(hashes), np.intc), np.empty(len(hashes), np.intc)
    slots: cython.int[:, ::1] = np.zeros((_slots(min(len(hashes), 1 << 21)), 2), np.intc)
    keys: cython.int[::1] = hashes
    ids: cython.int[::1] = numbers
    seen: cython.int[::1] = distinct
    count: cython.int = 0
    index: cython.Py_ssize_t
    for index in range(keys.shape[0]):
        slot: cython.Py_ssize_t = _find(slots, keys[index])
        if not slots[slot, 0]:
            slots[slot, 0], slots[slot, 1] = keys[index], count
            seen[count] = keys[index]
            count += 1
        ids[index] = slots[slot, 1]
    return numbers, distinct[:count]
