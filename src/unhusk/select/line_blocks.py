"""The line-block method: adjacent blocks of lines are body when they attract each other or share words."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from unhusk.options import LineBlocks
from unhusk.page import words
from unhusk.page.model import Page
from unhusk.select.factors import gravity, relatedness
from unhusk.select.selection import Selection
from unhusk.select.wording import Vocabulary, Wording

WIDE_LETTERS = 2
"""Without this, one threshold could not serve both Chinese and English."""


class Factors(NamedTuple):
    """The weighted factors of each pair of adjacent blocks of L lines."""

    gravity: NDArray[np.float64]
    relatedness: NDArray[np.float64]


def effective_lengths(page: Page, wording: Wording) -> NDArray[np.float64]:
    """Each line's characters, less those inside links. A Han or kana character counts as WIDE_LETTERS."""
    sizes = np.array(page.sizes, np.float64)
    wide = wording.words.counts[: len(page), words.Count.WIDE]
    return (sizes - page.link_sizes) * (1 + (WIDE_LETTERS - 1) * wide / sizes)


def distances(lengths: NDArray[np.float64], lines: int, theta: int) -> NDArray[np.intp]:
    """R for each adjacent pair: from the earlier block's last line of length θ or more, to the later block's first.

    In a block with no such line, the line farthest from the other block stands in.
    """
    numbers = np.arange(len(lengths))
    starts = numbers[::lines]
    ends = np.minimum(starts + lines, len(lengths)) - 1
    marked = lengths >= theta
    first = np.minimum(np.minimum.reduceat(np.where(marked, numbers, len(lengths)), starts), ends)
    last = np.maximum(np.maximum.reduceat(np.where(marked, numbers, 0), starts), starts)
    distance: NDArray[np.intp] = first[1:] - last[:-1]
    return distance


def factors(page: Page, wording: Wording, settings: LineBlocks) -> Factors:
    """Steps 1 to 7 of the method, for a page with at least one line."""
    lengths = effective_lengths(page, wording)
    starts = np.arange(0, len(page), settings.lines)
    vocabulary = _segment(page, wording)
    return Factors(
        settings.alpha * gravity(np.add.reduceat(lengths, starts), distances(lengths, settings.lines, settings.theta)),
        settings.beta * relatedness(vocabulary, vocabulary.offsets[np.append(starts, len(page))]),
    )


def strongest(pairs: NDArray[np.float64], lines: int, count: int) -> NDArray[np.float64]:
    """For each of `count` lines, the larger body factor of the two pairs that its block is in."""
    padded = np.concatenate(([0], pairs, [0]))
    return np.maximum(padded[:-1], padded[1:]).repeat(lines)[:count]


def select(page: Page, wording: Wording, settings: LineBlocks) -> Selection:
    """Score each line by its block's stronger pair, scaled so that the threshold falls at 0.5."""
    if len(page) <= settings.lines:  # one block has no pair: it is body if it has any text outside links
        keep = np.full(len(page), effective_lengths(page, wording).any())
        return Selection(keep.astype(np.float64), keep)
    best = strongest(np.add(*factors(page, wording, settings)), settings.lines, len(page))
    return Selection(best / (best + settings.threshold), best > settings.threshold)


def _segment(page: Page, wording: Wording) -> Vocabulary:
    wide = wording.words.counts[: len(page), words.Count.WIDE]
    if not wide.any():
        return wording.vocabulary
    import rjieba

    texts = [
        " ".join(rjieba.cut(page.text(line))) if has else page.text(line) for line, has in enumerate(wide.tolist())
    ]
    return Vocabulary(words.scan_texts(texts, segmented=True))
