"""A template's tree of paths, and the tables for finding a page's leaves in it."""

from typing import NamedTuple

import numpy as np

from unhusk.site.leaves import BITS


class Node(NamedTuple):
    """The last step of a path, and what the samples showed about the leaves on that path."""

    depth: int
    step: str
    """A tag and its stable names, such as `div #main .story`."""
    varying: bool = False
    """The path is in the first set."""
    fixed: bool = False
    """The path is in the second set."""
    pages: int = 0
    """The number of samples with text of their own on the path."""
    body: float = 0.0
    """The learned model's mean score for that text."""
    author: bool = False
    date: bool = False
    repeats: tuple[tuple[int, str], ...] = ()
    """The fingerprint and the first words of each repeated line."""


class Index:
    """Columns over the nodes. Each has one more row, which stands for any path that the template lacks."""

    def __init__(self, nodes: tuple[Node, ...]) -> None:
        self.children: dict[tuple[int, str], int] = {}
        self.stable: set[str] = set()
        line: list[int] = []
        for number, node in enumerate(nodes):
            del line[node.depth :]
            self.children[line[-1] if line else -1, node.step] = number
            self.stable.update(node.step.split(" ")[1:])
            line.append(number)
        rows = (*nodes, Node(0, ""))
        self.varying = np.array([node.varying for node in rows])
        self.fixed = np.array([node.fixed for node in rows])
        self.pages = np.array([node.pages for node in rows])
        self.body = np.array([node.body for node in rows])
        self.author = np.array([node.author for node in rows])
        self.date = np.array([node.date for node in rows])
        self.patterns = frozenset(
            number << BITS | mark for number, node in enumerate(nodes) for mark, _ in node.repeats
        )
