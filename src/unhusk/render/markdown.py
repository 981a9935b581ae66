"""GitHub-flavoured Markdown: https://github.github.com/gfm/"""

import re

from unhusk.page.model import Page
from unhusk.render.code import code_text, language
from unhusk.render.indent import join_parts
from unhusk.render.inline import Inliner
from unhusk.render.markdown_inline import fence, write_line
from unhusk.render.model import LINK, STRONG, Box, Piece
from unhusk.render.prepare import prepare
from unhusk.render.tables import Table

_BLOCK_START = re.compile(
    r"^(?:(?=#{1,6}(?: |$)|>|[-+](?: |$)|[-=|: ]+$)|[0-9]{1,9}(?=[.)](?: |$)))",
    re.MULTILINE,
)
_CLOSING_HASHES = re.compile(r"(?:^| )(?=#++$)")
_LIKE_A_DEFINITION = re.compile(r"[^ \n]++(?:$|\s++[\"'(])", re.MULTILINE)


def to_markdown(page: Page, blocks: list[int]) -> str:
    """The blocks with their structure. Whatever the page says stays text when the result is rendered."""
    parts, inliner = prepare(page, blocks)
    texts = []
    for kind, chain, lines, detail in parts:
        if kind == "p":
            texts.append(_paragraph(inliner(lines), chain[-1] if chain else None))
        elif kind == "pre":
            code = code_text(page, lines)
            ticks = fence(code, 3)
            texts.append(code and f"{ticks}{language(page, detail)}\n{code}\n{ticks}")
        elif kind == "table":
            texts.append(_table(detail, inliner))
        elif kind == "hr":
            texts.append("---")
        else:
            text = write_line(_heading(inliner(lines)), " ", STRONG)
            texts.append(text and "#" * int(kind[1]) + " " + _CLOSING_HASHES.sub(r"\g<0>\\", text))
    return join_parts(parts, texts, markdown=True)


def _heading(pieces: list[Piece]) -> list[Piece]:
    """A heading that is all one link to a place in a page is its own anchor."""
    if pieces and "#" in (link := pieces[0][3] or "") and all(piece[3] == link for piece in pieces):
        return [(kind, text, marks & ~LINK, None, address) for kind, text, marks, _, address in pieces]
    return pieces


def _paragraph(pieces: list[Piece], box: Box | None) -> str:
    if box is not None and box.tag == "dt":
        pieces = [
            (kind, text, marks if "\n" in text else marks | STRONG, link, address)
            for kind, text, marks, link, address in pieces
        ]
    text = write_line(pieces, "\n", 0)
    if "\n" in text or text[:1] in "#>-+=|:0123456789":
        text = text and _BLOCK_START.sub(r"\g<0>\\", text)
    if box is not None and box.note is not None and _LIKE_A_DEFINITION.match(text):
        # A renderer without footnotes would take `[^1]: word` for the address of a link.
        text = text.replace("\n", " \xa0\n") + " \xa0"
    return text.replace("\n", "  \n")


def _table(table: Table, inliner: Inliner) -> str:
    grid = table.grid(lambda lines: write_line(inliner(lines), "<br>", 0).replace("|", r"\|"), repeat=True)
    caption = _paragraph(inliner(table.caption), None)
    if not grid:
        return caption
    rows = [f"| {' | '.join([text for _, text in row])} |" for row in grid]
    if not table.has_header(grid):
        rows.insert(0, "|" + "  |" * len(grid[0]))
    rows.insert(1, "|" + " --- |" * len(grid[0]))
    return "\n".join([caption, "", *rows] if caption else rows)
