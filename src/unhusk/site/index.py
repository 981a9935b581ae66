"""A template's paths, and the tables for looking a page's leaves up in them."""

from typing import NamedTuple

import numpy as np

from unhusk.site.leaves import BITS
from unhusk.site.names import names_in


class Place(NamedTuple):
    """A path, and what the samples showed about the leaves on it."""

    path: str
    """Steps from an ancestor down to the leaf, such as `div#main > div.story > p`."""
    varying: int = 0
    """The number of samples with text of their own here. If there are any, the path is in the first set."""
    body: float = 0.0
    """The learned model's mean score for that text, or for the repeated text if there is no other."""
    main: bool = False
    """In the articles that have this path, most of the body lies on it."""
    author: bool = False
    date: bool = False
    repeats: tuple[tuple[int, str], ...] = ()
    """The fingerprint and first words of each repeated line. If there are any, the path is in the second set."""


class Index:
    """Columns over the places. Each has one more row, which stands for any path that the template lacks."""

    def __init__(self, places: tuple[Place, ...]) -> None:
        self.numbers = {place.path: number for number, place in enumerate(places)}
        self.stable = names_in(self.numbers)
        rows = (*places, Place(""))
        self.varying = np.array([place.varying for place in rows])
        self.fixed = np.array([bool(place.repeats) for place in rows])
        self.body = np.array([place.body for place in rows])
        self.main = np.array([place.main for place in rows])
        self.author = np.array([place.author for place in rows])
        self.date = np.array([place.date for place in rows])
        self.patterns = {number << BITS | mark for number, place in enumerate(places) for mark, _ in place.repeats}
        self.lookalikes = {mark for place in places if place.body >= 0.5 for mark, _ in place.repeats}
        """Repeated text that passes for body. It is furniture in a layout that the samples lacked, too."""
