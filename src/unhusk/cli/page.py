"""`unhusk PAGE`."""

from typing import Literal

from unhusk.cli.argument import read_page
from unhusk.cli.flags import DEFAULT_FETCHING, DEFAULT_SETTINGS, Fetching, Settings
from unhusk.cli.show import show


def page(
    page: str,
    /,
    *,
    format: Literal["text", "markdown", "html", "json"] = "text",
    url: str | None = None,
    settings: Settings = DEFAULT_SETTINGS,
    fetching: Fetching = DEFAULT_FETCHING,
) -> None:
    """A web page in, its content out.

    Args:
        page: An HTML, gzipped HTML or MHTML file, a URL, or `-` for stdin.
        format: What to print. `json` has the title, authors, date and every other field.
        url: The page's address, which makes its links absolute.
    """
    raw = read_page(page, url, settings.max_bytes, fetching.reading(settings.max_bytes))
    show(raw, settings.extract(raw), format)
