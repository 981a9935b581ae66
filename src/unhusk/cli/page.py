"""`unhusk PAGE`."""

from typing import Literal

from unhusk.cli.argument import read_page
from unhusk.cli.flags import DEFAULT_SETTINGS, Settings
from unhusk.cli.messages import say


def page(
    page: str,
    /,
    *,
    format: Literal["text", "markdown", "html", "json"] = "text",
    url: str | None = None,
    settings: Settings = DEFAULT_SETTINGS,
) -> None:
    """A web page in, its content out.

    Args:
        page: An HTML, gzipped HTML or MHTML file, a URL, or `-` for stdin.
        format: What to print. `json` has the title, authors, date and every other field.
        url: The page's address, which makes its links absolute.
    """
    document = settings.extract(read_page(page, url, settings.max_bytes))
    if format == "json":
        import json

        print(json.dumps(document.to_dict(), ensure_ascii=False, indent=2))
    elif body := getattr(document, format):
        print(body.removesuffix("\n"))
    if document.status != "ok":
        say(f"no content in {page}: its status is {document.status}")
