"""Which hidden containers a reader gets to see after all."""

import re
from itertools import accumulate, compress

import cython
from turbohtml import Element

from unhusk.page.model import Page

_COLLAPSED = re.compile(
    r"tab(?!l|oo)|accord|collaps|answer|faq|toggle|spoiler|expand|read-?_?more|full-?_?text|panel"
    r"|product-?_?(?:detail|desc)"
)
_OVERLAY = re.compile(r"modal|dialog|pop-?up|cookie|consent|overlay|menu|login|privacy")
_BODY = re.compile(r"content|article|story|post|entry|main|body|page|app|root|wrap")


def drop_hidden(page: Page, containers: list[tuple[int, int, int, int, int]]) -> None:
    """Remove the blocks and pictures of the containers that stay hidden, before the elements' ranges are worked out.

    Each container is given as its element, its first and end block, and its first and end picture.
    """
    sizes: list[int] = page.sizes
    link_sizes: list[int] = page.link_sizes
    before: list[int] = [0]
    block: cython.Py_ssize_t
    for block in range(len(sizes)):
        before.append(before[block] + sizes[block] - link_sizes[block])
    blocks, pictures = bytearray(b"\1") * len(sizes), bytearray(b"\1") * len(page.pictures)
    for element, first, end, first_picture, end_picture in containers:
        size = before[end] - before[first]
        asked = size > 40 and first > 0 and sizes[first - 1] < 200 and page.text(first - 1).endswith(("?", "？"))
        if not size or not _is_revealed(page.nodes[element], size / before[-1], size, asked):
            blocks[first:end] = bytes(end - first)
            pictures[first_picture:end_picture] = bytes(end_picture - first_picture)
    if 0 in pictures:
        page.pictures[:] = compress(page.pictures, pictures)
        page.picture_blocks[:] = compress(page.picture_blocks, pictures)
    if 0 in blocks:
        renumbered = [0, *accumulate(blocks)]
        page.picture_blocks[:] = [renumbered[later] for later in page.picture_blocks]
        counts = (sizes, link_sizes, page.link_counts, page.breaks)
        for column in (page.starts, page.stops, page.boxes, page.owners, *counts):
            column[:] = compress(column, blocks)


def _is_revealed(node: Element, share: float, size: int, asked: bool) -> bool:
    """Whether a hidden container is a collapsed panel, or a body that the page's script reveals.

    `size` is the length of its text outside links, and `share` is that length as a part of the whole page's.
    `asked` says that the line before it is a question.
    """
    names = f"{node.tag} {node.attr('class', '')} {node.attr('id', '')} {node.attr('role', '')}".lower()
    if (node.attr("id") or "").startswith("S:"):  # React streams parts of a page like this, and moves them into place
        return True
    if share > 0.9:
        return size > 200 or not _OVERLAY.search(names)
    if _OVERLAY.search(names):
        return False
    if asked or _COLLAPSED.search(names) or node.attr("hidden") == "until-found" or node.attr("aria-labelledby"):
        return True
    # Where class names are generated, the authors' own words survive in such attributes as `data-testid`.
    if size > 40 and any(
        key.startswith("data-") and _COLLAPSED.search((node.attr(key) or "")[:60].lower()) for key in node.attrs
    ):
        return True
    if (
        node.tag != "p"
        and isinstance(parent := node.parent, Element)
        and _COLLAPSED.search((parent.attr("class") or "").lower())
    ):
        return True
    # A box with `visibility: hidden` keeps its place in the layout, which is how pages prepare to fade it in.
    if "visibility" in (node.attr("style") or "").lower() and size > 40 and node.select_one("p, section, br"):
        return True
    return node.tag != "p" and share > (0.4 if _BODY.search(names) else 0.75)
