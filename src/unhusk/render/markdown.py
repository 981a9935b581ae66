"""Markdown."""

from turbohtml import parse_fragment

from unhusk.page.model import Page
from unhusk.render.html import to_html


def to_markdown(page: Page, blocks: list[int]) -> str:
    """The blocks, a paragraph each."""
    return parse_fragment(to_html(page, blocks)).to_markdown()
