"""The two factors of the line-block method, which the learned model also reads."""

import cython
import numpy as np
from numpy.typing import NDArray

from unhusk.select import lexicon
from unhusk.select.wording import Vocabulary

STOP = cython.declare(cython.int, lexicon.STOP)


def gravity(lengths: NDArray[np.float64], distances: NDArray[np.intp] | None = None) -> NDArray[np.float64]:
    """S(n) · S(m) / R² for each pair of adjacent blocks, from their effective lengths S and distances R (or 1)."""
    pull = lengths[:-1] * lengths[1:]
    return pull if distances is None else pull / (distances * distances)


@cython.boundscheck(False)
@cython.wraparound(False)
def relatedness(vocabulary: Vocabulary, edges: NDArray[np.intc]) -> NDArray[np.float64]:
    """|W(n) ∩ W(m)| / |W(n) ∪ W(m)| for each adjacent pair, where block `b` has the words from `edges[b]` to the next.

    Stop words are left out, and two blocks without words are unrelated.
    """
    result = np.zeros(max(len(edges) - 2, 0))
    related: cython.double[::1] = result
    bounds: cython.int[::1] = edges
    ids: cython.int[::1] = vocabulary.ids
    groups: cython.int[::1] = vocabulary.groups
    last_seen: cython.int[::1] = np.zeros(len(vocabulary.hashes), np.intc)  # the block, plus 2
    before: cython.int = 0
    block: cython.int
    at: cython.Py_ssize_t
    for block in range(bounds.shape[0] - 1):
        distinct: cython.int = 0
        shared: cython.int = 0
        for at in range(bounds[block], bounds[block + 1]):
            word: cython.int = ids[at]
            if last_seen[word] != block + 2 and not groups[word] & STOP:
                distinct += 1
                shared += last_seen[word] == block + 1
                last_seen[word] = block + 2
        if shared:
            related[block - 1] = shared / (before + distinct - shared)
        before = distinct
    return result
