"""What a page's blocks say: their words, how much of them the title shares, and which block is the headline."""

import cython
import numpy as np
from numpy.typing import NDArray

from unhusk.page.lookup import number
from unhusk.page.model import Page
from unhusk.page.roles import HEADING
from unhusk.page.words import Words, scan
from unhusk.select.lexicon import lexicon

# The first two columns of `Wording.overlap`. The other two say the same of the description.
IN_TITLE = cython.declare(cython.int, 0)
"""The share of the block's words that the title has."""
OF_TITLE = cython.declare(cython.int, 1)
"""The share of the title's words that the block has."""


class Vocabulary:
    """Words numbered from 0: block `b` has `ids[offsets[b]:offsets[b + 1]]`, and `groups[id]` are a word's bits."""

    def __init__(self, words: Words) -> None:
        self.offsets = words.offsets
        self.ids, self.hashes = number(words.hashes)
        self.groups = lexicon()(self.hashes)


class Wording:
    """The words of a page's blocks, followed by those of its title and its description as two more blocks."""

    def __init__(self, page: Page) -> None:
        meta, runs = page.meta, len(page.runs)
        title = f"{page.title[:500]} {meta.get('og:title', '')[:500]}"
        description = (meta.get("description") or meta.get("og:description", ""))[:1000]
        self.words = scan(
            [*page.runs, title, description], [*page.starts, runs, runs + 1], [*page.stops, runs + 1, runs + 2]
        )
        self.vocabulary = Vocabulary(self.words)
        self.overlap = _overlap(self.vocabulary, len(page))
        self.headline = _headline(page, self.overlap)
        """The block that shows the page's title, or -1."""


@cython.cfunc
@cython.boundscheck(False)
@cython.wraparound(False)
@cython.cdivision(True)
def _overlap(vocabulary: Vocabulary, blocks: cython.Py_ssize_t) -> NDArray[np.float32]:
    result = np.zeros((blocks, 4), np.float32)
    overlap: cython.float[:, ::1] = result
    ids: cython.int[::1] = vocabulary.ids
    offsets: cython.int[::1] = vocabulary.offsets
    marks: cython.int[:, ::1] = np.zeros((len(vocabulary.hashes), 2), np.intc)
    block: cython.Py_ssize_t
    at: cython.Py_ssize_t
    which: cython.Py_ssize_t
    for which in range(2):
        # A word's mark is 0 if the title lacks it, and otherwise tells the last block that had it.
        wanted: cython.double = 0
        for at in range(offsets[blocks + which], offsets[blocks + which + 1]):
            wanted += 0 if marks[ids[at], which] else 1
            marks[ids[at], which] = -1
        for block in range(blocks if wanted else 0):
            hits: cython.double = 0
            distinct: cython.double = 0
            for at in range(offsets[block], offsets[block + 1]):
                if marks[ids[at], which]:
                    hits += 1
                    distinct += 1 if marks[ids[at], which] != block + 1 else 0
                    marks[ids[at], which] = block + 1
            if hits:
                overlap[block, 2 * which] = hits / (offsets[block + 1] - offsets[block])
                overlap[block, 2 * which + 1] = distinct / wanted
    return result


@cython.cfunc
def _headline(page: Page, shares: NDArray[np.float32]) -> cython.Py_ssize_t:
    """The block that best repeats the title, with a start for headings; failing that, the first `<h1>`."""
    overlap: cython.float[:, ::1] = shares
    tags: list[str] = page.tags
    flags: list[int] = page.flags
    parents: list[int] = page.parents
    boxes: list[int] = page.boxes
    sizes: list[int] = page.sizes
    link_sizes: list[int] = page.link_sizes
    best: cython.Py_ssize_t = -1
    best_score: cython.double = 0.42
    block: cython.Py_ssize_t
    for block in range(len(boxes)):
        box: cython.Py_ssize_t = boxes[block]
        if box and tags[parents[box]] == "h1":
            box = parents[box]
        inside: cython.double = overlap[block, IN_TITLE]
        top: cython.bint = tags[box] == "h1"
        # A long line that is no heading is a short post, which the title merely quotes.
        if (inside < 0.7 and not top) or sizes[block] > (250 if top or flags[box] & HEADING else 110):
            continue
        score: cython.double = inside * inside * (0.15 + 0.85 * overlap[block, OF_TITLE])
        if top:
            score += 0.5
        elif flags[box] & HEADING:
            score += 0.15
        if link_sizes[block]:
            score -= 0.12 if overlap[block, OF_TITLE] > 0.5 else 0.3
        if score > best_score + 0.01:
            best, best_score = block, score
    return best
