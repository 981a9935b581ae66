"""Documents with fields that were worked out elsewhere: in another process, or from several parts."""

from collections.abc import Mapping
from typing import Any

from unhusk.document import Document


class Settled(Document):
    """A stored value wins over a property. Fields without one are still computed on first use."""

    def __getattribute__(self, name: str) -> Any:
        stored = super().__getattribute__("__dict__")
        return stored[name] if name in stored else super().__getattribute__(name)


def settle(document: Document, values: Mapping[str, Any]) -> Document:
    """A copy of a document with these fields fixed."""
    settled = Settled.__new__(Settled)
    vars(settled).update(vars(document), **values)
    return settled


def join(first: Document, rest: list[Document]) -> Document:
    """One document for a paged article, with the first part's metadata."""
    parts = [first, *rest]
    values: dict[str, Any] = {"next_page": None}
    for name, gap in {"text": "\n\n", "markdown": "\n\n", "html": "\n", "comments": "\n\n"}.items():
        values[name] = gap.join(dict.fromkeys(body for part in parts if (body := getattr(part, name).rstrip("\n"))))
    if values["text"]:
        values["status"] = "ok"
    return settle(first, values)
