"""What a page's JSON-LD says about the page itself."""

from typing import Any

from unhusk.metadata.text import declared
from unhusk.page.model import Page
from unhusk.page.structured import json_ld_items, types_of

type Item = dict[str, Any]

_WORKS = ("article", "posting", "report", "recipe", "question", "blog")
_NOT_THE_PAGE = ("comment", "answer", "imageobject", "organization", "person", "website", "list", "event", "product")
_MOST = 200


def _rank(types: str) -> str | None:
    for work in _WORKS:
        if work in types:
            return "work"
    if "page" in types:
        return "page"
    for other in _NOT_THE_PAGE:
        if other in types:
            return None
    return "other"


class Linked:
    """The objects that may describe the page, by rank: `work` (an article or a post), `page` and `other`."""

    def __init__(self, page: Page) -> None:
        self.items = json_ld_items(page)[:_MOST]
        self.subjects: list[tuple[str, Item]] = []
        self.site_names: list[str] = []
        self.product: Item | None = None
        for outer in self.items:
            inner = outer.get("mainEntity")
            for item in (outer, inner) if isinstance(inner, dict) else (outer,):
                types = types_of(item)
                if rank := _rank(types):
                    self.subjects.append((rank, item))
                elif "website" in types:
                    self.site_names.append(declared(item.get("name")))
                elif "product" in types and self.product is None:
                    self.product = item
        self.subjects.sort(key=lambda subject: ("work", "page", "other").index(subject[0]))
        del self.subjects[4:]
        for _, item in self.subjects:
            if "publisher" in item:
                self.site_names += [declared(one.get("name")) for one in self.objects(item["publisher"])]
                break

    def objects(self, value: object) -> list[Item]:
        """A property's values as objects: a reference is followed, and a string becomes an object's `name`."""
        objects: list[Item] = []
        for one in value[:50] if isinstance(value, list) else (value,):
            if isinstance(one, str):
                objects.append({"name": one})
            elif isinstance(one, dict):
                if "name" not in one and isinstance(identifier := one.get("@id"), str):
                    one = next((item for item in self.items if item.get("@id") == identifier and len(item) > 2), one)
                objects.append(one)
        return objects

    def text(self, name: str) -> str:
        """A property of the best subject that has it, as text."""
        return next((text for _, item in self.subjects if (text := declared(item.get(name)))), "")
