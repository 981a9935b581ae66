"""Choose a field's value among the page's mentions, with a log-linear model that `training/metadata.py` fits."""

import json
from collections.abc import Container, Hashable, Mapping, Sequence
from functools import cache
from itertools import repeat
from math import exp

from unhusk.metadata.cues import DATA

type Weights = Mapping[str, float]

WEIGHTS = DATA / "metadata.json"
FLOOR = "floor"
"""The weight that the odds of a value must reach, as a logarithm, for it to be returned."""
HINT = 4.0
"""What a template's word adds to a mention's score: enough to return a bare name or date far from the headline."""


class Mention[T]:
    """One place where the page may be stating a field's value."""

    __slots__ = ("block", "features", "key", "measures", "value")

    def __init__(self, value: T, key: Hashable, features: list[str], block: int | None = None) -> None:
        self.value = value
        self.key = key
        """Mentions with equal keys state the same value."""
        self.features = features
        self.measures: Sequence[tuple[str, float]] = ()
        """Features that have a size."""
        self.block = block
        """The block that shows it, if one does."""


@cache
def shipped_weights() -> dict[str, Weights]:
    """The weights for `title`, `author` and `date`."""
    weights: dict[str, Weights] = json.loads(WEIGHTS.read_bytes())
    return weights


def choose[T](mentions: list[Mention[T]], weights: Weights, hinted: Container[int] = ()) -> tuple[T | None, int | None]:
    """The value whose mentions have the best odds together, and the block that shows it best.

    `hinted` holds the blocks where the site's other pages show this field.
    """
    weight, zeros = weights.get, repeat(0.0)
    totals: dict[Hashable, float] = {}
    odds = []
    for mention in mentions:
        score = sum(map(weight, mention.features, zeros, strict=False))
        for name, size in mention.measures:
            score += weight(name, 0.0) * size
        if mention.block is not None and mention.block in hinted:
            score += HINT
        odds.append(exp(score))
        totals[mention.key] = totals.get(mention.key, 0.0) + odds[-1]
    if not totals or totals[key := max(totals, key=totals.__getitem__)] < exp(weights[FLOOR]):
        return None, None
    best = sorted((-odds[index], index) for index, mention in enumerate(mentions) if mention.key == key)
    blocks = [block for _, index in best if (block := mentions[index].block) is not None]
    return mentions[best[0][1]].value, blocks[0] if blocks else None
