"""From a page and a method to the blocks that make the body."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from unhusk.options import Method, Options
from unhusk.page.model import Page
from unhusk.select import line_blocks
from unhusk.select.selection import Selection
from unhusk.select.wording import Wording

type Select = Callable[[Page, Wording, Method, Options], Selection]


@dataclass(slots=True)
class Body:
    """A page and the choice made on it. Renderers and metadata read this."""

    page: Page
    wording: Wording
    selection: Selection
    kept: list[int]
    """The body's blocks in order, without the headline."""


def choose(page: Page, wording: Wording, method: Method, options: Options) -> Selection:
    """Run a method that needs nothing but the page."""
    return line_blocks.select(page, wording, options.line_blocks)


def find_body(page: Page, method: Method, options: Options, select: Select = choose) -> Body:
    """Run a method, then apply what holds for all of them. Site mode passes a `select` of its own."""
    wording = Wording(page)
    selection = select(page, wording, method, options)
    if wording.headline >= 0:
        selection.keep[wording.headline] = False
    if options.keep:
        wanted = set(page.tree.select(options.keep))
        inside = [False] * (len(page.nodes) + 1)
        for element, node in enumerate(page.nodes):
            inside[element] = inside[page.parents[element]] or node in wanted
        for block, (start, stop) in enumerate(zip(page.starts, page.stops, strict=True)):
            selection.keep[block] |= any(inside[element] for element in page.run_elements[start:stop])
    return Body(page, wording, selection, np.flatnonzero(selection.keep).tolist())
