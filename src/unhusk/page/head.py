"""The elements that describe a page instead of showing in it. Real pages put them anywhere, not just in `<head>`."""

import cython
from turbohtml import Element, Namespace

from unhusk.page.model import Page, collapse


def read_head(page: Page) -> list[str]:
    """Fill in `page.title` and `page.meta`, and return the style sheets that always apply."""
    sheets: list[str] = []
    meta: dict[str, str] = page.meta
    titled: cython.bint = False
    for node in page.tree.iter_elements(("meta", "style", "title")):
        tag: str = node.tag
        if tag == "meta":
            key = node.attr("property") or node.attr("name") or node.attr("itemprop") or node.attr("http-equiv")
            if key and (content := node.attr("content")):
                meta.setdefault(key.lower(), content)
        elif tag == "style":
            parent = node.parent
            in_noscript = isinstance(parent, Element) and parent.tag == "noscript"
            if not in_noscript and (node.attr("media") or "all").lower() in ("all", "screen"):
                sheets.append(node.text)
        elif not titled and node.namespace is Namespace.HTML:
            page.title, titled = collapse(node.text), True
    return sheets
