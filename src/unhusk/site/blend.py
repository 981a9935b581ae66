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
WEIGHT = 0.6
"""On a page with a main path: the weight of the log odds of the page's own score, and of those of its path's."""
GENTLE = 0.3
"""On other pages: how far a score moves toward its path's."""
LABEL = 40
"""A repeated heading, cell or item with fewer characters than this may be a label in the body."""
SURE = 0.01
OWN = 0.03
_ITEMS = frozenset(("td", "th", "caption", "li", "dt", "dd"))


def blend(match: Match, wording: Wording, alone: Selection, favor: Favor) -> Selection | None:
    """The body by page and template together, or None if the template calls all of the page's body furniture."""
    page, index = match.page, match.template.index
    own = alone.scores.astype(np.float64)
    votes, usual = index.varying[match.places], index.body[match.places]
    main = np.flatnonzero(index.main[match.places] & ~match.repeated)
    if len(main):
        # A path that few samples had leans on this page's score, unless it follows the end of the body.
        guess = own.copy()
        guess[main] = usual[main]
        guess[_end(page, int(main[0]), int(main[-1])) :] = 0
        scores = 1 / (
            1 + (_odds_against(own, OWN) * _odds_against((votes * usual + guess) / (votes + 1), SURE)) ** WEIGHT
        )
    else:
        scores = own + GENTLE * votes / (votes + 1) * (usual - own)
    furniture = _furniture(match, wording, alone.keep)
    scores = np.where(match.repeated, own * ~furniture, scores)
    if not len(main) and alone.keep.any() and scores.max(where=~match.repeated, initial=0) < 0.1:
        return None
    return replace(alone, scores=scores, keep=decide(page, wording, scores, favor) & ~furniture)


def _odds_against(chances: NDArray[np.float64], margin: float) -> NDArray[np.float64]:
    return 1 / chances.clip(margin, 1 - margin) - 1


def _end(page: Page, first: int, last: int) -> int:
    """The block after the smallest element that holds these blocks as its paragraphs."""
    element = page.boxes[first]
    if len(page.blocks_in(element)) == 1 and element:
        element = page.parents[element]
    while page.end_block[element] <= last:
        element = page.parents[element]
    return page.end_block[element]


def _furniture(match: Match, wording: Wording, kept: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """The repeated blocks, less what bodies repeat by nature: code, and labels such as "Ingredients" or "Weight"."""
    page, repeated = match.page, match.repeated
    furniture = repeated.copy()
    for block in reversed(np.flatnonzero(repeated & kept).tolist()):
        box = page.boxes[block]
        if page.flags[box] & roles.PRE:
            furniture[block] = False
        elif page.sizes[block] < LABEL and not page.link_sizes[block]:
            if page.tags[box] in _ITEMS:
                group = page.blocks_in(
                    page.parents[page.parents[box]] if page.tags[box][0] == "t" else page.parents[box]
                )
                furniture[block] = repeated[max(group.start, block - 10) : min(group.stop, block + 10)].all()
            elif page.flags[box] & roles.HEADING or wording.words.counts[block, Count.LAST] == Count.COLONS:
                furniture[block] = block + 1 == len(page) or furniture[block + 1] or not kept[block + 1]
    return furniture
