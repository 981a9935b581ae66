"""What must be known before the walk: the title, `<meta>`s, JSON-LD, style sheets, and markup left as raw text.

Real pages put these anywhere, not just in `<head>`, and one search finds them all.
"""

import re
from typing import Any

import cython
from turbohtml import Namespace, parse_fragment

from unhusk.page.model import Page, collapse

_FRAME_TAG = re.compile(r"</?iframe\b[^<>]*+>", re.IGNORECASE)


def read_head(page: Page) -> list[str]:
    """Fill in the page's `title`, `meta`, `base` and `json_ld`, and return the style sheets that always apply."""
    sheets: list[str] = []
    meta: dict[str, str] = page.meta
    titled: cython.bint = False
    for node in list(page.tree.iter_elements(("meta", "base", "script", "style", "title", "noscript", "iframe"))):
        tag: str = node.tag
        if tag == "meta":
            key = node.attr("property") or node.attr("name") or node.attr("itemprop") or node.attr("http-equiv")
            if key and (content := node.attr("content")):
                meta.setdefault(key.lower(), content)
        elif tag == "base":
            if page.base is None:
                page.base = node.attr("href")
        elif tag == "script":
            if (kind := node.attr("type")) and "ld+json" in kind.lower():
                page.json_ld.append(node.text)
        elif tag == "style":
            if (node.attr("media") or "all").lower() in ("all", "screen"):
                sheets.append(node.text)
        elif node.namespace is not Namespace.HTML:
            continue
        elif tag != "title":
            _open_raw_text(node)
        elif not titled:
            page.title, titled = collapse(node.text), True
    return sheets


def _open_raw_text(node: Any) -> None:
    """Some sites put all their content in a `<noscript>`, and an XML-style `<iframe/>` swallows what follows it."""
    if len(node) != 1 or len(node[0]):  # opened already
        return
    markup: str = node.text
    if len(markup) > 300 and ("</p>" in markup or "</div>" in markup):
        node.clear()
        node.append(parse_fragment(_FRAME_TAG.sub("", markup), positions=False))
        if node.tag == "iframe":
            node.tag = "div"
