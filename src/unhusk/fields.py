"""The names of a document's fields, apart from `document` so that they can be checked without loading NumPy."""

from collections.abc import Iterable

from unhusk.errors import UnhuskError

FIELDS = (
    *("url", "title", "authors", "date", "source", "site_name", "description", "language", "image", "next_page"),
    *("status", "kind", "confidence", "template_fits", "text", "markdown", "html", "comments"),
)


def check_fields(names: Iterable[str]) -> None:
    """Raise `UnhuskError` for a name that is not a field."""
    for name in names:
        if name not in FIELDS:
            raise UnhuskError(f"a document has no field {name!r}; its fields are {', '.join(FIELDS)}")
