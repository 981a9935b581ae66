"""The page at `/`, where one pastes or drops HTML."""

from collections.abc import Iterable
from html import escape

from unhusk.inspector.assets import asset, compose


def home_page(templates: Iterable[str]) -> str:
    """The page, with a choice among `templates`."""
    choices = "".join(f'<option value="{escape(name)}">{escape(name)}</option>' for name in templates)
    body = asset("home.html").replace("<!-- templates -->", choices)
    return compose("home", "unhusk", body, framed=("report",), allow=" connect-src 'self';")
