"""Other extractors, each as a function from a page to its text."""

import logging


def trafilatura(html, url=None, forum=False):
    """With comments on forums, where they are the posts, and without them elsewhere."""
    from trafilatura import extract

    logging.getLogger("trafilatura").setLevel(logging.CRITICAL)
    return extract(html, url=url, include_comments=forum) or ""


def resiliparse(html, url=None, forum=False):
    from resiliparse.extract.html2text import extract_plain_text

    return extract_plain_text(html, main_content=True)


def readability(html, url=None, forum=False):
    from readability import Document
    from readability.readability import Unparseable
    from turbohtml import Text, parse

    logging.getLogger("readability").setLevel(logging.CRITICAL)
    try:
        summary = parse(Document(html).summary())
    except Unparseable:
        return ""
    for node in summary.select("p, div, br, li, td, th, h1, h2, h3, h4, h5, h6, pre"):
        node.insert_before(Text("\n"))
    return summary.text


def turbohtml(html, url=None, forum=False):
    from turbohtml import parse

    return parse(html).main_text()


PEERS = {
    "trafilatura": trafilatura,
    "Resiliparse": resiliparse,
    "readability-lxml": readability,
    "turbohtml": turbohtml,
}
