"""The structure that every format shares: the chosen blocks as a flat list of parts, each in its nest of boxes."""

import re
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from typing import Any

import cython
from turbohtml import Element

from unhusk.page import roles
from unhusk.page.model import Page
from unhusk.render.code import is_block_of_code, is_toolbar, numbered_code
from unhusk.render.model import Box, Part
from unhusk.render.tables import read_table

PRE = cython.declare(cython.int, roles.PRE)
STRUCTURE = cython.declare(cython.int, roles.STRUCTURE | roles.HEADING)

MAX_DEPTH = 24
"""Deeper boxes are left out, so that indentation cannot outgrow the text. A level of a list takes two."""

# Forums and shops lay out their posts and cards as lists and quotations.
_LAYOUT = re.compile(r"post|message|comment|reply|product|slide|card|grid|\btab", re.IGNORECASE)
_INTEGER = re.compile(r"\s*([-+]?[0-9]{1,9})(?![0-9])")


def outline(
    page: Page,
    blocks: list[int],
    pictures: Sequence[tuple[int, int]] = (),
    notes: Mapping[int, str] | None = None,
    rules: Sequence[int] = (),
) -> list[Part]:
    """Group `blocks` into parts.

    Args:
        page: The page.
        blocks: Its chosen blocks, in order.
        pictures: The run of each chosen picture, and the block that it comes before.
        notes: The labels of the elements that are footnotes.
        rules: The blocks that come after a horizontal rule.
    """
    outliner: Outliner = Outliner(page, blocks, notes or {}, set(rules))
    waiting: list[tuple[int, int]] = list(pictures)[::-1]
    for block in blocks:
        while waiting and waiting[-1][1] <= block:
            outliner.add_picture(waiting.pop()[0])
        outliner.add_block(block)
    while waiting:
        outliner.add_picture(waiting.pop()[0])
    outliner.end_part()
    return outliner.parts


@cython.final
@cython.cclass
class Outliner:
    """The state of `outline`."""

    page: Any
    blocks: list[int]
    notes: Any
    rules: set[int]
    parents: list[int]
    flags: list[int]
    boxes: list[int]
    breaks: list[int]
    sizes: list[int]
    places: dict[int, tuple[Any, ...]]
    """For an element: its boxes, the kind of part that its text makes, and the heading or table that decides so."""
    last_items: dict[Any, Any]
    parts: list[tuple[Any, ...]]
    holder: object
    """What the last part's lines have in common: their box or heading. None if no line may join it."""
    last_block: cython.Py_ssize_t

    def __init__(self, page: Page, blocks: list[int], notes: Mapping[int, str], rules: set[int]) -> None:
        self.page, self.blocks, self.notes, self.rules = page, blocks, notes, rules
        self.parents, self.flags, self.boxes = page.parents, page.flags, page.boxes
        self.breaks, self.sizes = page.breaks, page.sizes
        self.places = {-1: ((), "p", None)}
        self.parts, self.last_items = [], {}
        self.holder = None
        self.last_block = -2

    @cython.cfunc
    def add_block(self, block: Any) -> None:
        index: cython.Py_ssize_t = block
        box = self.boxes[index]
        chain, kind, detail = self.place(box)
        if kind == "table":
            self.add_to_table(chain, detail, block, box)
            return
        if kind == "pre":
            self.add_to_code(chain, detail, block, box)
            return
        if self.is_beside_code(index) and is_toolbar(self.page, block):
            return
        holder = box if detail is None else detail
        follows: cython.bint = self.last_block == index - 1
        self.last_block = index
        if self.is_code(index):
            self.add_part("pre", chain, [block], box, None)
        elif holder == self.holder and follows and (detail is not None or self.continues(index)):
            self.parts[-1][2].append(block)
        else:
            if self.rules and block in self.rules and self.parts:
                self.add_part("hr", (), [], None, None)
            self.add_part(kind, chain, [block], None, holder)

    @cython.cfunc
    def continues(self, block: cython.Py_ssize_t) -> cython.bint:
        """One `<br>` breaks a line and two end a paragraph, except in code."""
        breaks: cython.Py_ssize_t = self.breaks[block]
        return breaks == 1 or (breaks > 1 and self.code_around(block) == self.code_around(block - 1) >= 0)

    @cython.cfunc
    def code_around(self, block: cython.Py_ssize_t) -> cython.Py_ssize_t:
        """The `<code>` that holds all of a block's text, or -1."""
        element: cython.Py_ssize_t = self.page.owners[block]
        box: cython.Py_ssize_t = self.boxes[block]
        while element > box and self.page.tags[element] != "code":
            element = self.parents[element]
        return element if element > box else -1

    @cython.cfunc
    def is_code(self, block: cython.Py_ssize_t) -> cython.bint:
        flags: cython.int = self.flags[self.boxes[block]]
        return flags & PRE != 0

    @cython.cfunc
    def is_beside_code(self, block: cython.Py_ssize_t) -> cython.bint:
        size: cython.Py_ssize_t = self.sizes[block]
        if size > 40 or self.is_code(block):
            return False
        return (block + 1 < len(self.boxes) and self.is_code(block + 1)) or (block > 0 and self.is_code(block - 1))

    @cython.cfunc
    def add_to_code(self, chain: object, code: set[int], block: Any, box: object) -> None:
        if block not in code:
            return
        if self.parts and self.parts[-1][0] == "pre" and self.parts[-1][2][0] in code:
            self.parts[-1][2].append(block)
        else:
            self.add_part("pre", chain, [block], box, None)

    @cython.cfunc
    def add_picture(self, run: int) -> None:
        element = self.page.run_elements[run]
        chain, kind, detail = self.place(element)
        if kind == "table":
            self.add_to_table(chain, detail, ~run, element)
        else:
            self.add_part("p", chain, [~run], None, None)

    @cython.cfunc
    def add_to_table(self, chain: object, table: Any, line: object, element: object) -> None:
        if not self.parts or self.parts[-1][3] is not table:
            self.add_part("table", chain, [], table, None)
        table.add(line, element)

    @cython.cfunc
    def add_part(self, kind: object, chain: object, lines: object, detail: object, holder: object) -> None:
        self.end_part()
        self.parts.append((kind, chain, lines, detail))
        self.holder = holder

    @cython.cfunc
    def end_part(self) -> None:
        """A paragraph that is all one `<code>` of several lines is a block of code."""
        if self.holder is None:
            return
        kind, chain, lines, _ = self.parts[-1]
        code: cython.Py_ssize_t = self.code_around(lines[0])
        if kind != "p" or code < 0:
            return
        if self.code_around(lines[-1]) == code and (len(lines) > 1 or is_block_of_code(self.page, code, lines[0])):
            self.parts[-1] = ("pre", chain, lines, code)

    @cython.cfunc
    def place(self, element: Any) -> tuple[Any, ...]:
        place = self.places.get(element)
        if place is not None:
            return place
        path: list[Any] = []
        while place is None:
            path.append(element)
            element = self.parents[element]
            place = self.places.get(element)
        while path:
            element = path.pop()
            flags: cython.int = self.flags[element]
            if flags & STRUCTURE or (self.notes and element in self.notes):
                place = self.enter(element, place)
            self.places[element] = place
        return place

    @cython.cfunc
    def enter(self, element: Any, place: tuple[Any, ...]) -> tuple[Any, ...]:
        """The place inside a structural element."""
        page = self.page
        chain: tuple[Any, ...] = place[0]
        tag: str = page.tags[element]
        if place[1] != "p":  # nothing nests in a heading or a cell
            return place
        if tag == "table":
            if code := numbered_code(page, element):
                return chain, "pre", code
            table = read_table(page, element, self.blocks)
            return place if table is None else (chain, "table", table)
        count: cython.Py_ssize_t = page.end_block[element] - page.first_block[element]
        if page.flags[element] & roles.HEADING:
            return (chain, tag, element) if count < 5 else place  # a longer one lacks its end tag
        around = chain[-1] if chain else None
        around_tag = around.tag if around else ""
        note = self.notes.get(element)
        if len(chain) >= MAX_DEPTH:
            return place
        if tag in ("ul", "ol", "menu", "dir"):
            if around is not None and around in self.last_items and around.element == self.parents[element]:
                chain = self.last_items[around].chain  # a list directly in a list belongs to the item before it
            box = Box("ol" if tag == "ol" else "ul", element, chain)
        elif tag == "li":
            if note is None and count > 2 and self.is_layout(element):
                return place
            if around is None or around_tag not in ("ul", "ol"):
                around = Box("ul", self.parents[element], chain)
                if self.parts and (last := self.parts[-1][1][len(chain) :]) and last[0].element == around.element:
                    around = last[0]
            box = self.last_items[around] = Box(tag, element, around.chain)
            if around_tag == "ol":
                if around.numbers is None:
                    around.numbers = _numbers(page.nodes[around.element])
                box.number = around.numbers.get(page.nodes[element])
        elif note is not None:
            box = Box("div", element, chain)
        elif (
            (tag in ("dt", "dd") and around_tag != "dl")
            or (tag == "figcaption" and around_tag != "figure")
            or (tag == "blockquote" and "quote" not in page.class_of(element).lower() and self.is_layout(element))
        ):
            return place
        else:
            box = Box(tag, element, chain)
        box.note = note
        return box.chain, "p", None

    @cython.cfunc
    def is_layout(self, element: Any) -> cython.bint:
        page, blocks = self.page, self.blocks
        if len(blocks) > 5 and page.first_block[element] <= blocks[0] and blocks[-1] < page.end_block[element]:
            return True
        names = f"{page.class_of(element)} {page.marks.get(element, '')}"
        if page.tags[element] == "li":
            kept = bisect_left(blocks, page.end_block[element]) - bisect_left(blocks, page.first_block[element])
            if kept * 2 < len(page.blocks_in(element)):
                return True
        return _LAYOUT.search(names) is not None


def _numbers(ordered: Element) -> dict[Element, int]:
    """The number of each item: https://html.spec.whatwg.org/multipage/grouping-content.html#ordinal-value"""
    items = [
        item
        for child in ordered
        if isinstance(child, Element) and child.tag not in ("ul", "ol")
        for item in ((child,) if child.tag == "li" else child)
        if isinstance(item, Element) and item.tag == "li"
    ]
    step = 1 if ordered.attr("reversed") is None else -1
    start = _INTEGER.match(ordered.attr("start") or "")
    number = int(start[1]) if start else 1 if step > 0 else len(items)
    numbers = {}
    for item in items:
        if (value := item.attr("value")) and (match := _INTEGER.match(value)):
            number = int(match[1])
        numbers[item] = number
        number += step
    return numbers


def shared(one: tuple[Box, ...], other: tuple[Box, ...]) -> int:
    """How many outer boxes two parts have in common."""
    count = 0
    while count < len(one) and count < len(other) and one[count] is other[count]:
        count += 1
    return count
