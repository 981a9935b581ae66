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
from unhusk.select.model.windows import WINDOW, windows

WEIGHTS = DATA / "model.npz"


class Scorer:
    """The network with one set of weights."""

    def __init__(self, arrays: Mapping[str, Any]) -> None:
        vocabulary = arrays["vocabulary"]
        self.weights = {name: arrays[name].astype(np.float32) for name in arrays if name != "vocabulary"}
        self._rows = Table(vocabulary, np.arange(1, len(vocabulary) + 1, dtype=np.intc))
        self._ops = network.Operations(self.weights)
        self._rounds = sum(name.startswith("up.") for name in arrays) // 2

    def __call__(self, graph: Graph) -> tuple[NDArray[np.float64], list[float]]:
        """Each block's probability of being body, and the logits of the page's kinds."""
        if len(graph.parents) > WINDOW:
            scores, kinds = zip(*map(self, windows(graph)), strict=True)
            return np.concatenate(scores), kinds[0]
        tokens = self._rows.translate(graph.tokens)
        output = network.run(self._ops, graph, tokens, None, self._rounds)
        return network.probabilities(output.logits), (output.groups[0] @ self.weights["kind"]).tolist()

    def confidence(self, evidence: list[float]) -> float:
        """The F1 to expect: a logistic regression, fitted on pages that the network had not seen."""
        return 1 / (1 + math.exp(-math.sumprod(evidence, self.weights["confidence"].tolist())))


@cache
def shipped() -> Scorer:
    """The weights that come with the package."""
    with np.load(WEIGHTS) as arrays:
        return Scorer(arrays)
