"""Parse a page as a browser with scripts enabled does."""

import re

import turbohtml

_FRAME_TAG = re.compile(r"</?iframe\b[^<>]*+>", re.IGNORECASE)


def parse(html: str) -> turbohtml.Document:
    """Build the tree, and open up the raw-text elements that hold part of the page.

    Some sites put their whole content in a `<noscript>`, and an XML-style `<iframe/>` swallows all that follows it.
    """
    tree = turbohtml.parse(html, scripting=True, allow_declarative_shadow_roots=False)
    for node in list(tree.iter_elements(("noscript", "iframe"))):
        markup = node.text
        if len(markup) > 300 and ("</p>" in markup or "</div>" in markup):
            fragment = turbohtml.parse_fragment(_FRAME_TAG.sub("", markup), positions=False)
            node.clear()
            node.append(fragment)
            if node.tag == "iframe":
                node.tag = "div"
    return tree
