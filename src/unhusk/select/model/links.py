"""Sparse sums, which carry the network's values up and down the tree and along the page."""

from typing import Any

import cython
import numpy as np
from numpy.typing import NDArray

UNIT = 16
"""Values travel in rows of this many numbers."""


class Links:
    """A program over a table of `height` rows, of which the first are given and the last are the result.

    Link `k` adds `weights[k]` times row `ends[k, 1]` to row `ends[k, 0]`. The links run in order, so a value can travel
    along a chain of them. The result is the table's last rows, reshaped to `shape`.
    """

    __slots__ = ("ends", "height", "shape", "weights")

    def __init__(
        self, ends: NDArray[np.intc], weights: NDArray[np.float32], height: int, shape: tuple[int, int]
    ) -> None:
        self.ends, self.weights, self.height, self.shape = ends, weights, height, shape

    def __call__(self, first: NDArray[np.float32], second: NDArray[np.float32]) -> NDArray[np.float32]:
        """Run the links on a table that starts with the numbers of `first` and `second`."""
        table = np.zeros(self.height * UNIT, np.float32)
        middle = first.size
        table[:middle] = first.ravel()
        table[middle : middle + second.size] = second.ravel()
        rows = table.reshape(-1, UNIT)
        add_rows(rows, rows, self.ends, self.weights)
        return table[table.size - self.shape[0] * self.shape[1] :].reshape(self.shape)


@cython.boundscheck(False)
@cython.wraparound(False)
def add_rows(targets: Any, sources: Any, ends: Any, weights: Any) -> None:
    """For each `k` in order, add `weights[k] * sources[ends[k, 1]]` to `targets[ends[k, 0]]`. None means 1."""
    into: cython.float[:, ::1] = targets
    out_of: cython.float[:, ::1] = sources
    rows: cython.int[:, ::1] = ends
    factors: cython.float[::1] | None = weights
    link: cython.Py_ssize_t
    column: cython.Py_ssize_t
    for link in range(rows.shape[0]):
        target: cython.Py_ssize_t = rows[link, 0]
        source: cython.Py_ssize_t = rows[link, 1]
        weight: cython.float = 1 if factors is None else factors[link]
        for column in range(into.shape[1]):
            into[target, column] += weight * out_of[source, column]
