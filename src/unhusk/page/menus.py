"""Menus hold a third of a page's elements and none of its body, so the walk takes each as one block."""

from typing import Any

import cython

MIN_LINKS = cython.declare(cython.int, 8)


def read_menu(node: Any) -> tuple[str, int] | None:
    """The text and the number of links of an element that holds many short links and little else."""
    if node.select_one("h1,main,article,time,pre,table") is not None:
        return None
    links: list[Any] = node.select("a")
    if len(links) < MIN_LINKS:
        return None
    text: str = " ".join(node.stripped_strings)
    if len(text) > 40 * len(links):
        return None
    linked: cython.Py_ssize_t = 0
    for link in links:
        label: str = link.text.strip()
        if label.isdigit():  # a pager, which tells where the next page is
            return None
        linked += len(label) + 1
    return (text, len(links)) if 0.75 * len(text) < linked else None
