"""A page's tree with only its branching points left, and the tokens that describe each node.

The leaves are the page's blocks. A *group* is an element with several blocks, together with the wrappers that hold
those same blocks. Group 0 is the whole page. Nodes are numbered blocks first, then groups.
"""

import cython
import numpy as np

from unhusk.page.model import Page
from unhusk.select.wording import Wording

CHANNELS = 3
"""Each node has a bag of tokens for its tags, one for its class names and ids, and one for its opening words."""
TAG = cython.declare(cython.int, 0)
NAME = cython.declare(cython.int, 1)
TEXT = cython.declare(cython.int, 2)

NAME_TOKENS = cython.declare(cython.int, 12)
BLOCK_WORDS = cython.declare(cython.int, 12)
GROUP_WORDS = cython.declare(cython.int, 4)
INLINE_RUNS = cython.declare(cython.int, 4)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _mix(state: cython.longlong, code: cython.longlong) -> cython.longlong:
    state = ((state ^ code) * 16777619) & 0x7FFFFFFF
    return (state ^ (state >> 15)) or 1


@cython.cfunc
@cython.boundscheck(False)
@cython.wraparound(False)
def _split_name(name: str, tokens: cython.int[:, ::1], row: cython.Py_ssize_t) -> None:
    """Hash the words of `name` into `tokens[row, 1:]` and count them in column 0.

    Words end at anything but a letter, and at camelCase humps. A long word also gives its first four letters, so that
    `commentlist` resembles `comments`.
    """
    count: cython.int = 0
    length: cython.int = 0
    state: cython.longlong = 1
    stem: cython.longlong = 0
    after_lower: cython.bint = False
    at: cython.Py_ssize_t
    end: cython.Py_ssize_t = min(len(name), 200)
    for at in range(end + 1):
        code: cython.uint = ord(name[at]) if at < end else 32
        lower: cython.bint = 96 < code < 123
        upper: cython.bint = 64 < code < 91
        if not lower and length and (after_lower or not upper):
            if length > 1:
                count += 1
                tokens[row, count] = state
            if length > 4:
                count += 1
                tokens[row, count] = stem
            if count >= NAME_TOKENS - 1:
                break
            length, state = 0, 1
        if lower or upper:
            state = _mix(state, code | 32)
            length += 1
            if length == 4:
                stem = state
        after_lower = lower
    tokens[row, 0] = count


@cython.cfunc
def _section(address: str) -> str:
    """The folder that an address lies in, such as "products", or else whether it is a site's home page."""
    steps: list[str] = address.rstrip("/").split("/", 6)[3:]
    return " ".join(steps[:-1]) if len(steps) > 1 else "toplevel" if steps else "homepage" if address else ""


@cython.final
@cython.cclass
class Outline:
    """Arrays over a page's blocks, groups and tokens."""

    parents = cython.declare(object, visibility="readonly")
    """For each block, its group."""
    groups = cython.declare(object, visibility="readonly")
    """A row for each group: the group above it (0 for group 0), its first block, its end block, and its look."""
    paths = cython.declare(object, visibility="readonly")
    """For each block, a hash of the looks of the elements above it. A look is a tag and a first class word."""
    holders = cython.declare(object, visibility="readonly")
    """For each element, the innermost group that it is part of or lies in."""
    tokens = cython.declare(object, visibility="readonly")
    """A row for each token: its bag (node * CHANNELS + channel) and its hash."""

    bags: cython.int[:, ::1]
    filled: cython.Py_ssize_t
    names: cython.int[:, ::1]

    @cython.boundscheck(False)
    @cython.wraparound(False)
    def __init__(self, page: Page, wording: Wording) -> None:
        parents: list[int] = page.parents
        first: list[int] = page.first_block
        end: list[int] = page.end_block
        classes: list[int] = page.classes
        tags: list[str] = page.tags
        marks: dict[int, str] = page.marks
        blocks: cython.Py_ssize_t = len(page)
        elements: cython.Py_ssize_t = len(parents)

        spare: cython.Py_ssize_t = len(page.names)
        self.names = np.empty((spare + 1, NAME_TOKENS + 1), np.intc)
        row: cython.Py_ssize_t
        names: list[str] = page.names
        for row in range(spare):
            _split_name(names[row], self.names, row)
        self.tokens = self.bags = np.empty((2 * elements + 16 * blocks, 2), np.intc)
        self.filled = 0

        self.holders = np.empty(elements, np.intc)
        holders: cython.int[::1] = self.holders
        table = np.empty((blocks, 4), np.intc)
        groups: cython.int[:, ::1] = table
        hashes: cython.int[:, ::1] = np.empty((elements, 2), np.intc)  # of the tag, and of the path
        count: cython.Py_ssize_t = 0
        element: cython.Py_ssize_t
        node: cython.Py_ssize_t
        letter: cython.Py_UCS4
        for element in range(elements):
            parent: cython.Py_ssize_t = parents[element]
            group: cython.Py_ssize_t = holders[parent] if element else 0
            holders[element] = group
            tag: cython.longlong = 2
            for letter in tags[element]:
                tag = _mix(tag, ord(letter))
            hashes[element, 0] = tag
            stop: cython.Py_ssize_t = end[element]
            row = classes[element]
            look: cython.longlong = _mix(
                tag, cython.cast(cython.longlong, self.names[row, 1]) if self.names[row, 0] else 0
            )
            hashes[element, 1] = _mix(cython.cast(cython.longlong, hashes[parent, 1]) if element else 0, look)
            if not stop:
                continue
            start: cython.Py_ssize_t = first[element]
            if not element or (stop - start > 1 and stop - start < groups[group, 2] - groups[group, 1]):
                groups[count, 0], groups[count, 1], groups[count, 2], groups[count, 3] = group, start, stop, look
                holders[element] = group = count
                count += 1
            node = start if element and stop - start == 1 else blocks + group
            self.add(node, TAG, tag)
            self.add_name(node, row)
            if element in marks:
                _split_name(marks[element], self.names, spare)
                self.add_name(node, spare)
        self.groups = table[:count]
        meta: dict[str, str] = page.meta
        for about in (meta.get("og:type", ""), meta.get("generator", ""), _section(meta.get("og:url", ""))):
            _split_name(about, self.names, spare)
            self.add_name(blocks, spare)

        self.parents, self.paths = np.empty(blocks, np.intc), np.empty(blocks, np.intc)
        block_parents: cython.int[::1] = self.parents
        paths: cython.int[::1] = self.paths
        owners: list[int] = page.owners
        boxes: list[int] = page.boxes
        starts: list[int] = page.starts
        stops: list[int] = page.stops
        run_elements: list[int] = page.run_elements
        words: cython.int[::1] = wording.words.hashes
        offsets: cython.int[::1] = wording.words.offsets
        at: cython.Py_ssize_t
        for node in range(blocks):
            owner: cython.Py_ssize_t = owners[node]
            box: cython.Py_ssize_t = boxes[node]
            block_parents[node], paths[node] = holders[owner], hashes[box, 1]
            self.add(node, TAG, _mix(cython.cast(cython.longlong, hashes[box, 0]), 1))
            start, stop = starts[node], stops[node]
            for at in range(start, min(stop, start + INLINE_RUNS)):
                element = run_elements[at]
                if element > owner:
                    self.add(node, TAG, _mix(cython.cast(cython.longlong, hashes[element, 0]), 2))
                    self.add_name(node, classes[element])
            for at in range(offsets[node], min(offsets[node + 1], offsets[node] + BLOCK_WORDS)):
                self.add(node, TEXT, words[at])
        for group in range(count):
            node = groups[group, 1]
            for at in range(offsets[node], min(offsets[node + 1], offsets[node] + GROUP_WORDS)):
                self.add(blocks + group, TEXT, words[at])
        self.tokens = self.tokens[: self.filled]

    @cython.cfunc
    @cython.inline
    @cython.boundscheck(False)
    @cython.wraparound(False)
    @cython.initializedcheck(False)
    def add(self, node: cython.Py_ssize_t, channel: cython.int, token: cython.int) -> cython.int:
        if self.filled == self.bags.shape[0]:
            self.grow()
        self.bags[self.filled, 0] = node * 3 + channel
        self.bags[self.filled, 1] = token
        self.filled += 1
        return 0

    @cython.cfunc
    def grow(self) -> None:
        self.tokens = self.bags = np.concatenate((self.tokens, self.tokens))

    @cython.cfunc
    @cython.inline
    @cython.boundscheck(False)
    @cython.wraparound(False)
    @cython.initializedcheck(False)
    def add_name(self, node: cython.Py_ssize_t, row: cython.Py_ssize_t) -> cython.int:
        column: cython.Py_ssize_t
        for column in range(1, self.names[row, 0] + 1):
            self.add(node, NAME, self.names[row, column])
        return 0
