"""`unhusk inspect`."""

import sys
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from unhusk.cli.argument import read_page
from unhusk.cli.flags import DEFAULT_SETTINGS, Settings
from unhusk.cli.messages import say
from unhusk.errors import UnhuskError


def inspect(
    page: str,
    /,
    *,
    output: Annotated[Path | None, Parameter(alias="-o", allow_leading_hyphen=True)] = None,
    url: str | None = None,
    settings: Settings = DEFAULT_SETTINGS,
) -> None:
    """Write a report that shows what was kept of a page, and why.

    Args:
        page: An HTML, gzipped HTML or MHTML file, a URL, or `-` for stdin.
        output: The HTML file to write. Without it, the report goes to stdout.
        url: The page's address, which makes its links absolute.
    """
    if output is None and sys.stdout.isatty():
        raise UnhuskError("the report is a web page: name a file for it, as in --output report.html")
    for source in (Path(page), settings.template):
        if output and source and output.exists() and source.exists() and output.samefile(source):
            raise UnhuskError(f"the report would overwrite {source}; give --output another name")
    from unhusk.inspector import report

    html = report(settings.extract(read_page(page, url, settings.max_bytes)))
    if output is None or str(output) == "-":
        sys.stdout.write(html)
    else:
        output.write_text(html, encoding="utf-8", errors="replace", newline="\n")
        say(f"wrote {output}")
