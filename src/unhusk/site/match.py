"""Lay a template over a page."""

from typing import NamedTuple

import cython
import numpy as np
from numpy.typing import NDArray

from unhusk.page.model import Page
from unhusk.site.leaves import BITS, Leaves, Markup, read_leaves
from unhusk.site.names import step_of
from unhusk.site.outline import Index
from unhusk.site.template import Template

FIT = 0.3
"""A page fits when it has this share of the repeated lines that samples have."""


class Leaf(NamedTuple):
    """What a template says about one block."""

    path: str
    furniture: bool
    """The samples repeat this text on this path."""


class Match:
    """Where each block of a page falls in a template."""

    def __init__(self, template: Template, page: Page) -> None:
        self.template, self.page = template, page
        self._leaves = read_leaves(page)
        self.nodes: NDArray[np.intc] = _locate(template.index, self._leaves)[self._leaves.nodes]
        """Each block's node in the template, or -1."""
        patterns = (self.nodes.astype(np.int64) << BITS | self._leaves.prints).tolist()
        known = template.index.patterns
        self.repeated: NDArray[np.bool_] = np.array([pattern in known for pattern in patterns], np.bool_)
        self.fits = len(known.intersection(patterns)) >= max(FIT * template.repeats_per_page, 1)

    def leaves(self) -> list[Leaf]:
        """Each block's path, and whether it is furniture."""
        paths: list[str] = []
        for parent, markup in zip(self._leaves.parents, self._leaves.markup, strict=True):
            step = step_of(markup, self.template.index.stable).replace(" ", "")
            paths.append(f"{paths[parent]} > {step}" if paths else step)
        verdicts = zip(self._leaves.nodes.tolist(), self.repeated.tolist(), strict=True)
        return [Leaf(paths[node], self.fits and repeated) for node, repeated in verdicts]


def explain(template: Template, page: Page) -> list[Leaf]:
    """Each block's path, and whether the template calls it furniture."""
    return Match(template, page).leaves()


def _locate(index: Index, leaves: Leaves) -> NDArray[np.intc]:
    """The template's node for each of the page's, or -1."""
    children: dict[tuple[int, str], int] = index.children
    parents: list[int] = leaves.parents
    markups: list[Markup] = leaves.markup
    steps: dict[Markup, str] = {}
    found: list[int] = [children.get((-1, "html"), -1)]
    node: cython.Py_ssize_t
    for node in range(1, len(parents)):
        parent = found[parents[node]]
        if parent < 0:
            found.append(-1)
            continue
        markup = markups[node]
        if (step := steps.get(markup)) is None:
            step = steps[markup] = step_of(markup, index.stable)
        found.append(children.get((parent, step), -1))
    return np.array(found, np.intc)
