"""Correct the learned model's scores for one page with what it made of the site's other pages."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from unhusk.options import Favor
from unhusk.page import roles
from unhusk.page.model import Page
from unhusk.page.words import Count
from unhusk.select.auto import decide
from unhusk.select.selection import Selection
from unhusk.select.wording import Wording
from unhusk.site.match import Match

# docs/site-mode.md says how these were chosen.
PULL = 0.5
"""How far a block's score moves toward that of its path, if many samples had the path."""
SEQUEL_DEPTH = 3
"""Text this few levels below the story's parent may be more of the story."""
DOUBT = 0.1
"""If no line of its own scores this much, a page has nothing but furniture."""
LABEL = 40
"""A repeated heading, cell or item with fewer characters than this may be a label in the body."""
STOCK_PHRASE = 100
"""On a page made from a database, a repeated line with fewer characters than this is left to the model."""
_FROM_DATABASE = ("product", "collection", "listing", "documentation")
_LEVELS_TO_GROUP = {"td": 3, "th": 3, "caption": 1, "li": 1, "dt": 1, "dd": 1}
"""How far above a cell or an item its table or list is."""


def blend(match: Match, wording: Wording, alone: Selection, favor: Favor) -> Selection | None:
    """The body by page and template together, or None if the template calls all of the page's body furniture.

    The kind and the confidence stay those of the page alone.
    """
    page, index = match.page, match.template.index
    scores = alone.scores.astype(np.float64)
    votes, usual = index.varying[match.places], index.body[match.places]
    trust = votes / (votes + 1)
    main = np.flatnonzero(index.main[match.places] & ~match.repeated)
    if len(main):
        # The model may doubt a whole story, as it does a short one, and still rank its lines well.
        scores[main] *= max(usual[main].max() / max(scores[main].max(), 1e-30), 1)
        story = _holder(page, int(main[0]), int(main[-1]))
        after = np.arange(len(page)) >= page.end_block[story]
        for block in np.flatnonzero(after & (votes < 2) & (scores > 0.5)).tolist():
            after[block] = not _is_beside(page, block, story)
        after[main[-1] :] |= ((votes > 1) & (usual < 0.5))[main[-1] :]  # comments can share the story's element
        # What follows the story stays only if the samples had it as body more often than not.
        scores = np.where(after, scores * trust * (2 * usual - 1).clip(0), scores + PULL * trust * (usual - scores))
    elif alone.keep.any() and scores.max(where=~match.repeated, initial=0) < DOUBT:
        return None
    furniture = _furniture(match, wording, alone.keep)
    if not len(main) and alone.kind in _FROM_DATABASE:
        furniture &= np.array(page.sizes) >= STOCK_PHRASE
    scores = np.where(match.repeated, alone.scores * ~furniture, scores.clip(0, 1))
    return replace(alone, scores=scores, keep=decide(page, wording, scores, favor) & ~furniture)


def _holder(page: Page, first: int, last: int) -> int:
    """The smallest element that holds these blocks as its paragraphs."""
    element = page.boxes[first]
    if len(page.blocks_in(element)) == 1 and element:
        element = page.parents[element]
    while page.end_block[element] <= last:
        element = page.parents[element]
    return element


def _is_beside(page: Page, block: int, story: int) -> bool:
    """Whether a block may be in a second part of the story, such as few samples had. Comments lie deeper."""
    element = page.boxes[block]
    for _ in range(SEQUEL_DEPTH):
        element = page.parents[element]
        if element == page.parents[story] or element < 0:
            break
    return element == page.parents[story]


def _furniture(match: Match, wording: Wording, kept: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """The repeated blocks, less what bodies repeat by nature: code, and labels such as "Ingredients" or "Weight"."""
    page, furniture = match.page, match.repeated.copy()
    if not (doubtful := np.flatnonzero(furniture & kept).tolist()):
        return furniture
    own_before = [0, *(~furniture).cumsum().tolist()]
    for block in reversed(doubtful):
        box = page.boxes[block]
        if page.flags[box] & roles.PRE:
            furniture[block] = False
        elif page.sizes[block] >= LABEL or page.link_sizes[block]:
            continue
        elif levels := _LEVELS_TO_GROUP.get(page.tags[box]):
            for _ in range(levels):
                box = max(page.parents[box], 0)
            furniture[block] = own_before[page.first_block[box]] == own_before[page.end_block[box]]
        elif page.flags[box] & roles.HEADING or wording.words.counts[block, Count.LAST] == Count.COLONS:
            furniture[block] = block + 1 == len(page) or furniture[block + 1] or not kept[block + 1]
    return furniture
