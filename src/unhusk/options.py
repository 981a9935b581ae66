"""Every setting of an extraction, in one frozen object."""

from dataclasses import dataclass
from os import PathLike
from typing import Literal, get_args

from unhusk.errors import UnhuskError

type Method = Literal["auto", "blocks", "paths"]
type Favor = Literal["balance", "precision", "recall"]

METHODS: tuple[Method, ...] = get_args(Method.__value__)


@dataclass(frozen=True, slots=True, kw_only=True)
class LineBlocks:
    """The parameters of `method="blocks"`."""

    lines: int = 1
    """L: the number of lines in a block."""
    theta: int = 10
    """θ: the effective length that a line needs to mark the edge of a block's text."""
    alpha: float = 1.0
    """α: the weight of the gravity factor."""
    beta: float = 1000.0
    """β: the weight of the relatedness factor."""
    threshold: float = 2900.0
    """Both blocks of a pair are body when the pair's factors add up to more than this."""

    def __post_init__(self) -> None:
        if self.lines < 1 or self.threshold <= 0 or min(self.theta, self.alpha, self.beta) < 0:
            raise UnhuskError("lines and threshold must be positive, and theta, alpha and beta must not be negative")


@dataclass(frozen=True, slots=True, kw_only=True)
class Options:
    """Settings for `extract`. The defaults suit most pages."""

    favor: Favor = "balance"
    """Lean toward less furniture (`precision`) or toward less lost text (`recall`)."""
    keep: str | None = None
    """A CSS selector list: text inside these elements is always body."""
    drop: str | None = None
    """A CSS selector list: these elements are left out. It wins over `keep`."""
    max_bytes: int = 64 * 2**20
    """A larger page, measured after decompression, raises `LimitError`."""
    vectors: str | PathLike[str] | None = None
    """A word2vec file to rank titles with, in place of the built-in table."""
    line_blocks: LineBlocks = LineBlocks()
    """The parameters of `method="blocks"`."""
    first_set_only: bool = False
    """With `method="paths"`, a leaf is content only if its path is in the first set."""

    def __post_init__(self) -> None:
        if self.favor not in get_args(Favor.__value__):
            raise UnhuskError(f"favor must be balance, precision or recall, not {self.favor!r}")
        if self.max_bytes < 1:
            raise UnhuskError(f"max_bytes must be positive, not {self.max_bytes}")
        for selector in (self.keep, self.drop):
            if selector is not None:
                from unhusk.page.selectors import check

                check(selector)
