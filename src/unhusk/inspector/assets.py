"""Put a page together from the files in `data/`, under a policy that lets nothing else run or load."""

from base64 import b64encode
from hashlib import sha256
from importlib.resources import files


def asset(name: str) -> str:
    """The text of a file in `data/`."""
    return (files("unhusk") / "data" / name).read_text(encoding="utf-8")


def compose(name: str, title: str, body: str, framed: tuple[str, ...] = (), allow: str = "") -> str:
    """A page with the style and script called `name`.

    Args:
        name: The stem of a `.css` and a `.js` file.
        title: The title, as HTML.
        body: The body, as HTML.
        framed: The names of pages that this one shows through `srcdoc`. They inherit its policy.
        allow: Further directives for the policy.
    """
    scripts = " ".join(_source(_script(each)) for each in (name, *framed))
    styles = " ".join(_source(_style(each)) for each in (name, *framed))
    policy = (
        f"default-src 'none'; script-src {scripts}; style-src {styles}; base-uri 'none'; form-action 'none';{allow}"
    )
    return f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>{_style(name)}</style>
</head>
<body>
{body}
<script type="module">{_script(name)}</script>
</body>
</html>
"""


def _script(name: str) -> str:
    # The plot has a file of its own, but an inline module can import nothing.
    return (asset("plot.js") if name == "report" else "") + asset(f"{name}.js")


def _style(name: str) -> str:
    return asset("theme.css") + asset(f"{name}.css")


def _source(code: str) -> str:
    return f"'sha256-{b64encode(sha256(code.encode()).digest()).decode()}'"
