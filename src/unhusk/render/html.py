"""Sanitised HTML. Nothing is copied from the source: every tag and attribute is one that this file names."""

from html import escape

from unhusk.page.model import Page
from unhusk.render.code import code_text, language
from unhusk.render.inline import Inliner, groups
from unhusk.render.model import CODE, EMPHASIS, IMAGE, LINK, NOTE, STRONG, STRUCK, SUB, SUP, Box, Piece
from unhusk.render.outline import shared
from unhusk.render.prepare import prepare
from unhusk.render.tables import Table

_TAGS = {STRONG: "strong", EMPHASIS: "em", STRUCK: "del", CODE: "code", SUP: "sup", SUB: "sub"}
_ALL_MARKS = sum(_TAGS) | LINK
_HOLDS_TEXT = ("li", "dt", "dd", "figcaption")
_LISTS = ("ul", "ol")


def to_html(page: Page, blocks: list[int]) -> str:
    """The blocks with their structure, as a fragment."""
    parts, inliner = prepare(page, blocks)
    out: list[str] = []
    opened: tuple[Box, ...] = ()
    next_number: dict[Box, int] = {}
    for index, (kind, chain, lines, detail) in enumerate(parts):
        chain = _valid(chain)
        common = shared(opened, chain)
        if kind == "pre":
            name = language(page, detail)
            code = escape(code_text(page, lines), quote=False)
            html = f'<pre><code class="language-{name}">' if name else "<pre><code>"
            html += f"{code}</code></pre>"
        elif kind == "table":
            html = _table(detail, inliner)
        elif kind == "hr":
            html = "<hr>"
        elif html := _write(inliner(lines), _ALL_MARKS):
            following = parts[index + 1][1] if index + 1 < len(parts) else ()
            opens_box = kind == "p" and common < len(chain) and chain[-1].tag in _HOLDS_TEXT
            if not (opens_box and following[-1:] != chain[-1:]):
                html = f"<{kind}>{html}</{kind}>"
        if not html:
            continue
        out += [_end_tag(box) for box in reversed(opened[common:])]
        if out:
            out.append("\n")
        out += [_start_tag(page, chain, depth, next_number) for depth in range(common, len(chain))]
        out.append(html)
        opened = chain
    out += [_end_tag(box) for box in reversed(opened)]
    return "".join(out)


def _valid(chain: tuple[Box, ...]) -> tuple[Box, ...]:
    """Leave out a list around anything but its items."""
    if not chain:
        return chain
    inner = [box.tag for box in chain[1:]] + [""]
    return tuple(
        box
        for box, tag in zip(chain, inner, strict=True)
        if not (box.tag in _LISTS and tag != "li") and not (box.tag == "dl" and tag not in ("dt", "dd"))
    )


def _start_tag(page: Page, chain: tuple[Box, ...], depth: int, next_number: dict[Box, int]) -> str:
    box = chain[depth]
    attributes = "" if box.note is None else f' id="note-{box.note}"'
    if box.tag == "ol":
        start = next_number[box] = 1 if (number := chain[depth + 1].number) is None else number
        if start != 1:
            attributes += f' start="{start}"'
        if (style := page.nodes[box.element].attr("type")) in ("a", "A", "i", "I"):
            attributes += f' type="{style}"'
    elif box.number is not None:
        if box.number != next_number[chain[depth - 1]]:
            attributes += f' value="{box.number}"'
        next_number[chain[depth - 1]] = box.number + 1
    return f"<{box.tag}{attributes}>" + ("\n" if box.tag in (*_LISTS, "dl") else "")


def _end_tag(box: Box) -> str:
    return f"\n</{box.tag}>" if box.tag in (*_LISTS, "dl") else f"</{box.tag}>"


def _table(table: Table, inliner: Inliner) -> str:
    grid = table.grid(lambda lines: _write(inliner(lines), _ALL_MARKS), repeat=True)
    caption = _write(inliner(table.caption), _ALL_MARKS)
    out = [f"<table><caption>{caption}</caption>" if caption else "<table>"]
    for row in grid:
        is_header = row is grid[0] and table.has_header(grid)
        cells = [
            f"<th>{text}</th>" if is_header or (cell >= 0 and table.page.tags[cell] == "th") else f"<td>{text}</td>"
            for cell, text in row
        ]
        out.append(f"<thead><tr>{''.join(cells)}</tr></thead>" if is_header else f"<tr>{''.join(cells)}</tr>")
    return "\n".join([*out, "</table>"])


def _write(pieces: list[Piece], marks: int) -> str:
    """Each level takes one of the `marks` away."""
    out = []
    for mark, inside in groups(pieces, marks):
        kind, text, _, link, address = inside[0]
        if mark == LINK:
            out.append(f'<a href="{escape(link or "")}">{_write(inside, marks & ~mark)}</a>')
        elif mark:
            out.append(f"<{_TAGS[mark]}>{_write(inside, marks & ~mark)}</{_TAGS[mark]}>")
        elif kind == IMAGE:
            out.append(f'<img src="{escape(address or "")}" alt="{escape(text)}">')
        elif kind == NOTE:
            out.append(f'<sup><a href="#note-{text}">{text}</a></sup>')
        else:
            out.append(escape(text, quote=False).replace("\n", "<br>"))
    return "".join(out)
