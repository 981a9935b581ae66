"""A template's paths, and the tables for looking a page's leaves up in them."""

from typing import NamedTuple

import numpy as np

from unhusk.site.leaves import BITS
from unhusk.site.names import names_in

MAIN_SHARE = 0.5
MAIN_SCORE = 0.7
"""A main path holds this share of the body in the samples that have it, and its text has this mean score."""


class Place(NamedTuple):
    """A path, and what the samples showed about the leaves on it."""

    path: str
    """Steps from an ancestor down to the leaf, such as `div#main > div.story > p`."""
    varying: int = 0
    """The number of samples with text of their own here. If there are any, the path is in the first set."""
    body: float = 0.0
    """The learned model's mean score for that text."""
    share: float = 0.0
    """The mean share of those samples' bodies that lies here."""
    author: bool = False
    date: bool = False
    repeats: tuple[tuple[int, str], ...] = ()
    """The fingerprint and first words of each repeated line. If there are any, the path is in the second set."""


class Index:
    """Columns over the places. Each has one more row, which stands for any path that the template lacks."""

    def __init__(self, places: tuple[Place, ...], samples: int) -> None:
        self.numbers = {place.path: number for number, place in enumerate(places)}
        self.stable = names_in(self.numbers)
        rows = (*places, Place(""))
        self.varying = np.array([place.varying for place in rows])
        self.fixed = np.array([bool(place.repeats) for place in rows])
        self.body = np.array([place.body for place in rows])
        self.main = np.array([place.share >= MAIN_SHARE and place.body >= MAIN_SCORE for place in rows])
        self.main &= self.varying >= min(2, samples // 2)
        self.author = np.array([place.author for place in rows])
        self.date = np.array([place.date for place in rows])
        self.patterns = {number << BITS | mark for number, place in enumerate(places) for mark, _ in place.repeats}
