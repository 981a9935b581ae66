"""CSS selectors: checking the caller's, and writing one for an element."""

import re

import turbohtml
from turbohtml import Element

from unhusk.errors import UnhuskError

_PLAIN_NAME = re.compile(r"[a-z][a-z0-9-]*")


def check(selector: str) -> None:
    """Raise `UnhuskError` unless `selector` is a CSS selector list."""
    try:
        Element("p").matches(selector)
    except (turbohtml.SelectorSyntaxError, TypeError) as error:
        raise UnhuskError(f"{selector!r} is not a CSS selector: {error}") from error


class SelectorWriter:
    """Writes selectors for one tree. Each parent's children are counted once, however many are asked for."""

    def __init__(self) -> None:
        self._steps: dict[Element, str] = {}

    def __call__(self, node: Element) -> str:
        """A selector that matches `node` and nothing else."""
        steps = []
        while isinstance(parent := node.parent, Element):
            if node not in self._steps:
                self._name_children(parent)
            steps.append(self._steps[node])
            node = parent
        return " > ".join(["html", *reversed(steps)])

    def _name_children(self, parent: Element) -> None:
        children = [child for child in parent if isinstance(child, Element)]
        by_tag: dict[str, list[Element]] = {}
        for position, child in enumerate(children, 1):
            if _PLAIN_NAME.fullmatch(child.tag):
                by_tag.setdefault(child.tag, []).append(child)
            else:
                self._steps[child] = f":nth-child({position})"
        for tag, same in by_tag.items():
            for position, child in enumerate(same, 1):
                self._steps[child] = tag if len(same) == 1 else f"{tag}:nth-of-type({position})"
