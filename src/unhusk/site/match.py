"""Lay a template over a page."""

from itertools import compress, repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from unhusk.page.model import Page
from unhusk.site.leaves import BITS, PROSE, read_leaves
from unhusk.site.names import spell
from unhusk.site.template import Template

FIT = 0.15
"""A page fits when it has this share of the repeated lines that samples have."""


class Leaf(NamedTuple):
    """What a template says about one block."""

    path: str
    furniture: bool
    """The samples repeat this text on this path."""


class Match:
    """Where each block of a page falls in a template."""

    def __init__(self, template: Template, page: Page) -> None:
        self.template, self.page, index = template, page, template.index
        self.leaves = read_leaves(page)
        self.paths = spell(self.leaves, index.stable, {})
        places = np.zeros(len(self.leaves.parents), np.int64)
        places[list(self.paths)] = list(map(index.numbers.get, self.paths.values(), repeat(-1)))
        self.places: NDArray[np.int64] = places[self.leaves.nodes]
        """Each block's row in the template's index."""
        patterns = (self.places << BITS | self.leaves.prints).tolist()
        self.repeated: NDArray[np.bool_] = np.array(list(map(index.patterns.__contains__, patterns)), np.bool_)
        if not index.lookalikes.isdisjoint(prints := self.leaves.prints.tolist()):
            for block in compress(range(len(page)), map(index.lookalikes.__contains__, prints)):
                self.repeated[block] |= page.sizes[block] >= PROSE and index.varying[self.places[block]] < 2
        if index.patterns:
            needed = max(FIT * template.repeats_per_page, min(len(index.patterns), 3) // 2 + 1)
            self.fits = len(index.patterns.intersection(patterns)) >= needed
        else:  # the samples had no furniture, so only their paths can tell
            self.fits = bool(np.dot(index.varying[self.places] > 1, page.sizes) * 2 > sum(page.sizes))


def explain(template: Template, page: Page) -> list[Leaf]:
    """Each block's path, and whether the template calls it furniture."""
    match = Match(template, page)
    verdicts = zip(match.leaves.nodes.tolist(), match.repeated.tolist(), strict=True)
    return [Leaf(match.paths[node], match.fits and repeated) for node, repeated in verdicts]
