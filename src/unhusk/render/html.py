"""Sanitised HTML."""

from turbohtml import escape

from unhusk.page.model import Page


def to_html(page: Page, blocks: list[int]) -> str:
    """The blocks, a paragraph each."""
    return "\n".join(f"<p>{escape(page.text(block))}</p>" for block in blocks)
