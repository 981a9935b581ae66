"""Sparse sums, which carry the network's values up and down the tree and along the page."""

from typing import Any

import cython
import numpy as np
from numpy.typing import NDArray


class Links:
    """Link `k` adds `weights[k]` times the input's row `sources[k]` to the output's row `targets[k]`."""

    __slots__ = ("height", "sources", "targets", "weights")

    def __init__(self, targets: NDArray[np.intc], sources: NDArray[np.intc], weights: Any, height: int) -> None:
        self.targets, self.sources, self.weights, self.height = targets, sources, weights, height

    def gather(self, values: NDArray[np.float32]) -> NDArray[np.float32]:
        """The sums, as `height` new rows."""
        result = np.zeros((self.height, values.shape[1]), np.float32)
        _add(result, values, self.targets, self.sources, self.weights)
        return result

    def carry(self, values: NDArray[np.float32]) -> NDArray[np.float32]:
        """Add rows to other rows of the same matrix, in order, so that a value travels on along a chain of links."""
        result = values.copy()
        _add(result, result, self.targets, self.sources, self.weights)
        return result

    def reversed(self, height: int) -> Links:
        """The transposed map."""
        return Links(self.sources[::-1], self.targets[::-1], self.weights[::-1], height)


@cython.cfunc
@cython.boundscheck(False)
@cython.wraparound(False)
def _add(
    result: cython.float[:, ::1],
    values: cython.float[:, ::1],
    targets: cython.int[:],
    sources: cython.int[:],
    weights: cython.float[:],
) -> None:
    link: cython.Py_ssize_t
    column: cython.Py_ssize_t
    for link in range(targets.shape[0]):
        target: cython.Py_ssize_t = targets[link]
        source: cython.Py_ssize_t = sources[link]
        weight: cython.float = weights[link]
        for column in range(result.shape[1]):
            result[target, column] += weight * values[source, column]
