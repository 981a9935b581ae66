"""The flat form of a page, which every later stage reads."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import turbohtml
from turbohtml import Element, Text

from unhusk.page.roles import CHECK, FOLDED, PRE, SKIP, TAGS

_WIDE = "\u3001-\u30ff\u3400-\u9fff\uff01-\uff9f"
_BREAK_BETWEEN_WIDE = re.compile(rf"(?<=[{_WIDE}])[ \t]*+\n[ \t\n]*+(?=[{_WIDE}])")


def collapse(text: str) -> str:
    """Fold white space as a browser does: a source line break between Chinese characters is no space (CSS Text 3)."""
    if "\n" in text and not text.isascii() and (stripped := text.strip()) and "\n" in stripped:
        text = _BREAK_BETWEEN_WIDE.sub("", stripped)
    return " ".join(text.split())


def _shown_strings(node: Element) -> Iterator[str]:
    for child in node.descendants:
        if (
            isinstance(child, Text)
            and isinstance(parent := child.parent, Element)
            and not TAGS.get(parent.tag, 0) & (SKIP | CHECK)
        ):
            yield child.data


@dataclass(slots=True, eq=False)
class Page:
    """Parallel lists, in document order, of a page's elements, runs and blocks.

    A *run* is a text node, an image (with empty text) or a formula. A *block* is a line as a browser lays it out: the
    runs between two block-level tags or `<br>`s. A whole `<pre>` is one block. Every block has visible text.
    """

    tree: turbohtml.Document
    url: str | None
    title: str = ""
    """The text of `<title>`."""
    meta: dict[str, str] = field(default_factory=dict)
    """The first `content` for each lower-cased `property`, `name`, `itemprop` or `http-equiv` of a `<meta>`."""
    base: str | None = None
    """The first `href` of a `<base>`."""
    link_base: str | None = None
    """What `addresses.base_of` has worked out."""
    json_ld: list[str] = field(default_factory=list)
    """The text of each JSON-LD script."""

    # Elements. The first is <html>; those that hold nothing for a reader, such as <head>, are not listed.
    nodes: list[Element] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    parents: list[int] = field(default_factory=list)
    """-1 for <html>."""
    flags: list[int] = field(default_factory=list)
    """See `roles`."""
    classes: list[int] = field(default_factory=list)
    """An index into `names`."""
    first_block: list[int] = field(default_factory=list)
    end_block: list[int] = field(default_factory=list)
    """Blocks `first_block[e]` up to `end_block[e]` lie wholly inside element `e`. Both are 0 if none does."""

    names: list[str] = field(default_factory=lambda: [""])
    """The distinct `class` attributes."""
    marks: dict[int, str] = field(default_factory=dict)
    """The `id`, `role` and `itemprop` values, joined by spaces, of the elements that have any."""
    menus: list[int] = field(default_factory=list)
    """The elements that were each taken as one block, without listing what is inside."""
    threads: list[int] = field(default_factory=list)
    """The elements that are named as readers' comments."""
    controls: list[int] = field(default_factory=list)
    """For each form control, its parent element."""

    # Runs
    runs: list[str] = field(default_factory=list)
    """Text as in the source, white space included."""
    run_elements: list[int] = field(default_factory=list)
    """The text node's parent, or the image or formula itself."""

    # Blocks
    starts: list[int] = field(default_factory=list)
    stops: list[int] = field(default_factory=list)
    """A block is `runs[starts[b]:stops[b]]`."""
    boxes: list[int] = field(default_factory=list)
    """The nearest block-level element around the block."""
    owners: list[int] = field(default_factory=list)
    """The deepest element around all of the block's text. It is the box, or an inline element inside it."""
    sizes: list[int] = field(default_factory=list)
    """The number of characters other than white space."""
    link_sizes: list[int] = field(default_factory=list)
    link_counts: list[int] = field(default_factory=list)
    breaks: list[int] = field(default_factory=list)
    """The number of `<br>`s directly before the block."""

    # Images on lines without text
    pictures: list[int] = field(default_factory=list)
    """The image's run."""
    picture_blocks: list[int] = field(default_factory=list)
    """The block that follows it, or the number of blocks if none does."""

    def __len__(self) -> int:
        """The number of blocks."""
        return len(self.starts)

    def text(self, block: int) -> str:
        """A block's text: code exactly as written, anything else with its white space folded."""
        if self.flags[self.boxes[block]] & FOLDED:  # its run has only the labels of its links
            return collapse(" ".join(_shown_strings(self.nodes[self.boxes[block]])))
        text = "".join(self.runs[self.starts[block] : self.stops[block]])
        return text.strip("\n").rstrip() if self.flags[self.boxes[block]] & PRE else collapse(text)

    def root_attribute(self, name: str) -> str | None:
        """An attribute of `<html>`, even if the caller has dropped that element."""
        return None if self.tree.root is None else self.tree.root.attr(name)

    def class_of(self, element: int) -> str:
        """An element's `class` attribute."""
        return self.names[self.classes[element]]

    def blocks_in(self, element: int) -> range:
        """The blocks that lie wholly inside an element."""
        return range(self.first_block[element], self.end_block[element])
