"""The inside of a paragraph: its runs as pieces of evenly styled text, images, formulas and footnote marks."""

import re
from collections.abc import Mapping
from typing import Any

import cython

from unhusk.page import roles
from unhusk.page.addresses import absolute
from unhusk.page.characters import fold
from unhusk.page.model import Page, collapse
from unhusk.render.model import (
    ANCHOR_SIGNS,
    CODE,
    EMPHASIS,
    FORMULA,
    IMAGE,
    LINK,
    NOTE,
    STRONG,
    STRUCK,
    SUB,
    SUP,
    TEXT,
    Piece,
)
from unhusk.render.pictures import Images
from unhusk.render.tex import split_formulas

_MARKS = cython.declare(
    dict,
    {"b": STRONG, "strong": STRONG, "i": EMPHASIS, "em": EMPHASIS, "sup": SUP, "sub": SUB}
    | dict.fromkeys(("s", "del", "strike"), STRUCK)
    | dict.fromkeys(("code", "kbd", "samp", "tt", "pre"), CODE),
)
_STYLE = re.compile(
    r"font-weight: ?(?:(bold|[6-9]00)|(normal|400))|(font-style: ?italic)|(line-through)", re.IGNORECASE
)
_SCHEMES = ("http", "https", "mailto", "tel", "ftp")
_SPECIAL = cython.declare(cython.int, roles.IMAGE | roles.MATHS)


@cython.final
@cython.cclass
class Inliner:
    """Makes the pieces of one page's paragraphs."""

    page: Any
    images: Any
    references: Any
    base: Any
    styles: dict[int, tuple[Any, ...]]
    """For an element: its marks, its link's address, whether that link stays in the page, and its footnote's label."""
    pieces: list[tuple[Any, ...]]
    space: str
    """The white space since the last piece."""
    space_marks: cython.int

    def __init__(self, page: Page, images: Images | None = None, references: Mapping[int, str] | None = None) -> None:
        """Without `images`, images and the addresses of links are left out."""
        self.page, self.images, self.references = page, images, references or {}
        self.base = images.base if images else None
        self.styles = {-1: (0, None, False, None)}

    def __call__(self, lines: list[int]) -> list[Piece]:
        """The pieces of some lines, with their white space folded."""
        page = self.page
        self.pieces = []
        for line in lines:
            count: cython.Py_ssize_t = len(self.pieces)
            if count:
                self.pieces.append((TEXT, "\n", 0, None, None))
            self.space = ""
            if line < 0:
                self.add_runs(~line, ~line + 1)
            else:
                self.add_runs(page.starts[line], page.stops[line])
            if count and len(self.pieces) == count + 1:
                self.pieces.pop()
        merged: list[Piece] = _merge(self.pieces)
        return merged

    @cython.cfunc
    def add_runs(self, run: cython.Py_ssize_t, stop: cython.Py_ssize_t) -> None:
        runs: list[str] = self.page.runs
        elements: list[int] = self.page.run_elements
        all_flags: list[int] = self.page.flags
        while run < stop:
            element = elements[run]
            style = self.style(element)
            marks, link, is_local, note = style
            flags: cython.int = all_flags[element]
            end: cython.Py_ssize_t = run + 1
            if flags & _SPECIAL:
                if runs[run]:
                    self.add(FORMULA, runs[run], marks & LINK, link, None)
                elif self.images is not None and (image := self.images.describe(element)) is not None:
                    address, text = image
                    kind = IMAGE if address else FORMULA if text.startswith("$") else TEXT
                    self.add(kind, text, marks & LINK, link, address)
                run = end
                continue
            while end < stop and self.joins(elements[end], style):
                end += 1
            source: str = runs[run] if end == run + 1 else "".join(runs[run:end])
            run = end
            text = fold(source)
            if not text or source[0].isspace():
                self.space_marks = marks & self.space_marks if self.space else marks
            if not text:
                self.space += source[:200]
            elif note is not None:
                if not self.pieces or self.pieces[-1][:2] != (NOTE, note):
                    self.add(NOTE, note, 0, None, None)
            elif not (is_local and text in ANCHOR_SIGNS):
                if source[0].isspace():
                    self.space += source[: len(source) - len(source.lstrip())]
                self.add(TEXT, text, marks, link, None)
                if source[-1].isspace():
                    self.space, self.space_marks = source[len(source.rstrip()) :], marks
            if len(self.space) > 200:
                self.space = "\n" if "\n" in self.space else " "

    @cython.cfunc
    def joins(self, element: Any, style: tuple[Any, ...]) -> cython.bint:
        flags: cython.int = self.page.flags[element]
        return not flags & _SPECIAL and self.style(element) is style

    @cython.cfunc
    def add(self, kind: object, text: str, marks: cython.int, link: object, address: object) -> None:
        """Add a piece, after a space that has the marks common to both of its neighbours."""
        if self.space and self.pieces and (last := self.pieces[-1])[1] != "\n":
            edges: str = last[1][-1:] + self.space + text[:1]
            if edges.isascii() or kind != TEXT or last[0] != TEXT or " " in collapse(edges):
                common = marks & last[2] & (self.space_marks | ~CODE) & ~(0 if link == last[3] else LINK)
                self.pieces.append((TEXT, " ", common, link if common & LINK else None, None))
        self.space = ""
        self.pieces.append((kind, text, marks, link, address))

    @cython.cfunc
    def style(self, element: Any) -> tuple[Any, ...]:
        style = self.styles.get(element)
        if style is not None:
            return style
        parents: list[int] = self.page.parents
        path: list[Any] = []
        while style is None:
            path.append(element)
            element = parents[element]
            style = self.styles.get(element)
        while path:
            element = path.pop()
            style = self.styles[element] = self.restyle(element, style)
        return style

    @cython.cfunc
    def restyle(self, element: Any, style: tuple[Any, ...]) -> tuple[Any, ...]:
        """The style inside an element. It is the very object `style` if the element changes nothing."""
        tag: str = self.page.tags[element]
        old: cython.int = style[0]
        if self.references and element in self.references:
            return 0, None, False, self.references[element]
        if style[3] is not None:
            return style
        if tag == "a":
            href: str = self.page.nodes[element].attr("href") or ""
            link = None if self.base is None or href == "#" else absolute(self.base, href, _SCHEMES)
            return old | LINK if link else old & ~LINK, link, "#" in href, None
        marks: cython.int = old | _MARKS.get(tag, 0)
        if tag in ("span", "b", "strong") and (css := self.page.nodes[element].attr("style")):
            for bold, normal, italic, struck in _STYLE.findall(css):
                marks &= ~(STRONG if normal else 0)
                marks |= STRONG if bold else EMPHASIS if italic else STRUCK if struck else 0
        return style if marks == old else (marks, style[1], style[2], None)


@cython.cfunc
def _merge(pieces: list[tuple[Any, ...]]) -> list[Any]:
    """Join neighbouring pieces of one style, then take out the formulas that the author typed as TeX."""
    merged: list[Any] = []
    index: cython.Py_ssize_t = 0
    while index < len(pieces):
        piece = pieces[index]
        kind, text, marks, link, _ = piece
        end: cython.Py_ssize_t = index + 1
        if kind == TEXT:
            # Emphasis within code is lost, because Markdown cannot write two spans of code side by side.
            mask = CODE if marks & CODE else -1
            while end < len(pieces) and (other := pieces[end])[0] == TEXT:
                if other[2] & mask != marks & mask or other[3] != link:
                    break
                end += 1
            if end > index + 1:
                text = "".join([other[1] for other in pieces[index:end]])
                piece = (kind, text, marks, link, None)
        index = end
        if kind == TEXT and not marks & CODE and may_hold_tex(text):
            for number, part in enumerate(split_formulas(text)):
                if part:
                    merged.append((FORMULA if number % 2 else TEXT, part, marks, link, None))
        else:
            merged.append(piece)
    return merged


@cython.ccall
def may_hold_tex(text: str) -> cython.bint:
    """A quick test that spares most text the search for formulas."""
    return "\\" in text or "$" in text


@cython.ccall
def groups(pieces: list[Piece], marks: int) -> list[tuple[int, list[Piece]]]:
    """Split `pieces` into the stretches to wrap in one of `marks` each; 0 for a single piece with none of them.

    The mark that reaches furthest goes outside, but never so as to cut a link in two.
    """
    found: list[tuple[int, list[Piece]]] = []
    wanted: cython.int = marks
    start: cython.Py_ssize_t = 0
    reach: list[int] = [0] * 7
    """How far each mark is known to go on. Looking only once keeps the work linear."""
    while start < len(pieces):
        own: cython.int = pieces[start][2]
        best: cython.int = 0
        best_end: cython.Py_ssize_t = start + 1
        bit: cython.int
        for bit in range(7):
            mark: cython.int = 1 << bit
            if not own & wanted & mark:
                continue
            end: cython.Py_ssize_t = reach[bit]
            if end <= start:
                end = start + 1
                while end < len(pieces) and pieces[end][2] & mark:
                    if mark == LINK and pieces[end][3] != pieces[start][3]:
                        break
                    end += 1
                if mark < LINK and wanted & LINK and end < len(pieces) and (link := pieces[end][3]):
                    while end > start and pieces[end - 1][3] == link:
                        end -= 1
                reach[bit] = end
            if end > best_end or (end == best_end and not best):
                best, best_end = mark, end
        found.append((best, pieces[start:best_end]))
        start = best_end
    return found
