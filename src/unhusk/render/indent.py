"""Join the written parts of text or Markdown, with the markers and indentation of their boxes."""

from typing import Any

import cython

from unhusk.render.model import Box, Part
from unhusk.render.outline import shared


def join_parts(parts: list[Part], texts: list[str], markdown: bool) -> str:
    """`texts` has each part's own lines. Plain text marks only list items, and never indents code."""
    out: list[str] = []
    before: tuple[Any, ...] = ()
    index: cython.Py_ssize_t
    for index in range(len(texts)):
        text: str = texts[index]
        if not text:
            continue
        chain: tuple[Any, ...] = parts[index][1]
        if not chain:
            if out:
                out.append("\n\n")
            out.append(text)
            before = chain
            continue
        common: cython.Py_ssize_t = shared(before, chain)
        first = rest = between = ""
        depth: cython.Py_ssize_t
        for depth in range(len(chain)):
            marker, indent = _marker(chain[depth], markdown)
            first += indent if depth < common else marker
            rest += indent
            if depth < common:
                between = rest
        if out:
            out.append("\n" if _is_tight(before, chain, common, markdown) else f"\n{between.rstrip()}\n")
        before = chain
        if not markdown and parts[index][0] == "pre":
            out.append(text)
        elif rest and "\n" in text:
            head, *lines = text.split("\n")
            out.append("\n".join([first + head, *[rest + line if line else rest.rstrip() for line in lines]]))
        else:
            out.append(first + text)
    return "".join(out)


@cython.cfunc
def _marker(box: Box, markdown: cython.bint) -> tuple[str, str]:
    """What a box puts before its first line, and before the others."""
    if box.note is not None:
        return f"[^{box.note}]: ", "    "
    tag: str = box.tag
    if tag == "li":
        if box.number is None or not 0 <= box.number < 10**9:
            return "- ", "  "
        marker = f"{box.number}. "
        return marker, " " * len(marker)
    return ("> ", "> ") if markdown and tag == "blockquote" else ("", "")


@cython.cfunc
def _is_tight(
    before: tuple[Any, ...], chain: tuple[Any, ...], common: cython.Py_ssize_t, markdown: cython.bint
) -> cython.bint:
    """Whether a part follows the one before without an empty line."""
    if not common or common == len(chain) or common > len(before):
        return False
    around, opened = chain[common - 1], chain[common]
    if opened.tag == "li":
        return opened.note is None and len(before) > common and before[common].tag == "li" and not before[common].note
    if around.tag == "li" and opened.tag in ("ul", "ol") and len(chain) > common + 1:
        # CommonMark lets only a list that starts at 1 interrupt a paragraph.
        item = chain[common + 1]
        return not markdown or ((item.number is None or item.number == 1) and item.note is None)
    return not markdown and opened.tag == "dd"
