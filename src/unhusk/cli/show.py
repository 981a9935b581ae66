"""Print one page's document."""

from typing import TYPE_CHECKING

from unhusk.cli.messages import say
from unhusk.inputs.pages import RawPage

if TYPE_CHECKING:
    from unhusk import Document


def show(raw: RawPage, document: Document, format: str) -> None:
    """The result goes to stdout, and what is wrong with it to stderr."""
    if format == "json":
        import json

        print(json.dumps(document.to_dict(), ensure_ascii=False, indent=2))
    elif body := getattr(document, format):
        print(body.removesuffix("\n"))
    if document.status != "ok":
        say(f"no content in {raw.origin}: its status is {document.status}")
    if raw.origin.truncated:
        say(f"the article lacks its end: {raw.origin.truncated}")
