"""Cut a huge page's graph into stretches, so that the network's working memory does not grow with the page."""

from collections.abc import Iterator

import numpy as np

from unhusk.page.lookup import number
from unhusk.select.model.graph import Graph
from unhusk.select.model.outline import CHANNELS

WINDOW = 20_000
"""Blocks. Features describe the whole page in every stretch; only the network's own messages stop at its edges."""


def windows(graph: Graph) -> Iterator[Graph]:
    """Consecutive stretches of blocks, each with the groups above them."""
    count = len(graph.parents)
    tokens = graph.tokens[graph.tokens[:, 0].argsort(kind="stable")]
    edges = np.searchsorted(tokens[:, 0], np.arange(count + len(graph.above) + 1, dtype=np.intc) * CHANNELS)
    for start in range(0, count, WINDOW):
        stop = min(start + WINDOW, count)
        levels = [np.unique(graph.parents[start:stop])]
        while levels[-1].any():
            levels.append(np.unique(graph.above[levels[-1]]))
        groups = np.unique(np.concatenate(levels))

        nodes = np.concatenate((np.arange(start, stop), count + groups))
        lengths = np.minimum(edges[nodes + 1] - edges[nodes], 1000)
        rows = np.arange(lengths.sum()) + np.repeat(edges[nodes] - (lengths.cumsum() - lengths), lengths)
        own = tokens[rows]
        own[:, 0] = np.repeat(np.arange(len(nodes)) * CHANNELS, lengths) + own[:, 0] % CHANNELS
        yield Graph(
            graph.blocks[start:stop],
            graph.groups[groups],
            own,
            graph.sizes[start:stop],
            np.searchsorted(groups, graph.parents[start:stop]).astype(np.intc),
            np.searchsorted(groups, graph.above[groups]).astype(np.intc),
            number(graph.paths[start:stop] + 1)[0],
        )
