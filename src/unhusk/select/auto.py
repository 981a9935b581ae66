"""The learned method: score the blocks with the network, and keep the set with the best expected F1."""

import numpy as np
from numpy.typing import NDArray

from unhusk.options import Favor
from unhusk.page.model import Page
from unhusk.page.words import Count
from unhusk.select.cohesion import complete
from unhusk.select.model.graph import graph_of
from unhusk.select.model.scorer import Scorer, shipped
from unhusk.select.selection import KINDS, Selection
from unhusk.select.wording import Wording

_RECALL_WEIGHT: dict[Favor, float] = {"balance": 1.0, "precision": 0.25, "recall": 5.0}
"""β² in the F-measure that the choice maximises."""


def select(page: Page, wording: Wording, favor: Favor, scorer: Scorer | None = None) -> Selection:
    """Judge a page with the shipped weights, or with `scorer`'s."""
    if not len(page):
        return Selection(np.zeros(0), np.zeros(0, np.bool_), None, 0.0)
    scorer = scorer or shipped()
    scores, kinds = scorer(graph_of(page, wording))
    keep = decide(page, wording, scores, favor)
    confidence = scorer.confidence(evidence(wording, scores, keep, kinds))
    return Selection(scores, keep, KINDS[int(kinds.argmax())], confidence)


def decide(page: Page, wording: Wording, scores: NDArray[np.floating], favor: Favor) -> NDArray[np.bool_]:
    """The blocks to keep, given each one's probability of being body.

    The set with the best expected F-measure is always the most probable blocks down to some rank, so try each rank.
    """
    sizes = _sizes(wording)
    order = (-scores).argsort(kind="stable")
    ranked, sizes = scores[order], sizes[order]
    found = (ranked * sizes).cumsum()
    best = (found / (sizes.cumsum() + _RECALL_WEIGHT[favor] * found[-1] + 1e-9)).argmax()
    # Blocks without words do not move the measure, so the cut is by score and not by rank.
    keep: NDArray[np.bool_] = scores >= min(ranked[best], max(0.5, 1 / (1 + _RECALL_WEIGHT[favor])))
    complete(page, scores, keep)
    return keep


def evidence(
    wording: Wording, scores: NDArray[np.floating], keep: NDArray[np.bool_], kinds: NDArray[np.float32]
) -> NDArray[np.float64]:
    """What the confidence is computed from: the expected F1 and size of the body, and the chance of each kind."""
    sizes = _sizes(wording)
    found = scores * sizes
    total = float(found.sum())
    expected = (2 * float(found[keep].sum()) + 0.01) / (float(sizes[keep].sum()) + total + 0.1)
    chances = np.exp(kinds - kinds.max())
    return np.concatenate(((expected, np.log(1.005 - expected), np.log1p(total) / 5), chances / chances.sum()))


def _sizes(wording: Wording) -> NDArray[np.float64]:
    """Each block's number of words. The headline is never body, so it has none."""
    sizes = wording.words.counts[:-2, Count.WORDS].astype(np.float64)
    if wording.headline >= 0:
        sizes[wording.headline] = 0
    return sizes
