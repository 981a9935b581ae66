"""The network. It is written once, against `Operations`: NumPy runs it, and PyTorch trains it.

Each block and each group has a state. A step down updates the blocks from the groups above them, their neighbours and
the other blocks on their path. A step up updates the groups from their blocks. The first number of a block's state is
its provisional score, so later steps can weigh a group by how much of the body it seems to hold.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import cython
import numpy as np
from cython.cimports.libc.math import exp, sqrt

from unhusk.select.model.graph import Graph
from unhusk.select.model.links import UNIT, Links, add_rows
from unhusk.select.model.outline import CHANNELS
from unhusk.select.model.routes import MASSES, PAGE_MASS, Router

_SERIAL_PRODUCT = 500_000
"""OpenBLAS gives each thread at least 262,144 multiplications, so it leaves a product of this many to one."""


class Operations:
    """What the network does to arrays, in NumPy."""

    def __init__(self, weights: Mapping[str, Any]) -> None:
        self.weights = weights

    def embed(self, tokens: Any, weights: Any, nodes: int) -> Any:
        """A row for each node, with the sum of the embeddings in each of its bags."""
        sums = np.zeros((nodes * CHANNELS, UNIT), np.float32)
        add_rows(sums, self.weights["embedding"], tokens, weights)
        return sums.reshape(nodes, -1)

    def join(self, features: Any, embedded: Any) -> Any:
        return np.concatenate((features, embedded), axis=1)

    def route(self, links: Links, blocks: Any, groups: Any) -> Any:
        return links(blocks, groups)

    def divide(self, values: Any, columns: list[int], by: cython.Py_ssize_t) -> Any:
        cells: cython.float[:, ::1] = values
        row: cython.Py_ssize_t
        column: cython.Py_ssize_t
        for column in columns:
            for row in range(cells.shape[0]):
                cells[row, column] /= cells[row, by] + 1e-3
        return values

    def linear(self, name: str, values: Any) -> Any:
        """A few rows at a time, because BLAS starts threads for a large product and they cost more than they save."""
        weights = self.weights[name]
        step: cython.Py_ssize_t = _SERIAL_PRODUCT // weights.size
        if len(values) <= step:
            return values.dot(weights)
        result = np.empty((len(values), weights.shape[1]), np.float32)
        for start in range(0, len(values), step):
            values[start : start + step].dot(weights, result[start : start + step])
        return result

    def layer(self, name: str, values: Any, state: Any = None) -> Any:
        """The first output is a soft step from 0 to 1. The others go through ReLU and are added to `state`."""
        result = self.linear(name, values)
        _activate(result, self.weights[name + ".bias"], state)
        return result


@cython.cfunc
@cython.boundscheck(False)
@cython.wraparound(False)
@cython.cdivision(True)
def _activate(values: cython.float[:, ::1], bias: cython.float[::1], state: cython.float[:, ::1] | None) -> None:
    zero: cython.float = 0
    row: cython.Py_ssize_t
    column: cython.Py_ssize_t
    for row in range(values.shape[0]):
        first: cython.double = values[row, 0] + bias[0]
        for column in range(values.shape[1]):
            values[row, column] = max(values[row, column] + bias[column], zero)
        if state is not None:
            for column in range(values.shape[1]):
                values[row, column] += state[row, column]
        values[row, 0] = 0.5 + 0.5 * first / sqrt(4 + first * first)


@cython.boundscheck(False)
@cython.wraparound(False)
@cython.cdivision(True)
def probabilities(logits: cython.float[:, ::1]) -> Any:
    """The logistic function of a column."""
    result = np.empty(logits.shape[0])
    chances: cython.double[::1] = result
    row: cython.Py_ssize_t
    for row in range(logits.shape[0]):
        chances[row] = 1 / (1 + exp(min(-logits[row, 0], 30.0)))
    return result


class Output(NamedTuple):
    """The network's answers."""

    logits: Any
    """One column, with a row for each block."""
    groups: Any
    """The groups' last states. A page's kind is read from that of its top group."""


def run(ops: Operations, graph: Graph, tokens: Any, weights: Any, rounds: int) -> Output:
    """Score a graph's blocks. `tokens` pairs bags with rows of the embedding table, each counted `weights` times."""
    count = len(graph.parents)
    embedded = ops.embed(tokens, weights, count + len(graph.above))
    blocks = ops.layer("blocks", ops.join(graph.blocks, embedded[:count]))
    groups = ops.layer("groups", ops.join(graph.groups, embedded[count:]))
    router = Router(graph, blocks.shape[1] // UNIT)
    upward, downward = router.upward(), router.downward()
    blocks = ops.layer("down.0", ops.route(downward, blocks, groups), blocks)
    for step in range(1, rounds + 1):
        groups = ops.layer(f"up.{step}", ops.divide(ops.route(upward, blocks, groups), MASSES, PAGE_MASS), groups)
        blocks = ops.layer(f"down.{step}", ops.route(downward, blocks, groups), blocks)
    return Output(ops.linear("score", blocks), groups)
