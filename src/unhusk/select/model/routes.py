"""What each group and each block gets to see of the rest of its page.

Both routes start from the states of all blocks, followed by those of all groups. A state is a few rows of `UNIT`
numbers, and its first row is the *message* that others see.
"""

from typing import Any

import cython
import numpy as np

from unhusk.select.model.graph import Graph
from unhusk.select.model.links import UNIT, Links

DECAY = cython.declare(cython.double, 0.8)
"""How much of a message is left after it has passed one block along the page."""

MASSES = [0, UNIT, 2 * UNIT]
PAGE_MASS = 3 * UNIT
"""In what `upward` gives, the columns MASSES over the column PAGE_MASS are shares of the page's predicted body."""


@cython.final
@cython.cclass
class Router:
    """Lays out the links for a graph whose states have `units` rows."""

    parents: cython.int[::1]
    above: cython.int[::1]
    paths: cython.int[::1]
    sizes: cython.float[::1]
    blocks: cython.Py_ssize_t
    groups: cython.Py_ssize_t
    units: cython.Py_ssize_t
    tops: cython.int[::1]
    """For each group, its page's top group."""
    totals: cython.double[::1]
    """The weight of each group, and then of each path."""

    ends: cython.int[:, ::1]
    weights: cython.float[::1]
    count: cython.Py_ssize_t
    arrays: tuple[Any, Any]

    @cython.boundscheck(False)
    @cython.wraparound(False)
    @cython.initializedcheck(False)
    def __init__(self, graph: Graph, units: int) -> None:
        self.parents, self.above, self.paths, self.sizes = graph.parents, graph.above, graph.paths, graph.sizes
        self.blocks, self.groups, self.units = self.parents.shape[0], self.above.shape[0], units
        self.tops, self.totals = np.empty(self.groups, np.intc), np.zeros(self.groups + self.blocks)
        at: cython.Py_ssize_t
        for at in range(self.blocks):
            self.totals[self.parents[at]] += self.sizes[at] + 2
            self.totals[self.groups + self.paths[at]] += self.sizes[at] + 2
        for at in range(self.groups - 1, -1, -1):
            if self.above[at] != at:
                self.totals[self.above[at]] += self.totals[at]
        for at in range(self.groups):
            self.tops[at] = at if self.above[at] == at else self.tops[self.above[at]]

    @cython.cfunc
    def begin(self, capacity: cython.Py_ssize_t) -> None:
        self.arrays = np.empty((capacity, 2), np.intc), np.empty(capacity, np.float32)
        self.ends, self.weights = self.arrays
        self.count = 0

    @cython.cfunc
    @cython.inline
    @cython.boundscheck(False)
    @cython.wraparound(False)
    @cython.initializedcheck(False)
    @cython.exceptval(check=False)
    def link(self, target: cython.Py_ssize_t, source: cython.Py_ssize_t, weight: cython.double) -> cython.void:
        self.ends[self.count, 0] = target
        self.ends[self.count, 1] = source
        self.weights[self.count] = weight
        self.count += 1

    @cython.cfunc
    def finish(self, start: cython.Py_ssize_t, nodes: cython.Py_ssize_t, slots: cython.Py_ssize_t) -> Any:
        ends, weights = self.arrays
        return Links(ends[: self.count], weights[: self.count], start + nodes * slots, (nodes, slots * UNIT))

    @cython.boundscheck(False)
    @cython.wraparound(False)
    @cython.initializedcheck(False)
    @cython.cdivision(True)
    def upward(self) -> Any:
        """For each group: the summed messages of its blocks, of the group above's, of those before it and of the whole
        page; its blocks' mean message, and the group above's; and its own state."""
        states: cython.Py_ssize_t = self.blocks * self.units
        running: cython.Py_ssize_t = states + self.groups * self.units
        out: cython.Py_ssize_t = running + self.blocks
        slots: cython.Py_ssize_t = 6 + self.units
        self.begin(3 * self.blocks + self.groups * slots)
        starts: cython.int[::1] = np.empty(self.groups, np.intc)
        starts[:] = self.blocks
        at: cython.Py_ssize_t
        unit: cython.Py_ssize_t
        group: cython.Py_ssize_t
        for at in range(self.blocks):
            group = self.parents[at]
            starts[group] = min(starts[group], at)
            self.link(out + group * slots + 4, at * self.units, (self.sizes[at] + 2) / self.totals[group])
            if at and self.tops[self.parents[at - 1]] == self.tops[group]:
                self.link(running + at, running + at - 1, 1)
                self.link(running + at, (at - 1) * self.units, (self.sizes[at - 1] + 2) / self.totals[self.tops[group]])
        for at in range(self.groups - 1, -1, -1):
            group = self.above[at]
            if group != at:
                starts[group] = min(starts[group], starts[at])
                self.link(out + group * slots + 4, out + at * slots + 4, self.totals[at] / self.totals[group])
        for at in range(self.groups):
            row: cython.Py_ssize_t = out + at * slots
            self.link(row, row + 4, self.totals[at] / self.totals[self.tops[at]])
            self.link(row + 1, out + self.above[at] * slots, 1)
            self.link(row + 2, running + starts[at], 1)
            self.link(row + 3, out + self.tops[at] * slots + 4, 1)
            self.link(row + 5, out + self.above[at] * slots + 4, 1)
            for unit in range(self.units):
                self.link(row + 6 + unit, states + at * self.units + unit, 1)
        return self.finish(out, self.groups, slots)

    @cython.boundscheck(False)
    @cython.wraparound(False)
    @cython.initializedcheck(False)
    @cython.cdivision(True)
    def downward(self) -> Any:
        """For each block: the sum of the messages of all groups above it; the mean message on its path; the messages of
        its two neighbours; fading means of those before and after it; its own state; and its group's."""
        units: cython.Py_ssize_t = self.units
        states: cython.Py_ssize_t = self.blocks * units
        inherited: cython.Py_ssize_t = states + self.groups * units
        means: cython.Py_ssize_t = inherited + self.groups
        out: cython.Py_ssize_t = means + self.blocks
        slots: cython.Py_ssize_t = 6 + 2 * units
        self.begin(2 * self.groups + self.blocks * (slots + 3))
        at: cython.Py_ssize_t
        unit: cython.Py_ssize_t
        row: cython.Py_ssize_t
        for at in range(self.groups):
            self.link(inherited + at, states + at * units, 0.5)
            if self.above[at] != at:
                self.link(inherited + at, inherited + self.above[at], 1)
        for at in range(self.blocks):
            path: cython.Py_ssize_t = self.paths[at]
            self.link(means + path, at * units, (self.sizes[at] + 2) / self.totals[self.groups + path])
        for at in range(self.blocks):
            row = out + at * slots
            self.link(row, inherited + self.parents[at], 1)
            self.link(row + 1, means + self.paths[at], 1)
            if at and self.tops[self.parents[at - 1]] == self.tops[self.parents[at]]:
                self.link(row + 2, (at - 1) * units, 1)
                self.link(row + 4, row + 2, 1 - DECAY)
                self.link(row + 4, row - slots + 4, DECAY)
            for unit in range(units):
                self.link(row + 6 + unit, at * units + unit, 1)
                self.link(row + 6 + units + unit, states + self.parents[at] * units + unit, 1)
        for at in range(self.blocks - 2, -1, -1):
            row = out + at * slots
            if self.tops[self.parents[at + 1]] == self.tops[self.parents[at]]:
                self.link(row + 3, (at + 1) * units, 1)
                self.link(row + 5, row + 3, 1 - DECAY)
                self.link(row + 5, row + slots + 5, DECAY)
        return self.finish(out, self.blocks, slots)
