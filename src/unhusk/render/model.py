"""What the formats are written from: parts in boxes, and pieces within a part."""

from typing import Any

from turbohtml import Element

ANCHOR_SIGNS = frozenset(("#", "¶", "§", "🔗", "^", "↑", "↩", "↩\ufe0e", "↩\ufe0f"))
"""A link within the page that shows only one of these leads to its own heading, or back from a footnote."""


class Box:
    """A list, item, quotation or other container. Its `tag` is also the HTML to write for it."""

    __slots__ = ("around", "element", "note", "number", "numbers", "tag")

    def __init__(self, tag: str, element: int, around: tuple[Box, ...]) -> None:
        self.tag = tag
        self.element = element
        self.around = around
        self.number: int | None = None
        """The number of an item in an `ol`."""
        self.note: str | None = None
        """The label of a footnote."""
        self.numbers: dict[Element, int] | None = None

    @property
    def chain(self) -> tuple[Box, ...]:
        """The boxes from the outermost to this one. Storing it would make a cycle, and keep the parsed tree alive."""
        return (*self.around, self)


type Part = tuple[str, tuple[Box, ...], list[int], Any]
"""A kind, the boxes around it, its lines and a detail.

The kinds are `p`, `h1` to `h6`, `pre` (the detail is the element that holds the code), `table` (the detail is a
`Table`) and `hr`. A line is a block, or `~run` for a picture.
"""


STRONG, EMPHASIS, STRUCK, LINK, CODE, SUP, SUB = 1, 2, 4, 8, 16, 32, 64
"""The marks of a piece."""
TEXT, FORMULA, IMAGE, NOTE = range(4)
"""The kinds of piece."""

type Piece = tuple[int, str, int, str | None, str | None]
"""A kind, text, marks, the link's address and the image's. The text is "\\n" at a line break."""
