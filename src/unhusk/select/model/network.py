"""The network. It is written once, against `Operations`: NumPy runs it, and PyTorch trains it.

Blocks and groups each have a state. A round scores the blocks, sums their scores and messages up the tree, updates the
groups, and then updates each block from the groups above it, its neighbours, and the other blocks on its path.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from unhusk.select.model.graph import Graph
from unhusk.select.model.links import Links
from unhusk.select.model.outline import CHANNELS

type Array = Any

MESSAGE = 16
"""A block tells others its score and the first MESSAGE - 1 numbers of its state."""
DECAY = 0.75
"""How much of a message is left after it has passed one block along the page."""
_SLICE = 16


class Operations:
    """What the network does to arrays, in NumPy."""

    def __init__(self, weights: Mapping[str, Array]) -> None:
        self.weights = weights

    def constant(self, values: Array) -> Array:
        return values

    def join(self, *parts: Array) -> Array:
        return np.concatenate(parts, axis=1)

    def take(self, values: Array, rows: Array) -> Array:
        return values.take(rows, axis=0)

    def gather(self, links: Links, values: Array) -> Array:
        return links.gather(values)

    def carry(self, links: Links, values: Array) -> Array:
        return links.carry(values)

    def sigmoid(self, values: Array) -> Array:
        return np.tanh(values * 0.5) * 0.5 + 0.5

    def linear(self, name: str, values: Array) -> Array:
        """A stack of small products, because BLAS starts threads for a large one and they cost more than they save."""
        weights, whole = self.weights[name], len(values) - len(values) % _SLICE
        result = np.empty((len(values), weights.shape[1]), np.float32)
        if whole:
            stack = values[:whole].reshape(whole // _SLICE, _SLICE, -1)
            np.matmul(stack, weights, out=result[:whole].reshape(len(stack), _SLICE, -1))
        np.matmul(values[whole:], weights, out=result[whole:])
        return result

    def layer(self, name: str, *parts: Array) -> Array:
        result = self.linear(name, self.join(*parts))
        result += self.weights[name + ".bias"]
        return np.maximum(result, 0, out=result)


class Routes(NamedTuple):
    """The ways that values travel through a graph."""

    tops: Array
    """For each group, its page's top group."""
    into_groups: Links
    up: Links
    down: Links
    into_paths: Links
    previous: Links
    following: Links
    onward: Links
    backward: Links
    running: Links


class Output(NamedTuple):
    logits: list[Array]
    """A column for each round. The last is the answer."""
    kinds: Array
    """A row of logits for each group, of which those of the top groups count."""


def routes_of(graph: Graph) -> Routes:
    blocks, groups = len(graph.parents), len(graph.above)
    counting = np.arange(max(blocks, groups), dtype=np.intc)
    is_top = graph.above == counting[:groups]
    tops = np.maximum.accumulate(counting[:groups] * is_top)
    down = Links(counting[:groups], graph.above, (~is_top).astype(np.float32), groups)
    pages = tops[graph.parents]
    same_page = (pages[1:] == pages[:-1]).astype(np.float32)
    previous = Links(counting[1:blocks], counting[: blocks - 1], same_page, blocks)
    onward = Links(previous.targets, previous.sources, same_page * DECAY, blocks)
    weights = graph.sizes + 2
    return Routes(
        tops,
        Links(graph.parents, counting[:blocks], weights, groups),
        down.reversed(groups),
        down,
        Links(graph.paths, counting[:blocks], weights, int(graph.paths.max()) + 1),
        previous,
        previous.reversed(blocks),
        onward,
        onward.reversed(blocks),
        previous,
    )


def run(ops: Operations, graph: Graph, bags: Links, rounds: int) -> Output:
    """Score a graph's blocks. `bags` leads from the rows of the embedding table to the nodes' bags of tokens."""
    routes, count = routes_of(graph), len(graph.parents)
    parents, tops = graph.parents, routes.tops
    ones = np.ones((count, 1), np.float32)
    group_sizes = ops.constant(routes.up.carry(routes.into_groups.gather(ones)))
    path_sizes = ops.constant(routes.into_paths.gather(ones))
    sizes = ops.constant(routes.into_groups.weights[:, None])

    def inherit(name: str, groups: Array) -> Array:
        """For each block, a sum over all the groups above it, and the state of the nearest."""
        return ops.take(ops.join(ops.carry(routes.down, ops.linear(name, groups)), groups), parents)

    tokens = ops.gather(bags, ops.weights["embedding"]).reshape(bags.height // CHANNELS, -1)
    groups = ops.layer("groups.0", ops.constant(graph.groups), tokens[count:])
    blocks = ops.layer("blocks.0", ops.constant(graph.blocks), tokens[:count], inherit("down.0", groups))
    logits = [ops.linear("score.0", blocks)]
    for step in range(1, rounds + 1):
        score = ops.sigmoid(logits[-1])
        message = ops.join(score, blocks[:, : MESSAGE - 1])
        sums = ops.carry(routes.up, ops.gather(routes.into_groups, message))
        body = ops.take(sums[:, :1], tops) + 1
        means, share = sums / group_sizes, sums[:, :1] / body
        outer = ops.take(ops.join(share, means[:, :1]), graph.above)
        typical = ops.take(ops.carry(routes.up, ops.gather(routes.into_groups, message * score)), tops) / body
        groups = ops.layer(f"groups.{step}", groups, means, typical, share, outer)
        blocks = blocks + ops.layer(
            f"blocks.{step}",
            blocks,
            inherit(f"down.{step}", groups),
            ops.gather(routes.previous, ops.carry(routes.onward, message)) * (1 - DECAY),
            ops.gather(routes.following, ops.carry(routes.backward, message)) * (1 - DECAY),
            ops.gather(routes.previous, message),
            ops.gather(routes.following, message),
            ops.take(ops.gather(routes.into_paths, message) / path_sizes, graph.paths),
            ops.carry(routes.running, score * sizes) / ops.take(body, parents),
        )
        logits.append(ops.linear(f"score.{step}", blocks))
    return Output(logits, ops.linear("kind", groups))
