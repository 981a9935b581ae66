"""Trained weights, ready to score pages."""

import math
from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from unhusk.page.lookup import Table
from unhusk.select.lexicon import DATA
from unhusk.select.model import network
from unhusk.select.model.graph import Graph
from unhusk.select.model.links import Links
from unhusk.select.model.outline import CHANNELS

WEIGHTS = DATA / "model.npz"


class Scorer:
    """The network with one set of weights."""

    def __init__(self, arrays: Mapping[str, Any]) -> None:
        vocabulary = arrays["vocabulary"]
        self.weights = {name: arrays[name].astype(np.float32) for name in arrays if name != "vocabulary"}
        self._rows = Table(vocabulary, np.arange(1, len(vocabulary) + 1, dtype=np.intc))
        self._ops = network.Operations(self.weights)
        self._rounds = sum(name.startswith("score.") for name in arrays) - 1

    def __call__(self, graph: Graph) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """Each block's probability of being body, and the logits of the page's kinds."""
        height = (len(graph.parents) + len(graph.above)) * CHANNELS
        bags = Links(graph.bags, self._rows(graph.tokens), np.ones(len(graph.bags), np.float32), height)
        output = network.run(self._ops, graph, bags, self._rounds)
        return self._ops.sigmoid(output.logits[-1][:, 0]), output.kinds[0]

    def confidence(self, evidence: NDArray[np.float64]) -> float:
        """The F1 to expect: a logistic regression, fitted on pages that the network had not seen."""
        return 1 / (1 + math.exp(-float(evidence @ self.weights["confidence"])))


@cache
def shipped() -> Scorer:
    """The weights that come with the package."""
    with np.load(WEIGHTS) as arrays:
        return Scorer(arrays)
