"""Everything that the network reads about a page. Training joins several pages into one graph."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from unhusk.page.lookup import number
from unhusk.page.model import Page
from unhusk.page.words import Count
from unhusk.select.model.features import features
from unhusk.select.model.outline import Outline
from unhusk.select.wording import Wording


class Graph(NamedTuple):
    """Features, tokens and structure."""

    blocks: NDArray[np.float32]
    groups: NDArray[np.float32]
    tokens: NDArray[np.intc]
    """A row for each token: its bag (its node times `CHANNELS`, plus its channel) and its hash."""
    sizes: NDArray[np.float32]
    """Each block's number of words, which is its weight in F1."""
    parents: NDArray[np.intc]
    """For each block, its group."""
    above: NDArray[np.intc]
    """For each group, the group above it. A page's top group is its own."""
    paths: NDArray[np.intc]
    """For each block, a number that it shares with the blocks on the same path."""


def graph_of(page: Page, wording: Wording) -> Graph:
    """The graph of a page that has at least one block."""
    outline: Any = Outline(page, wording)
    paths = number(outline.paths)[0]
    sizes = wording.words.counts[:-2, Count.WORDS].astype(np.float32)
    blocks, groups = features(page, wording, outline, paths)
    above = np.ascontiguousarray(outline.groups[:, 0])
    return Graph(blocks, groups, outline.tokens, sizes, outline.parents, above, paths)
