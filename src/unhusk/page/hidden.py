"""Which hidden containers a reader gets to see after all."""

import re

from turbohtml import Element

_COLLAPSED = re.compile(r"tab(?!l|oo)|accord|collaps|answer|faq|toggle|spoiler|expand|read-?_?more|full-?_?text|panel")
_OVERLAY = re.compile(r"modal|dialog|pop-?up|cookie|consent|overlay|menu|login|privacy")
_BODY = re.compile(r"content|article|story|post|entry|main|body|page|app|root|wrap")


def is_revealed(node: Element, share: float, size: int) -> bool:
    """Whether a hidden container is a collapsed panel, or a body that the page's script reveals.

    `size` is the length of its text outside links, and `share` is that length as a part of the whole page's.
    """
    names = f"{node.tag} {node.attr('class', '')} {node.attr('id', '')} {node.attr('role', '')}".lower()
    if (node.attr("id") or "").startswith("S:"):  # React streams parts of a page like this, and moves them into place
        return True
    if share > 0.9:
        return size > 200 or not _OVERLAY.search(names)
    if _OVERLAY.search(names):
        return False
    if _COLLAPSED.search(names) or node.attr("hidden") == "until-found" or node.attr("aria-labelledby"):
        return True
    if (
        node.tag != "p"
        and isinstance(parent := node.parent, Element)
        and _COLLAPSED.search((parent.attr("class") or "").lower())
    ):
        return True
    # A box with `visibility: hidden` keeps its place in the layout, which is how pages prepare to fade it in.
    if "visibility" in (node.attr("style") or "").lower() and size > 40 and node.select_one("p, section, br"):
        return True
    return node.tag != "p" and share > (0.4 if _BODY.search(names) else 0.75)
