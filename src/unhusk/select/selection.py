"""What every method returns."""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
from numpy.typing import NDArray

type Kind = Literal["article", "forum", "documentation", "product", "collection", "listing", "service"]

KINDS: tuple[Kind, ...] = get_args(Kind.__value__)


@dataclass(slots=True)
class Selection:
    """A method's verdict on each block of a page."""

    scores: NDArray[np.floating]
    """From 0 to 1."""
    keep: NDArray[np.bool_]
    kind: Kind | None = None
    confidence: float | None = None
    """Only the learned model knows the kind of page and its confidence."""
