"""Work out from a page's labelled text which of its blocks are body."""

from bisect import bisect_left
from collections import Counter, defaultdict

import numpy as np
from numpy.typing import NDArray

from benchmarks.scoring import words

GRAM = 4


class _Truth:
    """The labelled text's words. Each can be claimed by one block only."""

    def __init__(self, text: str) -> None:
        self.words = words(text)
        self.free = [True] * len(self.words)
        self.places = defaultdict(list)
        for at in range(len(self.words)):
            for length in range(1, min(GRAM, len(self.words) - at) + 1):
                self.places[tuple(self.words[at : at + length])].append(at)

    def match(self, block: list[str], low: int = 0, high: int | None = None) -> list[int]:
        """The free places between `low` and `high` that the block's words cover, in runs of at least GRAM words."""
        high = len(self.words) if high is None else high
        length, found, at = min(GRAM, len(block)), {}, 0
        while at + length <= len(block):
            places = self.places.get(tuple(block[at : at + length]), [])
            best, run = 0, 0
            for place in places[bisect_left(places, low) :][:50]:
                reach = 0
                while (
                    at + reach < len(block)
                    and place + reach < high
                    and self.free[place + reach]
                    and place + reach not in found
                    and self.words[place + reach] == block[at + reach]
                ):
                    reach += 1
                if reach > run:
                    best, run = place, reach
            if run >= length:
                found.update(dict.fromkeys(range(best, best + run)))
            at += run if run >= length else 1
        return list(found)


def align(texts: list[str], truth_text: str) -> NDArray[np.float32]:
    """For each block, the share of its words that the labelled text has; NaN if it has no words.

    Long, unique blocks are placed first. The others count if they fit in the gap between their placed neighbours, which
    tells a subheading from the same words in a menu. What is left may match anywhere, if it is long or a whole line.
    """
    truth, blocks = _Truth(truth_text), [words(text) for text in texts]
    shares = np.array([0 if block else np.nan for block in blocks], np.float32)
    spans: dict[int, tuple[int, int]] = {}

    def claim(index: int, needed: float, low: int = 0, high: int | None = None) -> bool:
        places = truth.match(blocks[index], low, high)
        if len(places) < needed * len(blocks[index]):
            return False
        for place in places:
            truth.free[place] = False
        shares[index], spans[index] = len(places) / len(blocks[index]), (places[0], places[-1] + 1)
        return True

    copies = Counter(map(tuple, blocks))
    longest_first = sorted(
        (index for index, block in enumerate(blocks) if block), key=lambda index: -len(blocks[index])
    )
    for index in longest_first:
        if len(blocks[index]) >= 10 and copies[tuple(blocks[index])] == 1:
            claim(index, 0.85)

    for slack in (3, 30):  # grow outward from the placed blocks, forward and then backward
        for order in (range(len(blocks)), range(len(blocks) - 1, -1, -1)):
            edge, missed = None, 0
            for index in order:
                if index not in spans and blocks[index] and edge is not None and missed < 40:
                    reach = len(blocks[index]) + slack
                    window = (edge, min(edge + reach, len(truth.words))) if order.step > 0 else (edge - reach, edge)
                    missed += not claim(index, 0.6, *window)
                if index in spans:
                    edge, missed = spans[index][order.step > 0], 0

    lines = {tuple(words(line)) for line in truth_text.splitlines()}
    placed = np.array(sorted(spans) or [0])
    for index in sorted(longest_first, key=lambda i: (-len(blocks[i]), np.abs(placed - i).min())):
        if index not in spans and (len(blocks[index]) >= GRAM or tuple(blocks[index]) in lines):
            claim(index, 0.25 if len(blocks[index]) >= 12 else 0.6)
    return shares


def from_snippets(texts: list[str], has: list[str], lacks: list[str]) -> NDArray[np.float32]:
    """1 for the one block with a wanted snippet, 0 for blocks with an unwanted one, and NaN for the rest."""
    shares = np.full(len(texts), np.nan, np.float32)
    flat = [" ".join(text.split()) for text in texts]
    for label, snippets in ((0, lacks), (1, has)):
        for snippet in (" ".join(snippet.split()) for snippet in snippets):
            found = [index for index, text in enumerate(flat) if snippet in text]
            if not label or len(found) == 1:
                shares[found[:5]] = label
    return shares
