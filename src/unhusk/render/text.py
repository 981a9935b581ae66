"""Plain text."""

from typing import Any

import cython

from unhusk.page.characters import fold
from unhusk.page.model import Page
from unhusk.render.code import code_text
from unhusk.render.indent import join_parts
from unhusk.render.model import ANCHOR_SIGNS, SUB, SUP
from unhusk.render.outline import outline
from unhusk.render.scripts import raised


def to_text(page: Page, blocks: list[int]) -> str:
    """The blocks, with an empty line between paragraphs and a tab between the cells of a row."""
    writer: Writer = Writer(page)
    parts = outline(page, blocks)
    texts: list[str] = []
    for kind, _, lines, detail in parts:
        if kind == "pre":
            texts.append(code_text(page, lines))
        elif kind == "table":
            rows = ["\t".join([text for _, text in row]).rstrip() for row in detail.grid(writer.cell, repeat=False)]
            texts.append("\n".join([writer.cell(detail.caption), *rows] if detail.caption else rows))
        else:
            texts.append(writer.paragraph(lines))
    return join_parts(parts, texts, markdown=False)


@cython.final
@cython.cclass
class Writer:
    """Writes paragraphs straight from their runs, unless their markup could change the text."""

    page: Any
    runs: list[str]
    starts: list[int]
    stops: list[int]
    inliner: Any

    def __init__(self, page: Page) -> None:
        self.page, self.runs, self.starts, self.stops = page, page.runs, page.starts, page.stops
        self.inliner = None

    def cell(self, lines: list[int]) -> str:
        """Some lines as one."""
        text: str = self.paragraph(lines)
        return text.replace("\n", " ")

    @cython.cfunc
    def paragraph(self, lines: list[int]) -> str:
        texts: list[str] = []
        line: cython.Py_ssize_t
        for line in lines:
            start: cython.Py_ssize_t = self.starts[line]
            stop: cython.Py_ssize_t = self.stops[line]
            text: str = self.runs[start] if stop == start + 1 else "".join(self.runs[start:stop])
            if "\\" in text or self.needs_markup(start, stop):
                texts = self.from_pieces(lines)
                return "".join(texts)
            texts.append(fold(text))
        return texts[0] if len(texts) == 1 else "\n".join(texts)

    @cython.cfunc
    def needs_markup(self, start: cython.Py_ssize_t, stop: cython.Py_ssize_t) -> cython.bint:
        """Whether a run may be an anchor sign, or a superscript that would read as further digits of a number."""
        after_digit: cython.bint = False
        index: cython.Py_ssize_t
        for index in range(start, stop):
            run: str = self.runs[index]
            if run:
                first: cython.Py_UCS4 = run[0]
                last: cython.Py_UCS4 = run[len(run) - 1]
                if (after_digit and (first.isdigit() or first in "-−")) or (len(run) < 3 and run in ANCHOR_SIGNS):
                    return True
                after_digit = last.isdigit()
        return False

    @cython.cfunc
    def from_pieces(self, lines: list[int]) -> list[str]:
        if self.inliner is None:
            from unhusk.render.inline import Inliner  # most pages never need it, and it is slow to load

            self.inliner = Inliner(self.page)
        texts: list[str] = []
        for _, text, marks, _, _ in self.inliner(lines):
            if marks & (SUP | SUB) and texts and texts[-1][-1].isdigit():
                text = raised(text, marks & SUP != 0) or text
            texts.append(text)
        return texts
