"""From a page and a method to the blocks that make the body."""

from dataclasses import dataclass

import numpy as np

from unhusk.options import Method, Options
from unhusk.page.model import Page
from unhusk.select import line_blocks
from unhusk.select.selection import Selection
from unhusk.select.wording import Wording


@dataclass(slots=True)
class Body:
    """A page and the choice made on it. Renderers and metadata read this."""

    page: Page
    wording: Wording
    selection: Selection
    kept: list[int]
    """The body's blocks in order, without the headline."""


def find_body(page: Page, method: Method, options: Options) -> Body:
    """Run a method, then apply what holds for all of them."""
    wording = Wording(page)
    selection = line_blocks.select(page, wording, options.line_blocks)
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
