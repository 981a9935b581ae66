"""What class names, ids and tags say about the elements around a byline, a date or a comment."""

import re

import cython

from unhusk.page.model import Page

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


class Markup:
    """The groups of `_STEMS` that elements belong to."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._groups: dict[str, list[str]] = {"": []}

    def groups(self, element: int) -> list[str]:
        """The groups that an element's own names suggest."""
        page = self._page
        names: str = page.names[page.classes[element]][:120]
        if element in page.marks:
            names += " " + page.marks[element][:60]
        if page.tags[element] in _TELLING_TAGS:
            names += " " + page.tags[element]
        if (groups := self._groups.get(names)) is None:
            groups = self._groups[names] = [_GROUPS[stem] for stem in _STEM.findall(names.lower())]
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
