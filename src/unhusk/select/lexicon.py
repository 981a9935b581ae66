"""The word groups of `data/lexicon.txt`, as bits."""

from functools import cache
from pathlib import Path

import numpy as np

from unhusk.page.lookup import Table, number
from unhusk.page.words import scan_texts

DATA = Path(__file__).parent.parent / "data"
GROUPS = ("stop", "legal", "share", "join", "more", "talk", "byline", "picture", "advert", "menu", "shop")
STOP = 1 << GROUPS.index("stop")


def word_table(lists: list[str], bits: list[int]) -> Table:
    """A table from a word's hash to the `bits` of all the `lists` that have it. Spaces part a list's words."""
    words = scan_texts(lists, segmented=True)
    numbers, hashes = number(words.hashes)
    values = np.zeros(len(hashes), np.intc)
    np.bitwise_or.at(values, numbers, np.repeat(bits, np.diff(words.offsets)))
    return Table(hashes, values)


@cache
def lexicon() -> Table:
    """A table from a word's hash to the bits of its groups."""
    text = (DATA / "lexicon.txt").read_text(encoding="utf-8")
    rows = [line.split(":") for line in text.splitlines() if not line.startswith("#")]
    return word_table([entries for _, entries in rows], [1 << GROUPS.index(group) for group, _ in rows])
