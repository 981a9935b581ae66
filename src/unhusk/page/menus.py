"""Menus hold two fifths of a page's elements and next to none of its body, so the walk takes each as one block."""

from typing import Any

import cython

from unhusk.page.characters import visible_size

_CONTENT = ("h1", "main", "article", "time", "pre", "table")


def read_menu(node: Any, tag: str) -> tuple[str, int] | None:
    """The labels and the number of an element's links, if it is a menu or the page's footer.

    A `<nav>` or a `<footer>` is nearly taken at its word. Anything else must hold many short links and little more.
    """
    if tag in ("html", "body", "main"):  # a class such as `has-menu` only tells what is in them
        return None
    declared: cython.bint = tag == "nav" or (tag == "footer" and node.closest("article,main,blockquote") is None)
    links: list[Any] = list(node.iter_elements("a"))
    if len(links) < (3 if declared else 6) or next(node.iter_elements(_CONTENT), None) is not None:
        return None
    labels: list[str] = [link.text.strip() for link in links]
    for label in labels:
        if len(label) < 4 and label.isdigit():  # a pager, which tells where the next page is
            return None
    text: str = " ".join(labels)
    size: cython.Py_ssize_t = visible_size(node.text)
    if declared:
        return (text, len(links)) if size < 300 * len(links) else None
    return (text, len(links)) if size < 36 * len(links) and 0.75 * size < visible_size(text) else None
