"""The numbers that the network reads about each block and each group. All lie between about -1 and 2."""

from typing import Any

import cython
import numpy as np
from cython.cimports.libc.math import log, sqrt
from numpy.typing import NDArray

from unhusk.page import roles
from unhusk.page.lookup import number
from unhusk.page.model import Page
from unhusk.page.structured import declared_types
from unhusk.page.words import Count
from unhusk.select import lexicon
from unhusk.select.factors import gravity, relatedness
from unhusk.select.model.outline import Outline
from unhusk.select.wording import Wording

BLOCK_FEATURES = 80
GROUP_FEATURES = 37

WORDS = cython.declare(cython.int, Count.WORDS)
WIDE = cython.declare(cython.int, Count.WIDE)
UPPER = cython.declare(cython.int, Count.UPPER)
DIGITS = cython.declare(cython.int, Count.DIGITS)
COMMAS = cython.declare(cython.int, Count.COMMAS)
STOPS = cython.declare(cython.int, Count.STOPS)
COLONS = cython.declare(cython.int, Count.COLONS)
QUOTES = cython.declare(cython.int, Count.QUOTES)
SEPARATORS = cython.declare(cython.int, Count.SEPARATORS)
LOWER = cython.declare(cython.int, Count.LOWER)
FIRST = cython.declare(cython.int, Count.FIRST)
LAST = cython.declare(cython.int, Count.LAST)
HEADING = cython.declare(cython.int, roles.HEADING)
STOP = cython.declare(cython.int, lexicon.STOP)
CUES = cython.declare(cython.int, len(lexicon.GROUPS))

# Amounts that add up over a run of blocks: the columns of `Measures.before`
LENGTH = cython.declare(cython.int, 0)
"""In Latin letters, of which a Han character is worth about three."""
PLAIN = cython.declare(cython.int, 1)
"""Length outside links."""
PROSE = cython.declare(cython.int, 2)
"""Plain length of the blocks that read like paragraphs."""
LINKS = cython.declare(cython.int, 3)
HEADINGS = cython.declare(cython.int, 4)
PICTURES = cython.declare(cython.int, 5)
REPEATS = cython.declare(cython.int, 6)
TOPIC = cython.declare(cython.int, 7)
"""Length, weighted by how many of a block's words other paragraphs use."""
AMOUNTS = cython.declare(cython.int, 8)


@cython.cfunc
@cython.inline
@cython.cdivision(True)
@cython.exceptval(check=False)
def _soft(value: cython.double, half: cython.double) -> cython.double:
    """From -1 to 1, and 0.5 at `half`."""
    return value / (abs(value) + half)


@cython.cfunc
@cython.inline
@cython.cdivision(True)
@cython.exceptval(check=False)
def _share(part: cython.double, whole: cython.double) -> cython.double:
    return part / whole if whole > 0 else 0.0


@cython.final
@cython.cclass
class Rows:
    """Fills a matrix cell by cell."""

    matrix: Any
    cells: cython.float[::1]
    filled: cython.Py_ssize_t

    def __init__(self, height: int, width: int) -> None:
        self.matrix = np.empty((height, width), np.float32)
        self.cells, self.filled = self.matrix.reshape(-1), 0

    @cython.cfunc
    @cython.inline
    @cython.boundscheck(False)
    @cython.wraparound(False)
    @cython.initializedcheck(False)
    @cython.exceptval(check=False)
    def put(self, value: cython.double) -> cython.void:
        self.cells[self.filled] = value
        self.filled += 1

    @cython.cfunc
    def done(self) -> Any:
        assert self.filled == self.cells.shape[0]
        return self.matrix


@cython.final
@cython.cclass
class Measures:
    """What the features of blocks and of groups are both made from."""

    page: Any
    wording: Any
    outline: Any
    blocks: cython.Py_ssize_t
    headline: cython.Py_ssize_t
    before: cython.double[:, ::1]
    """Row `b` has the amounts of all blocks before `b`."""
    plains: Any
    cues: cython.int[:, ::1]
    """For each block, the number of its words in each group of the lexicon."""
    copies: cython.int[:, ::1]
    """For each block, how many earlier and how many later blocks have the same words."""
    groups: cython.int[:, ::1]
    meets: cython.int[::1]
    """For each group, the innermost group around both it and the headline."""

    def __init__(self, page: Page, wording: Wording, outline: Outline) -> None:
        self.page, self.wording, self.outline = page, wording, outline
        self.blocks, self.headline, self.groups = len(page), wording.headline, outline.groups
        self.before = np.zeros((self.blocks + 1, AMOUNTS))
        self.cues = np.zeros((self.blocks, CUES), np.intc)
        self.copies = np.empty((self.blocks, 2), np.intc)
        self.meets = np.zeros(self.groups.shape[0], np.intc)
        self.measure_blocks()
        self.read_words()
        self.add_up()

    @cython.cfunc
    @cython.boundscheck(False)
    @cython.wraparound(False)
    @cython.initializedcheck(False)
    def measure_blocks(self) -> None:
        counts: cython.int[:, ::1] = self.wording.words.counts
        sizes: list[int] = self.page.sizes
        link_sizes: list[int] = self.page.link_sizes
        link_counts: list[int] = self.page.link_counts
        boxes: list[int] = self.page.boxes
        flags: list[int] = self.page.flags
        self.plains = np.empty(self.blocks)
        plains: cython.double[::1] = self.plains
        block: cython.Py_ssize_t
        for block in range(self.blocks):
            size: cython.Py_ssize_t = sizes[block]
            linked: cython.Py_ssize_t = link_sizes[block]
            role: cython.int = flags[boxes[block]]
            length: cython.double = size + 2.0 * counts[block, WIDE]
            plain: cython.double = length * _share(size - linked, size)
            self.before[block + 1, LENGTH], self.before[block + 1, PLAIN] = length, plain
            plains[block] = plain
            self.before[block + 1, PROSE] = plain if plain > 70 else 0
            self.before[block + 1, LINKS] = link_counts[block]
            self.before[block + 1, HEADINGS] = (role & HEADING) != 0
        for block in self.page.picture_blocks:
            self.before[min(block + 1, self.blocks), PICTURES] += 1

    @cython.cfunc
    @cython.boundscheck(False)
    @cython.wraparound(False)
    @cython.initializedcheck(False)
    def read_words(self) -> None:
        vocabulary = self.wording.vocabulary
        ids: cython.int[::1] = vocabulary.ids
        offsets: cython.int[::1] = vocabulary.offsets
        bits: cython.int[::1] = vocabulary.groups
        users: cython.int[:, ::1] = np.zeros((bits.shape[0], 2), np.intc)  # paragraphs with the word; the last one
        prints = np.empty(self.blocks, np.intc)
        fingerprints: cython.int[::1] = prints
        block: cython.Py_ssize_t
        at: cython.Py_ssize_t
        cue: cython.int
        word: cython.int
        for block in range(self.blocks):
            fingerprint: cython.longlong = 0
            prose: cython.bint = self.before[block + 1, PROSE] > 0
            for at in range(offsets[block], offsets[block + 1]):
                word = ids[at]
                fingerprint = (fingerprint * 1000003 + cython.cast(cython.longlong, word) + 1) & 0x3FFFFFFF
                if bits[word] == STOP:
                    self.cues[block, 0] += 1
                elif bits[word]:
                    for cue in range(CUES):
                        self.cues[block, cue] += bits[word] >> cue & 1
                if prose and users[word, 1] != block + 1:
                    users[word, 0] += 1
                    users[word, 1] = block + 1
            fingerprints[block] = fingerprint + 1
        texts: cython.int[::1] = number(prints)[0]
        seen: cython.int[::1] = np.zeros(self.blocks, np.intc)
        for block in range(self.blocks):
            self.copies[block, 0] = seen[texts[block]]
            seen[texts[block]] += 1
        for block in range(self.blocks):
            self.copies[block, 1] = seen[texts[block]] - self.copies[block, 0] - 1
            self.before[block + 1, REPEATS] = seen[texts[block]] > 1
            own: cython.int = self.before[block + 1, PROSE] > 0
            shared: cython.int = 0
            for at in range(offsets[block], offsets[block + 1]):
                shared += not bits[ids[at]] & STOP and users[ids[at], 0] > own
            topic: cython.double = _share(shared, offsets[block + 1] - offsets[block] - self.cues[block, 0])
            self.before[block + 1, TOPIC] = topic * self.before[block + 1, LENGTH]

    @cython.cfunc
    @cython.boundscheck(False)
    @cython.wraparound(False)
    @cython.initializedcheck(False)
    def add_up(self) -> None:
        at: cython.Py_ssize_t
        amount: cython.Py_ssize_t
        for at in range(self.blocks):
            for amount in range(AMOUNTS):
                self.before[at + 1, amount] += self.before[at, amount]
        for at in range(1, self.groups.shape[0]):
            holds: cython.bint = self.groups[at, 1] <= self.headline < self.groups[at, 2]
            self.meets[at] = at if holds else self.meets[self.groups[at, 0]]

    @cython.cfunc
    @cython.inline
    @cython.boundscheck(False)
    @cython.wraparound(False)
    @cython.initializedcheck(False)
    @cython.exceptval(check=False)
    def total(self, amount: cython.int, start: cython.Py_ssize_t, stop: cython.Py_ssize_t) -> cython.double:
        return self.before[stop, amount] - self.before[start, amount]

    @cython.cfunc
    @cython.boundscheck(False)
    @cython.wraparound(False)
    @cython.initializedcheck(False)
    @cython.exceptval(check=False)
    def put_span(self, out: Rows, start: cython.Py_ssize_t, stop: cython.Py_ssize_t, group: cython.int) -> cython.void:
        """Size and place of the blocks from `start` to `stop`, which are a child of `group`: 17 features."""
        length: cython.double = self.total(LENGTH, start, stop)
        plain: cython.double = self.total(PLAIN, start, stop)
        all_prose: cython.double = self.before[self.blocks, PROSE]
        first: cython.Py_ssize_t = self.groups[group, 1]
        end: cython.Py_ssize_t = self.groups[group, 2]
        out.put(log(1 + length) / 4 - 1)
        out.put(1 - _share(plain, length))
        out.put(_share(self.total(TOPIC, start, stop), length))
        out.put(sqrt(_share(plain, self.before[self.blocks, PLAIN])))
        out.put(_share(self.total(PROSE, start, stop), all_prose))
        out.put(_share(length, self.total(LENGTH, first, end)))
        out.put(start == first)
        out.put(stop == end)
        out.put(_share(self.before[start, PLAIN] - self.before[first, PLAIN], self.total(PLAIN, first, end)))
        out.put(_share(start, self.blocks))
        out.put(_share(self.before[start, PROSE], all_prose))
        out.put(_share(self.total(PROSE, stop, self.blocks), all_prose))

        known: cython.bint = self.headline >= 0
        near: cython.Py_ssize_t = min(max(self.headline, start), stop - 1) if known else 0
        headline: cython.Py_ssize_t = self.headline if known else 0
        meet: cython.int = self.meets[group]
        out.put(known and near == headline)
        out.put(_soft(near - headline, 2))
        out.put(_soft(near - headline, 40))
        out.put(_soft(self.total(PROSE, headline, near), 1000))
        out.put(
            _share(self.total(LENGTH, self.groups[meet, 1], self.groups[meet, 2]), self.before[self.blocks, LENGTH])
        )

    @cython.cfunc
    @cython.boundscheck(False)
    @cython.wraparound(False)
    @cython.initializedcheck(False)
    def of_blocks(self, path_ids: cython.int[::1]) -> Any:
        out: Rows = Rows(self.blocks, BLOCK_FEATURES)
        counts: cython.int[:, ::1] = self.wording.words.counts
        overlap: cython.float[:, ::1] = self.wording.overlap
        offsets: cython.int[::1] = self.wording.words.offsets
        parents: cython.int[::1] = self.outline.parents
        sizes: list[int] = self.page.sizes
        breaks: list[int] = self.page.breaks
        pulls: cython.double[::1] = gravity(self.plains)
        related: cython.double[::1] = relatedness(
            self.wording.vocabulary, self.wording.words.offsets[: self.blocks + 1]
        )
        paths: cython.double[:, ::1] = np.zeros((self.blocks, 4))  # blocks, length, plain length, repeats
        block: cython.Py_ssize_t
        kind: cython.int
        for block in range(self.blocks):
            path: cython.int = path_ids[block]
            paths[path, 0] += 1
            paths[path, 1] += self.total(LENGTH, block, block + 1)
            paths[path, 2] += self.total(PLAIN, block, block + 1)
            paths[path, 3] += self.total(REPEATS, block, block + 1)

        for block in range(self.blocks):
            self.put_span(out, block, block + 1, parents[block])
            size: cython.double = sizes[block]
            length: cython.double = self.total(LENGTH, block, block + 1)
            plain: cython.double = self.total(PLAIN, block, block + 1)
            words: cython.double = offsets[block + 1] - offsets[block]
            out.put(_soft(length, 15))
            out.put(_soft(plain, 80))
            out.put(_soft(plain, 400))
            out.put(plain < 0.5)
            out.put(_soft(self.total(LINKS, block, block + 1), 2))
            out.put(_soft(self.total(PICTURES, block, block + 1), 1))
            out.put(_soft(breaks[block], 1))

            out.put(_share(counts[block, WIDE], size))
            out.put(sqrt(_share(counts[block, UPPER], size)))
            out.put(sqrt(_share(counts[block, DIGITS], size)))
            out.put(_share(counts[block, UPPER], counts[block, UPPER] + counts[block, WORDS]))
            for kind in range(COMMAS, LOWER):
                out.put(_soft(counts[block, kind], 1 + length / 60))
            out.put(_soft(counts[block, STOPS], 3))
            out.put(_soft(counts[block, DIGITS], 6))
            out.put(counts[block, FIRST] == DIGITS)
            out.put(counts[block, FIRST] == LOWER)
            out.put(DIGITS < counts[block, FIRST] < LOWER)
            out.put(counts[block, LAST] == STOPS)
            out.put(counts[block, LAST] == COLONS)
            out.put(counts[block, LAST] == QUOTES)
            out.put(counts[block, LAST] == SEPARATORS)
            out.put(counts[block, LAST] == DIGITS)

            out.put(2 * _share(self.cues[block, 0], words + 1))
            for kind in range(1, CUES):
                out.put(_soft(self.cues[block, kind], 0.5 + length / 60))
            for kind in range(4):
                out.put(overlap[block, kind])
            out.put(_soft(self.copies[block, 0], 1))
            out.put(_soft(self.copies[block, 1], 1))

            inner: cython.bint = block + 1 < self.blocks
            out.put(_soft(pulls[block - 1], 3000) if block else 0)
            out.put(_soft(pulls[block], 3000) if inner else 0)
            out.put(_soft(related[block - 1], 0.1) if block else 0)
            out.put(_soft(related[block], 0.1) if inner else 0)

            path = path_ids[block]
            out.put(_soft(paths[path, 0] - 1, 1))
            out.put(_soft(paths[path, 0] - 1, 15))
            out.put(_soft(paths[path, 1], 80 * paths[path, 0]))
            out.put(_share(paths[path, 2], paths[path, 1]))
            out.put(_share(paths[path, 2], self.before[self.blocks, PLAIN]))
            out.put(_share(paths[path, 3], paths[path, 0]))
            out.put(block > 0 and path_ids[block - 1] == path)
            out.put(inner and path_ids[block + 1] == path)
            out.put(self.headline < 0)
            out.put(log(1 + self.before[self.blocks, PROSE]) / 4 - 2)
            out.put(1)
            out.put(_soft(self.total(PICTURES, block + 1, block + 2), 1) if inner else 0)
            out.put(_soft(_share(length, counts[block, WORDS]), 6))
        return out.done()

    @cython.cfunc
    @cython.boundscheck(False)
    @cython.wraparound(False)
    @cython.initializedcheck(False)
    def of_groups(self) -> Any:
        count: cython.Py_ssize_t = self.groups.shape[0]
        out: Rows = Rows(count, GROUP_FEATURES)
        holders: cython.int[::1] = self.outline.holders
        parents: cython.int[::1] = self.outline.parents
        tally: cython.int[:, ::1] = np.zeros((count, 4), np.intc)  # children, controls, twins, twin children
        keys = np.empty(count, np.intc)
        key_cells: cython.int[::1] = keys
        group: cython.Py_ssize_t
        at: cython.Py_ssize_t
        for at in range(self.blocks):
            tally[parents[at], 0] += 1
        for at in self.page.controls:
            tally[holders[at], 1] += 1
        for group in range(count):
            look: cython.longlong = cython.cast(cython.longlong, self.groups[group, 3])
            key_cells[group] = ((look + 40503 * cython.cast(cython.longlong, self.groups[group, 0])) & 0x3FFFFFFF) + 1
        kinds: cython.int[::1] = number(keys)[0]  # twins are siblings with the same look
        for group in range(count - 1, 0, -1):
            tally[self.groups[group, 0], 0] += 1
            tally[self.groups[group, 0], 1] += tally[group, 1]
            tally[kinds[group], 2] += 1
        for group in range(1, count):
            tally[self.groups[group, 0], 3] += tally[kinds[group], 2] > 1

        og_type: str = self.page.meta.get("og:type", "")
        article: cython.bint = og_type == "article"
        product: cython.bint = "product" in og_type
        dated: cython.bint = "article:published_time" in self.page.meta
        types: str = " ".join(declared_types(self.page)) + " "
        products: cython.int = types.count("Product ")
        listed: cython.bint = "ItemList " in types or "CollectionPage " in types
        story: cython.bint = "Article " in types or "BlogPosting " in types
        thread: cython.bint = "DiscussionForumPosting " in types or "QAPage " in types
        for group in range(count):
            start: cython.Py_ssize_t = self.groups[group, 1]
            stop: cython.Py_ssize_t = self.groups[group, 2]
            length: cython.double = self.total(LENGTH, start, stop)
            self.put_span(out, start, stop, self.groups[group, 0])
            out.put(log(stop - start) / 3 - 0.5)
            out.put(_soft(length, 60 * (stop - start)))
            out.put(_share(self.total(PROSE, start, stop), length))
            out.put(_soft(self.total(LINKS, start, stop), 0.5 * (stop - start)))
            out.put(_soft(self.total(HEADINGS, start, stop), 0.2 * (stop - start)))
            out.put(_soft(self.total(PICTURES, start, stop), 0.2 * (stop - start)))
            out.put(_share(self.total(REPEATS, start, stop), stop - start))
            out.put(_soft(tally[group, 0] - 1, 5))
            out.put(_soft(tally[group, 1], 0.1 * (stop - start)))
            out.put(_soft(max(tally[kinds[group], 2] - 1, 0), 2))
            out.put(_share(tally[group, 3], tally[group, 0]))
            out.put(not group)
            out.put(article)
            out.put(product)
            out.put(dated)
            out.put(products > 0)
            out.put(products > 2)
            out.put(listed)
            out.put(story)
            out.put(thread)
        return out.done()


def features(page: Page, wording: Wording, outline: Outline, path_ids: NDArray[np.intc]) -> tuple[Any, Any]:
    """A matrix with a row for each block, and one with a row for each group."""
    measures: Measures = Measures(page, wording, outline)
    return measures.of_blocks(path_ids), measures.of_groups()
