"""The reference-path method: the body is the longest inner node all of whose leaves are content."""

import cython
import numpy as np
from numpy.typing import NDArray

from unhusk.select.selection import Selection
from unhusk.site.match import Match

PARAGRAPHS = 0.1
"""A node holds paragraphs if this share of the page's content lies in lines directly under it."""
STORY = 0.25
"""If no node has this share directly under it, the content is spread over sections."""


def select(match: Match, headline: int, first_set_only: bool) -> Selection:
    """Steps 1 to 3 of extraction. A block scores 1 in the body, and 0.25 if it is content that lies elsewhere."""
    page, index = match.page, match.template.index
    sizes = np.array(page.sizes)
    content = index.varying[match.places] > 0
    if not first_set_only:
        content |= ~index.fixed[match.places]
    prunable = match.repeated | (np.array(page.link_sizes) * 2 > sizes)
    if headline >= 0:
        prunable[headline] = True
    foreign = ~content & ~prunable
    content &= ~prunable

    first, end = np.array(page.first_block, np.intc), np.array(page.end_block, np.intc)

    def under(values: NDArray[np.generic]) -> NDArray[np.int64]:
        """Each element's sum over its leaves."""
        running = np.append(0, np.cumsum(values, dtype=np.int64))
        return running[end] - running[first]

    text = under(content * sizes)
    parents, boxes = np.array(page.parents, np.intc), np.array(page.boxes)
    # A line that fills its box, as a paragraph does, lies directly under the box's parent.
    holders = np.where((end - first)[boxes] > 1, boxes, parents[boxes].clip(0))
    direct = np.bincount(holders, content * sizes, len(text))
    pruning = direct >= max(PARAGRAPHS * text[0], 1)
    if direct.max() < STORY * text[0]:
        pruning[np.flatnonzero(text * 2 > text[0])[-1]] = True
    text *= (under(foreign) == 0) & ~_unpruned(parents, np.array(page.owners)[prunable], pruning)
    keep = np.zeros(len(page), np.bool_)
    best = text.argmax()
    if text[best]:
        keep[first[best] : end[best]] = content[first[best] : end[best]]
    return Selection(np.where(keep, 1.0, 0.25 * content), keep)


def _unpruned(tree: NDArray[np.intc], owners: NDArray[np.intp], pruning: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """The elements that still hold a leaf of one of the `owners`, once those under `pruning` elements have gone."""
    parents: cython.int[::1] = tree
    result = np.zeros(len(tree), np.bool_)
    result[owners] = True
    holds: cython.uchar[::1] = result.view(np.uint8)
    prunes: cython.uchar[::1] = pruning.view(np.uint8)
    element: cython.Py_ssize_t
    for element in range(len(tree) - 1, -1, -1):
        if prunes[element]:
            holds[element] = 0
        elif holds[element] and element:
            holds[parents[element]] = 1
    return result
