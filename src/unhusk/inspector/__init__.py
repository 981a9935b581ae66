"""The inspector: one self-contained page that shows what was kept of a web page, and why."""

import json
from html import escape

from unhusk.document import Document
from unhusk.inspector.assets import asset, compose
from unhusk.inspector.findings import findings

__all__ = ["report"]


def report(document: Document) -> str:
    """The report on a document, as HTML. It opens on the document's method, and offers the others."""
    # The page's text travels as JSON, which the script puts into text nodes. With no `<`, it cannot end its element.
    data = json.dumps(findings(document), ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
    title = escape((document.title or "Untitled page")[:200])
    body = f'{asset("report.html")}<script type="application/json" id="findings">{data}</script>'
    return compose("report", f"{title} · unhusk inspector", body)
