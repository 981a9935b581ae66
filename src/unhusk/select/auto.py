"""The learned method: score the blocks with the network, and keep the set with the best expected F1."""

from typing import Any

import cython
import numpy as np
from cython.cimports.libc.math import exp, log
from numpy.typing import NDArray

from unhusk.options import Favor
from unhusk.page.model import Page
from unhusk.page.words import Count
from unhusk.select.cohesion import complete
from unhusk.select.model.graph import graph_of
from unhusk.select.model.scorer import Scorer, shipped
from unhusk.select.selection import KINDS, Selection
from unhusk.select.wording import Wording

WORDS = cython.declare(cython.int, Count.WORDS)

_RECALL_WEIGHT: dict[Favor, float] = {"balance": 1.0, "precision": 0.25, "recall": 5.0}
"""β² in the F-measure that the choice maximises."""


def select(page: Page, wording: Wording, favor: Favor, scorer: Scorer | None = None) -> Selection:
    """Judge a page with the shipped weights, or with `scorer`'s."""
    if not len(page):
        return Selection(np.zeros(0), np.zeros(0, np.bool_), None, 0.0)
    scorer = scorer or shipped()
    scores, kinds = scorer(graph_of(page, wording))
    kind = KINDS[kinds.index(max(kinds))]
    if page.threads and kind != "forum":
        _leave_comments(page, wording.headline, scores)
    keep = decide(page, wording, scores, favor)
    confidence = round(scorer.confidence(evidence(wording, scores, keep, kinds)), 3)
    return Selection(scores, keep, kind, confidence)


def _leave_comments(page: Page, headline: int, scores: Any) -> None:
    """Zero the scores in each thread of comments that comes after a body."""
    sizes: list[int] = page.sizes
    chances: cython.double[::1] = scores
    before: cython.double = 0
    block: cython.Py_ssize_t = 0
    for thread in page.threads:
        first: cython.Py_ssize_t = page.first_block[thread]
        while block < first:
            before += chances[block] * sizes[block]
            block += 1
        if before > 100 and first > headline:
            while block < page.end_block[thread]:
                chances[block] = 0
                block += 1


def decide(page: Page, wording: Wording, scores: NDArray[np.floating], favor: Favor) -> NDArray[np.bool_]:
    """The blocks to keep, given each one's probability of being body."""
    scores = scores.astype(np.float64, copy=False)
    keep = scores >= _best_cut(scores, wording.words.counts, wording.headline, _RECALL_WEIGHT[favor])
    complete(page, scores, keep)
    return keep


@cython.cfunc
@cython.boundscheck(False)
@cython.wraparound(False)
@cython.cdivision(True)
def _best_cut(
    scores: cython.double[:], counts: cython.int[:, ::1], headline: cython.Py_ssize_t, weight: cython.double
) -> cython.double:
    """The score from which blocks are kept, so that the expected F-measure over words is highest.

    A block helps if its score exceeds F / (1 + β²), so raise the cut to that value until it stays put.
    """
    cut: cython.double = 0
    total: cython.double = 0
    block: cython.Py_ssize_t
    for step in range(20):
        found: cython.double = 0
        size: cython.double = 0
        for block in range(scores.shape[0]):
            if scores[block] >= cut and block != headline:
                found += scores[block] * counts[block, WORDS]
                size += counts[block, WORDS]
        if not step:
            total = found
        better: cython.double = found / (size + weight * total + 1e-9)
        if better <= cut:
            break
        cut = better
    return cut or 0.5


@cython.boundscheck(False)
@cython.wraparound(False)
def evidence(wording: Wording, scores: Any, keep: Any, kinds: list[float]) -> list[float]:
    """What the confidence is computed from: the expected F1 and size of the body, and the chance of each kind."""
    counts: cython.int[:, ::1] = wording.words.counts
    chances: cython.double[:] = scores
    kept: cython.uchar[:] = keep.view(np.uint8)
    headline: cython.Py_ssize_t = wording.headline
    total: cython.double = 0
    found: cython.double = 0
    size: cython.double = 0
    block: cython.Py_ssize_t
    for block in range(chances.shape[0]):
        words: cython.double = counts[block, WORDS] if block != headline else 0
        total += chances[block] * words
        if kept[block]:
            found += chances[block] * words
            size += words
    expected: cython.double = (2 * found + 0.01) / (size + total + 0.1)
    top: cython.double = max(kinds)
    odds = [exp(kind - top) for kind in kinds]
    whole: cython.double = sum(odds)
    return [expected, log(1.005 - expected), log(1 + total) / 5, *[odd / whole for odd in odds]]
