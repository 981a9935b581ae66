"""Plain text."""

from unhusk.page.model import Page


def to_text(page: Page, blocks: list[int]) -> str:
    """The blocks, a line each."""
    return "\n".join([page.text(block) for block in blocks])
