"""What every field's search starts from: the page, its headline, the edges of its body, and the lines near them."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import cython

from unhusk.metadata.cues import CUES
from unhusk.metadata.linked import Linked
from unhusk.metadata.marked import Marked, find_marked
from unhusk.metadata.markup import Markup
from unhusk.page.lookup import Table
from unhusk.page.model import Page
from unhusk.page.words import Count
from unhusk.select.body import Body
from unhusk.select.lexicon import word_table

EDGE = "\0"
"""Stands in a line where an element starts or ends."""

_MOST_MARKED = 9
_STEPS = (0, 1, 2, 4, 8, 16, 40)
_BELOW = [f"below headline {step}" for step in (*_STEPS, "far")]
_ABOVE = [f"above headline {step}" for step in (*_STEPS, "far")]
_BEFORE = [f"before body {step}" for step in (*_STEPS, "far")]
_AFTER = [f"after body {step}" for step in (*_STEPS, "far")]


@dataclass(frozen=True, slots=True)
class Hints:
    """What a site's template knows about one of its pages."""

    site_name: str | None = None
    author_blocks: Sequence[int] = ()
    date_blocks: Sequence[int] = ()


@cache
def _cue_table() -> Table:
    return word_table([" ".join(sorted(CUES["author"] | CUES["by"]))], [1])


class Line:
    """A block near the headline or an edge of the body."""

    __slots__ = ("block", "capitals", "digits", "has_byline_cue", "size", "wide", "words")

    def __init__(self, block: int, size: int, counts: list[int], cues: int) -> None:
        self.block, self.size = block, size
        self.words, self.wide, self.capitals, self.digits = counts
        self.has_byline_cue = bool(cues)


class Clues:
    """One page, ready to be searched. Block numbers refer to `page`, even if the body came from its JSON-LD."""

    def __init__(self, page: Page, body: Body, hints: Hints | None = None) -> None:
        self.page, self.body, self.hints = page, body, hints or Hints()
        shown = body.shown or body
        self.wording, self.kept = shown.wording, shown.kept
        self.headline: int = self.wording.headline
        self.start = self.kept[0] if self.kept else self.headline + 1
        self.end = self.kept[-1] if self.kept else self.start
        self.anchor = self.headline if 0 <= self.headline <= self.end else self.start
        """Where the article begins."""
        self.markup = Markup(page)

    @cached_property
    def linked(self) -> Linked:
        """The page's JSON-LD."""
        return Linked(self.page)

    @cached_property
    def marked(self) -> list[list[Marked]]:
        """The text marked as an author's, and as a date: the few of each that lie nearest to the headline."""
        near = self.anchor + 3
        return [
            sorted(spots, key=lambda spot: abs(spot.block - near))[:_MOST_MARKED]
            if len(spots) > _MOST_MARKED
            else spots
            for spots in find_marked(self.page)
        ]

    @property
    def context(self) -> str:
        """What sort of page this is, as far as that changes where its author and date stand."""
        return "forum" if self.body.selection.kind == "forum" else "article" if self.is_article else "other"

    @cached_property
    def is_article(self) -> bool:
        """Whether the page calls itself an article or a post."""
        return self.page.meta.get("og:type") == "article" or any(rank == "work" for rank, _ in self.linked.subjects)

    @cached_property
    def lines(self) -> list[Line]:
        """The blocks near the headline and the body's edges, and those that the template points to, in order."""
        anchor, start, end = self.anchor, self.start, self.end
        near = {*range(anchor - 6, anchor + 16), *range(start - 8, start + 3), *range(end - 2, end + 8)}
        near.update(self.hints.author_blocks[:8], self.hints.date_blocks[:8])
        sizes: list[int] = self.page.sizes
        blocks = sorted(near.intersection(range(max(min(near), 0), min(max(near) + 1, len(sizes)))))
        counts = self.wording.words.counts[blocks, : Count.DIGITS + 1].tolist()
        vocabulary = self.wording.vocabulary
        cues: cython.int[::1] = _cue_table()(vocabulary.hashes)
        ids: cython.int[::1] = vocabulary.ids
        offsets: cython.int[::1] = vocabulary.offsets
        lines = []
        block: cython.Py_ssize_t
        word: cython.Py_ssize_t
        for block, row in zip(blocks, counts, strict=True):
            bits: cython.int = 0
            for word in range(offsets[block], offsets[block + 1]):
                bits |= cues[ids[word]]
            lines.append(Line(block, sizes[block], row, bits))
        return lines

    def text(self, block: int, run: int = 0) -> str:
        """The start of a block's text, from `run` on, with `EDGE` between its runs."""
        page = self.page
        run = max(run, page.starts[block])
        return EDGE.join(page.runs[run : min(page.stops[block], run + 60)])[:3000]

    def is_in_comment(self, block: int, features: list[str]) -> bool:
        """Whether a name or a date, with the features that `Markup.around` gave it, is that of a reader's comment."""
        if block <= self.start or self.context == "forum":
            return False
        return "in comment" in features or ("is comment" in features and block >= self.end - 2)

    def place(self, block: int) -> list[str]:
        """Features for where a block lies."""
        if self.headline < 0:
            features = ["no headline"]
        else:
            features = [(_BELOW if block >= self.headline else _ABOVE)[bisect_left(_STEPS, abs(block - self.headline))]]
        if block <= self.start:
            features.append(_BEFORE[bisect_left(_STEPS, self.start - block)])
        elif block >= self.end:
            features.append(_AFTER[bisect_left(_STEPS, block - self.end)])
        else:
            features.append("body start" if block < self.start + 4 else "body inside")
        if self.kept and self.body.selection.keep[block]:
            features.append("kept")
        return features
