"""Everything that the report shows, as values that JSON can hold. Lists that run along the page have a row a block."""

from dataclasses import replace
from typing import Any

import numpy as np
from turbohtml import Element

from unhusk.document import Document
from unhusk.options import METHODS, LineBlocks
from unhusk.page.selectors import SelectorWriter
from unhusk.select import line_blocks
from unhusk.select.body import Body
from unhusk.site.match import explain


def findings(document: Document) -> dict[str, Any]:
    """The page's blocks, and each method's verdict on them. The page is parsed once."""
    page, outline = document._page, _Outline()
    owners = [page.nodes[owner] for owner in page.owners]
    methods = {}
    for method in METHODS:
        if method == document._method:
            methods[method] = _verdict(document)
        elif method != "paths" or document._template is not None:
            twin = replace(document, _method=method)
            twin._page = page
            methods[method] = _verdict(twin)
    return {
        "method": document._method,
        "methods": methods,
        "texts": [page.text(block) for block in range(len(page))],
        "lines": [owner.source_line for owner in owners],
        "owners": [outline.number(owner) for owner in owners],
        "elements": outline.rows,
        "headline": _shown(document).wording.headline,
        "factors": _factors(_shown(document), document._options.line_blocks),
        "template": _template(document),
    }


def _shown(document: Document) -> Body:
    """The choice among the page's own blocks. A body that was recovered from JSON-LD has other blocks."""
    return document._body.shown or document._body


def _verdict(document: Document) -> dict[str, Any]:
    selection = _shown(document).selection
    return {
        "recovered": document._body.shown is not None,
        "scores": selection.scores.astype(np.float64).round(3).tolist(),
        "kept": selection.keep.astype(np.uint8).tolist(),
        "document": document.to_dict(),
    }


def _factors(body: Body, settings: LineBlocks) -> dict[str, Any]:
    """For each block, the weighted factors of the pair that it forms with the next; 0 where there is none."""
    page = body.page
    pairs = line_blocks.factors(page, body.wording, settings) if len(page) else (np.zeros(0), np.zeros(0))
    gravity, relatedness = (np.append(pair, 0)[np.arange(len(page)) // settings.lines].round(2) for pair in pairs)
    return {"gravity": gravity.tolist(), "relatedness": relatedness.tolist(), "threshold": settings.threshold}


def _template(document: Document) -> dict[str, Any] | None:
    """Each block's path, as a row in a tree of steps, and whether the template calls the block furniture."""
    if document._template is None:
        return None
    leaves = explain(document._template, document._page)
    steps: dict[tuple[int, str], int] = {}
    rows = dict.fromkeys((leaf.path for leaf in leaves), -1)
    for path in rows:
        for step in path.split(" > "):
            rows[path] = steps.setdefault((rows[path], step), len(steps))
    return {
        "fits": document.template_fits,
        "steps": list(steps),
        "paths": [rows[leaf.path] for leaf in leaves],
        "furniture": [int(leaf.furniture) for leaf in leaves],
    }


class _Outline(SelectorWriter):
    """The elements around the blocks, each listed once. Whole selectors would repeat every ancestor for every block."""

    def __init__(self) -> None:
        super().__init__()
        self._numbers: dict[Element, int] = {}
        self.rows: list[tuple[int, str, str]] = []
        """An element's parent row or -1, its step in a selector, and its tag with its id and class names."""

    def number(self, node: Element) -> int:
        """The row of an element, which is added, with its ancestors, if it is new."""
        new: list[Element] = []
        above: object = node
        while isinstance(above, Element) and above not in self._numbers:
            new.append(above)
            above = above.parent
        for element in reversed(new):
            parent = element.parent
            self._numbers[element] = len(self.rows)
            if not isinstance(parent, Element):
                self.rows.append((-1, "html", ""))
                continue
            if element not in self._steps:
                self._name_children(parent)
            self.rows.append((self._numbers[parent], self._steps[element], _names(element)))
        return self._numbers[node]


def _names(element: Element) -> str:
    """`div#main.story`, or nothing for an element without names."""
    ids, classes = ((element.attr(name) or "")[:120].split() for name in ("id", "class"))
    names = [f"#{name}" for name in ids[:1]] + [f".{name}" for name in classes[:3]]
    return element.tag + "".join(names) if names else ""
