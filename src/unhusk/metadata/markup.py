"""What class names, ids and tags say about the elements around a byline, a date or a comment."""

import re
from typing import NamedTuple

import cython
import numpy as np

from unhusk.page.model import Page

AUTHOR = ("author", "byline", "by-line", "autor", "auteur", "writer", "contributor", "creator", "username", "zuozhe")
DATE = ("date", "time", "publish", "posted", "datum", "fecha")

_STEMS = {
    "author": "author autor auteur writer creator zuozhe",
    "byline": "byline by-line",
    "name": "name fn",
    "bio": "bio desc about job role position",
    "user": "user member profile",
    "meta": "meta info",
    "date": "date time datum fecha",
    "published": "publish pubdate pubtime posted created",
    "updated": "updat modif edited lastmod",
    "comment": "comment reply replies kommentar",
    "related": "relat recommend teaser card popular trending latest recent more promo widget next prev item",
    "aside": "aside sidebar",
    "chrome": "nav menu masthead topbar top-bar breadcrumb banner",
    "logo": "logo brand site-title site-name sitename blog-title blogtitle",
    "footer": "footer",
    "header": "header head",
    "picture": "caption credit photo figure image",
    "title": "title headline subject",
    "article": "article entry post story",
    "event": "event",
    "commentary": "commentary commentable",
}
_GROUPS = {stem: group for group, stems in _STEMS.items() for stem in stems.split()}
_STEM = re.compile("|".join(sorted(_GROUPS, key=len, reverse=True)))
_TELLING_TAGS = frozenset(("aside", "nav", "footer", "header", "figcaption", "time"))


class Marked(NamedTuple):
    """Where a marked element's text starts in a block."""

    block: int
    run: int
    element: int


class Markup:
    """The groups of `_STEMS` that elements belong to."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._groups: dict[int, list[str]] = {}

    def groups(self, element: int) -> list[str]:
        """The groups that an element's own names suggest."""
        if (groups := self._groups.get(element)) is None:
            page = self._page
            names = page.names[page.classes[element]][:120]
            if element in page.marks:
                names += " " + page.marks[element][:60]
            if page.tags[element] in _TELLING_TAGS:
                names += " " + page.tags[element]
            groups = self._groups[element] = [_GROUPS[stem] for stem in _STEM.findall(names.lower())] if names else []
        return groups

    def around(self, element: int, anchor: int) -> list[str]:
        """Features for an element and its parent (`is`), and its further ancestors (`in`) that lack block `anchor`."""
        page = self._page
        parents: list[int] = page.parents
        first: list[int] = page.first_block
        end: list[int] = page.end_block
        near: set[str] = set()
        far: set[str] = set()
        depth: cython.int
        for depth in range(10):
            if element < 2 or (depth and first[element] <= anchor < end[element]):
                break
            (near if depth < 2 else far).update(self.groups(element))
            element = parents[element]
        return ["is " + group for group in sorted(near)] + ["in " + group for group in sorted(far - near)]


@cython.cfunc
def _has_any(name: str, stems: tuple[str, ...]) -> cython.bint:
    name = name.lower().replace("authori", "")
    stem: str
    for stem in stems:  # noqa: SIM110 - a generator would cost more than the search
        if stem in name:
            return True
    return False


def marked(page: Page, stems: tuple[str, ...], tag: str = "") -> list[Marked]:
    """The text in small elements that have this tag or one of these stems in a name. The innermost element counts."""
    names: list[str] = page.names
    classes: list[int] = page.classes
    tags: list[str] = page.tags
    parents: list[int] = page.parents
    first: list[int] = page.first_block
    end: list[int] = page.end_block
    named: cython.uchar[::1] = np.zeros(len(names), np.uint8)
    owners: cython.int[::1] = np.zeros(len(classes), np.intc)
    index: cython.Py_ssize_t
    for index in range(len(names)):
        named[index] = _has_any(names[index], stems)
    for element, mark in page.marks.items():
        owners[element] = _has_any(mark, stems)
    owners[0] = 0
    for index in range(1, len(classes)):
        is_marked: cython.bint = owners[index] or named[cython.cast(cython.Py_ssize_t, classes[index])]
        if (is_marked or tags[index] == tag) and end[index] - first[index] <= 12:
            owners[index] = index
        else:
            owners[index] = owners[cython.cast(cython.Py_ssize_t, parents[index])]

    found: list[Marked] = []
    runs: list[str] = page.runs
    run_elements: list[int] = page.run_elements
    starts: list[int] = page.starts
    stops: list[int] = page.stops
    sizes: list[int] = page.sizes
    run: cython.Py_ssize_t
    for index in range(len(starts)):
        last: cython.int = 0
        for run in range(cython.cast(cython.Py_ssize_t, starts[index]), cython.cast(cython.Py_ssize_t, stops[index])):
            owner: cython.int = owners[cython.cast(cython.Py_ssize_t, run_elements[run])]
            if owner and owner != last and sizes[index] < 300 and runs[run].strip():
                found.append(Marked(index, run, int(owner)))
                last = owner
    return found
