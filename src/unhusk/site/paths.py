"""The reference-path method: the body is the longest inner node all of whose leaves are content."""

import numpy as np

from unhusk.select.selection import Selection
from unhusk.site.match import Match


def select(match: Match, first_set_only: bool) -> Selection:
    """Steps 1 to 3 of extraction."""
    page, index = match.page, match.template.index
    content = index.varying[match.nodes]
    if not first_set_only:
        content |= ~index.fixed[match.nodes]
    first, end = np.array(page.first_block), np.array(page.end_block)
    against = np.append(0, np.cumsum(~content & ~match.repeated))
    content &= ~match.repeated
    text = np.append(0, np.cumsum(content * page.sizes))
    best = np.argmax((text[end] - text[first]) * (against[end] == against[first]))
    keep = np.zeros(len(page), np.bool_)
    if against[end[best]] == against[first[best]]:
        keep[first[best] : end[best]] = content[first[best] : end[best]]
    return Selection(np.where(keep, 1.0, 0.25 * content), keep)
