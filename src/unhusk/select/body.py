"""From a page and a method to the blocks that make the body."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from unhusk.options import Method, Options
from unhusk.page.model import Page
from unhusk.select import auto, line_blocks
from unhusk.select.copies import drop_copies
from unhusk.select.embedded import embedded_body
from unhusk.select.selection import Selection
from unhusk.select.status import Status, status_of
from unhusk.select.wording import Wording

type Select = Callable[[Page, Wording, Method, Options], Selection]

_REPEATS_ITSELF = ("forum", "documentation")
"""Posts quote one another, and a reference describes one parameter under many functions."""
_EMBEDDED_CONFIDENCE = 0.83
"""The mean F1 of `articleBody` against the labelled text, on the training pages that have both."""


@dataclass(slots=True)
class Body:
    """A page and the choice made on it. Renderers and metadata read this."""

    page: Page
    wording: Wording
    selection: Selection
    kept: list[int]
    """The body's blocks in order, without the headline."""
    status: Status = "ok"
    shown: Body | None = None
    """If this body was recovered from JSON-LD: the verdict on the page's own blocks, none of which is kept."""


def choose(page: Page, wording: Wording, method: Method, options: Options) -> Selection:
    """Run a method that needs nothing but the page."""
    if method == "blocks":
        return line_blocks.select(page, wording, options.line_blocks)
    return auto.select(page, wording, options.favor)


def find_body(page: Page, method: Method, options: Options, select: Select = choose) -> Body:
    """Run a method, then apply what holds for all of them. Site mode passes a `select` of its own."""
    wording = Wording(page)
    selection = select(page, wording, method, options)
    if wording.headline >= 0:
        selection.keep[wording.headline] = False
    for menu in page.menus:
        selection.keep[page.first_block[menu] : page.end_block[menu]] = False
    if method == "auto" and selection.kind not in _REPEATS_ITSELF:
        drop_copies(page, wording.words, selection.keep)
    if options.keep and (wanted := _blocks_matching(page, options.keep)):
        selection.keep[wanted] = True
        return Body(page, wording, selection, selection.keep.nonzero()[0].tolist())
    kept = selection.keep.nonzero()[0].tolist()
    embedded = embedded_body(page, wording, kept) if method == "auto" and not options.drop else None
    status = "ok" if embedded else status_of(page, kept, len(kept) < 4 and bool((selection.scores[kept] < 0.5).all()))
    if status == "ok" and not embedded:
        return Body(page, wording, selection, kept)
    selection.keep[:] = False
    nothing = Body(page, wording, replace(selection, kind=None, confidence=selection.confidence and 0.0), [], status)
    if not embedded:
        return nothing
    count = len(embedded[0])
    whole = Selection(np.ones(count), np.ones(count, np.bool_), "article", _EMBEDDED_CONFIDENCE)
    return Body(*embedded, whole, list(range(count)), shown=nothing)


def _blocks_matching(page: Page, selector: str) -> list[int]:
    wanted = set(page.tree.select(selector))
    inside = [False] * (len(page.nodes) + 1)
    for element, node in enumerate(page.nodes):
        inside[element] = inside[page.parents[element]] or node in wanted
    return [
        block
        for block, (start, stop) in enumerate(zip(page.starts, page.stops, strict=True))
        if any(inside[page.run_elements[run]] and page.runs[run].strip() for run in range(start, stop))
    ]
